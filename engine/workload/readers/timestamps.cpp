#include "engine/workload/readers/timestamps.hpp"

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
    double clock_s = 0;
};

int monthNamed(const std::string& text) {
    constexpr std::string_view names = "janfebmaraprmayjunjulaugsepoctnovdec";
    const std::size_t at = names.find(text.substr(0, 3));
    return at % 3 == 0 && at < names.size() ? static_cast<int>(at / 3) + 1 : 0;
}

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

std::optional<Stamp> readStamp(std::string_view cell) {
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
        const int day = swap ? stamp.first : stamp.second;
        const auto date =
            std::chrono::year(stamp.year) / (swap ? stamp.second : stamp.first) / std::min(day, 99);
        if (!date.ok())
            break;
        seconds.push_back(
            86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
            stamp.clock_s);
    }
    return seconds;
}

} // namespace

std::vector<double> readTimestamps(const Table& table, std::size_t column) {
    constexpr const char* fix = "write times as 2024-12-31 23:59:00";
    std::vector<Stamp> stamps;
    StopPoll poll(table.stop());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        poll();
        const std::optional<Stamp> stamp = readStamp(table.cell(row, column));
        if (!stamp)
            table.refuse(row, column, std::string("is not a time; ") + fix);
        if (row > 0 && stamp->has_date != stamps[0].has_date)
            table.refuse(row, column, std::string("mixes times with and without a date; ") + fix);
        if (row > 0 && !stamp->has_date && stamp->clock_s < stamps.back().clock_s)
            table.refuse(row, column,
                         std::string("is before the row above, so it may be on the next day; ") +
                             fix);
        stamps.push_back(*stamp);
    }
    std::vector<double> month_first = secondsOf(stamps, false);
    std::vector<double> day_first = secondsOf(stamps, true);
    if (const std::size_t read = std::max(month_first.size(), day_first.size());
        read < stamps.size())
        table.refuse(read, column, std::string("is no date in the calendar; ") + fix);
    if (month_first.size() != day_first.size())
        return month_first.size() > day_first.size() ? month_first : day_first;
    for (std::size_t row = 0; row < stamps.size(); ++row)
        if (std::abs((month_first[row] - month_first[0]) - (day_first[row] - day_first[0])) > 1)
            table.refuse(row, column,
                         std::string("is ambiguous, as the day or the month may come first; ") +
                             fix);
    return month_first;
}

} // namespace lotka
