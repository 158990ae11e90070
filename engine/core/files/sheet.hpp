#pragma once

#include "engine/core/files/text_blocks.hpp"

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace lotka {

/// The cells on one line of a file. They last only as long as the call that is given them.
struct CellRow {
    int line;
    std::span<const std::string_view> cells;

    /// Empty past its end.
    std::string_view operator[](std::size_t column) const {
        return column < cells.size() ? cells[column] : std::string_view();
    }
    /// Up to the last cell that is not empty.
    std::size_t width() const {
        std::size_t width = cells.size();
        while (width > 0 && cells[width - 1].empty())
            --width;
        return width;
    }
};

/// Returns false to be given no more rows.
using RowTaker = std::function<bool(const CellRow&)>;

/// Splits text that is quoted as in RFC 4180, and trims what is not. A quote within a cell, as in
/// 5" disk, is kept. With a space as the separator, any run of blanks is one. Rows whose cells are
/// all empty are left out. If `is_strict`, a quote that never closes or that swallows rows throws
/// InputError.
void splitRows(TextBlocks& text, char separator, const RowTaker& take, bool is_strict = true);

/// Rows of cells that own their text, unlike a `CellRow`.
class Sheet {
public:
    Sheet() = default;
    /// All that `splitRows` finds.
    Sheet(std::string_view text, char separator, const std::string& file);

    void add(const CellRow& row);

    std::size_t rows() const { return rows_.size(); }
    std::size_t bytes() const { return text_.size() + sizeof(std::uint32_t) * bounds_.size(); }
    /// Up to the last cell that is not empty.
    std::size_t width(std::size_t row) const { return rows_[row].width; }
    /// The number of cells in the row, including the empty ones at its end.
    std::size_t cells(std::size_t row) const { return rows_[row].cells; }
    /// Empty past the end of the row.
    std::string_view cell(std::size_t row, std::size_t column) const {
        if (column >= rows_[row].width)
            return {};
        const std::size_t index = rows_[row].first_cell + column;
        return {text_.data() + bounds_[index], bounds_[index + 1] - bounds_[index]};
    }
    /// The row's cells, up to the last that is not empty.
    std::vector<std::string_view> cellsOf(std::size_t row) const;
    int line(std::size_t row) const { return rows_[row].line; }

private:
    struct Extent {
        std::uint32_t first_cell, width, cells;
        int line;
    };

    std::string text_;
    std::vector<std::uint32_t> bounds_{0}; ///< Cell i is text_[bounds_[i], bounds_[i + 1]).
    std::vector<Extent> rows_;
};

} // namespace lotka
