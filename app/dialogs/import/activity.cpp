#include "app/dialogs/import/activity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

namespace lotka {
namespace {

constexpr double day_s = 86'400;

TimeSpan unitFor(double span_s) {
    for (const TimeSpan& unit :
         {TimeSpan{"Day", "days", day_s}, {"Hour", "hours", 3600}, {"Minute", "minutes", 60}})
        if (span_s > (unit.seconds == day_s ? 1.5 : 2) * unit.seconds)
            return unit;
    return {"Second", "seconds", 1};
}

double roundBin(double least_s) {
    for (const double bin_s : {0.001, 0.01, 0.05, 0.1, 0.5, 1., 2., 5., 10., 30., 60., 120., 300.,
                               600., 1800., 3600., 7200., 21'600.})
        if (bin_s >= least_s)
            return bin_s;
    return day_s * std::ceil(least_s / day_s);
}

void spreadOver(Activity& activity, double from_s, double to_s, double count) {
    for (auto bin = static_cast<std::size_t>(from_s / activity.bin_s); bin < activity.bins.size();
         ++bin) {
        const double start_s = static_cast<double>(bin) * activity.bin_s;
        if (start_s >= to_s)
            return;
        activity.bins[bin] +=
            count * (std::min(to_s, start_s + activity.bin_s) - std::max(from_s, start_s)) /
            (to_s - from_s);
    }
}

} // namespace

double Activity::total(double from_s, double to_s) const {
    double sum = 0;
    for (std::size_t bin = 0; bin < bins.size(); ++bin)
        if (const double middle_s = (static_cast<double>(bin) + 0.5) * bin_s;
            middle_s >= from_s && middle_s < to_s)
            sum += bins[bin];
    return sum;
}

std::size_t Activity::periods() const {
    return static_cast<std::size_t>(std::ceil(end_s / unit.seconds - 1e-9));
}

std::optional<Activity> activityOf(const Trace& trace, double interval_s) {
    constexpr double most_bins = 500;
    const RateSeries& rates = trace.rates;
    const bool is_series = !rates.values.empty();
    if (is_series ? !(interval_s > 0)
                  : trace.arrival_s.empty() ||
                        std::ranges::min(trace.arrival_s) == std::ranges::max(trace.arrival_s))
        return std::nullopt;
    const double last_s = is_series ? rates.startOf(trace.rows - 1, interval_s) +
                                          rates.spanOf(trace.rows - 1, interval_s)
                                    : std::ranges::max(trace.arrival_s);
    // A few dozen arrivals show their pattern better in fewer bins.
    const double wanted_bins =
        is_series ? most_bins : std::clamp(static_cast<double>(trace.rows) / 4, 40.0, most_bins);
    Activity activity{.bin_s = roundBin(last_s / wanted_bins), .unit = unitFor(last_s)};
    activity.bins.resize(static_cast<std::size_t>(
        is_series ? std::max(1.0, std::ceil(last_s / activity.bin_s - 1e-9))
                  : std::floor(last_s / activity.bin_s) + 1));
    activity.end_s = activity.bin_s * static_cast<double>(activity.bins.size());
    for (std::size_t row = 0; row < trace.rows; ++row) {
        if (is_series) {
            const double start_s = rates.startOf(row, interval_s);
            const double span_s = rates.spanOf(row, interval_s);
            spreadOver(activity, start_s, start_s + span_s, rates.rateOf(row, interval_s) * span_s);
        } else {
            activity.bins[static_cast<std::size_t>(trace.arrival_s[row] / activity.bin_s)] +=
                static_cast<double>(trace.timesOf(row));
        }
    }
    return activity;
}

std::string durationText(double seconds) {
    seconds = std::round(seconds * 1000) / 1000;
    if (seconds > 0 && seconds < 60)
        return fmt::format("{} s", seconds);
    const double days = std::floor(seconds / day_s);
    const double clock_s = seconds - days * day_s;
    const double second = std::fmod(clock_s, 60);
    return fmt::format("{}{:02}:{:02}:{}{:.5g}", days > 0 ? fmt::format("{} d ", days) : "",
                       static_cast<int>(clock_s / 3600), static_cast<int>(clock_s / 60) % 60,
                       second < 10 ? "0" : "", std::round(second * 1000) / 1000);
}

std::optional<double> parseDuration(std::string_view text) {
    static const std::regex pattern(
        R"((?:([\d.]+) *d(?:ays?)?)? *(?:(\d+):(\d+)(?::([\d.]+))?|([\d.]+) *(h|min|s)?)?)");
    const std::string typed = lowercase(trimmed(text));
    std::smatch parts;
    if (typed.empty() || typed.size() > 60 || !std::regex_match(typed, parts, pattern))
        return std::nullopt;
    const auto value = [&](std::size_t i) {
        return parts[i].matched ? parseNumber(parts.str(i)).value_or(absent) : 0;
    };
    const double unit_s = parts[6] == "h" ? 3600 : parts[6] == "min" ? 60 : 1;
    const double seconds =
        value(1) * day_s + value(2) * 3600 + value(3) * 60 + value(4) + value(5) * unit_s;
    return std::isnan(seconds) ? std::nullopt : std::optional(seconds);
}

} // namespace lotka
