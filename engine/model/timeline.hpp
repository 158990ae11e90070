#pragma once

#include "engine/core/numbers.hpp"
#include "engine/model/recorded.hpp"

#include <span>
#include <string>
#include <string_view>

namespace lotka {

/// The state after all events at `time_s`. timeline.inc declares its columns.
struct Sample {
    double time_s = 0;
#define COLUMN(name, initial, ...) double name = initial;
#include "engine/model/timeline.inc"
#undef COLUMN
    double completed = 0;      ///< So far.
    double response_sum_s = 0; ///< Over those completed so far.
    // Sums so far, in a run with requests.
    double tries = 0;
    double heard = 0;                  ///< Those of `completed` whose sender was still waiting.
    double used_mi = 0, leased_mi = 0; ///< Of a service.
    Recorded recorded;                 ///< The latest value that policies recorded under each name.
};

struct TimelineColumn {
    std::string_view name;
    std::string_view label;
    std::string_view unit;
    std::string_view help;
    double Sample::*member;

    double of(const Sample& sample) const { return sample.*member; }
    /// "Power (W)".
    std::string title() const;
};

/// Those of timeline.csv, after `time_s`.
std::span<const TimelineColumn> allTimelineColumns();

} // namespace lotka
