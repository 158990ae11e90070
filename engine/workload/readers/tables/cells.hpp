#pragma once

#include <optional>
#include <string>
#include <string_view>

/// What the text of one cell may mean.
namespace lotka {

/// "Length (MI)" and " length_mi " are both "length_mi".
std::string headerKey(std::string_view header);

/// The column, from 0, that a position such as "3" names.
std::optional<std::size_t> positionOf(std::string_view text);

/// Whether `text` is empty, or a word such as NA or null that programs write for no value.
bool statesNothing(std::string_view text);

/// Digits before the decimal mark may be grouped in threes.
std::optional<double> readNumber(std::string_view text, char decimal_mark);

/// Whether `text` is a number under some convention of decimal mark and digit grouping.
bool looksNumeric(std::string_view text);

/// Whether `text` starts as a date does, with digits and then a date's punctuation.
bool looksLikeTime(std::string_view text);

/// Whether `text` is a date or a clock time, also one that starts with a word.
bool looksLikeStamp(std::string_view text);

} // namespace lotka
