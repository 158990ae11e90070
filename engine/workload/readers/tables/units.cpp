#include "engine/workload/readers/tables/units.hpp"

#include "engine/core/text.hpp"
#include "engine/workload/readers/tables/cells.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace lotka {
namespace {

using Words = std::vector<std::string>;

struct Spelled {
    std::string_view words; ///< With a space before and after each.
    double per_own;
};

constexpr double g_in_lb = 453.59237;

constexpr auto time_words =
    std::to_array<Spelled>({{" s sec secs second seconds ", 1},
                            {" ms msec msecs millis millisecond milliseconds ", 1e3},
                            {" us µs μs usec usecs micros microsecond microseconds ", 1e6},
                            {" ns nsec nanos nanosecond nanoseconds ", 1e9},
                            {" min mins minute minutes ", 1.0 / 60},
                            {" h hr hrs hour hours ", 1.0 / 3600},
                            {" d day days ", 1.0 / 86'400}});
constexpr auto rate_words =
    std::to_array<Spelled>({{" rps qps tps reqps irate rate1m rate5m ", 1}, {" rpm qpm tpm ", 60}});
constexpr auto share_words =
    std::to_array<Spelled>({{" percent percentage pct ", 100}, {" share ratio fraction ", 1}});
/// A letter alone is binary, as Slurm writes it, and a MiB counts as an MB.
constexpr auto size_words = std::to_array<Spelled>({{" b byte bytes ", 1e6},
                                                    {" kb kilobytes ", 1e3},
                                                    {" k kib ki ", 1024},
                                                    {" m mn mb mib mi megabytes ", 1},
                                                    {" gb gigabytes ", 1e-3},
                                                    {" g gn gib gi ", 1.0 / 1024},
                                                    {" t tib ", 1.0 / 1024 / 1024}});
constexpr auto core_words =
    std::to_array<Spelled>({{" m milli millis millicores millicpu ", 1000}, {" k ", 1.0 / 1024}});
constexpr auto energy_words = std::to_array<Spelled>({{" wh ", 1e-3},
                                                      {" kwh kwhr ", 1},
                                                      {" mwh mwhr ", 1e3},
                                                      {" gwh ", 1e6},
                                                      {" mj ", 1 / 3.6},
                                                      {" gj ", 1000 / 3.6}});
constexpr auto mass_words = std::to_array<Spelled>({{" g gram grams ", 1},
                                                    {" kg ", 1e-3},
                                                    {" t ton tons tonne tonnes ", 1e-6},
                                                    {" lb lbs pounds ", 1 / g_in_lb}});
constexpr auto coin_words = std::to_array<Spelled>(
    {{" c c€ ct cent cents eurocent eurocents rp rappen gr ¢ p pence ore øre öre snt ", 100}});
constexpr auto thousands_words =
    std::to_array<Spelled>({{" k ", 1e-3}, {" m mil ", 1e-6}, {" b bil ", 1e-9}});

std::optional<double> perOwnOf(const std::string& word, std::span<const Spelled> known) {
    for (const Spelled& unit : known)
        if (unit.words.find(" " + word + " ") != std::string_view::npos)
            return unit.per_own;
    return std::nullopt;
}

std::optional<double> anywhereIn(const Words& words, std::span<const Spelled> known) {
    for (const std::string& word : words)
        if (const std::optional<double> per_own = perOwnOf(word, known))
            return per_own;
    return std::nullopt;
}

/// Short names are also ordinary words, so they count only at the end, and not after "per" or "of".
std::optional<double> atEndOf(const Words& words, std::span<const Spelled> known) {
    const std::string before = words.size() > 1 ? words[words.size() - 2] : "";
    return before == "per" || before == "of" ? std::nullopt : perOwnOf(words.back(), known);
}

/// "5m" or "5 min", from `at` on. A unit alone is one of it.
std::optional<double> periodAt(const Words& words, std::size_t at) {
    const std::string& word = words[at];
    const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
    const std::string name =
        digits < word.size() || at + 1 == words.size() ? word.substr(digits) : words[at + 1];
    const std::optional<double> per_s = perOwnOf(name == "m" ? "min" : name, time_words);
    const double count = digits == 0 ? 1 : parseNumber(word.substr(0, digits)).value_or(0);
    return per_s && count > 0 ? std::optional(count / *per_s) : std::nullopt;
}

/// PromQL's rate() is for a second, and its increase() for its window. Arithmetic may change that.
std::optional<Unit> promqlIn(std::string_view text) {
    const std::size_t window = text.find('[');
    if (window == std::string_view::npos ||
        text.find_first_of("*/", text.find(']')) != std::string_view::npos)
        return std::nullopt;
    if (text.find("rate(") < window)
        return Unit{1, Counting::PerSecond};
    const Words words = wordsOf(text.substr(window));
    const std::optional<double> period_s =
        text.find("increase(") < window && !words.empty() ? periodAt(words, 0) : std::nullopt;
    return period_s ? std::optional(Unit{*period_s, Counting::PerSecond}) : std::nullopt;
}

std::optional<Unit> requestsIn(std::string_view text, const Words& words) {
    if (text.find("])") != std::string_view::npos)
        return promqlIn(text);
    const double scale = hasWord(text, {"thousand", "thousands"}) ? 1e-3
                         : hasWord(text, {"million", "millions"}) ? 1e-6
                                                                  : 1;
    for (std::size_t at = 1; at < words.size(); ++at)
        if (const std::optional<double> period_s =
                words[at - 1] == "per" ? periodAt(words, at) : std::nullopt)
            return Unit{scale * *period_s, Counting::PerSecond};
    if (const std::optional<double> per_own = anywhereIn(words, rate_words))
        return Unit{scale * *per_own, Counting::PerSecond};
    if (hasWord(text, {"cumulative"}))
        return Unit{scale, Counting::SoFar};
    return words == Words{"count"} || scale != 1 ? std::optional(Unit{scale}) : std::nullopt;
}

/// What is counted for each unit of energy: the "g" of "gCO2eq/kWh", or the "ct" of "ct/kWh". A
/// word further to the left may be the name of a zone.
std::string amountBefore(const Words& words, std::size_t energy) {
    while (energy-- > 0)
        if (const std::string& word = words[energy];
            !word.starts_with("co") && !hasWord(word, {"per", "eq", "e", "of"}))
            return word.substr(0, word.find("co"));
    return {};
}

std::optional<double> perEnergyIn(std::string_view text, const Words& words, UnitKind measured) {
    const auto named = std::ranges::find_if(
        words, [](const std::string& word) { return perOwnOf(word, energy_words).has_value(); });
    if (named == words.end())
        return std::nullopt;
    const double energy = perOwnOf(*named, energy_words).value_or(1);
    const std::string amount = amountBefore(words, static_cast<std::size_t>(named - words.begin()));
    const std::optional<double> mass = perOwnOf(amount, mass_words);
    if (mass.has_value() != (measured == UnitKind::Carbon))
        return std::nullopt;
    if (mass)
        return energy * *mass;
    if (!hasWord(text, {"per", "price", "prices", "cost", "eur", "usd", "gbp"}))
        return std::nullopt;
    return energy == 1 ? perOwnOf(amount, coin_words).value_or(1) : energy;
}

} // namespace

std::optional<Unit> unitIn(std::string_view text, UnitKind measured) {
    const Words words = wordsOf(cutTo(text, 300));
    if (words.empty())
        return std::nullopt;
    std::optional<double> per_own;
    switch (measured) {
    case UnitKind::Requests:
        return requestsIn(text, words);
    case UnitKind::Time:
        per_own = hasWord(text, {"ms", "millis"}) ? 1e3 : atEndOf(words, time_words);
        break;
    case UnitKind::Share:
        per_own = anywhereIn(words, share_words);
        break;
    case UnitKind::Size:
        per_own = hasWord(text, {"bytes"}) ? 1e6 : atEndOf(words, size_words);
        break;
    case UnitKind::Cores:
        per_own = atEndOf(words, core_words);
        break;
    case UnitKind::Price:
    case UnitKind::Carbon:
        per_own = perEnergyIn(text, words, measured);
        break;
    case UnitKind::Plain:
        break;
    }
    return per_own ? std::optional(Unit{*per_own}) : std::nullopt;
}

std::optional<Unit> unitOfSuffix(std::string_view suffix, UnitKind measured, Unit bare) {
    const Words words = wordsOf(suffix);
    if (measured == UnitKind::Price && isCurrency(suffix))
        return bare;
    const std::optional<Unit> named = unitIn(suffix, measured);
    if (measured != UnitKind::Requests)
        return words.size() == 1 || measured >= UnitKind::Price ? named : std::nullopt;
    const std::optional<double> thousands =
        words.empty() ? std::nullopt : perOwnOf(words[0], thousands_words);
    if (!named && !(thousands && words.size() == 1))
        return std::nullopt;
    return Unit{named.value_or(bare).per_own * thousands.value_or(1),
                named.value_or(bare).counting};
}

std::string_view unitExamples(UnitKind measured) {
    constexpr auto examples = std::to_array<std::string_view>(
        {"", "s, ms, us, ns, min, h, d, or ", "count, req/s, req/min, cumulative, or ",
         "percent, share, or ", "B, kB, KiB, MB, GB, GiB, or ", "millicores, or ",
         "EUR/kWh, EUR/MWh, ct/kWh, or ", "g/kWh, kg/kWh, kg/MWh, lb/MWh, or "});
    return examples.at(static_cast<std::size_t>(measured));
}

std::vector<std::string> timeUnits() {
    return {"s", "ms", "us", "ns", "min", "h", "d"};
}

std::optional<double> clockDuration(std::string_view text, std::optional<double> first_part_s) {
    const auto take = [&](std::size_t size, std::size_t mark) {
        std::string digits(text.substr(0, size));
        std::ranges::replace(digits, ',', '.');
        text.remove_prefix(std::min(digits.size() + mark, text.size()));
        return digits.find_first_not_of("0123456789.") == std::string::npos
                   ? parseNumber(digits).value_or(absent)
                   : absent;
    };
    const auto colons = std::ranges::count(text, ':');
    if (colons < 1 || colons > 2 || text.rfind(':') + 2 >= text.size())
        return std::nullopt;
    double seconds = 0, part_s = 3600;
    const std::size_t days_end = text.find_first_of("- ");
    for (const std::string_view mark : {"-", " days, ", " day, ", " days "})
        if (days_end < text.size() && text.substr(days_end).starts_with(mark)) {
            seconds = 86'400 * take(days_end, mark.size());
            break;
        }
    if (colons == 1 && days_end == std::string_view::npos)
        part_s = text.find('.') != std::string_view::npos ? 60 : first_part_s.value_or(absent);
    for (auto parts = colons + 1; parts > 0; --parts, part_s /= 60)
        seconds += part_s * take(text.find(':'), 1);
    return seconds >= 0 ? std::optional(seconds) : std::nullopt;
}

} // namespace lotka
