#pragma once

#include "engine/workload/readers/tables/table.hpp"

namespace lotka {

/// A number of seconds past this, which is in 1990, is taken for a Unix time.
constexpr double least_unix_time_s = 631'152'000;

/// The units that `time_unit` may name.
std::vector<std::string> timeUnits();
/// How many of `unit` make a second; 1 for no unit.
double perSecond(std::string_view unit);

/// If all `times` lie between 1990 and 2100 as Unix times, the unit in which they do.
std::optional<std::string> unixUnitOf(const std::vector<double>& times, const ReadOptions& options);

/// Moments on one scale, in the file's own unit.
struct Moments {
    std::vector<double> values;
    double per_second = 1;
    std::string read_as; ///< "dates" or "Unix times in ms"; empty for plain numbers.
};

/// A column of dates, clock times or numbers. An empty cell is refused.
Moments readMoments(const Table& table, std::size_t column);
/// A second column on the scale of `first`. A cell that states no time is `absent`.
std::vector<double> readMomentsLike(const Table& table, std::size_t column, const Moments& first);

/// Whether the column holds dates or clock times, and not numbers.
bool holdsStamps(const Table& table, std::size_t column);

} // namespace lotka
