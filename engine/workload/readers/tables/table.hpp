#pragma once

#include "engine/core/files/sheet.hpp"
#include "engine/core/limits.hpp"
#include "engine/workload/readers/read_trace.hpp"
#include "engine/workload/readers/tables/cells.hpp"

#include <optional>

namespace lotka {

/// A table as a spreadsheet, a program or a person writes it: with commas, semicolons, tabs, bars
/// or spaces, perhaps under a title, and with decimal points or commas. The data begins at the
/// first row that holds a number or a time. The row before is the header, unless an earlier one
/// holds `key_header`.
class Table {
public:
    /// With `preview`, only the first rows are read. With `several_columns`, "1 500" is two cells.
    explicit Table(const Input& input, std::string_view key_header = {}, bool preview = false,
                   bool several_columns = false);

    std::size_t rows() const { return sheet_.rows() - first_row_; }
    std::size_t width() const { return width_; }
    std::size_t width(std::size_t row) const { return sheet_.width(first_row_ + row); }
    const std::stop_token& stop() const { return input_.stop; }
    const ReadOptions& options() const { return input_.options; }
    int line(std::size_t row) const { return sheet_.line(first_row_ + row); }
    Place placeOf(std::size_t row) const { return {input_.file, line(row), 1}; }
    const std::vector<std::string>& headers() const { return headers_; }
    /// Empty if the column has none.
    std::string header(std::size_t column) const {
        return column < headers_.size() ? headers_[column] : "";
    }
    /// How many headers at the end count up from 0 or 1.
    std::size_t numberedHeaders() const;
    /// The column whose header has the same key as `header`. Two such columns are an error.
    std::optional<std::size_t> find(std::string_view header) const;
    /// The column that the user named by its header or else its position; nothing for `no_column`.
    /// Throws if there is no such column.
    std::optional<std::size_t> locate(const std::string& name) const;
    std::string_view cell(std::size_t row, std::size_t column) const {
        const std::string_view text = sheet_.cell(first_row_ + row, column);
        const auto is_plain = [](char letter) { return static_cast<unsigned char>(letter) > ' '; };
        return text.empty() || (is_plain(text.front()) && is_plain(text.back())) ? text
                                                                                 : trimmed(text);
    }

    /// Settles the decimal mark from the cells of `columns`; call it before `numbers`. Throws if
    /// the cells could be read in two ways.
    void settleDecimalMark(const std::vector<std::size_t>& columns);
    /// A number from 0 to the limit, or `absent` for an empty cell.
    double number(std::size_t row, std::size_t column, double most = limits::magnitude) const;
    std::vector<double> numbers(std::size_t column, bool required,
                                double most = limits::magnitude) const;
    /// As a log has them: a negative number, or a cell that states nothing, is `absent`.
    std::vector<double> knownNumbers(std::size_t column, double most = limits::magnitude) const;

    [[noreturn]] void refuse(std::size_t row, std::size_t column, const std::string& message) const;
    [[noreturn]] void refuseHeader(const std::string& message) const;
    void note(std::string message);
    /// Says which line was taken for the header, where none of its names was asked for.
    void noteHeader();
    TableLayout layout(ColumnMap columns) const;
    Problems takeNotes() { return std::move(notes_); }

private:
    void readHeader();
    void checkStatedCount(std::size_t title_rows);
    void checkWidths() const;
    void checkForTotals() const;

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
