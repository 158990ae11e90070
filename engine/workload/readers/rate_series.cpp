#include "engine/workload/readers/rate_series.hpp"

#include "engine/workload/readers/table.hpp"
#include "engine/workload/readers/timestamps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lotka {
namespace {

std::optional<std::size_t> findAny(const Table& table,
                                   std::initializer_list<std::string_view> headers) {
    for (const std::string_view header : headers)
        if (const auto column = table.find(header))
            return column;
    return std::nullopt;
}

std::optional<std::size_t> namedCounts(const Table& table) {
    return findAny(table, {"count", "requests", "rate_per_s"});
}

bool holdsStamps(const Table& table, std::size_t column) {
    return looksLikeStamp(table.cell(0, column));
}

std::optional<std::size_t> timeColumn(const Table& table) {
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < table.width(); ++column) {
        if (holdsStamps(table, column) && found)
            table.refuse(
                0, column,
                "is a second column of times; keep one, with the date and the time together");
        if (holdsStamps(table, column))
            found = column;
    }
    if (!found && table.headers().empty() && table.width() == 2)
        return 0;
    return found ? found
                 : findAny(table, {"time_s", "timestamp", "time", "seconds", "t", "period", "date",
                                   "datetime"});
}

std::size_t countColumn(const Table& table, const Input& input, std::optional<std::size_t> time) {
    if (const auto chosen = input.options.columns.find("count");
        chosen != input.options.columns.end()) {
        if (const auto column = table.find(chosen->second))
            return *column;
        table.refuseHeader(fmt::format("there is no column {}; {}", inQuotes(chosen->second),
                                       suggestion(chosen->second, table.headers())));
    }
    if (const auto column = namedCounts(table))
        return *column;
    std::vector<std::size_t> numeric;
    for (std::size_t column = 0; column < table.width(); ++column)
        if (column != time && looksNumeric(table.cell(0, column)))
            numeric.push_back(column);
    if (numeric.size() != 1)
        table.refuseHeader("it is not clear which column holds the requests; head it 'count', or "
                           "name it with the column setting");
    return numeric[0];
}

/// Sorts the rows by time, and takes the interval from the least gap.
void placeInTime(Table& table, std::size_t column, const std::vector<double>& times,
                 RateSeries& series) {
    std::vector<std::size_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return times[row]; });
    const std::vector<double> values = std::exchange(series.values, {});
    for (const std::size_t row : order) {
        const double start_s = times[row] - times[order[0]];
        if (!series.start_s.empty() && start_s == series.start_s.back())
            table.refuse(row, column, "is there twice; keep one row for each time");
        if (!series.start_s.empty())
            series.interval_s = std::fmin(series.interval_s, start_s - series.start_s.back());
        series.start_s.push_back(start_s);
        series.values.push_back(values[row]);
    }
    const double missing = std::round(series.start_s.back() / series.interval_s) + 1 -
                           static_cast<double>(order.size());
    if (missing > 0)
        table.note(fmt::format("{} of the intervals of {} s have no row, and count as no requests",
                               roundedText(missing), roundedText(series.interval_s)));
}

/// A spreadsheet stores a date as days with a fraction, so fractions are seconds only if the header
/// says so.
std::vector<double> readSeconds(const Table& table, std::size_t column) {
    std::vector<double> seconds = table.numbers(column, true);
    const auto fraction =
        std::ranges::find_if(seconds, [](double value) { return value != std::floor(value); });
    if (fraction != seconds.end() && findAny(table, {"time_s", "seconds"}) != column)
        table.refuse(static_cast<std::size_t>(fraction - seconds.begin()), column,
                     "could be seconds or a spreadsheet's day number; head the column time_s, or "
                     "format it as dates");
    return seconds;
}

} // namespace

Trace readRateSeries(const Input& input) {
    Table table(input);
    const std::optional<std::size_t> time = timeColumn(table);
    const std::size_t counts = countColumn(table, input, time);
    const bool in_seconds = time && looksNumeric(table.cell(0, *time));
    table.settleDecimalMark(in_seconds ? std::vector{counts, *time} : std::vector{counts});

    Trace trace{.rows = table.rows()};
    trace.rates.values = table.numbers(counts, true);
    trace.rates.per_second = table.find("rate_per_s") == counts;
    if (time)
        placeInTime(table, *time,
                    in_seconds ? readSeconds(table, *time) : readTimestamps(table, *time),
                    trace.rates);
    if (const std::size_t unused = table.width() - (time && time != counts ? 2 : 1); unused > 0)
        table.note("ignored " + counted(unused, "other column"));
    trace.notes = table.takeNotes();
    return trace;
}

bool looksLikeRateSeries(const Input& input) {
    const Table table(input, "length_mi", true);
    return table.rows() > 0 && !table.find("length_mi") &&
           (namedCounts(table) || holdsStamps(table, 0) ||
            (table.width() == 2 && table.find("time_s")));
}

} // namespace lotka
