#pragma once

#include "engine/workload/readers/tables/table.hpp"

/// The numbers in a table's loaded columns, and their units.
namespace lotka {

/// The unit that `units` gives the column, or else for a time `time_unit`.
std::optional<Unit> statedUnit(const Table& table, std::size_t column, UnitKind measured);
/// That, or else the one that the file gives: by the program that wrote it, its header, its first
/// cell, or a column headed "unit".
std::optional<Unit> unitOf(const Table& table, std::size_t column, UnitKind measured);
/// The setting that gives the column a unit.
Remedy unitRemedy(const Table& table, std::size_t column, std::string label, std::string unit);

/// Which cells have no value, and so are `absent`. Any other that is no number is refused.
enum class Gaps : std::uint8_t {
    None,
    Empty,
    Words,            ///< Also such as NA or null.
    WordsAndNegative, ///< As logs write -1.
};

struct AmountRules {
    UnitKind measured = UnitKind::Plain;
    Gaps gaps = Gaps::None;
    double least = 0;
    double most = limits::magnitude;
};

/// The values in `unit`. A cell that has a unit of its own, as "250 ms" has, is converted.
std::vector<double> readAmountsIn(const Table& table, std::size_t column, std::optional<Unit> unit,
                                  const AmountRules& rules);
/// The values in Lotka's own unit, which is also that of a column without one.
std::vector<double> readAmounts(const Table& table, std::size_t column, const AmountRules& rules);

/// The first loaded row whose cell states something; `rows()` if there is none.
std::size_t firstStated(const Table& table, std::size_t column);

} // namespace lotka
