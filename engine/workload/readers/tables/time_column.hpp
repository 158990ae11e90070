#pragma once

#include "engine/workload/readers/tables/amounts.hpp"

namespace lotka {

/// A number of seconds past this, which is in 1990, is taken for a Unix time.
constexpr double least_unix_time_s = 631'152'000;

/// If the numbers from `first` to `last` are Unix times before 2100 in s, ms, us or ns, that unit.
std::optional<std::string> unixUnitOf(double first, double last);

constexpr std::string_view guessed_order = "guessed";

/// Columns of times on one scale.
struct Moments {
    std::vector<std::vector<double>> columns; ///< `absent` where a row has no time.
    double per_second = 1;
    bool is_unit_known = false; ///< Of numbers: it was stated, or the file showed it.
    bool is_relative = false;   ///< They are plain numbers, and so count from 0.
    bool is_local = false;      ///< They are dates without a zone.
    /// "dmy" or "mdy" if only that fits, `guessed_order` if both do and differ, and otherwise
    /// empty.
    std::string date_order;
    double resolution_s = 0; ///< Of the first column, if its stamps have no fractions.
};

/// Reads dates, clock times, Unix times or plain numbers, which may be negative.
Moments readMoments(Table& table, const std::vector<std::size_t>& columns);

/// `readMoments` for columns of dates or clock times. A zone in the header is believed.
Moments readStamps(Table& table, const std::vector<std::size_t>& columns);

/// `column`, or a column of dates and a near one of their clock times or hours, if it is one of
/// those two. A reader must load both.
std::vector<std::size_t> columnsOfTime(const Table& table, std::size_t column);

/// The column of dates or clock times, if the table has any. Of several it prefers one that varies,
/// one in UTC, and the first.
std::optional<std::size_t> findStampColumn(const Table& table);
/// Whether a header such as "time", "ts" or "Timestamp (ms)" says no more than "when".
bool namesTime(std::string_view header);
bool namesIntervalEnds(std::string_view header);

} // namespace lotka
