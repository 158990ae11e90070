#include "engine/workload/readers/tables/table_shape.hpp"

#include "engine/core/text.hpp"
#include "engine/workload/readers/tables/cells.hpp"

#include <algorithm>
#include <array>

namespace lotka {
namespace {

bool isDatum(std::string_view cell) {
    cell = trimmed(cell);
    return looksNumeric(cell) || looksLikeTime(cell);
}

bool holdsData(const Sheet& sheet, std::size_t row) {
    for (std::size_t column = 0; column < sheet.width(row) && !isComment(sheet, row); ++column)
        if (isDatum(sheet.cell(row, column)))
            return true;
    return false;
}

template <class Test>
std::size_t countRows(const Sheet& sheet, const Test& test) {
    std::size_t count = 0;
    for (std::size_t row = 0; row < sheet.rows(); ++row)
        count += test(row) ? 1 : 0;
    return count;
}

std::size_t splitRows(const Sheet& sheet) {
    return countRows(
        sheet, [&](std::size_t row) { return sheet.width(row) > 1 && holdsData(sheet, row); });
}

std::optional<std::size_t> rowHolding(const Sheet& sheet, std::string_view header) {
    const std::string key = positionOf(header) ? "" : headerKey(header);
    for (std::size_t row = 0; row < std::min(sheet.rows(), preview_rows) && !key.empty(); ++row)
        for (std::size_t column = 0; column < sheet.width(row); ++column)
            if (headerKey(sheet.cell(row, column)) == key)
                return row;
    return std::nullopt;
}

bool namesRows(std::string_view header) {
    constexpr auto labels = std::to_array<std::string_view>(
        {"", "id", "name", "task", "job", "cloudlet", "function", "app", "site", "day"});
    return std::ranges::count(labels, headerKey(header)) > 0;
}

/// Whether a row with numbers in it is a header all the same, as "task,1,2,3" is.
bool headsWithNumbers(const Sheet& sheet, std::size_t row, std::string_view key_header) {
    if (row + 1 >= sheet.rows())
        return false;
    const std::size_t width = sheet.width(row);
    const std::size_t numbered = numberedCells(sheet, row);
    const auto is_word = [&](std::size_t column) { return !isDatum(sheet.cell(row, column)); };
    bool has_label = namesRows(sheet.cell(row, 0)) && is_word(0);
    if (numbered >= 12 || (numbered > 0 && has_label) ||
        (numbered >= 4 && is_word(0) && is_word(1) && is_word(width - numbered - 1)))
        return true;

    has_label = has_label && !sheet.cell(row, 0).empty();
    bool has_key = false;
    for (std::size_t column = 0; column < width; ++column)
        has_key = has_key || sheet.cell(row, column) == key_header;
    const std::optional<std::size_t> position = positionOf(key_header);
    return position && has_key &&
           (*position >= width || has_label ||
            (is_word(0) && !sheet.cell(row, 0).empty() && isDatum(sheet.cell(row + 1, 0))));
}

/// Whether the cells are separated by another mark, and the tabs only pad them.
bool tabsArePadding(const Sheet& tabs) {
    return 2 * countRows(tabs,
                         [&](std::size_t row) {
                             return tabs.width(row) > 1 && (tabs.cell(row, 0).ends_with(';') ||
                                                            tabs.cell(row, 0).ends_with(','));
                         }) >
           tabs.rows();
}

bool splitsAtSpaces(const Input& input, const Sheet& commas, std::string_view key_header,
                    bool several_columns) {
    if (rowHolding(commas, key_header))
        return false;
    const Sheet spaces(input.text, ' ', input.file, preview_rows);
    const std::size_t split = splitRows(spaces);
    if (several_columns || rowHolding(spaces, key_header))
        return split > splitRows(commas);
    return split > countRows(commas, [&](std::size_t row) { return holdsData(commas, row); });
}

} // namespace

bool isComment(const Sheet& sheet, std::size_t row) {
    const std::string_view first = sheet.cell(row, 0);
    if (sheet.separator() == ' ')
        return first == "#" || first.starts_with("//") ||
               (first.starts_with('#') && !looksNumeric(first.substr(1)));
    return first.starts_with("# ") || first.starts_with("// ") ||
           (sheet.width(row) == 1 && (first == "#" || first.starts_with("##")));
}

std::size_t numberedCells(const Sheet& sheet, std::size_t row) {
    const std::size_t width = sheet.width(row);
    const double last = parseNumber(sheet.cell(row, width - 1)).value_or(absent);
    std::size_t count = 0;
    while (count < width && static_cast<double>(count) <= last &&
           parseNumber(sheet.cell(row, width - 1 - count)) == last - static_cast<double>(count))
        ++count;
    return count >= 2 && last <= static_cast<double>(count) ? count : 0;
}

/// The first row of data. A lone number or date above wider rows is part of a title.
std::size_t firstDataRow(const Sheet& sheet, std::string_view key_header) {
    if (const auto header = rowHolding(sheet, key_header))
        return *header + 1;
    const std::size_t end = std::min(sheet.rows(), preview_rows);
    std::size_t row = 0;
    while (row < end && !holdsData(sheet, row))
        ++row;
    if (row == end)
        return row;
    for (std::size_t later = row + 1; later + 1 < std::min(end, row + 6); ++later) {
        const bool is_wider = sheet.width(later) > sheet.width(row);
        if (holdsData(sheet, later)
                ? is_wider && headsWithNumbers(sheet, later, key_header)
                : sheet.width(later) > 1 && !isComment(sheet, later) &&
                      (is_wider || !positionOf(key_header)) && holdsData(sheet, later + 1) &&
                      sheet.width(later + 1) <= sheet.width(later))
            return later + 1;
    }
    const bool has_header = row > 0 && sheet.width(row - 1) >= sheet.width(row);
    if (!has_header && headsWithNumbers(sheet, row, key_header))
        return row + 1;
    const bool is_lone = sheet.width(row) == 1 && row + 1 < end && sheet.width(row + 1) > 1 &&
                         sheet.width(end - 1) > 1;
    return is_lone && !has_header ? row + 1 : row;
}

/// Tabs and semicolons are never part of a number, so either wins if it splits most rows. A comma
/// splits only if the header has one, or some row would not read as one number.
char separatorOf(const Input& input, std::string_view key_header, bool several_columns) {
    for (const char separator : {'\t', ';', '|'}) {
        const Sheet sheet(input.text, separator, input.file, preview_rows);
        if (separator == '\t' && tabsArePadding(sheet))
            continue;
        const std::size_t split = splitRows(sheet);
        const auto header = rowHolding(sheet, key_header);
        const std::size_t data =
            countRows(sheet, [&](std::size_t row) { return !isComment(sheet, row); });
        if (header ? sheet.width(*header) > 1 : 2 * split >= data && split > 0)
            return separator;
    }
    const Sheet commas(input.text, ',', input.file, preview_rows);
    several_columns = several_columns || positionOf(key_header) > 0U;
    if (splitsAtSpaces(input, commas, key_header, several_columns))
        return ' ';
    const std::size_t first = firstDataRow(commas, key_header);
    if (first > 0 && first < commas.rows() && commas.cells(first - 1) > 1)
        return ',';
    if (several_columns && splitRows(commas) > 0)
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
