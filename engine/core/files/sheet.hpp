#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace lotka {

/// The cells of delimited text, quoted as in RFC 4180, without the blanks around them. A quote
/// within a cell, as in 5" disk, is kept. With a space as the separator, any run of blanks is one.
/// Rows whose cells are all empty are left out.
class Sheet {
public:
    /// Reads at most `most_rows` rows. Without that limit, a quote that is never closed or that
    /// swallows rows throws InputError.
    Sheet(std::string_view text, char separator, const std::string& file,
          std::size_t most_rows = SIZE_MAX, const std::stop_token& stop = {});

    std::size_t rows() const { return rows_.size(); }
    /// Up to the last cell that is not empty.
    std::size_t width(std::size_t row) const { return rows_[row].width; }
    /// With the empty ones at its end.
    std::size_t cells(std::size_t row) const { return rows_[row].cells; }
    /// Empty past the end of the row.
    std::string_view cell(std::size_t row, std::size_t column) const {
        if (column >= rows_[row].width)
            return {};
        const std::size_t index = rows_[row].first_cell + column;
        return {text_.data() + bounds_[index], bounds_[index + 1] - bounds_[index]};
    }
    int line(std::size_t row) const { return rows_[row].line; }
    char separator() const { return separator_; }

    /// Takes out the rows whose numbers pass `test`, and returns how many.
    template <class Test>
    std::size_t removeRows(const Test& test) {
        std::size_t kept = 0;
        for (std::size_t row = 0; row < rows(); ++row)
            if (!test(row))
                rows_[kept++] = rows_[row];
        const std::size_t removed = rows() - kept;
        rows_.resize(kept);
        return removed;
    }

private:
    struct Row {
        std::uint32_t first_cell;
        std::uint32_t width;
        std::uint32_t cells;
        int line;
    };

    class Tokeniser;

    char separator_;
    std::string text_;
    std::vector<std::uint32_t> bounds_{0}; ///< Cell i is text_[bounds_[i], bounds_[i + 1]).
    std::vector<Row> rows_;
};

} // namespace lotka
