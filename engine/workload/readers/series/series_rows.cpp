#include "engine/workload/readers/series/series_rows.hpp"

#include "engine/workload/readers/tables/timestamps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace lotka {
namespace {

using Part = SeriesRows::Part;

/// Local times repeat an hour in autumn. That shows them to be local, so the hour that spring skips
/// is then closed too. Returns whether it changed any.
bool undoClockChanges(const std::vector<std::uint32_t>& rows, std::vector<double>& times_s) {
    constexpr double hour_s = 3600;
    const auto gapBefore = [&](std::size_t i) {
        return i > 0 && i < rows.size() ? times_s[rows[i]] - times_s[rows[i - 1]] : absent;
    };
    std::vector<std::pair<std::size_t, double>> changes;
    for (std::size_t i = 1; i < rows.size(); ++i) {
        const double step_s = i > 1 ? gapBefore(i - 1) : gapBefore(i + 1);
        if (const double jump_s = step_s - gapBefore(i); std::abs(jump_s) == hour_s && step_s > 0 &&
                                                         step_s <= hour_s &&
                                                         mayBeClockChange(times_s[rows[i]]))
            changes.emplace_back(i, jump_s);
    }
    if (std::ranges::count(changes, hour_s, &std::pair<std::size_t, double>::second) == 0)
        return false;
    double shift_s = 0;
    for (std::size_t i = 0, next = 0; i < rows.size(); ++i) {
        shift_s += next < changes.size() && changes[next].first == i ? changes[next++].second : 0;
        times_s[rows[i]] += shift_s;
    }
    return true;
}

class SeriesSplitter {
public:
    SeriesSplitter(const Table& table, std::size_t values, std::vector<double> times_s,
                   bool is_local)
        : table_(table), values_(values), times_s_(std::move(times_s)), is_local_(is_local) {}

    struct Split {
        SeriesRows series;
        bool has_clock_change = false;
    };

    Split by(std::optional<std::size_t> key) const {
        Split split{{.times_s = times_s_, .key_column = key}};
        std::vector<Part>& parts = split.series.parts;
        std::vector<double>& times_s = split.series.times_s;
        std::unordered_map<std::string_view, std::size_t> numbers;
        StopPoll poll(table_.stop());
        for (std::uint32_t row = 0; row < table_.rows(); ++row) {
            poll();
            if (!times_s.empty() && std::isnan(times_s[row]))
                continue;
            const std::string_view name = key ? table_.cell(row, *key) : "";
            const auto [number, is_new] = numbers.try_emplace(name, parts.size());
            if (is_new)
                parts.push_back({std::string(name)});
            parts[number->second].rows.push_back(row);
        }
        for (std::size_t part = 0; part < parts.size() && !times_s.empty(); ++part) {
            std::vector<std::uint32_t>& rows = parts[part].rows;
            split.has_clock_change |= is_local_ && undoClockChanges(rows, times_s);
            std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return times_s[row]; });
            for (std::size_t i = 1; i < rows.size(); ++i)
                if (times_s[rows[i]] == times_s[rows[i - 1]] && hasValue(rows[i]) &&
                    hasValue(rows[i - 1]))
                    split.series.repeats.push_back(rows[i]);
        }
        return split;
    }

private:
    bool hasValue(std::size_t row) const { return !statesNothing(table_.cell(row, values_)); }

    const Table& table_;
    std::size_t values_; ///< The first column of values.
    std::vector<double> times_s_;
    bool is_local_;
};

/// Columns of text come first, as the likelier labels.
std::vector<std::size_t> possibleKeys(const Table& table, const std::vector<std::size_t>& used) {
    constexpr std::size_t most_tried = 12;
    std::vector<std::size_t> columns;
    for (const bool wants_text : {true, false})
        for (std::size_t column = 0; column < table.width() && columns.size() < most_tried;
             ++column)
            if (const CellKind kind = table.kind(column); std::ranges::count(used, column) == 0 &&
                                                          kind != CellKind::Stamp &&
                                                          (kind == CellKind::Text) == wants_text)
                columns.push_back(column);
    return columns;
}

} // namespace

