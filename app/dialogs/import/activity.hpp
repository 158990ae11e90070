#pragma once

#include "engine/model/trace.hpp"

#include <optional>

namespace lotka {

struct TimeSpan {
    const char* name;   ///< "Day".
    const char* plural; ///< "days".
    double seconds;
};

/// How much arrives when, in a trace's own time.
struct Activity {
    double end_s = 0;         ///< A multiple of `bin_s`, after the last arrival.
    double bin_s = 0;         ///< A round time that divides `unit`.
    std::vector<double> bins; ///< Arrivals in each.
    TimeSpan unit;            ///< Days past 36 h, else hours, minutes or seconds.

    double total(double from_s, double to_s) const;
    /// How many whole or partial units it covers.
    std::size_t periods() const;
};

/// Nothing if the trace has no times, or all arrive at once. `interval_s` is that of a rate series.
std::optional<Activity> activityOf(const Trace& trace, double interval_s);

/// "2 d 06:30:00", or "45.5 s" under a minute.
std::string durationText(double seconds);
/// Reads what `durationText` writes, "6:30" as hours and minutes, "1.5 d", "36 h", "90 min", or
/// plain seconds.
std::optional<double> parseDuration(std::string_view text);

} // namespace lotka
