#include "engine/workload/readers/tables/timestamps.hpp"

#include "engine/core/cancel.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <regex>

namespace lotka {
namespace {

struct Stamp {
    int year = 1970;
    int first = 1; ///< The month, unless `either_way`.
    int second = 1;
    bool either_way = false;
    bool has_date = true;
    double clock_s = 0; ///< `absent` for a cell that states nothing.
};

std::optional<Stamp> readDate(const std::string& text) {
    static const std::regex pattern(
        R"((?:[a-z]+day,? )?(\d{1,4}|[a-z]{3,9})[-/., ]+(\d{1,2}|[a-z]{3,9})[-/., ]+(\d{1,4}))");
    std::smatch parts;
    if (text.empty())
        return Stamp{.has_date = false};
    if (!std::regex_match(text, parts, pattern))
        return std::nullopt;
    const auto named = [&](std::size_t i) { return parts.str(i)[0] >= 'a'; };
    const auto value = [&](std::size_t i) {
        return named(i) ? monthNamed(parts.str(i)) : std::stoi(parts.str(i));
    };
    if (!named(1) && parts.length(1) == 4)
        return Stamp{value(1), value(2), value(3)};
    const int year =
        parts.length(3) > 2 ? value(3) : value(3) + (value(3) < 69 ? 2000 : 1900); // as POSIX does
    if (named(2) || text.find('.') != std::string::npos) // Dotted dates put the day first.
        return named(1) ? Stamp{year, value(1), value(2)} : Stamp{year, value(2), value(1)};
    return Stamp{year, value(1), value(2), !named(1)};
}

/// The usual spelling, 2024-12-31 23:59:00.5+01:00, at a fraction of the cost of the patterns.
std::optional<Stamp> readIsoStamp(std::string_view cell) {
    if (!hasShape(cell, "0000-00-00_00:00:00") || (cell[10] != ' ' && cell[10] != 'T'))
        return std::nullopt;
    const int hour = digitsOf(cell, 11, 2);
    const int minute = digitsOf(cell, 14, 2);
    std::string_view seconds = cell.substr(17);
    int zone_s = 0;
    if (seconds.ends_with('Z')) {
        seconds.remove_suffix(1);
    } else if (const std::size_t sign = seconds.size() - 6;
               seconds.size() >= 8 && (seconds[sign] == '+' || seconds[sign] == '-') &&
               hasShape(seconds.substr(sign), "_00:00")) {
        zone_s = (seconds[sign] == '-' ? -60 : 60) *
                 (60 * digitsOf(seconds, sign + 1, 2) + digitsOf(seconds, sign + 4, 2));
        seconds.remove_suffix(6);
    }
    const std::optional<double> second = parseNumber(seconds);
    if (!second || hour > 24 || minute > 59 || *second >= 61)
        return std::nullopt;
    return Stamp{.year = digitsOf(cell, 0, 4),
                 .first = digitsOf(cell, 5, 2),
                 .second = digitsOf(cell, 8, 2),
                 .clock_s = hour * 3600 + minute * 60 + *second - zone_s};
}

std::optional<Stamp> readStamp(std::string_view cell) {
    if (const std::optional<Stamp> usual = readIsoStamp(cell))
        return usual;
    static const std::regex clock(
        R"((?:^|[t ,:]+)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:z|utc|gmt|([-+])(\d\d):?(\d\d)?)?$)");
    if (cell.empty() || cell.size() > 64)
        return std::nullopt;
    const std::string text = lowercase(cell);
    std::smatch parts;
    if (!std::regex_search(text, parts, clock))
        return readDate(text);
    const auto value = [&](std::size_t i) {
        std::string digits = parts.str(i);
        std::ranges::replace(digits, ',', '.');
        return parseNumber(digits).value_or(0);
    };
    std::optional<Stamp> stamp = readDate(parts.prefix());
    if (!stamp || value(1) > 24 || value(2) > 59 || value(3) >= 61)
        return std::nullopt;
    const double hour =
        parts[4].matched ? std::fmod(value(1), 12) + (parts[4] == "pm" ? 12 : 0) : value(1);
    const double zone_s = (parts[5] == "-" ? -1 : 1) * (value(6) * 3600 + value(7) * 60);
    stamp->clock_s = hour * 3600 + value(2) * 60 + value(3) - zone_s;
    return stamp;
}

/// The times up to the first date that does not exist under this reading.
std::vector<double> secondsOf(const std::vector<Stamp>& stamps, bool day_first) {
    std::vector<double> seconds;
    for (const Stamp& stamp : stamps) {
        const bool swap = day_first && stamp.either_way;
        const std::optional<double> midnight_s = midnightOf(
            stamp.year, swap ? stamp.second : stamp.first, swap ? stamp.first : stamp.second);
        if (!midnight_s)
            break;
        seconds.push_back(*midnight_s + stamp.clock_s);
    }
    return seconds;
}

} // namespace

std::optional<double> midnightOf(int year, int month, int day) {
    const auto date = std::chrono::year(year) / std::min(month, 99) / std::min(day, 99);
    if (!date.ok())
        return std::nullopt;
    return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

int monthNamed(const std::string& text) {
    constexpr std::string_view names = "janfebmaraprmayjunjulaugsepoctnovdec";
    const std::size_t at = names.find(text.substr(0, 3));
    return at % 3 == 0 && at < names.size() ? static_cast<int>(at / 3) + 1 : 0;
}

bool hasShape(std::string_view text, std::string_view shape) {
    return std::ranges::equal(text.substr(0, shape.size()), shape, [](char letter, char wanted) {
        return wanted == '0' ? letter >= '0' && letter <= '9' : wanted == '_' || letter == wanted;
    });
}

int digitsOf(std::string_view text, std::size_t at, std::size_t count) {
    int value = 0;
    for (const char digit : text.substr(at, count))
        value = 10 * value + (digit - '0');
    return value;
}

std::vector<double> readTimestamps(const Table& table, std::size_t column, bool required) {
    constexpr const char* fix = "write times as 2024-12-31 23:59:00";
    std::vector<Stamp> stamps;
    stamps.reserve(table.rows());
    std::optional<Stamp> above;
    StopPoll poll(table.stop());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        poll();
        if (!required && statesNothing(table.cell(row, column))) {
            stamps.push_back({.clock_s = absent});
            continue;
        }
        const std::optional<Stamp> stamp = readStamp(table.cell(row, column));
        if (!stamp)
            table.refuse(row, column, std::string("is not a time; ") + fix);
        if (above && stamp->has_date != above->has_date)
            table.refuse(row, column, std::string("mixes times with and without a date; ") + fix);
        if (required && above && !stamp->has_date && stamp->clock_s < above->clock_s)
            table.refuse(row, column,
                         std::string("is before the row above, so it may be on the next day; ") +
                             fix);
        stamps.push_back(*stamp);
        above = stamp;
    }
    std::vector<double> month_first = secondsOf(stamps, false);
    std::vector<double> day_first = secondsOf(stamps, true);
    if (const std::size_t read = std::max(month_first.size(), day_first.size());
        read < stamps.size())
        table.refuse(read, column, std::string("is no date in the calendar; ") + fix);
    if (month_first.size() != day_first.size())
        return month_first.size() > day_first.size() ? month_first : day_first;
    // A column of ends is compared with another, so only one reading will do for it.
    const double shift_s = required && !stamps.empty() ? month_first[0] - day_first[0] : 0;
    for (std::size_t row = 0; row < stamps.size(); ++row)
        if (std::abs(month_first[row] - day_first[row] - shift_s) > 1)
            table.refuse(row, column,
                         std::string("is ambiguous, as the day or the month may come first; ") +
                             fix);
    return month_first;
}

} // namespace lotka
