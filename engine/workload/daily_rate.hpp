#pragma once

#include "engine/core/settings/parameter.hpp"

#include <array>

namespace lotka {

/// The rate of a user base, as in CloudAnalyst: higher in the same hours of every day. Time 0 is
/// midnight.
class DailyRate {
public:
    static constexpr double day_s = 86400;

    /// From `from_s` until `to_s`, the rate is constant.
    struct Stretch {
        double from_s, to_s, rate_per_s;
    };

    static Parameters parameters();
    explicit DailyRate(const Node& arrival);

    /// The first day, in order. A stretch may be empty.
    const std::array<Stretch, 3>& stretches() const { return stretches_; }
    /// The mean number of arrivals from time 0 until `time_s`, which may be infinite.
    double arrivalsUntil(double time_s) const;
    /// The inverse: the first time by which so many are expected. Infinite if none ever arrives.
    double timeOf(double arrivals) const;

private:
    double arrivalsWithin(double time_of_day_s) const;

    std::array<Stretch, 3> stretches_{};
};

} // namespace lotka
