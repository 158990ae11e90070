#include "engine/workload/readers/tables/cells.hpp"

#include "engine/core/text.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace lotka {
namespace {

constexpr auto currencies =
    std::to_array<std::string_view>({"$", "€", "£", "¥", "EUR", "USD", "GBP"});

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// The length of the digit-group separator that `text` starts with, or 0.
std::size_t groupMark(std::string_view text, char decimal_mark) {
    for (const std::string_view mark :
         {decimal_mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f"})
        if (text.starts_with(mark))
            return mark.size();
    return 0;
}

} // namespace

std::optional<double> readNumber(std::string_view text, char decimal_mark) {
    if (decimal_mark == '.' || text.find('.') == std::string_view::npos)
        if (const std::optional<double> plain = parseNumber(text))
            return plain;
    std::string plain;
    const auto takeDigits = [&] {
        const auto count =
            static_cast<std::size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
        plain += text.substr(0, count);
        text.remove_prefix(count);
        return count;
    };
    for (const std::string_view sign : {"-", "+", "\u2212"}) {
        if (plain.empty() && text.starts_with(sign)) {
            plain = sign == "+" ? "+" : "-";
            text.remove_prefix(sign.size());
        }
    }
    const bool leading_zero = text.starts_with('0');
    const std::size_t leading = takeDigits();
    while (const std::size_t mark = groupMark(text, decimal_mark)) {
        text.remove_prefix(mark);
        if (leading == 0 || leading > 3 || leading_zero || takeDigits() != 3)
            return std::nullopt;
    }
    if (text.starts_with(decimal_mark)) {
        plain += '.';
        text.remove_prefix(1);
    }
    return parseNumber(plain.append(text));
}

std::optional<std::size_t> positionOf(std::string_view text) {
    if (text.empty() || text.size() > 9 || !std::ranges::all_of(text, isDigit) || text[0] == '0')
        return std::nullopt;
    return std::stoul(std::string(text)) - 1;
}

bool statesNothing(std::string_view text) {
    constexpr auto words = std::to_array<std::string_view>(
        {"-", "na", "n/a", "#n/a", "n/e", "nan", "nat", "null", "none", "unknown", "undefined"});
    return text.empty() || (!isDigit(text[0]) && text.size() < 10 &&
                            std::ranges::count(words, lowercase(text)) > 0);
}

std::string headerKey(std::string_view header) {
    std::string key;
    std::string text = lowercase(header);
    for (std::size_t at = 0; (at = text.find("\u00a0", at)) != std::string::npos;)
        text[at] = text[at + 1] = ' ';
    for (const char letter : text) {
        if (isDigit(letter) || (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0)
            key += letter;
        else if (!key.empty() && key.back() != '_')
            key += '_';
    }
    if (key.ends_with('_'))
        key.pop_back();
    return key;
}

bool looksNumeric(std::string_view text) {
    return readNumber(text, '.') || readNumber(text, ',');
}

bool isCurrency(std::string_view text) {
    return std::ranges::count(currencies, text) > 0;
}

Suffixed splitSuffix(std::string_view text) {
    for (const std::string_view sign : currencies)
        if (!text.empty() && !isDigit(text[0]) && text.starts_with(sign))
            return {trimmed(text.substr(sign.size())), sign};
    const std::size_t end = text.find_last_of("0123456789") + 1;
    std::string_view suffix = text.substr(end);
    for (const std::string_view blank : {" ", "\u00a0", "\u202f"})
        suffix.remove_prefix(suffix.starts_with(blank) ? blank.size() : 0);
    return suffix == "." ? Suffixed{text} : Suffixed{text.substr(0, end), suffix};
}

std::vector<std::string> wordsOf(std::string_view text) {
    std::string spaced;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto is_small = [&](std::size_t i) {
            return i < at && text[i] >= 'a' && text[i] <= 'z';
        };
        // Two small letters must come first, so that kWh and MiB stay whole.
        if (text[at] >= 'A' && text[at] <= 'Z' && is_small(at - 1) && is_small(at - 2))
            spaced += ' ';
        spaced += text[at] == '/' ? " per " : text[at] == '%' ? " percent " : text.substr(at, 1);
    }
    std::vector<std::string> words;
    std::istringstream key(headerKey(spaced));
    for (std::string word; std::getline(key, word, '_');)
        words.push_back(word);
    return words;
}

bool hasWord(std::string_view text, std::initializer_list<std::string_view> wanted) {
    const std::vector<std::string> words = wordsOf(text);
    return std::ranges::find_first_of(words, wanted) != words.end();
}

} // namespace lotka
