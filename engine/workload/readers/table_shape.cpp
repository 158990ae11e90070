#include "engine/workload/readers/table_shape.hpp"

#include "engine/core/text.hpp"
#include "engine/workload/readers/cells.hpp"

#include <algorithm>

namespace lotka {
namespace {

bool holdsData(const Sheet& sheet, std::size_t row) {
    for (std::size_t column = 0; column < sheet.width(row); ++column)
        if (const auto cell = trimmed(sheet.cell(row, column));
            looksNumeric(cell) || looksLikeTime(cell))
            return true;
    return false;
}

std::optional<std::size_t> rowHolding(const Sheet& sheet, std::string_view header) {
    const std::string key = headerKey(header);
    for (std::size_t row = 0; row < std::min(sheet.rows(), preview_rows) && !key.empty(); ++row)
        for (std::size_t column = 0; column < sheet.width(row); ++column)
            if (headerKey(sheet.cell(row, column)) == key)
                return row;
    return std::nullopt;
}

} // namespace

/// The first row of data. A lone number or date above wider rows is part of a title.
std::size_t firstDataRow(const Sheet& sheet, std::string_view key_header) {
    if (const auto header = rowHolding(sheet, key_header))
        return *header + 1;
    const std::size_t end = std::min(sheet.rows(), preview_rows);
    std::size_t row = 0;
    while (row < end && !holdsData(sheet, row))
        ++row;
    for (std::size_t later = row + 1; later + 1 < std::min(end, row + 6); ++later)
        if (!holdsData(sheet, later) && sheet.width(later) > 1 && holdsData(sheet, later + 1) &&
            sheet.width(later + 1) <= sheet.width(later))
            return later + 1;
    return row;
}

/// Tabs and semicolons are never part of a number, so either wins if it splits most rows. A comma
/// splits only if the header has one, or some row would not read as one number.
char separatorOf(const Input& input, std::string_view key_header) {
    for (const char separator : {'\t', ';', '|'}) {
        const Sheet sheet(input.text, separator, input.file, preview_rows);
        std::size_t split = 0;
        for (std::size_t row = 0; row < sheet.rows(); ++row)
            split += sheet.width(row) > 1 && holdsData(sheet, row) ? 1 : 0;
        const auto header = rowHolding(sheet, key_header);
        if (header ? sheet.width(*header) > 1 : 2 * split >= sheet.rows() && split > 0)
            return separator;
    }
    const Sheet commas(input.text, ',', input.file, preview_rows);
    const std::size_t first = firstDataRow(commas, key_header);
    if (first > 0 && first < commas.rows() && commas.width(first - 1) > 1)
        return ',';
    for (const char separator : {';', '\t'}) {
        const Sheet whole(input.text, separator, input.file, preview_rows);
        std::size_t row = firstDataRow(whole, key_header);
        const bool has_data = row < whole.rows();
        while (row < whole.rows() && looksNumeric(trimmed(whole.cell(row, 0))))
            ++row;
        if (has_data && row == whole.rows())
            return separator;
    }
    return ',';
}

} // namespace lotka
