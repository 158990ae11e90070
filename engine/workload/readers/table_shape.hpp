#pragma once

#include "engine/core/sheet.hpp"
#include "engine/workload/readers/read_trace.hpp"

/// Finds the shape of a table from its first rows. `key_header`, if any, marks the header.
namespace lotka {

constexpr std::size_t preview_rows = 100;

char separatorOf(const Input& input, std::string_view key_header);

std::size_t firstDataRow(const Sheet& sheet, std::string_view key_header);

} // namespace lotka
