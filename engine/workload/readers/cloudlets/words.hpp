#pragma once

#include "engine/core/limits.hpp"
#include "engine/workload/readers/read_trace.hpp"

#include <algorithm>

namespace lotka {

/// Walks the lines of a file whose fields are separated by blanks, passing over empty ones.
class WordLines {
public:
    explicit WordLines(const Input& input)
        : input_(input), text_(input.text, input.file), lines_(text_, input.stop) {}

    bool next() {
        words_.clear();
        if (!lines_.next())
            return false;
        const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
        const std::string_view line = trimmed(lines_.text());
        for (const auto* at = line.begin(); at != line.end();) {
            const auto* end = std::find_if(at, line.end(), is_blank);
            words_.emplace_back(at, end);
            at = std::find_if_not(end, line.end(), is_blank);
        }
        return true;
    }

    const std::vector<std::string_view>& words() const { return words_; }

    double number(std::size_t field) const {
        const std::optional<double> value = parseNumber(words_[field]);
        if (!value || std::abs(*value) > limits::magnitude)
            refuse("field " + std::to_string(field + 1) + ", " + inQuotes(words_[field]) +
                   ", is not a number up to 1e15; correct it");
        return *value;
    }

    [[noreturn]] void refuse(const std::string& message) const {
        throw InputError({input_.file, lines_.number(), 1}, message);
    }

private:
    const Input& input_;
    TextBlocks text_;
    Lines lines_;
    std::vector<std::string_view> words_;
};

} // namespace lotka
