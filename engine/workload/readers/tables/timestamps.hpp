#pragma once

#include "engine/workload/readers/tables/table.hpp"

namespace lotka {

/// The seconds of each date, clock time or both in a column, on one scale. A date starts or ends
/// with its year. Throws InputError if day and month could be either way round and that would
/// matter. Unless `required`, a cell that states nothing is `absent`.
std::vector<double> readTimestamps(const Table& table, std::size_t column, bool required = true);

/// The Unix time at which a day begins, if the calendar has it.
std::optional<double> midnightOf(int year, int month, int day);
/// From 1, by the first three letters in lower case; 0 for no month.
int monthNamed(const std::string& text);

/// Whether `text` starts as `shape` does, in which 0 is any digit and _ any letter or sign.
bool hasShape(std::string_view text, std::string_view shape);
int digitsOf(std::string_view text, std::size_t at, std::size_t count);

} // namespace lotka
