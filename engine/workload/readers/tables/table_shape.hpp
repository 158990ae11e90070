#pragma once

#include "engine/core/files/sheet.hpp"
#include "engine/workload/readers/read_trace.hpp"

/// Finds the shape of a table from its first rows. `key_header`, if any, marks the header; it may
/// also be the position of a column.
namespace lotka {

constexpr std::size_t preview_rows = 100;

/// With `several_columns`, "1 500" is two cells and not one number.
char separatorOf(const Input& input, std::string_view key_header, bool several_columns = false);

std::size_t firstDataRow(const Sheet& sheet, std::string_view key_header);

/// How many cells at the end of the row count up from 0 or 1; 0 for fewer than two.
std::size_t numberedCells(const Sheet& sheet, std::size_t row);

/// Whether the row starts with # or //, and is not a row of data with such an id.
bool isComment(const Sheet& sheet, std::size_t row);

} // namespace lotka
