#include "engine/workload/readers/table.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/limits.hpp"
#include "engine/workload/readers/table_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {

Table::Table(const Input& input, std::string_view key_header, bool preview)
    : input_(input), sheet_(input.text, separatorOf(input, key_header), input.file,
                            preview ? preview_rows : SIZE_MAX, input.stop),
      first_row_(firstDataRow(sheet_, key_header)), decimal_mark_(input.options.decimal_mark) {
    if (first_row_ > 0) {
        header_line_ = sheet_.line(first_row_ - 1);
        for (std::size_t column = 0; column < sheet_.width(first_row_ - 1); ++column)
            headers_.emplace_back(trimmed(sheet_.cell(first_row_ - 1, column)));
    }
    if (first_row_ > 1)
        note(fmt::format("skipped {} above the header", counted(first_row_ - 1, "title row")));
    width_ = headers_.size();
    for (std::size_t row = 0; row < rows(); ++row)
        width_ = std::max(width_, width(row));
    if (preview)
        return;
    if (rows() == 0)
        refuseHeader("the file has no rows of numbers; check that it is the right one");
    checkWidths();
    for (std::size_t column = 0; column < width(rows() - 1); ++column)
        if (const std::string key = headerKey(cell(rows() - 1, column));
            key == "total" || key == "totals" || key == "sum" || key == "grand_total")
            refuse(rows() - 1, column,
                   "marks a row of totals, which would be read as data; delete the row");
}

/// A decimal comma in a file separated by commas shows up as a cell too many.
void Table::checkWidths() const {
    for (std::size_t row = 0; row < rows() && sheet_.separator() == ',' && !headers_.empty(); ++row)
        if (width(row) > headers_.size() && looksNumeric(cell(row, headers_.size())))
            refuse(row, headers_.size(),
                   "is beyond the header's last column; name that column, or put numbers with "
                   "commas in quotes");
}

std::optional<std::size_t> Table::find(std::string_view header) const {
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < headers_.size(); ++column) {
        if (headerKey(headers_[column]) != headerKey(header))
            continue;
        if (found)
            refuseHeader(fmt::format("columns {} and {} are both named {}; rename one", *found + 1,
                                     column + 1, inQuotes(header)));
        found = column;
    }
    return found;
}

void Table::settleDecimalMark(const std::vector<std::size_t>& columns) {
    std::optional<std::pair<std::size_t, std::size_t>> doubtful;
    for (std::size_t row = 0; row < rows() && decimal_mark_ == 0; ++row) {
        for (const std::size_t column : columns) {
            const std::string_view text = cell(row, column);
            if (text.find_first_of(".,") == std::string_view::npos)
                continue;
            const bool with_point = readNumber(text, '.').has_value();
            const bool with_comma = readNumber(text, ',').has_value();
            // Where commas separate cells, or there is one column, 1.234 has a decimal point by
            // convention.
            const bool conventional = text.find(',') == std::string_view::npos &&
                                      (sheet_.separator() != ';' || width_ == 1);
            if (with_point != with_comma && decimal_mark_ == 0)
                decimal_mark_ = with_point ? '.' : ',';
            else if (with_point && with_comma && !conventional && !doubtful)
                doubtful = {row, column};
        }
    }
    if (decimal_mark_ == 0 && doubtful) {
        const auto [row, column] = *doubtful;
        refuse(row, column,
               fmt::format("could be a fraction or thousands; set decimal to point to read {}, or "
                           "to comma to read {}",
                           *readNumber(cell(row, column), '.'),
                           *readNumber(cell(row, column), ',')));
    }
    if (decimal_mark_ == 0)
        decimal_mark_ = '.';
}

double Table::number(std::size_t row, std::size_t column) const {
    const std::string_view text = cell(row, column);
    if (text.empty())
        return absent;
    const std::optional<double> value = readNumber(text, decimal_mark_);
    if (!value)
        refuse(
            row, column,
            looksNumeric(text)
                ? fmt::format("does not use this file's decimal mark '{}'; use one mark throughout",
                              decimal_mark_)
                : "is not a number; correct it");
    if (*value < 0 || *value > limits::magnitude)
        refuse(row, column, "is out of range; give a number from 0 to 1e15");
    return *value + 0.0;
}

std::vector<double> Table::numbers(std::size_t column, bool required) const {
    StopPoll poll(input_.stop);
    std::vector<double> values(rows());
    for (std::size_t row = 0; row < rows(); ++row) {
        poll();
        values[row] = number(row, column);
        if (required && std::isnan(values[row]))
            refuse(row, column, "is empty; fill it in or delete the row");
    }
    return values;
}

void Table::refuse(std::size_t row, std::size_t column, const std::string& message) const {
    const int line = sheet_.line(first_row_ + row);
    const std::string name =
        column < headers_.size() ? inQuotes(headers_[column]) : std::to_string(column + 1);
    const std::string_view text = cell(row, column);
    throw InputError({input_.file, line, static_cast<int>(column) + 1},
                     fmt::format("row {}, column {}: {} {}", line, name,
                                 text.empty() ? "the cell" : inQuotes(text), message));
}

void Table::refuseHeader(const std::string& message) const {
    throw InputError({input_.file, header_line_, 1}, message);
}

void Table::note(std::string message) {
    notes_.push_back(warningAbout(input_.file, std::move(message)));
}

} // namespace lotka
