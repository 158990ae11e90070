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

/// The hash of "SEED/REPLICATION/NAME".
std::uint64_t streamKey(std::uint64_t seed, std::size_t replication, std::string_view name);

/// SplitMix64's finaliser: keys that differ in one bit give unrelated results.
constexpr std::uint64_t scrambled(std::uint64_t key) {
    key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
    key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
    return key ^ (key >> 31);
}

/// The key of part `number` of whatever has `key`.
constexpr std::uint64_t subKey(std::uint64_t key, std::uint64_t number) {
    return scrambled(key + (number + 1) * 0x9e3779b97f4a7c15);
}

/// The few draws of one request or call, which depend on its key alone. It is SplitMix64, which
/// costs nothing to start.
class KeyedRandom {
public:
    explicit KeyedRandom(std::uint64_t key) : key_(key) {}

    /// In [0, 1).
    double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }
    double uniform(double from, double to) { return from + (to - from) * uniform(); }
    double exponential(double mean);
    double normal(double mean, double stddev);

    // What Boost's distributions ask of an engine.
    using result_type = std::uint64_t; // NOLINT(readability-identifier-naming)
    static constexpr std::uint64_t min() { return 0; }
    static constexpr std::uint64_t max() { return UINT64_MAX; }
    std::uint64_t operator()() { return subKey(key_, drawn_++); }

private:
    std::uint64_t key_;
    std::uint64_t drawn_ = 0;
};

/// One named stream of draws, the same on every platform: a 64-bit Mersenne Twister seeded with its
/// `streamKey`.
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
