#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

bool isCurrency(std::string_view text);

/// "1.5 ms" is "1.5" and "ms", and "$3" is "3" and "$". The suffix is empty for a plain number.
struct Suffixed {
    std::string_view number, suffix;
};
Suffixed splitSuffix(std::string_view text);

/// Its words in lower case. "durationMs" has two, and / and % are the words "per" and "percent".
std::vector<std::string> wordsOf(std::string_view text);
bool hasWord(std::string_view text, std::initializer_list<std::string_view> wanted);

} // namespace lotka
