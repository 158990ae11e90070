#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lotka {

/// Text that a spreadsheet would run as a formula gets an apostrophe in front; so does text that
/// starts with one, which keeps different texts different.
std::string guardedText(std::string_view text);
/// The inverse of that.
inline std::string_view unguardedText(std::string_view text) {
    return text.substr(text.starts_with('\'') ? 1 : 0);
}

/// Builds RFC 4180 text, a cell at a time.
class CsvWriter {
public:
    /// With a `sink`, rows are passed on in blocks; the last one is left for `take`.
    explicit CsvWriter(std::function<void(std::string_view)> sink = {}) : sink_(std::move(sink)) {}

    CsvWriter& operator<<(std::string_view text);
    CsvWriter& operator<<(const std::vector<std::string>& texts);
    /// The shortest text that reads back exactly; empty for NaN.
    CsvWriter& operator<<(double number);
    CsvWriter& operator<<(std::size_t count) { return *this << static_cast<double>(count); }
    void endRow();

    std::string take() { return std::move(text_); }

private:
    void startCell();

    std::function<void(std::string_view)> sink_;
    std::string text_;
    bool row_open_ = false;
};

} // namespace lotka
