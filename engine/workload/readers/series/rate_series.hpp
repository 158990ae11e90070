#pragma once

#include "engine/workload/readers/read_trace.hpp"

namespace lotka {

class Table;

/// A column of counts, with or without a column of timestamps or seconds. Under the header
/// `rate_per_s` the values are rates. Numbered columns are intervals, summed over the rows, and so
/// are the numbers of a list.
Trace readRateSeries(const Input& input);
/// The `count` and `time` columns, as far as they are mapped or clear.
ColumnMap findRateColumns(const Table& table);
struct SeriesTimes {
    std::vector<double> seconds; ///< From the earliest.
    double origin_s;             ///< The earliest, as the file has it; for a date, in Unix time.
};

SeriesTimes readSeriesTimes(Table& table, std::size_t column);
/// The header or position that marks a rate series read with `options`.
std::string rateHeaderOf(const ReadOptions& options);
bool looksLikeRateSeries(const Input& input);

} // namespace lotka
