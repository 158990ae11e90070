#include "engine/workload/readers/tables/timestamps.hpp"

#include "engine/core/text.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <numeric>

namespace lotka {
namespace {

namespace calendar = std::chrono;

constexpr double hour_s = 3600, day_s = 86'400;
constexpr std::size_t longest_stamp = 80;

/// Spaces stand for any punctuation. A format with an order is tried only under that order.
struct DateFormat {
    const char* format;
    std::string_view order;
};

constexpr auto date_formats = std::to_array<DateFormat>({{"%Y %m %d"},
                                                         {"%m %d %Y", "mdy"},
                                                         {"%m %d %y", "mdy"},
                                                         {"%d %m %Y", "dmy"},
                                                         {"%d %m %y", "dmy"},
                                                         {"%y %m %d", "ymd"},
                                                         {"%Y %b %d"},
                                                         {"%d %b %Y"},
                                                         {"%d %b %y"},
                                                         {"%b %d %Y"},
                                                         {"%b %d %y"}});

struct Zone {
    std::string_view name;
    double offset_h;
};

constexpr auto zones = std::to_array<Zone>({{"z", 0},
                                            {"utc", 0},
                                            {"gmt", 0},
                                            {"wet", 0},
                                            {"west", 1},
                                            {"bst", 1},
                                            {"cet", 1},
                                            {"cest", 2},
                                            {"eet", 2},
                                            {"eest", 3},
                                            {"jst", 9},
                                            {"edt", -4},
                                            {"est", -5},
                                            {"cdt", -5},
                                            {"mdt", -6},
                                            {"mst", -7},
                                            {"pdt", -7},
                                            {"pst", -8}});

bool isDecimalDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

double secondsOf(calendar::sys_days day) {
    return day_s * static_cast<double>(day.time_since_epoch().count());
}

calendar::sys_days dayOf(double time_s) {
    return calendar::sys_days(calendar::days(static_cast<int>(std::floor(time_s / day_s))));
}

/// Takes what matches `format` off the start of `text`.
bool takeFields(std::string_view& text, const char* format, std::tm& fields) {
    std::array<char, longest_stamp + 8> terminated{};
    text.copy(terminated.data(), terminated.size() - 1);
    const char* end = strptime(terminated.data(), format, &fields);
    text.remove_prefix(end ? static_cast<std::size_t>(end - terminated.data()) : 0);
    return end != nullptr;
}

/// All of `text` must match, and the calendar must have the day.
std::optional<double> readWhole(std::string_view text, const char* format) {
    std::tm fields{};
    if (!takeFields(text, format, fields) || !trimmed(text).empty() || fields.tm_year < 0)
        return std::nullopt;
    const auto date = calendar::year(1900 + fields.tm_year) / (fields.tm_mon + 1) / fields.tm_mday;
    if (!date.ok())
        return std::nullopt;
    return secondsOf(date) + hour_s * fields.tm_hour + 60 * fields.tm_min + fields.tm_sec;
}

/// The first hour and colon. In "03/Mar/2021:23:59:58", the first colon follows a year.
std::size_t clockStartIn(std::string_view cell) {
    for (std::size_t colon = 0; (colon = cell.find(':', colon + 1)) != std::string_view::npos;) {
        std::size_t start = colon;
        while (start > 0 && isDecimalDigit(cell[start - 1]))
            --start;
        if (start < colon && colon - start <= 2 && colon + 2 < cell.size() &&
            isDecimalDigit(cell[colon + 2]))
            return start;
    }
    return cell.size();
}

/// Takes a clock time off the start of `text`. It may be 24:00, the end of a day.
bool takeClock(std::string_view& text, Stamp& stamp) {
    std::tm fields{};
    const bool is_day_end = text.starts_with("24:");
    text.remove_prefix(is_day_end ? 3 : 0);
    if (!takeFields(text, is_day_end ? "%M" : "%H:%M", fields))
        return false;
    stamp.resolution_s = text.starts_with(':') && takeFields(text, ":%S", fields) ? 1 : 60;
    stamp.seconds = (is_day_end ? day_s : hour_s * fields.tm_hour) + 60 * fields.tm_min;
    double fraction = 0;
    if (stamp.resolution_s == 1 && text.size() > 1 && (text[0] == '.' || text[0] == ',') &&
        isDecimalDigit(text[1])) {
        const std::string_view digits = text.substr(1, text.find_first_not_of("0123456789", 1) - 1);
        fraction = parseNumber("." + std::string(digits)).value_or(0);
        text.remove_prefix(1 + digits.size());
        stamp.resolution_s = 0;
    }
    stamp.seconds += fields.tm_sec + fraction;
    return true;
}

} // namespace

std::optional<Stamp> StampParser::read(std::string_view cell) {
    cell = cell.substr(0, cell.find(" - ", 10));
    if (cell.size() < 4 || cell.size() > longest_stamp)
        return std::nullopt;
    const std::size_t clock_start = clockStartIn(cell);
    Stamp stamp;
    std::string year;
    if (std::string_view rest = cell.substr(clock_start);
        !rest.empty() && !(takeClock(rest, stamp) && readAfterClock(rest, stamp, year)))
        return std::nullopt;
    if (clock_start == 0)
        return stamp;
    const std::string_view date = cell.substr(0, clock_start);
    const std::optional<double> midnight_s =
        year.empty() ? midnightOf(date) : midnightOf(std::string(date) + year);
    if (!midnight_s)
        return cell.size() > 8 && cell[8] == 'T' ? readCompactStamp(cell) : std::nullopt;
    stamp.seconds += *midnight_s;
    stamp.has_date = true;
    return stamp;
}

/// Reads what follows a clock time: AM or PM, a zone, and a year as `date` prints it.
bool StampParser::readAfterClock(std::string_view text, Stamp& stamp, std::string& year) {
    if (!text.empty() && text == last_zone_) {
        stamp.seconds -= last_offset_s_;
        return stamp.has_zone = true;
    }
    const std::string_view whole = text;
    bool is_only_zone = true;
    double offset_s = 0;
    bool has_offset = false;
    for (std::size_t at = 0; (at = text.find_first_not_of(" ()\u202f")) != std::string::npos;) {
        text.remove_prefix(at);
        const std::string word = lowercase(text.substr(0, text.find_first_of(" ()+-")));
        text.remove_prefix(word.size());
        const auto* zone = std::ranges::find(zones, word, &Zone::name);
        if (std::tm fields{}; word.empty() && takeFields(text, "%z", fields)) {
            offset_s = static_cast<double>(fields.tm_gmtoff);
            stamp.has_zone = has_offset = true;
        } else if (zone != zones.end()) {
            offset_s = has_offset ? offset_s : zone->offset_h * hour_s;
            stamp.has_zone = true;
        } else if (word == "am" || word == "pm") {
            is_only_zone = false;
            stamp.seconds =
                std::fmod(stamp.seconds, 12 * hour_s) + (word == "pm" ? 12 * hour_s : 0);
        } else if (word.size() == 4 && std::ranges::all_of(word, isDecimalDigit)) {
            year = word;
        } else {
            return false;
        }
    }
    if (is_only_zone && stamp.has_zone && year.empty()) {
        last_zone_ = whole;
        last_offset_s_ = offset_s;
    }
    stamp.seconds -= offset_s;
    return true;
}

std::optional<double> StampParser::midnightOf(std::string_view date) {
    if (date == last_date_)
        return last_midnight_s_;
    last_date_ = date;
    std::string parts(date.substr(0, date.size() - (date.ends_with('T') ? 1 : 0)));
    const bool is_dotted = parts.find('.') != std::string::npos;
    const auto numbers = std::inner_product(
        parts.begin(), parts.end(), (" " + parts).begin(), 0, std::plus(),
        [](char letter, char before) { return isDecimalDigit(letter) && !isDecimalDigit(before); });
    if (numbers != 3 && std::ranges::none_of(parts, [](char letter) { return letter > ':'; }))
        return last_midnight_s_ = std::nullopt; // strptime would take 23 00 for three numbers.
    std::ranges::replace_if(
        parts, [](char letter) { return std::ranges::count("-/.,:_", letter) > 0; }, ' ');
    std::string_view text = parts;
    std::tm weekday{};
    takeFields(text, "%a ", weekday);
    const std::string_view first = !order_.empty() ? order_.c_str() : is_dotted ? "dmy" : "mdy";
    for (const std::string_view order : {first, order_.empty() ? "dmy" : first}) {
        for (const DateFormat& known : date_formats) {
            if (!known.order.empty() && known.order != order)
                continue;
            last_midnight_s_ = readWhole(text, known.format);
            if (last_midnight_s_) {
                relied_on_order_ = relied_on_order_ || (!known.order.empty() && !is_dotted);
                return last_midnight_s_;
            }
        }
    }
    return std::nullopt;
}

std::optional<Stamp> readCompactStamp(std::string_view cell) {
    constexpr auto formats = std::to_array<std::pair<const char*, double>>(
        {{"%Y%m%d", day_s}, {"%Y%m%d%H", hour_s}, {"%Y%m%d%H%M", 60}, {"%Y%m%d%H%M%S", 1}});
    std::string digits(cell.substr(0, 20));
    std::erase_if(digits, [](char letter) { return letter == 'T' || letter == 'Z'; });
    const std::size_t format = (digits.size() - 8) / 2;
    if (digits.size() % 2 != 0 || format >= formats.size() || digits < "1990" || digits > "2100" ||
        !std::ranges::all_of(digits, isDecimalDigit))
        return std::nullopt;
    const std::optional<double> seconds = readWhole(digits, formats.at(format).first);
    return seconds ? std::optional(Stamp{*seconds, true, false, formats.at(format).second})
                   : std::nullopt;
}

/// Directive 2000/84/EC: summer time lasts from the last Sunday of March to that of October, each
/// at 01:00 UTC.
double fromEuropeanTime(double local_s, double winter_offset_s, double previous_s) {
    const calendar::year year = calendar::year_month_day(dayOf(local_s)).year();
    const auto changeIn = [&](calendar::month month) {
        return secondsOf(year / month / calendar::Sunday[calendar::last]) + hour_s;
    };
    const double winter_s = local_s - winter_offset_s;
    const double summer_s = winter_s - hour_s;
    const double end_s = changeIn(calendar::October);
    const bool is_repeated = winter_s >= end_s && previous_s >= summer_s;
    return summer_s >= changeIn(calendar::March) && summer_s < end_s && !is_repeated ? summer_s
                                                                                     : winter_s;
}

bool mayBeClockChange(double local_s) {
    const calendar::sys_days day = dayOf(local_s);
    const auto month = static_cast<unsigned>(calendar::year_month_day(day).month());
    return calendar::weekday(day) == calendar::Sunday && local_s - secondsOf(day) <= 4 * hour_s &&
           (month == 3 || month == 4 || (month >= 9 && month <= 11));
}

} // namespace lotka
