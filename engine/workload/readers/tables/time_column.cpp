#include "engine/workload/readers/tables/time_column.hpp"

#include "engine/workload/readers/tables/timestamps.hpp"

#include <algorithm>
#include <array>

namespace lotka {
namespace {

struct TimeUnit {
    std::string_view name;
    double per_second;
};

constexpr auto time_units = std::to_array<TimeUnit>(
    {{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"ns", 1e9}, {"min", 1.0 / 60}, {"h", 1.0 / 3600}});

constexpr double most_unix_time_s = 4'102'444'800;
constexpr double most_moment = most_unix_time_s * 1e9;

} // namespace

std::vector<std::string> timeUnits() {
    std::vector<std::string> names;
    names.reserve(time_units.size());
    for (const TimeUnit& unit : time_units)
        names.emplace_back(unit.name);
    return names;
}

double perSecond(std::string_view unit) {
    const auto* found = std::ranges::find(time_units, unit, &TimeUnit::name);
    return found == time_units.end() ? 1 : found->per_second;
}

std::optional<std::string> unixUnitOf(const std::vector<double>& times,
                                      const ReadOptions& options) {
    if (options.keeps_unix_times || times.empty())
        return std::nullopt;
    const auto [first, last] = std::ranges::minmax(times);
    for (const TimeUnit& unit : time_units)
        if ((options.time_unit.empty() ? unit.per_second >= 1 : options.time_unit == unit.name) &&
            first / unit.per_second >= least_unix_time_s &&
            last / unit.per_second <= most_unix_time_s)
            return std::string(unit.name);
    return std::nullopt;
}

bool holdsStamps(const Table& table, std::size_t column) {
    for (std::size_t row = 0; row < std::min<std::size_t>(table.rows(), 1000); ++row)
        if (!statesNothing(table.cell(row, column)))
            return looksLikeStamp(table.cell(row, column));
    return false;
}

Moments readMoments(const Table& table, std::size_t column) {
    if (holdsStamps(table, column))
        return {readTimestamps(table, column), 1, "dates"};
    Moments moments{table.numbers(column, true, most_moment), perSecond(table.options().time_unit)};
    if (const std::optional<std::string> unit = unixUnitOf(moments.values, table.options())) {
        moments.per_second = perSecond(*unit);
        moments.read_as = "Unix times in " + *unit;
        return moments;
    }
    for (std::size_t row = 0; row < table.rows(); ++row)
        if (std::max(moments.values[row], moments.values[row] / moments.per_second) >
            limits::magnitude)
            table.refuse(row, column, "is out of range; give a number from 0 to 1e15");
    return moments;
}

std::vector<double> readMomentsLike(const Table& table, std::size_t column, const Moments& first) {
    if (holdsStamps(table, column) != (first.read_as == "dates"))
        table.refuse(0, column, "is not written as the start is; give both as dates or as numbers");
    if (first.read_as == "dates")
        return readTimestamps(table, column, false);
    return table.knownNumbers(column, first.read_as.empty() ? limits::magnitude : most_moment);
}

} // namespace lotka
