#pragma once

#include <boost/random/mersenne_twister.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace lotka {

/// 64-bit FNV-1a.
constexpr std::uint64_t hashOf(std::string_view bytes, std::uint64_t so_far = 0xcbf29ce484222325) {
    std::uint64_t hash = so_far;
    for (const char byte : bytes)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return hash;
}

/// One named stream of draws, the same on every platform: a 64-bit Mersenne Twister seeded with the
/// FNV-1a hash of "SEED/REPLICATION/NAME".
class Random {
public:
    Random(std::uint64_t seed, std::size_t replication, std::string_view name);

    /// In [0, 1).
    double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
    double uniform(double from, double to) { return from + (to - from) * uniform(); }
    /// In [0, count).
    std::size_t below(std::size_t count) {
        return static_cast<std::size_t>(uniform() * static_cast<double>(count));
    }
    double exponential(double mean);
    /// Fills `times` with those of a Poisson process after `from`, and returns how many come before
    /// `to`. It stops drawing at the first that does not.
    std::size_t poissonTimes(double from, double to, double mean_gap, std::span<double> times);
    double normal(double mean, double stddev);

    template <class Items>
    const auto& pick(const Items& items) {
        return items[below(items.size())];
    }

private:
    boost::random::mt19937_64 engine_;
};

} // namespace lotka