SeriesRows readSeriesRows(Table& table, std::optional<std::size_t> time,
                          const std::vector<std::size_t>& values,
                          std::optional<std::size_t> likely_key) {
    const std::string& stated = table.options().key_column;
    const std::optional<std::size_t> key = stated.empty() ? likely_key : table.locate(stated);
    std::vector<std::size_t> used = values;
    for (const std::size_t column : values)
        table.use("value", column);
    for (const std::size_t column : time ? columnsOfTime(table, *time) : std::vector<std::size_t>())
        used.push_back(column);
    std::vector<std::size_t> loaded = used;
    if (key)
        loaded.push_back(*key);
    table.load(loaded);
    table.settleDecimalMark(time && table.kind(*time) != CellKind::Stamp ? used : values);

    Moments moments = time ? readMoments(table, {*time}) : Moments{{{}}, 1, false, true};
    std::vector<double>& times = moments.columns[0];
    const auto timeless =
        std::ranges::count_if(times, [](double each) { return std::isnan(each); });
    if (time && std::cmp_equal(timeless, table.rows()))
        table.refuse(0, *time, "is no time, and nor is any below it; set time_column");
    if (timeless > 0)
        table.note("skipped " + counted(static_cast<std::size_t>(timeless), "row") +
                   " with no time");
    const SeriesSplitter splitter(table, values.at(0), std::move(times), moments.is_local);
    SeriesSplitter::Split split = splitter.by(key);
    if (stated.empty() && key &&
        10 * split.series.parts.size() > 9 * table.rows()) // Its ids are the rows' own.
        split = splitter.by(std::nullopt);
    if (const std::vector<std::size_t> keys = !split.series.repeats.empty() && stated.empty()
                                                  ? possibleKeys(table, used)
                                                  : std::vector<std::size_t>();
        !keys.empty()) {
        used.insert(used.end(), keys.begin(), keys.end());
        table.load(used);
        for (std::size_t i = 0; i < keys.size() && !split.series.repeats.empty(); ++i)
            if (SeriesSplitter::Split trial = splitter.by(keys[i]);
                trial.series.repeats.size() < split.series.repeats.size() &&
                (table.kind(keys[i]) == CellKind::Text || namesIds(table.header(keys[i])) ||
                 2 * trial.series.parts.size() <= table.rows()))
                split = std::move(trial);
    }
    if (split.has_clock_change)
        table.note(
            "an hour repeats where clocks go back, so the times after it count an hour later");

    SeriesRows series = std::move(split.series);
    if (series.key_column)
        table.use("key", *series.key_column);
    const double first = std::accumulate(series.times_s.begin(), series.times_s.end(), infinity,
                                         [](double a, double b) { return std::fmin(a, b); });
    for (double& each : series.times_s)
        each = (each - first) / moments.per_second;
    series.origin_s = time ? first / moments.per_second : 0;
    series.is_relative = moments.is_relative;
    series.date_order = moments.date_order;
    const std::size_t stamps = time ? columnsOfTime(table, *time).back() : 0;
    if (const std::vector<std::uint32_t>& rows = series.parts.at(0).rows;
        time && !series.is_relative && rows.size() > 1 && table.kind(stamps) == CellKind::Stamp &&
        namesIntervalEnds(table.header(stamps)))
        series.origin_s -= series.times_s[rows[1]] - series.times_s[rows[0]];
    return series;
}

void askForOneSeries(const Table& table, const SeriesRows& series, const std::string& cause,
                     std::vector<Remedy> other_ways) {
    constexpr std::size_t most_offered = 6;
    const std::string key = table.referenceTo(series.key_column.value_or(0));
    std::vector<Remedy> remedies;
    for (std::size_t i = 0; i < std::min(series.parts.size(), most_offered); ++i)
        remedies.push_back({"only " + series.parts[i].key, {"where", key}, series.parts[i].key});
    std::ranges::move(other_ways, std::back_inserter(remedies));
    table.refuseHeader(
        fmt::format("{} tells {} series apart, {}", inQuotes(key), series.parts.size(), cause),
        std::move(remedies));
}

} // namespace lotka
