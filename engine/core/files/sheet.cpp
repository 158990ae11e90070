#include "engine/core/files/sheet.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/settings/problem.hpp"

#include <algorithm>

namespace lotka {

/// Walks the text once, and adds its rows to a sheet.
class Sheet::Tokeniser {
public:
    Tokeniser(Sheet& sheet, std::string_view text, const std::string& file, bool strict)
        : sheet_(sheet), at_(text.data()), end_(at_ + text.size()), file_(file),
          separator_(sheet.separator_), strict_(strict) {}

    bool atEnd() const { return at_ == end_; }

    void readRow() {
        Row row{static_cast<std::uint32_t>(sheet_.bounds_.size()) - 1, 0, 0, line_};
        do {
            ++row.cells;
            if (readCell())
                row.width = row.cells;
        } while (takeSeparator());
        take('\r');
        take('\n');
        ++line_;
        sheet_.bounds_.resize(row.first_cell + row.width + 1);
        sheet_.text_.resize(sheet_.bounds_.back());
        if (row.width > 0)
            sheet_.rows_.push_back(row);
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

    bool takeSeparator() {
        const bool found = at_ != end_ && !endsRow(*at_);
        at_ += found ? 1 : 0;
        return found;
    }

    /// Whether the cell holds anything but spaces.
    bool readCell() {
        while (at_ != end_ && isBlank(*at_))
            ++at_;
        std::string& text = sheet_.text_;
        const std::size_t start = text.size();
        if (take('"'))
            readQuoted();
        else
            readPlain();
        sheet_.bounds_.push_back(static_cast<std::uint32_t>(text.size()));
        return text.size() > start &&
               (text[start] != ' ' || text.find_first_not_of(' ', start) != std::string::npos);
    }

    void readPlain() {
        const char* first = at_;
        while (at_ != end_ && !endsCell(*at_))
            ++at_;
        const char* last = at_;
        while (last != first && isBlank(last[-1]))
            --last;
        sheet_.text_.append(first, static_cast<std::size_t>(last - first));
    }

    /// A quote closes the cell only if the cell's end follows it.
    void readQuoted() {
        const char* first = at_;
        bool has_stray_quote = false;
        for (;;) {
            const char* quote = std::find(at_, end_, '"');
            sheet_.text_.append(at_, static_cast<std::size_t>(quote - at_));
            at_ = quote;
            if (!take('"')) {
                refuse("a quote opens here and never closes; close or remove it");
                break;
            }
            if (!take('"')) {
                const char* next = std::find_if(
                    at_, end_, [&](char letter) { return endsCell(letter) || !isBlank(letter); });
                if (next == end_ || endsCell(*next)) {
                    at_ = next;
                    break;
                }
                has_stray_quote = true;
            }
            sheet_.text_ += '"';
        }
        if (has_stray_quote && std::any_of(first, at_, endsRow))
            refuse("a quote here makes one cell of several rows; put the whole cell in quotes, "
                   "and double those inside it");
        line_ += static_cast<int>(std::count(first, at_, '\n'));
    }

    void refuse(const char* message) const {
        if (strict_)
            throw InputError({file_, line_}, message);
    }

    Sheet& sheet_;
    const char* at_;
    const char* end_;
    const std::string& file_;
    char separator_;
    bool strict_;
    int line_ = 1;
};

Sheet::Sheet(std::string_view text, char separator, const std::string& file, std::size_t most_rows,
             const std::stop_token& stop)
    : separator_(separator) {
    const bool whole = most_rows == SIZE_MAX;
    if (whole)
        text_.reserve(text.size());
    StopPoll poll(stop);
    for (Tokeniser tokeniser(*this, text, file, whole); !tokeniser.atEnd() && rows() < most_rows;) {
        poll();
        tokeniser.readRow();
    }
}

} // namespace lotka
