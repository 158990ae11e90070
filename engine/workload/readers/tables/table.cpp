#include "engine/workload/readers/tables/table.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/limits.hpp"
#include "engine/workload/readers/tables/table_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {

Table::Table(const Input& input, std::string_view key_header, bool preview, bool several_columns)
    : input_(input), sheet_(input.text, separatorOf(input, key_header, several_columns), input.file,
                            preview ? preview_rows : SIZE_MAX, input.stop),
      first_row_(firstDataRow(sheet_, key_header)), decimal_mark_(input.options.decimal_mark) {
    if (const std::size_t comments = sheet_.removeRows([&](std::size_t row) {
            return row >= first_row_ && isComment(sheet_, row) &&
                   (sheet_.separator() == ' ' || sheet_.width(row) == 1);
        }))
        note("skipped " + counted(comments, "comment line"));
    readHeader();
    if (const std::size_t titles = first_row_ - (headers_.empty() ? 0 : 1); titles > 0) {
        note(fmt::format("skipped {} above the {}", counted(titles, "title row"),
                         headers_.empty() ? "data" : "header"));
        if (!preview)
            checkStatedCount(titles);
    }
    width_ = headers_.size();
    for (std::size_t row = 0; row < rows(); ++row)
        width_ = std::max(width_, width(row));
    if (preview)
        return;
    if (rows() == 0)
        refuseHeader("the file has no rows of numbers; check that it is the right one");
    checkWidths();
    checkForTotals();
}

/// The last task of a workflow may well be called "sum".
void Table::checkForTotals() const {
    if (options().columns.contains("parents") || find("parents") || find("dependencies"))
        return;
    for (std::size_t column = 0; column < width(rows() - 1); ++column)
        if (const std::string key = headerKey(cell(rows() - 1, column));
            key == "total" || key == "totals" || key == "sum" || key == "grand_total")
            refuse(rows() - 1, column,
                   "marks a row of totals, which would be read as data; delete the row");
}

/// A lone cell above wider rows is a title, and a # before names separated by spaces is no name.
void Table::readHeader() {
    if (first_row_ == 0)
        return;
    const std::size_t row = first_row_ - 1;
    const bool is_known = headerKey(sheet_.cell(row, 0)) == "length_mi";
    if (rows() > 0 && sheet_.width(row) == 1 && width(0) > 1 && !is_known)
        return;
    const bool spaced = sheet_.separator() == ' ';
    for (std::size_t column = spaced && isComment(sheet_, row) && sheet_.cell(row, 0).size() <= 2 &&
                                      rows() > 0 && sheet_.width(row) > width(0)
                                  ? 1
                                  : 0;
         column < sheet_.width(row); ++column)
        headers_.emplace_back(trimmed(sheet_.cell(row, column)));
    header_line_ = sheet_.line(row);
}

/// Course data sets open with a line such as "N: 3", or just "3".
void Table::checkStatedCount(std::size_t title_rows) {
    std::string key = headerKey(sheet_.cell(title_rows - 1, 0));
    if (key.starts_with("n_"))
        key.erase(0, 2);
    if (const std::optional<double> count = parseNumber(key);
        count && sheet_.width(title_rows - 1) == 1 && *count != static_cast<double>(rows()))
        note(fmt::format("line {} seems to promise {} rows, but {} follow",
                         sheet_.line(title_rows - 1), key, rows()));
}

/// A name with a space among cells separated by spaces would shift those after it. A decimal comma
/// in a file separated by commas shows up as a cell too many.
void Table::checkWidths() const {
    for (std::size_t row = 0; row < rows() && sheet_.separator() == ' '; ++row) {
        if (headers_.empty() && width(row) != width(0))
            refuse(row, 0,
                   fmt::format("starts a row of {}, where the first has {}; make them equal, "
                               "with quotes around a cell that has spaces",
                               counted(width(row), "cell"), width(0)));
        if (!headers_.empty() && width(row) > headers_.size())
            refuse(row, headers_.size(),
                   "is beyond the header's last column; name that column, or put "
                   "quotes around a cell that has spaces");
    }
    for (std::size_t row = 0; row < rows() && sheet_.separator() == ',' && !headers_.empty(); ++row)
        if (width(row) > headers_.size() &&
            sheet_.cells(first_row_ + row) > sheet_.cells(first_row_ - 1) &&
            looksNumeric(cell(row, headers_.size())))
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

std::optional<std::size_t> Table::locate(const std::string& name) const {
    if (const std::optional<std::size_t> column =
            headerKey(name).empty() ? std::nullopt : find(name))
        return column;
    if (const auto same = std::ranges::find(headers_, name); same != headers_.end())
        return same - headers_.begin();
    if (name == no_column)
        return std::nullopt;
    if (const std::optional<std::size_t> position = positionOf(name);
        position && *position < width_)
        return position;
    refuseHeader(fmt::format("there is no column {}; {}", inQuotes(name),
                             headers_.empty() || looksNumeric(name)
                                 ? fmt::format("give a position from 1 to {}", width_)
                                 : suggestion(name, headers_)));
}

std::size_t Table::numberedHeaders() const {
    return headers_.empty() ? 0 : numberedCells(sheet_, first_row_ - 1);
}

void Table::settleDecimalMark(const std::vector<std::size_t>& columns) {
    std::optional<std::pair<std::size_t, std::size_t>> doubtful;
    for (std::size_t row = 0; row < rows() && decimal_mark_ == 0; ++row) {
        for (const std::size_t column : columns) {
            const std::string_view text = cell(row, column);
            if (std::ranges::none_of(text,
                                     [](char letter) { return letter == '.' || letter == ','; }))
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

double Table::number(std::size_t row, std::size_t column, double most) const {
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
    if (*value < 0 || *value > most)
        refuse(row, column, "is out of range; give a number from 0 to 1e15");
    return *value + 0.0;
}

std::vector<double> Table::numbers(std::size_t column, bool required, double most) const {
    StopPoll poll(input_.stop);
    std::vector<double> values(rows());
    for (std::size_t row = 0; row < rows(); ++row) {
        poll();
        values[row] = number(row, column, most);
        if (required && std::isnan(values[row]))
            refuse(row, column, "is empty; fill it in or delete the row");
    }
    return values;
}

std::vector<double> Table::knownNumbers(std::size_t column, double most) const {
    StopPoll poll(input_.stop);
    std::vector<double> values(rows());
    for (std::size_t row = 0; row < rows(); ++row) {
        poll();
        const std::string_view text = cell(row, column);
        values[row] = (text.starts_with('-') && looksNumeric(text)) || statesNothing(text)
                          ? absent
                          : number(row, column, most);
    }
    return values;
}

void Table::refuse(std::size_t row, std::size_t column, const std::string& message) const {
    const int line = this->line(row);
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

void Table::noteHeader() {
    if (!headers_.empty())
        note(fmt::format("took line {}, {}, for the header", header_line_,
                         inQuotes(joined(headers_))));
}

TableLayout Table::layout(ColumnMap columns) const {
    return {.separator = sheet_.separator(),
            .decimal_mark = decimal_mark_ == ',' ? ',' : '.',
            .header_line = headers_.empty() ? 0 : header_line_,
            .first_line = rows() > 0 ? line(0) : 0,
            .width = width_,
            .headers = headers_,
            .columns = std::move(columns)};
}

void Table::note(std::string message) {
    notes_.push_back(warningAbout(input_.file, std::move(message)));
}

} // namespace lotka
