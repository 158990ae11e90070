#pragma once

#include "engine/workload/readers/tables/time_column.hpp"

/// What rates, carbon, prices and loads share: values over time, perhaps of several series.
namespace lotka {

/// Headers that such tables often have.
Expected expectedOfSeries();

/// The column that `time_column` names, or that holds dates or has the name of a time. With
/// `takes_pairs`, the first of two columns without a header will do. The table's layout records it.
std::optional<std::size_t> findTimeColumn(Table& table, bool takes_pairs);
/// The columns that the setting `column` or `columns` names.
std::vector<std::size_t> namedValueColumns(const Table& table);
/// The columns of numbers, less those of times, ids and row numbers. `with_blank` adds those that
/// the first rows leave empty.
std::vector<std::size_t> numberColumns(const Table& table, std::optional<std::size_t> time,
                                       bool with_blank = false);
/// Leaves those of `columns` whose headers pass `test`, unless none does.
void prefer(std::vector<std::size_t>& columns, const Table& table,
            const std::function<bool(const std::string&)>& test);
/// The columns that are named, or else the one that holds `measured`; it asks if that is unclear.
/// `what` names the values, and `words` are headers that leave no doubt.
std::vector<std::size_t> findValueColumns(Table& table, std::optional<std::size_t> time,
                                          UnitKind measured, const std::string& what,
                                          std::initializer_list<std::string_view> words);
/// Whether the header is such as "vmid", "machine_id" or "host".
bool namesIds(std::string_view header);
/// A column that is headed so, or that holds the text of a table without a header. It tells series
/// apart even where they share no time.
std::optional<std::size_t> findIdColumn(const Table& table, const std::vector<std::size_t>& values);

struct SeriesRows {
    /// The rows that share a key, in order of time.
    struct Part {
        std::string key;
        std::vector<std::uint32_t> rows;
    };

    std::vector<double> times_s; ///< By row, from the earliest; empty without a column of times.
    double origin_s = 0;         ///< The earliest, as the file has it; for a date, in Unix time.
    bool is_relative = true;     ///< The times are plain numbers.
    std::string date_order;      ///< As in `Moments`.
    std::optional<std::size_t> key_column;
    std::vector<Part> parts;            ///< In the order of their first rows.
    std::vector<std::uint32_t> repeats; ///< The rows with the time of the one before in their part.
};

/// Loads the columns, and splits the rows by `key_column`, or else by `likely_key`. With neither,
/// it looks for a key if times repeat.
SeriesRows readSeriesRows(Table& table, std::optional<std::size_t> time,
                          const std::vector<std::size_t>& values,
                          std::optional<std::size_t> likely_key = {});

/// Refuses a table of several series, and offers to keep each.
[[noreturn]] void askForOneSeries(const Table& table, const SeriesRows& series,
                                  const std::string& cause, std::vector<Remedy> other_ways = {});

} // namespace lotka
