#pragma once

#include "engine/core/settings/problem.hpp"

#include <algorithm>
#include <string_view>

namespace lotka {

/// Turns the byte offsets that parsers report into lines and columns. Rising offsets cost one pass.
class LineFinder {
public:
    LineFinder(std::string_view text, std::string file) : text_(text), file_(std::move(file)) {}

    Place at(std::ptrdiff_t byte) {
        const std::size_t offset =
            std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(byte, 0)), text_.size());
        if (offset < scanned_) {
            scanned_ = line_start_ = 0;
            line_ = 1;
        }
        for (; scanned_ < offset; ++scanned_) {
            if (text_[scanned_] == '\n') {
                ++line_;
                line_start_ = scanned_ + 1;
            }
        }
        return {file_, line_, static_cast<int>(offset - line_start_) + 1};
    }

private:
    std::string_view text_;
    std::string file_;
    std::size_t scanned_ = 0;
    std::size_t line_start_ = 0;
    int line_ = 1;
};

} // namespace lotka
