#include "engine/workload/readers/format_readers.hpp"

#include "engine/workload/readers/series/rate_series.hpp"
#include "engine/workload/readers/tables/time_column.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lotka {

Steps readSteps(const Input& input) {
    Table table(input, rateHeaderOf(input.options));
    const ColumnMap columns = findRateColumns(table);
    if (!columns.contains("time"))
        table.refuseHeader("a series needs a column of times; add timestamps, or seconds headed "
                           "time_s");
    if (!columns.contains("count"))
        table.refuseHeader("it is not clear which column holds the values; name one of " +
                           inQuotes(joined(table.headers())) + " with the column setting");
    const std::size_t time = columns.at("time");
    const std::size_t column = columns.at("count");
    table.settleDecimalMark(holdsStamps(table, time) ? std::vector{column}
                                                     : std::vector{column, time});
    const char decimal_mark = table.layout(columns).decimal_mark;
    const SeriesTimes times = readSeriesTimes(table, time);
    const std::vector<double>& times_s = times.seconds;
    std::vector<std::size_t> order(times_s.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return times_s[row]; });

    Steps steps{.origin_s = times.origin_s};
    if (order.size() > 1)
        steps.end_s = 2 * times_s[order.back()] - times_s[order[order.size() - 2]];
    std::size_t blanks = 0;
    for (const std::size_t row : order) {
        const double from_s = times_s[row];
        if (!steps.from_s.empty() && from_s == steps.from_s.back())
            table.refuse(row, time, "is there twice; keep one row for each time");
        if (table.cell(row, column).empty() && !steps.values.empty()) {
            ++blanks;
            continue;
        }
        const std::optional<double> value = readNumber(table.cell(row, column), decimal_mark);
        if (!value || std::abs(*value) > limits::magnitude)
            table.refuse(row, column, "is not a number; give the value at that time");
        steps.add(from_s, *value);
    }
    if (blanks > 0)
        table.note("kept the value before in " + counted(blanks, "empty cell"));
    steps.notes = table.takeNotes();
    return steps;
}

} // namespace lotka
