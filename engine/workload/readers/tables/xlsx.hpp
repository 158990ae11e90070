#pragma once

#include "engine/core/files/archive.hpp"
#include "engine/core/settings/problem.hpp"

namespace lotka {

/// Whether `sheetAsText` needs this part of a workbook.
bool isWorkbookPart(const std::string& name);

/// The first visible sheet of an .xlsx workbook as a table separated by tabs, with each row on the
/// line of its number. Dates are written as 2024-12-31 23:59:00, and formulas as their saved
/// values.
std::string sheetAsText(const std::vector<PackedFile>& parts, const std::string& file,
                        Problems& notes, const std::stop_token& stop = {});

} // namespace lotka
