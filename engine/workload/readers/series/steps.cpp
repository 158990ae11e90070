#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/series/series_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

/// Without a unit, values are per kWh, unless they are real ones, with dates, and their size
/// suggests otherwise. Grids emit from 10 to 1,200 g for a kWh, and a kWh costs well under 5
/// dollars or euros.
void requirePlausible(const Table& table, std::size_t column, UnitKind measured,
                      std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value) || value == 0; });
    if (values.empty() || measured == UnitKind::Plain || unitOf(table, column, measured))
        return;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle, {}, [](double value) { return std::abs(value); });
    const std::string cause = fmt::format("{} has no unit, and values such as {} could be ",
                                          inQuotes(table.referenceTo(column)), exactText(*middle));
    if (measured == UnitKind::Price && std::abs(*middle) > 5)
        table.refuseHeader(cause + "for a MWh or a kWh",
                           {unitRemedy(table, column, "a price per MWh", "per MWh"),
                            unitRemedy(table, column, "cents per kWh", "ct/kWh"),
                            unitRemedy(table, column, "a price per kWh", "per kWh")});
    if (measured == UnitKind::Carbon && std::ranges::max(values) <= 1.5 && *middle > 0)
        table.refuseHeader(cause + "kilograms or grams",
                           {unitRemedy(table, column, "kilograms", "kg/kWh"),
                            unitRemedy(table, column, "grams", "g/kWh")});
}

Trace readSteps(const Input& input, UnitKind measured, const std::string& what,
                std::initializer_list<std::string_view> words) {
    Table table(input, expectedOfSeries());
    const std::optional<std::size_t> time = findTimeColumn(table, true);
    if (!time && table.firstRows().rows() > 0)
        table.askForColumn(
            "a series needs a column of times, and none is clearly one", {"time_column"},
            table.width() > 1 ? numberColumns(table, {}) : std::vector<std::size_t>());
    const std::vector<std::size_t> columns = findValueColumns(table, time, measured, what, words);

    const std::size_t column = columns[0];
    const SeriesRows series = readSeriesRows(table, time, {column});
    if (series.parts.size() > 1)
        askForOneSeries(table, series, "and only one can be followed");
    const std::vector<double> values =
        readAmounts(table, column,
                    {measured, Gaps::Words, measured == UnitKind::Plain ? 0 : -limits::magnitude});
    if (!series.is_relative)
        requirePlausible(table, column, measured, values);

    Trace trace;
    Steps& steps = trace.steps;
    std::size_t blanks = 0;
    double before_s = absent, last_s = absent; // The last two times, also of empty cells.
    for (const std::uint32_t row : series.parts[0].rows) {
        const double from_s = series.times_s[row];
        before_s = from_s == last_s ? before_s : last_s;
        last_s = from_s;
        if (std::isnan(values[row]) && steps.values.empty())
            table.refuse(
                row, column, "has no value, and there is none before it to keep",
                {{"Start at the first value", {"where", table.referenceTo(column), "not"}, ""}});
        if (std::isnan(values[row]))
            ++blanks;
        else if (steps.from_s.empty() || from_s > steps.from_s.back())
            steps.add(from_s, values[row]);
        else if (values[row] != steps.values.back())
            table.refuse(row, *time, "is there twice, with two values; keep one row for each time");
    }
    if (blanks > 0)
        table.note("kept the value before in " + counted(blanks, "empty cell"));
    steps.origin_s = trace.origin_s = series.origin_s;
    steps.end_s = std::isnan(before_s) ? infinity : 2 * last_s - before_s;
    trace.rows = steps.values.size();
    table.finish(trace);
    return trace;
}

} // namespace

Trace readCarbon(const Input& input) {
    return readSteps(input, UnitKind::Carbon, "carbon intensity",
                     {"carbon", "intensity", "ci", "co2", "moer", "emissions"});
}

Trace readUsers(const Input& input) {
    return readSteps(
        input, UnitKind::Plain, "users",
        {"users", "user_count", "vus", "sessions", "clients", "threads", "allthreads"});
}

Trace readPrices(const Input& input) {
    return readSteps(input, UnitKind::Price, "prices", {"price", "prices", "lmp", "tariff"});
}

} // namespace lotka
