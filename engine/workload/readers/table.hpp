#pragma once

#include "engine/core/sheet.hpp"
#include "engine/workload/readers/cells.hpp"
#include "engine/workload/readers/read_trace.hpp"

#include <optional>

namespace lotka {

/// A table as a spreadsheet saves it: with commas, semicolons or tabs, perhaps under a title, and
/// with decimal points or commas. The data begins at the first row that holds a number or a time.
/// The row before is the header, unless an earlier one holds `key_header`.
class Table {
public:
    /// With `preview`, only the first rows are read.
    explicit Table(const Input& input, std::string_view key_header = {}, bool preview = false);

    std::size_t rows() const { return sheet_.rows() - first_row_; }
    std::size_t width() const { return width_; }
    std::size_t width(std::size_t row) const { return sheet_.width(first_row_ + row); }
    const std::stop_token& stop() const { return input_.stop; }
    const std::vector<std::string>& headers() const { return headers_; }
    /// The column whose header has the same key as `header`. Two such columns are an error.
    std::optional<std::size_t> find(std::string_view header) const;
    std::string_view cell(std::size_t row, std::size_t column) const {
        return trimmed(sheet_.cell(first_row_ + row, column));
    }

    /// Settles the decimal mark from the cells of `columns`; call it before `numbers`. Throws if
    /// the cells could be read in two ways.
    void settleDecimalMark(const std::vector<std::size_t>& columns);
    /// A number from 0 to the limit, or `absent` for an empty cell.
    double number(std::size_t row, std::size_t column) const;
    std::vector<double> numbers(std::size_t column, bool required) const;

    [[noreturn]] void refuse(std::size_t row, std::size_t column, const std::string& message) const;
    [[noreturn]] void refuseHeader(const std::string& message) const;
    void note(std::string message);
    Problems takeNotes() { return std::move(notes_); }

private:
    void checkWidths() const;

    const Input& input_;
    Sheet sheet_;
    std::size_t first_row_ = 0;
    std::size_t width_ = 0;
    int header_line_ = 1;
    std::vector<std::string> headers_;
    char decimal_mark_;
    Problems notes_;
};

} // namespace lotka
