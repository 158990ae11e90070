#pragma once

#include "engine/workload/readers/containers/container.hpp"
#include "engine/workload/readers/tables/cells.hpp"

/// Finds where the data begin among the first rows of a file.
namespace lotka {

constexpr std::size_t rows_for_layout = 100;

enum class CellKind : std::uint8_t { Nothing, Text, Number, Stamp };

/// A number may have a unit. A duration such as 1-02:00:00 counts as a stamp.
CellKind kindOf(std::string_view cell);
/// Whether it is a number or a stamp.
bool isDatum(std::string_view cell);
/// The kind of most cells in a column of `rows`, from `first` on.
CellKind kindOfColumn(const Sheet& rows, std::size_t column, std::size_t first = 0);

/// Whether the row is a comment, or a line of dashes. A row of data may have an id such as #1.
bool isRemark(const CellRow& row, char separator);

/// The cells of a header row, less a leading # where spaces separate the names.
std::vector<std::string_view> headerCells(const Sheet& rows, std::size_t row, char separator);
/// The first row with the most of `names`, which are not taken for positions.
std::optional<std::size_t> rowHolding(const Sheet& rows, const std::vector<std::string>& names);
/// True for a row of units, such as "s,ms,EUR/MWh" under a header.
bool holdsOnlyUnits(std::span<const std::string_view> cells);
/// How many cells at the end count up from 0 or 1; 0 for fewer than two.
std::size_t numberedCells(std::span<const std::string_view> cells);

struct DataStart {
    std::optional<std::size_t> header;
    std::size_t first_row = 0;
};

/// The header is the row that has words above the columns of numbers and times, and what lies above
/// it is a title.
DataStart findDataStart(const Sheet& rows, char separator, const Expected& expected);

} // namespace lotka
