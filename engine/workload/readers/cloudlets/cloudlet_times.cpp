#include "engine/workload/readers/cloudlets/cloudlet_times.hpp"

#include "engine/workload/readers/tables/time_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace lotka {
namespace {

/// A column without a unit may be in seconds, or in the unit of the column beside it.
[[noreturn]] void askForUnit(const Table& table, std::size_t bare, std::size_t other,
                             double per_second) {
    const std::vector<std::string> units = timeUnits();
    const auto unit = std::ranges::find(units, per_second, [](const std::string& name) {
        return unitIn(name, UnitKind::Time).value_or(Unit()).per_own;
    });
    constexpr auto labels =
        std::to_array<const char*>({"seconds", "milliseconds", "microseconds", "nanoseconds",
                                    "minutes", "hours", "days", "that unit"});
    const std::string name = unit != units.end() ? *unit : exactText(1 / per_second);
    table.refuseHeader(
        fmt::format("{} has no unit, and {} is not in seconds", inQuotes(table.referenceTo(bare)),
                    inQuotes(table.referenceTo(other))),
        {unitRemedy(table, bare, labels.at(static_cast<std::size_t>(unit - units.begin())), name),
         unitRemedy(table, bare, "seconds", "s")});
}

/// Whether a scale of the source, and not the reader, is to convert the column from the file's
/// unit.
bool isScaledBySource(Table& table, std::size_t column, double per_second, double scaled,
                      const char* key) {
    if (scaled == 1 || scaled != per_second || statedUnit(table, column, UnitKind::Time))
        return false;
    table.note(fmt::format("left it to {0} to turn {1} into seconds; remove {0}, or state the "
                           "column's unit in units to get both",
                           key, inQuotes(table.referenceTo(column))));
    return true;
}

/// Web servers log how long a request took in any unit but whole seconds.
void requireUnitOfRequests(const Table& table, std::size_t column,
                           const std::vector<double>& durations) {
    const auto is_verb = [](std::string_view cell) {
        return cell.starts_with("GET") || cell.starts_with("POST");
    };
    const bool are_requests =
        table.isRequestLog() || std::ranges::any_of(table.firstRows().cellsOf(0), is_verb) ||
        std::ranges::any_of(table.headers(), [](const std::string& header) {
            return hasWord(header, {"url", "uri", "http", "endpoint", "upstream"}) ||
                   (hasWord(header, {"code"}) && hasWord(header, {"status", "response", "result"}));
        });
    const auto is_long = [](double seconds) { return seconds >= 5; };
    if (are_requests && table.options().scaled_lengths == 1 &&
        table.kind(column) == CellKind::Number &&
        2 * std::ranges::count_if(durations, is_long) > std::ssize(durations))
        table.refuseHeader(inQuotes(table.referenceTo(column)) +
                               " has no unit, and requests seldom take so many seconds",
                           {unitRemedy(table, column, "milliseconds", "ms"),
                            unitRemedy(table, column, "microseconds", "us"),
                            unitRemedy(table, column, "seconds", "s")});
}

std::vector<double> readRunTimes(Table& table, std::size_t column) {
    const std::optional<Unit> unit = unitOf(table, column, UnitKind::Time);
    const AmountRules rules{UnitKind::Time, Gaps::WordsAndNegative};
    if (unit && isScaledBySource(table, column, unit->per_own, table.options().scaled_lengths,
                                 "length_scale"))
        return readAmountsIn(table, column, unit, rules);
    std::vector<double> seconds = readAmounts(table, column, rules);
    if (!unit)
        requireUnitOfRequests(table, column, seconds);
    return seconds;
}

void requireUnitsAlike(const Table& table, std::size_t durations, std::size_t times,
                       const Moments& moments) {
    const std::optional<Unit> unit = unitOf(table, durations, UnitKind::Time);
    if (!unit && moments.per_second != 1 && moments.per_second != table.options().scaled_lengths &&
        table.kind(durations) == CellKind::Number)
        askForUnit(table, durations, times, moments.per_second);
    if (unit && unit->per_own != 1 && !moments.is_unit_known &&
        table.options().scaled_arrivals == 1 && table.options().scaled_lengths == 1)
        askForUnit(table, times, durations, unit->per_own);
}

double earliestOf(const std::vector<double>& times) {
    return std::accumulate(times.begin(), times.end(), infinity,
                           [](double a, double b) { return std::fmin(a, b); });
}

/// A table is a log of requests if several share a stamp, and they take less time than a stamp
/// tells, or the table does not say how long.
bool looksLikeRequests(const Trace& trace, const ColumnMap& columns, double resolution_s) {
    if (columns.contains("length_mi") || columns.contains("end_s") || columns.contains("parents") ||
        resolution_s > 60 || std::ranges::adjacent_find(trace.arrival_s) == trace.arrival_s.end())
        return false;
    const auto is_short = [](double seconds) { return seconds < 1; };
    return 2 * std::ranges::count_if(trace.runtime_s, is_short) >= std::ssize(trace.runtime_s);
}

} // namespace

void readCloudletTimes(Table& table, const ColumnMap& columns, Trace& trace) {
    const bool has_runtimes = columns.contains("runtime_s");
    if (has_runtimes)
        trace.runtime_s = readRunTimes(table, columns.at("runtime_s"));
    std::vector<std::size_t> timed;
    for (const char* name : {"arrival_s", "start_s", "end_s"})
        if (columns.contains(name))
            timed.push_back(columns.at(name));
    if (timed.empty())
        return;
    Moments moments = readMoments(table, timed);
    for (const char* name : {"runtime_s", "deadline_s"})
        if (columns.contains(name))
            requireUnitsAlike(table, columns.at(name), timed[0], moments);

    if (moments.is_relative && isScaledBySource(table, timed[0], moments.per_second,
                                                table.options().scaled_arrivals, "time_scale"))
        moments.per_second = 1;
    std::vector<double>& arrivals = moments.columns[0];
    const bool has_only_ends = columns.contains("end_s") && timed.size() == 1;
    for (std::size_t row = 0; row < arrivals.size(); ++row) {
        if (columns.contains("end_s") && !has_only_ends) {
            const double start = moments.columns[timed.size() - 2][row];
            const double span = moments.columns.back()[row] - start;
            trace.runtime_s.push_back(span >= 0 && (start >= 0 || timed.size() == 2)
                                          ? span / moments.per_second
                                          : absent);
        }
        arrivals[row] = arrivals[row] < 0 && moments.is_relative ? absent : arrivals[row];
        arrivals[row] -= has_only_ends ? trace.runtime_s[row] * moments.per_second : 0;
    }
    // Work that ends early in a trace may have begun before it.
    const double earliest = earliestOf(arrivals);
    const double origin =
        earliest == infinity || (moments.is_relative && earliest > 0) ? 0 : earliest;
    if (moments.is_relative && origin < 0)
        table.note(
            fmt::format("the earliest began {} s before time 0, so all arrive that much later",
                        roundedText(-origin / moments.per_second)));
    trace.origin_s = origin / moments.per_second;
    trace.arrival_s = std::move(arrivals);
    for (double& time : trace.arrival_s)
        time = (time - origin) / moments.per_second;

    const bool are_whole = std::ranges::none_of(
        trace.arrival_s, [](double time_s) { return time_s > std::floor(time_s); });
    trace.stamp_s = moments.resolution_s > 0 ? moments.resolution_s : are_whole ? 1 : 0;
    trace.are_stamps_cut =
        moments.resolution_s > 0 && !table.dialect().is_slurm &&
        (table.isRequestLog() || looksLikeRequests(trace, columns, trace.stamp_s));
}

} // namespace lotka
