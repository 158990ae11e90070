#include "engine/core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace lotka {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end || !std::isfinite(value))
        return std::nullopt;
    return value;
}

bool areNumbers(const std::vector<std::string>& texts) {
    return std::ranges::all_of(
        texts, [](const std::string& text) { return parseNumber(text).has_value(); });
}

std::string exactText(double value) {
    return std::isnan(value) ? std::string() : fmt::format("{}", value);
}

std::string roundedText(double value) {
    if (std::isnan(value))
        return "–";
    if (std::abs(value) < 1000 || std::abs(value) >= 1e15)
        return fmt::format("{:.4g}", value);
    return fixedText(value, 0);
}

std::string briefText(double value) {
    return std::abs(value) < 999.5 ? fmt::format("{:.3g}", value) : roundedText(value);
}

std::string fixedText(double value, int decimals) {
    std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
    for (std::size_t end = std::min(digits.find('.'), digits.size()); end > 3; end -= 3)
        digits.insert(end - 3, 1, ',');
    return value < 0 ? "-" + digits : digits;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& letter : result)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return result;
}

std::string inSentence(std::string label) {
    if (label.size() > 1 && label[1] >= 'a' && label[1] <= 'z' && !label.starts_with("Jain"))
        label.replace(0, 1, lowercase(label.substr(0, 1)));
    return label;
}

std::string_view cutTo(std::string_view text, std::size_t bytes) {
    while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xC0) == 0x80)
        --bytes;
    return text.substr(0, bytes);
}

std::string inQuotes(std::string_view text) {
    const std::string_view shown =
        cutTo(text, std::min<std::size_t>(text.find_first_of("\r\n"), 80));
    return fmt::format("'{}{}'", shown, shown.size() < text.size() ? "..." : "");
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
    return fmt::format("{}", fmt::join(words, separator));
}

std::string enumerated(std::vector<std::string> words) {
    if (words.size() > 2)
        words = {joined({words.begin(), words.end() - 1}), words.back()};
    return joined(words, " and ");
}

bool isFileStem(std::string_view name) {
    return !name.empty() && name.size() <= 100 &&
           lowercase(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") ==
               std::string::npos;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", roundedText(static_cast<double>(count)), noun,
                       count == 1 ? "" : "s");
}

std::string withUnit(std::string_view label, std::string_view unit) {
    return std::string(label) + (unit.empty() ? "" : " (" + std::string(unit) + ")");
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
    constexpr std::size_t most_listed = 30;
    const std::string typed = lowercase(word.substr(0, 64));
    const std::string* nearest = nullptr;
    std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
    for (const std::string& candidate : known) {
        const std::string other = lowercase(std::string_view(candidate).substr(0, 64));
        const bool lacks_unit = other.starts_with(typed + "_");
        const std::size_t distance = lacks_unit ? 1 : editDistance(typed, other);
        if (distance < least) {
            least = distance;
            nearest = &candidate;
        }
    }
    if (nearest)
        return fmt::format("did you mean {}?", inQuotes(*nearest));
    if (known.empty())
        return "remove it";
    if (known.size() > most_listed)
        return fmt::format("use one of {}, ...",
                           joined({known.begin(), known.begin() + most_listed}));
    return "use one of " + joined(known);
}

} // namespace lotka
