#include "engine/workload/readers/series/rate_series.hpp"

#include "engine/core/cancel.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/tables/cloudlet_columns.hpp"
#include "engine/workload/readers/tables/time_column.hpp"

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

std::optional<std::size_t> timeColumn(const Table& table) {
    if (const auto chosen = table.options().columns.find("time");
        chosen != table.options().columns.end())
        return table.locate(chosen->second);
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
                                   "datetime", "timestamp_ms", "time_ms"});
}

std::optional<std::size_t> countColumn(const Table& table, std::optional<std::size_t> time) {
    if (const auto chosen = table.options().columns.find("count");
        chosen != table.options().columns.end())
        return table.locate(chosen->second);
    if (const auto column = namedCounts(table))
        return column;
    std::vector<std::size_t> numeric;
    for (std::size_t column = 0; column < table.width(); ++column)
        if (column != time && looksNumeric(table.cell(0, column)))
            numeric.push_back(column);
    return numeric.size() == 1 ? std::optional(numeric[0]) : std::nullopt;
}

/// Whether the file is one line, on which "100,200,300" is three numbers.
bool isOneLineOfNumbers(std::string_view text) {
    text = trimmed(text);
    return text.find_first_of("\r\n") == std::string_view::npos &&
           std::ranges::count_if(text,
                                 [](char letter) { return letter == ',' || letter == ' '; }) >= 2;
}

/// How many columns at the end are intervals: the numbered ones, or all of a lone row.
std::size_t intervalsAcross(const Table& table) {
    if (namedCounts(table) || table.options().columns.contains("count"))
        return 0;
    if (table.headers().empty() && table.rows() == 1 && table.width() > 2 && !holdsStamps(table, 0))
        return table.width();
    return table.numberedHeaders();
}

std::vector<double> sumDown(Table& table) {
    std::vector<std::size_t> columns(intervalsAcross(table));
    const bool is_headed = !table.headers().empty();
    std::iota(columns.begin(), columns.end(),
              is_headed ? table.headers().size() - columns.size() : 0);
    table.settleDecimalMark(columns);
    StopPoll poll(table.stop());
    std::vector<double> sums(columns.size());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (std::size_t i = 0; i < columns.size() && columns[i] < table.width(row); ++i) {
            poll();
            sums[i] += std::fmax(table.number(row, columns[i]), 0);
        }
    }
    if (is_headed)
        table.note(fmt::format("read the columns headed {} to {} as intervals, each summed over {}",
                               table.header(columns.front()), table.header(columns.back()),
                               counted(table.rows(), "row")));
    return sums;
}

/// Sorts the rows by time, and takes the interval from the least gap.
void placeInTime(Table& table, std::size_t column, const std::vector<double>& times,
                 RateSeries& series) {
    std::vector<std::size_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return times[row]; });
    const std::vector<double> values = std::exchange(series.values, {});
    for (const std::size_t row : order) {
        const double start_s = times[row];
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

} // namespace

/// A spreadsheet stores a date as days with a fraction, so fractions are seconds only if the header
/// says so.
SeriesTimes readSeriesTimes(Table& table, std::size_t column) {
    Moments moments = readMoments(table, column);
    std::vector<double>& seconds = moments.values;
    if (moments.per_second != 1 && table.options().time_unit.empty())
        table.note("read the times as " + moments.read_as);
    const bool states_unit = !moments.read_as.empty() || !table.options().time_unit.empty();
    const auto fraction =
        std::ranges::find_if(seconds, [](double value) { return value != std::floor(value); });
    if (!states_unit && fraction != seconds.end() &&
        findAny(table, {"time_s", "seconds"}) != column)
        table.refuse(static_cast<std::size_t>(fraction - seconds.begin()), column,
                     "could be seconds or a spreadsheet's day number; head the column time_s, or "
                     "format it as dates");
    const double first = seconds.empty() ? 0 : std::ranges::min(seconds);
    for (double& time : seconds)
        time = (time - first) / moments.per_second;
    return {std::move(seconds), first / moments.per_second};
}

ColumnMap findRateColumns(const Table& table) {
    ColumnMap columns;
    if (table.rows() == 0 || intervalsAcross(table) > 0)
        return columns;
    const std::optional<std::size_t> time = timeColumn(table);
    if (time)
        columns["time"] = *time;
    if (const std::optional<std::size_t> counts = countColumn(table, time))
        columns["count"] = *counts;
    return columns;
}

std::string rateHeaderOf(const ReadOptions& options) {
    const auto chosen = options.columns.find("count");
    return chosen == options.columns.end() ? "" : chosen->second;
}

Trace readRateSeries(const Input& input) {
    if (std::optional<std::vector<double>> list = readNumberList(input))
        return {.rows = list->size(), .rates = {std::move(*list)}};
    Table table(input, rateHeaderOf(input.options), false, isOneLineOfNumbers(input.text));
    const ColumnMap columns = findRateColumns(table);
    Trace trace;
    if (intervalsAcross(table) > 0) {
        trace.rates.values = sumDown(table);
    } else if (!columns.contains("count")) {
        table.refuseHeader("it is not clear which column holds the requests; head it 'count', or "
                           "name it with the column setting");
    } else {
        const std::size_t counts = columns.at("count");
        const auto time = columns.find("time");
        const bool in_seconds = time != columns.end() && !holdsStamps(table, time->second);
        table.settleDecimalMark(in_seconds ? std::vector{counts, time->second}
                                           : std::vector{counts});
        trace.rates.values = table.numbers(counts, true);
        trace.rates.per_second = table.find("rate_per_s") == counts;
        if (time != columns.end()) {
            const SeriesTimes times = readSeriesTimes(table, time->second);
            placeInTime(table, time->second, times.seconds, trace.rates);
            trace.origin_s = times.origin_s;
        }
        if (table.width() > columns.size() && rateHeaderOf(input.options).empty())
            table.note("ignored " + counted(table.width() - columns.size(), "other column"));
        if (!namedCounts(table) &&
            (rateHeaderOf(input.options).empty() || positionOf(rateHeaderOf(input.options))))
            table.noteHeader();
    }
    trace.rows = trace.rates.values.size();
    trace.layout = table.layout(columns);
    trace.notes = table.takeNotes();
    return trace;
}

bool looksLikeRateSeries(const Input& input) {
    Table table(input, "length_mi", true);
    if (table.rows() == 0 || (table.width() > 1 && givesLengths(findCloudletColumns(table))) ||
        table.find("length_mi"))
        return false;
    // A matrix may number its columns too, but has a single one of names.
    const std::size_t numbered = table.numberedHeaders();
    return namedCounts(table) || (table.width() > 1 && holdsStamps(table, 0)) ||
           (table.width() == 2 && findAny(table, {"time_s", "timestamp"})) ||
           (numbered > 0 && table.width() > numbered + 1);
}

} // namespace lotka
