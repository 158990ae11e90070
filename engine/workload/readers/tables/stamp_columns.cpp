#include "engine/workload/readers/tables/time_column.hpp"
#include "engine/workload/readers/tables/timestamps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

namespace lotka {
namespace {

constexpr const char* write_iso = "write times as 2024-12-31 23:59:00";

std::optional<Stamp> firstStampOf(const Table& table, std::size_t column) {
    return table.kind(column) == CellKind::Stamp
               ? StampParser(table.options().date_order).read(table.firstValue(column))
               : std::nullopt;
}

/// ENTSO-E heads its times "MTU (CET/CEST)".
std::optional<double> europeanOffsetOf(const std::string& header) {
    return hasWord(header, {"cet", "cest"})   ? std::optional(3600.0)
           : hasWord(header, {"eet", "eest"}) ? std::optional(7200.0)
           : hasWord(header, {"wet"})         ? std::optional(0.0)
                                              : std::nullopt;
}

/// Of a header such as "Date (GMT+1)" or "Time, PST".
std::optional<double> fixedOffsetOf(const std::string& header) {
    static const std::regex pattern(R"((?:utc|gmt) ?([-+])(\d\d?):?(\d\d)?)");
    const std::string text = lowercase(cutTo(header, 200));
    if (std::smatch parts; std::regex_search(text, parts, pattern))
        return (parts[1] == "-" ? -60 : 60) *
               (60 * std::stoi(parts[2]) + parseNumber(parts.str(3)).value_or(0));
    for (const std::string& word : wordsOf(text))
        if (const std::optional<Stamp> midnight = StampParser().read("00:00 " + word);
            midnight && midnight->has_zone && word.size() > 2)
            return -midnight->seconds;
    return std::nullopt;
}

/// A workbook gives a clock time as "32400 s".
bool holdsSecondsOfDay(const Table& table, std::size_t column) {
    return table.isWorkbook() && table.firstValue(column).ends_with(" s");
}

/// The hours of a day, as 7 or as Nord Pool's "07 - 08".
bool holdsHours(const Table& table, std::size_t column) {
    const std::string header = table.header(column);
    return table.kind(column) == CellKind::Number
               ? hasWord(header, {"hour", "hr", "he"}) || holdsSecondsOfDay(table, column)
               : table.kind(column) == CellKind::Text && hasWord(header, {"hour", "hours"});
}

/// By row, the seconds from midnight. Markets count hours from 1 to 24, by their ends.
std::vector<double> readHours(const Table& table, std::size_t column) {
    const bool are_seconds = holdsSecondsOfDay(table, column);
    std::vector<double> hours(table.rows());
    for (std::size_t row = 0; row < hours.size(); ++row) {
        const std::string_view cell = table.cell(row, column);
        hours[row] =
            parseNumber(cell.substr(0, cell.find_first_not_of("0123456789."))).value_or(absent);
        if (!(hours[row] <= (are_seconds ? 86'400 : 25)) && !statesNothing(cell))
            table.refuse(row, column, "is no time of a day; correct it");
    }
    if (are_seconds)
        return hours;
    const auto [first, last] = std::ranges::minmax(hours);
    const bool counts_ends =
        hasWord(table.header(column), {"he", "ending"}) || (first >= 1 && last >= 24);
    for (double& hour : hours)
        hour = 3600 * (hour - (counts_ends ? 1 : 0));
    return hours;
}

/// Reads the columns of stamps with day and month in one order, as far as that works.
class StampReading {
public:
    StampReading(const Table& table, const std::vector<std::size_t>& columns,
                 const std::string& order)
        : table_(table), parser_(order) {
        moments.is_unit_known = true;
        for (std::size_t i = 0; i < columns.size() && !fault; ++i)
            moments.columns.push_back(read(columns[i]));
    }

    bool reliedOnOrder() const { return parser_.reliedOnOrder(); }

    Moments moments;
    std::size_t cells_read = 0;
    std::optional<std::pair<std::size_t, std::size_t>> fault; ///< The cell that is no time.

private:
    std::vector<double> read(std::size_t column) {
        const std::vector<std::size_t> parts = columnsOfTime(table_, column);
        const std::optional<double> offset_s = europeanOffsetOf(table_.header(column));
        const bool is_first = moments.columns.empty();
        const std::optional<double> fixed_offset_s = fixedOffsetOf(table_.header(column));
        const std::vector<double> hours_s = holdsHours(table_, parts.back())
                                                ? readHours(table_, parts.back())
                                                : std::vector<double>();
        std::vector<double> times(table_.rows(), absent);
        StopPoll poll(table_.stop());
        std::string text;
        double previous_s = -infinity, resolution_s = infinity;
        for (std::size_t row = 0; row < times.size(); ++row, ++cells_read) {
            poll();
            std::string_view cell = table_.cell(row, parts[0]);
            if (statesNothing(cell) || statesNothing(table_.cell(row, parts.back())))
                continue;
            if (parts.size() > 1 && hours_s.empty())
                cell = ((text = cell) += ' ') += table_.cell(row, parts[1]);
            const std::optional<Stamp> stamp = parser_.read(cell);
            if (!stamp) {
                fault = {row, parts[0]};
                break;
            }
            if (stamp->has_date != has_dates_.value_or(stamp->has_date))
                table_.refuse(row, column,
                              std::string("mixes times with and without a date; ") + write_iso);
            if (is_first && !stamp->has_date && stamp->seconds < previous_s)
                table_.refuse(
                    row, column,
                    std::string("is before the row above, so it may be on the next day; ") +
                        write_iso);
            has_dates_ = stamp->has_date;
            const bool lacks_zone = stamp->has_date && !stamp->has_zone;
            moments.is_local = lacks_zone && !offset_s && !fixed_offset_s;
            resolution_s = std::min(resolution_s, hours_s.empty() ? stamp->resolution_s : 1);
            const double time_s = stamp->seconds + (hours_s.empty() ? 0 : hours_s[row]);
            times[row] = previous_s = !lacks_zone ? time_s
                                      : offset_s  ? fromEuropeanTime(time_s, *offset_s, previous_s)
                                                  : time_s - fixed_offset_s.value_or(0);
        }
        moments.resolution_s = is_first ? resolution_s : moments.resolution_s;
        return times;
    }

    const Table& table_;
    StampParser parser_;
    std::optional<bool> has_dates_;
};

/// Refuses dates whose intervals depend on whether the day or the month comes first.
void requireSameIntervals(const Table& table, const std::vector<std::size_t>& columns,
                          const Moments& month_first, const Moments& day_first) {
    double shift_s = absent;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        for (std::size_t row = 0; row < table.rows(); ++row) {
            const double gap_s = month_first.columns[i][row] - day_first.columns[i][row];
            shift_s = std::isnan(shift_s) ? gap_s : shift_s;
            if (std::abs(gap_s - shift_s) > 1)
                table.refuse(row, columns[i],
                             "is ambiguous, as the day or the month may come first",
                             {{"the day first", {"date_order"}, "dmy"},
                              {"the month first", {"date_order"}, "mdy"}});
        }
    }
}

bool holdsOnlyDates(const Table& table, std::size_t column) {
    const std::optional<Stamp> first = firstStampOf(table, column);
    return first && first->resolution_s == 86'400;
}

/// Clock times or hours, which need a date from another column.
bool holdsTimesOfDay(const Table& table, std::size_t column) {
    const std::optional<Stamp> first = firstStampOf(table, column);
    return holdsHours(table, column) || (first && !first->has_date);
}

/// What a header tells the date or time of: "start" for "Start time", and nothing for "Date".
std::string eventOf(const std::string& header) {
    std::vector<std::string> words = wordsOf(header);
    std::erase_if(words, [](const std::string& word) {
        return namesTime(word) || hasWord(word, {"day", "of", "hour", "hours", "hr", "he", "ending",
                                                 "beginning", "delivery", "opr", "datum", "zeit",
                                                 "uhrzeit", "heure", "fecha", "hora"});
    });
    return joined(words);
}

bool varies(const Table& table, std::size_t column) {
    const Sheet& rows = table.firstRows();
    for (std::size_t row = 1; row < rows.rows(); ++row)
        if (rows.cell(row, column) != rows.cell(0, column))
            return true;
    return false;
}

} // namespace

Moments readStamps(Table& table, const std::vector<std::size_t>& columns) {
    const std::string& stated = table.options().date_order;
    std::vector<StampReading> readings;
    readings.emplace_back(table, columns, stated);
    if (stated.empty() && readings[0].reliedOnOrder()) {
        readings.clear();
        for (const char* order : {"mdy", "dmy"})
            readings.emplace_back(table, columns, order);
        const bool do_both = !readings[0].fault && !readings[1].fault;
        if (do_both && hasWord(table.header(columns[0]), {"mtu"})) // ENTSO-E puts the day first.
            readings[0].cells_read = 0;
        else if (do_both)
            requireSameIntervals(table, columns, readings[0].moments, readings[1].moments);
        const bool is_day_first = readings[1].cells_read > readings[0].cells_read;
        if (!do_both || is_day_first) {
            readings[is_day_first ? 1 : 0].moments.date_order = is_day_first ? "dmy" : "mdy";
        } else if (const std::size_t row = firstStated(table, columns[0]);
                   row < table.rows() && std::abs(readings[0].moments.columns[0].at(row) -
                                                  readings[1].moments.columns[0].at(row)) > 0) {
            readings[0].moments.date_order = guessed_order;
            table.guess("read " + inQuotes(table.cell(row, columns[0])) +
                            " with the month first; if the day comes first, set date_order: dmy",
                        {{{}, {"date_order"}, "mdy"}});
        }
    }
    StampReading& best = *std::ranges::max_element(readings, {}, &StampReading::cells_read);
    if (best.fault)
        table.refuse(best.fault->first, best.fault->second,
                     fmt::format("is no time in the calendar; {}{}", write_iso,
                                 stated.empty() ? "" : ", or correct date_order"));
    if (const std::optional<Stamp> first = firstStampOf(table, columns[0]);
        first && !first->has_date && first->resolution_s == 60 &&
        columnsOfTime(table, columns[0]).size() == 1)
        table.note("read times such as " + inQuotes(table.firstValue(columns[0])) +
                   " as hours and minutes");
    return std::move(best.moments);
}

std::vector<std::size_t> columnsOfTime(const Table& table, std::size_t column) {
    constexpr std::size_t reach = 4;
    const bool is_date = holdsOnlyDates(table, column);
    if (!is_date && !holdsTimesOfDay(table, column))
        return {column};
    const std::string event = eventOf(table.header(column));
    std::vector<std::size_t> best{column};
    int best_fit = 0;
    for (std::size_t other = column - std::min(column, reach);
         other < std::min(table.width(), column + reach + 1); ++other) {
        if (is_date ? !holdsTimesOfDay(table, other) : !holdsOnlyDates(table, other))
            continue;
        // The two name one event, or one of them none. So a time limit is no time of day.
        const std::string its = eventOf(table.header(other));
        const bool may_begin =
            is_date && event.empty() && hasWord(its, {"start", "begin", "arrival", "submit"});
        if (const int fit = its == event ? 2 : its.empty() || may_begin ? 1 : 0; fit > best_fit) {
            best = is_date ? std::vector{column, other} : std::vector{other, column};
            best_fit = fit;
        }
    }
    return best;
}

std::optional<std::size_t> findStampColumn(const Table& table) {
    std::optional<std::size_t> found;
    std::array<bool, 6> best{};
    for (std::size_t column = 0; column < table.width(); ++column) {
        if (table.kind(column) != CellKind::Stamp)
            continue;
        const Stamp first = firstStampOf(table, column).value_or(Stamp());
        const std::vector<std::size_t> parts = columnsOfTime(table, column);
        const std::array rank{true,
                              first.has_date,
                              varies(table, column) || varies(table, parts.back()),
                              first.resolution_s < 86'400 || parts.size() > 1,
                              hasWord(table.header(column), {"utc", "gmt"}),
                              !namesIntervalEnds(table.header(column))};
        if (rank > best)
            found = column;
        best = std::max(best, rank);
    }
    return found;
}

bool namesIntervalEnds(std::string_view header) {
    return hasWord(header, {"end", "ending", "settlementdate"}) || headerKey(header) == "to";
}

} // namespace lotka
