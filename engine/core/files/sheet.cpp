#include "engine/core/files/sheet.hpp"

#include "engine/core/limits.hpp"
#include "engine/core/text.hpp"

#include <algorithm>
#include <deque>

namespace lotka {
namespace {

class RowSplitter {
public:
    RowSplitter(TextBlocks& text, char separator, bool is_strict)
        : text_(text), separator_(separator), is_strict_(is_strict) {}

    void split(const RowTaker& take) {
        at_ = text_.text().begin();
        end_ = text_.text().end();
        while (at_ != end_ || !text_.isLast()) {
            const char* first = at_;
            readRow();
            text_.requireShort(static_cast<std::size_t>(at_ - first), line_);
            if (at_ == end_ && !text_.isLast()) { // The row may go on in the next block.
                text_.advance(static_cast<std::size_t>(first - text_.text().begin()));
                at_ = text_.text().begin();
                end_ = text_.text().end();
                continue;
            }
            if (fault_ && is_strict_)
                throw InputError({text_.file(), line_}, fault_);
            if (const CellRow row{line_, cells_}; row.width() > 0 && !take(row))
                return;
            line_ += lines_in_row_;
        }
    }

private:
    bool isBlank(char letter) const {
        return letter == ' ' || (letter == '\t' && separator_ != '\t');
    }
    static bool endsRow(char letter) { return letter == '\n' || letter == '\r'; }
    bool endsCell(char letter) const {
        return letter == separator_ || endsRow(letter) || (separator_ == ' ' && letter == '\t');
    }

    bool take(char letter) {
        const bool found = at_ != end_ && *at_ == letter;
        at_ += found ? 1 : 0;
        return found;
    }

    void readRow() {
        cells_.clear();
        if (!unquoted_.empty())
            unquoted_.clear();
        fault_ = nullptr;
        lines_in_row_ = 1;
        do {
            while (at_ != end_ && isBlank(*at_))
                ++at_;
            cells_.push_back(take('"') ? readQuoted() : readPlain());
            if (cells_.size() > limits::columns)
                throw InputError({text_.file(), line_, 1}, "the row is past the limit of " +
                                                               counted(limits::columns, "cell") +
                                                               "; split it into lines");
        } while (at_ != end_ && !endsRow(*at_) && take(*at_));
        take('\r');
        take('\n');
    }

    std::string_view readPlain() {
        const char* first = at_;
        const char* last = std::find_if(at_, end_, [&](char letter) { return endsCell(letter); });
        at_ = last;
        while (last != first && isBlank(last[-1]))
            --last;
        return {first, last};
    }

    /// A quote closes the cell only if the cell's end follows it.
    std::string_view readQuoted() {
        const char* first = at_;
        const char* last = end_;
        bool has_stray_quote = false, has_doubled_quote = false;
        while (last == end_ && (at_ = std::find(at_, end_, '"')) != end_) {
            const char* quote = at_++;
            if (take('"')) {
                has_doubled_quote = true;
                continue;
            }
            const char* next = std::find_if(
                at_, end_, [&](char letter) { return endsCell(letter) || !isBlank(letter); });
            if (next == end_ || endsCell(*next)) {
                at_ = next;
                last = quote;
            } else {
                has_stray_quote = true;
            }
        }
        if (last == end_)
            fault_ = "a quote opens here and never closes; close or remove it";
        else if (has_stray_quote && std::any_of(first, last, endsRow))
            fault_ = "a quote here makes one cell of several rows; put the whole cell in quotes, "
                     "and double those inside it";
        lines_in_row_ += static_cast<int>(std::count(first, last, '\n'));
        return has_doubled_quote ? undoubled({first, last}) : std::string_view(first, last);
    }

    std::string_view undoubled(std::string_view cell) {
        std::string& text = unquoted_.emplace_back();
        for (std::size_t at = 0; at < cell.size();
             at += cell.substr(at).starts_with("\"\"") ? 2 : 1)
            text += cell[at];
        return text;
    }

    TextBlocks& text_;
    char separator_;
    bool is_strict_;
    const char* at_ = nullptr;
    const char* end_ = nullptr;
    int line_ = 1, lines_in_row_ = 1;
    std::vector<std::string_view> cells_;
    std::deque<std::string> unquoted_; ///< The row's cells that differ from the file's bytes.
    const char* fault_ = nullptr;
};

} // namespace

void splitRows(TextBlocks& text, char separator, const RowTaker& take, bool is_strict) {
    RowSplitter(text, separator, is_strict).split(take);
}

Sheet::Sheet(std::string_view text, char separator, const std::string& file) {
    TextBlocks whole(text, file);
    splitRows(whole, separator, [&](const CellRow& row) {
        add(row);
        return true;
    });
}

void Sheet::add(const CellRow& row) {
    const std::size_t width = row.width();
    rows_.push_back({static_cast<std::uint32_t>(bounds_.size() - 1),
                     static_cast<std::uint32_t>(width),
                     static_cast<std::uint32_t>(row.cells.size()), row.line});
    for (const std::string_view cell : row.cells.first(width)) {
        text_ += cell;
        bounds_.push_back(static_cast<std::uint32_t>(text_.size()));
    }
}

std::vector<std::string_view> Sheet::cellsOf(std::size_t row) const {
    std::vector<std::string_view> all(width(row));
    for (std::size_t column = 0; column < all.size(); ++column)
        all[column] = cell(row, column);
    return all;
}

} // namespace lotka
