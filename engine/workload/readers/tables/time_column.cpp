#include "engine/workload/readers/tables/time_column.hpp"

#include "engine/workload/readers/tables/timestamps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

using Times = std::vector<double>;

constexpr double most_unix_time_s = 4'102'444'800;

bool holdsStamps(const Table& table, std::size_t column) {
    const std::size_t first = firstStated(table, column);
    for (std::size_t row = first; row < std::min(table.rows(), first + 3); ++row)
        if (const CellKind kind = kindOf(table.cell(row, column)); kind > CellKind::Text)
            return kind == CellKind::Stamp;
    return first < table.rows(); // It is text, and is refused as no time.
}

/// Nothing unless every cell is a date such as 20240501.
std::optional<Moments> readCompactStamps(const Table& table,
                                         const std::vector<std::size_t>& columns) {
    Moments moments{.is_unit_known = true, .is_local = true};
    for (const std::size_t column : columns) {
        Times& times = moments.columns.emplace_back();
        for (std::size_t row = 0; row < table.rows(); ++row) {
            const std::optional<Stamp> stamp = readCompactStamp(table.cell(row, column));
            if (!stamp && !statesNothing(table.cell(row, column)))
                return std::nullopt;
            times.push_back(stamp ? stamp->seconds : absent);
        }
    }
    return moments;
}

/// Works out what the numbers in a column of times are.
class NumberedTimes {
public:
    NumberedTimes(Table& table, std::size_t column)
        : table_(table), column_(column), is_stated_(statedUnit(table, column, UnitKind::Time)),
          unit_(unitOf(table, column, UnitKind::Time)), times_(read(column, unit_)) {
        // Logs write 0 or -1 for a time that they lack.
        for (const double time : times_) {
            first_ = time > 0 ? std::min(first_, time) : first_;
            last_ = std::fmax(last_, time);
        }
    }

