#include "engine/core/random.hpp"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <fmt/format.h>

namespace lotka {

std::uint64_t streamKey(std::uint64_t seed, std::size_t replication, std::string_view name) {
    return hashOf(fmt::format("{}/{}/{}", seed, replication, name));
}

[[gnu::flatten]] double KeyedRandom::exponential(double mean) {
    return mean * boost::random::exponential_distribution<double>()(*this);
}

double KeyedRandom::normal(double mean, double stddev) {
    return mean + stddev * boost::random::normal_distribution<double>()(*this);
}

Random::Random(std::uint64_t seed, std::size_t replication, std::string_view name)
    : engine_(streamKey(seed, replication, name)) {}

[[gnu::flatten]] double Random::exponential(double mean) {
    return mean * boost::random::exponential_distribution<double>()(engine_);
}

[[gnu::flatten]] std::size_t Random::poissonTimes(double from, double to, double mean_gap,
                                                  std::span<double> times) {
    for (std::size_t i = 0; i < times.size(); ++i) {
        from += exponential(mean_gap);
        if (from >= to)
            return i;
        times[i] = from;
    }
    return times.size();
}

double Random::normal(double mean, double stddev) {
    return mean + stddev * boost::random::normal_distribution<double>()(engine_);
}

} // namespace lotka
