#pragma once

#include "engine/core/numbers.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lotka {

/// A finite decimal number that fills `text`, whatever the locale.
std::optional<double> parseNumber(std::string_view text);
/// True if `parseNumber` reads each of them.
bool areNumbers(const std::vector<std::string>& texts);
/// The shortest text that reads back as `value`; empty for `absent`.
std::string exactText(double value);
/// About four significant digits with thousands separated, for people.
std::string roundedText(double value);
/// About three, for a mark on a figure.
std::string briefText(double value);
/// With so many decimals, and thousands separated.
std::string fixedText(double value, int decimals);

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
/// A label as it stands within a sentence: "Boot" becomes "boot", and "RAM" stays.
std::string inSentence(std::string label);
/// At most `bytes` of `text`, ending between two UTF-8 characters.
std::string_view cutTo(std::string_view text, std::size_t bytes);

/// `text` in quotes and cut to a length that suits a message.
std::string inQuotes(std::string_view text);
std::string joined(const std::vector<std::string>& words, std::string_view separator = ", ");
/// "a, b and c".
std::string enumerated(std::vector<std::string> words);
/// Whether it can name a file on any system, and in LaTeX.
bool isFileStem(std::string_view name);
/// "1 host", "2 hosts".
std::string counted(std::size_t count, std::string_view noun);
/// "Power (W)", or the label alone without a unit.
std::string withUnit(std::string_view label, std::string_view unit);

/// The fix for an unknown word: the nearest of `known`, or all of them if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

} // namespace lotka