    Moments moments(const std::vector<std::size_t>& columns) && {
        const bool are_days = areDayNumbers();
        const bool are_dates = are_days || areUnixTimes();
        Moments moments{.columns = {},
                        .per_second = unit_.value_or(Unit()).per_own,
                        .is_unit_known = unit_.has_value(),
                        .is_relative = !are_dates};
        moments.columns.push_back(std::move(times_));
        for (std::size_t i = 1; i < columns.size(); ++i) {
            const std::optional<Unit> own = statedUnit(table_, columns[i], UnitKind::Time);
            const std::optional<Unit> unit =
                own || are_dates ? own : unitOf(table_, columns[i], UnitKind::Time);
            moments.columns.push_back(read(columns[i], unit ? unit : unit_));
            for (double& time : moments.columns.back())
                time *= unit ? moments.per_second / unit->per_own : 1;
        }
        for (std::size_t i = 0; i < columns.size(); ++i) {
            for (std::size_t row = 0; row < table_.rows(); ++row) {
                double& time = moments.columns[i][row];
                if (!are_dates &&
                    std::abs(time) / std::min(moments.per_second, 1.0) > limits::magnitude)
                    table_.refuse(row, columns[i], "is out of range; give a number up to 1e15");
                time = are_dates && time <= 0 ? absent : are_days ? unixTimeOfDay(time) : time;
            }
        }
        moments.per_second = are_days ? 1 : moments.per_second;
        return moments;
    }

private:
    /// A spreadsheet counts days from 30 December 1899, good to a millisecond.
    static double unixTimeOfDay(double day) { return std::round((day - 25'569) * 864e5) / 1000; }

    Times read(std::size_t column, std::optional<Unit> unit) const {
        return readAmountsIn(
            table_, column, unit,
            {UnitKind::Time, Gaps::Words, -1e9 * most_unix_time_s, 1e9 * most_unix_time_s});
    }

    [[noreturn]] void ask(const std::string& cause, std::vector<Remedy> remedies) const {
        table_.refuse(static_cast<std::size_t>(std::ranges::find(times_, first_) - times_.begin()),
                      column_, cause, std::move(remedies));
    }

    /// Whether the numbers are a spreadsheet's days: from 1990 to 2050, and within ten years of
    /// each other.
    bool areDayNumbers() {
        if (first_ > last_ || first_ < 32'874 || last_ > 55'153 || last_ - first_ > 3660 ||
            std::ranges::count(times_, 0.0) > 0)
            return false;
        if (!unit_ && first_ < last_ &&
            std::ranges::all_of(times_, [](double time) { return std::fmod(time, 5) == 0; }))
            return false; // Days do not come in round steps.
        if (!unit_)
            ask("could be seconds or a spreadsheet's day number",
                {unitRemedy(table_, column_, "seconds", "s"),
                 unitRemedy(table_, column_, "days", "d")});
        if (unit_->per_own == 1 && !is_stated_ && last_ - first_ < 366 &&
            first_ + last_ != std::floor(first_ + last_))
            table_.guess("read times such as " + exactText(first_) +
                             " as seconds; if they are a spreadsheet's day numbers, set " +
                             spelled(unitRemedy(table_, column_, {}, "d")),
                         {unitRemedy(table_, column_, {}, "s")});
        return unit_->per_own == 1.0 / 86'400;
    }

    /// The size of a Unix time tells its unit. That goes before a header, unless both make sense.
    bool areUnixTimes() {
        const auto fits = [&](double per_second) {
            return first_ / per_second >= least_unix_time_s &&
                   last_ / per_second <= most_unix_time_s;
        };
        if (first_ > last_ || (std::ranges::count(times_, 0.0) > 0 && !isFarFromZero()))
            return false;
        const std::optional<std::string> by_size = unixUnitOf(first_, last_);
        if (by_size && !is_stated_ && !(unit_ && fits(unit_->per_own))) {
            const Unit sized = unitIn(*by_size, UnitKind::Time).value_or(Unit());
            if (unit_ && unit_->per_own > sized.per_own)
                ask("could be a Unix time in " + *by_size +
                        ", or in the unit that its header gives",
                    {unitRemedy(table_, column_, "a Unix time", *by_size),
                     unitRemedy(table_, column_, "the header's unit",
                                exactText(1 / unit_->per_own))});
            if (sized.per_own != 1)
                table_.guess(fmt::format("read {} as Unix times in {}",
                                         inQuotes(table_.referenceTo(column_)), *by_size),
                             {unitRemedy(table_, column_, {}, *by_size)});
            unit_ = sized;
        }
        return unit_ && fits(unit_->per_own) && !table_.options().keeps_unix_times;
    }

    /// Whether a 0 among them is a missing time, and not the start of a long trace.
    bool isFarFromZero() const {
        return last_ - first_ < first_ / 20 &&
               std::ranges::count_if(times_, [](double time) { return time > 0; }) > 1 &&
               (!unit_ || first_ / unit_->per_own >= least_unix_time_s);
    }

    Table& table_;
    std::size_t column_;
    bool is_stated_;
    std::optional<Unit> unit_;
    Times times_;
    double first_ = infinity, last_ = -infinity;
};

} // namespace

std::optional<std::string> unixUnitOf(double first, double last) {
    double per_second = 1;
    for (const char* unit : {"s", "ms", "us", "ns"}) {
        if (first / per_second >= least_unix_time_s && last / per_second <= most_unix_time_s)
            return unit;
        per_second *= 1000;
    }
    return std::nullopt;
}

Moments readMoments(Table& table, const std::vector<std::size_t>& columns) {
    const auto is_dated = [&](std::size_t column) {
        return holdsStamps(table, columnsOfTime(table, column)[0]);
    };
    const bool are_stamps = is_dated(columns[0]);
    for (const std::size_t column : columns)
        if (const std::size_t row = firstStated(table, column);
            row < table.rows() && is_dated(column) != are_stamps)
            table.refuse(row, column,
                         "is not written as the other times are; give all as dates or as numbers");
    if (are_stamps)
        return readStamps(table, columns);
    if (!unitOf(table, columns[0], UnitKind::Time) && firstStated(table, columns[0]) < table.rows())
        if (std::optional<Moments> dates = readCompactStamps(table, columns))
            return *std::move(dates);
    return NumberedTimes(table, columns[0]).moments(columns);
}

bool namesTime(std::string_view header) {
    std::vector<std::string> words = wordsOf(header);
    if (words.size() > 1 && unitIn(words.back(), UnitKind::Time))
        words.pop_back();
    return !words.empty() && std::ranges::all_of(words, [](const std::string& word) {
        return hasWord(word,
                       {"t", "ts", "time", "stamp", "timestamp", "timestamps", "date", "datetime",
                        "period", "seconds", "epoch", "unix", "unixtime", "utc", "local"});
    });
}

} // namespace lotka
