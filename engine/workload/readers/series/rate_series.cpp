#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/series/series_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lotka {
namespace {

struct Reading {
    double time_s, value;
};
using Readings = std::vector<Reading>; ///< Of one series, in rising time.

bool namesCounts(std::string_view header) {
    return hasWord(header, {"count", "counts", "requests", "hits", "invocations", "calls",
                            "arrivals", "sum", "increase", "visits", "views"});
}

/// Whether the file is one line, on which "100,200,300" is three numbers.
bool isOneLineOfNumbers(std::string_view text) {
    text = trimmed(text);
    return text.find_first_of("\r\n") == std::string_view::npos &&
           std::ranges::count_if(text,
                                 [](char letter) { return letter == ',' || letter == ' '; }) >= 2;
}

/// How many columns at the end are intervals: the numbered ones, or all of a lone row.
std::size_t intervalsAcross(const Table& table) {
    if (!table.options().value_columns.empty() || findStampColumn(table) ||
        findAnyOf(table.headers(), "count|requests|rate_per_s"))
        return 0;
    if (table.headers().empty() && table.firstRows().rows() == 1 && table.width() > 2)
        return table.width();
    return table.numberedHeaders();
}

std::vector<double> sumDown(Table& table) {
    std::vector<std::size_t> columns(intervalsAcross(table));
    const bool is_headed = !table.headers().empty();
    std::iota(columns.begin(), columns.end(),
              is_headed ? table.headers().size() - columns.size() : 0);
    table.load(columns);
    table.settleDecimalMark(columns);
    std::vector<double> sums;
    for (const std::size_t column : columns) {
        double& sum = sums.emplace_back();
        for (const double count : readAmountsIn(table, column, {}, {.gaps = Gaps::Empty}))
            sum += std::fmax(count, 0);
    }
    if (is_headed && table.options().header_row < 0)
        table.note(fmt::format("read the columns headed {} to {} as intervals, each summed over {}",
                               table.header(columns.front()), table.header(columns.back()),
                               counted(table.rows(), "row")));
    return sums;
}

/// The least gap, unless a few stray ones are far below the usual one.
double intervalOf(const SeriesRows& series) {
    std::vector<double> gaps;
    for (const SeriesRows::Part& part : series.parts)
        for (std::size_t i = 1; i < part.rows.size() && !series.times_s.empty(); ++i)
            if (const double gap_s =
                    series.times_s[part.rows[i]] - series.times_s[part.rows[i - 1]];
                gap_s > 0)
                gaps.push_back(gap_s);
    if (gaps.empty())
        return absent;
    std::ranges::sort(gaps);
    const double low_s = gaps[gaps.size() / 10];
    return gaps[0] < low_s / 2 && low_s > 0.9 * gaps[gaps.size() / 2] ? low_s : gaps[0];
}

/// A few rows that a filter keeps may lie further apart than those of the file.
double intervalBeforeFilter(Input input, std::size_t time, std::size_t column) {
    input.options.key_column = input.options.where.at(0).column;
    input.options.where.clear();
    try {
        Table all(input, expectedOfSeries());
        return intervalOf(readSeriesRows(all, time, {column}));
    } catch (const InputError&) { // The filter may be there to leave out bad rows.
        return absent;
    }
}

/// A counter's rise belongs to the interval before it, so none follows its last reading. One that
/// falls has begun again at 0.
void takeRises(Readings& readings) {
    for (std::size_t i = 0; i < readings.size(); ++i) {
        const double next = readings[std::min(i + 1, readings.size() - 1)].value;
        readings[i].value = next >= readings[i].value ? next - readings[i].value : next;
    }
}

class RateReader {
public:
    explicit RateReader(Table& table) : table_(table), time_(findTimeColumn(table, true)) {
        columns_ = findValueColumns(table, time_, UnitKind::Requests, "requests",
                                    {"count", "requests", "rate_per_s", "sum", "hits"});
        series_ = readSeriesRows(table, time_, columns_,
                                 time_ ? findIdColumn(table, columns_) : std::nullopt);
    }

    void read(const Input& input, Trace& trace) {
        requireAddable();
        for (const std::size_t column : columns_)
            addReadings(column);
        if (std::ranges::all_of(all_, &Readings::empty))
            table_.refuse(0, columns_[0], "has no value, and nor has any row below it");
        RateSeries& rates = trace.rates;
        rates.interval_s = intervalOf(series_);
        if (constexpr std::size_t few = 20; time_ && table_.rows() < few &&
                                            !input.options.where.empty() &&
                                            series_.parts.size() == 1)
            rates.interval_s =
                std::fmin(rates.interval_s, intervalBeforeFilter(input, *time_, columns_[0]));
        unit_ = unitOfColumn(columns_[0], rates.interval_s);
        for (const std::size_t column : columns_)
            if (unitOfColumn(column, rates.interval_s).counting != unit_.counting)
                table_.refuseHeader("the columns mix rates with counts; give them one unit");
        for (std::size_t i = 0; i < all_.size(); ++i)
            convert(all_[i], columns_[i / series_.parts.size()], rates.interval_s);
        rates.per_second = unit_.counting == Counting::PerSecond;
        if (all_.size() == 1 || !time_ || std::isnan(rates.interval_s))
            placeInTime(summedByTime(), rates);
        else
            addUp(rates);
        if (!time_)
            rates = {.values = std::move(rates.values), .per_second = rates.per_second};
        else if (missing_s_ >= rates.interval_s / 2)
            table_.note(fmt::format("{} of the intervals of {} s have no value, and count as no "
                                    "requests",
                                    roundedText(std::round(missing_s_ / rates.interval_s)),
                                    roundedText(rates.interval_s)));
        trace.origin_s = series_.origin_s;
    }

private:
    /// Series that measure different things, or include their own total, must not be added.
    void requireAddable() {
        if (series_.parts.size() < 2 || !table_.options().key_column.empty())
            return;
        const std::string key = table_.referenceTo(series_.key_column.value_or(0));
        const Remedy add_up{"their sum", {"key_column"}, key};
        if (key == "__name__" || key == "Id" ||
            hasWord(key, {"metric", "measurement", "field", "statistic", "unit", "variable", "le",
                          "quantile"}))
            askForOneSeries(table_, series_, "which may measure different things", {add_up});
        for (std::size_t i = 0; i < series_.parts.size(); ++i) {
            if (wordsOf(series_.parts[i].key).size() == 1 &&
                hasWord(series_.parts[i].key, {"total", "all", "aggregated", "sum"})) {
                std::swap(series_.parts[0], series_.parts[i]);
                askForOneSeries(table_, series_, "and one may be the sum of the others", {add_up});
            }
        }
        table_.guess(fmt::format("added up the {} series that {} tells apart", series_.parts.size(),
                                 inQuotes(key)),
                     {add_up});
    }

    /// Rows of one series and time are added, except for a counter, or a rate that is only now and
    /// then sampled twice. Without times, each row is the next interval.
    void addReadings(std::size_t column) {
        const std::optional<Unit> unit = unitOf(table_, column, UnitKind::Requests);
        const Counting counting = unit.value_or(Unit()).counting;
        const bool keeps_last =
            counting == Counting::SoFar ||
            (counting == Counting::PerSecond && 4 * series_.repeats.size() < table_.rows());
        const std::vector<double> values = readAmountsIn(
            table_, column, unit, {UnitKind::Requests, time_ ? Gaps::Words : Gaps::None});
        std::size_t repeats = 0;
        for (const SeriesRows::Part& part : series_.parts) {
            Readings& readings = all_.emplace_back();
            for (const std::uint32_t row : part.rows) {
                const double time_s =
                    time_ ? series_.times_s[row] : static_cast<double>(readings.size());
                if (std::isnan(values[row]))
                    continue;
                const bool is_repeat = !readings.empty() && readings.back().time_s == time_s;
                repeats += is_repeat ? 1 : 0;
                if (!is_repeat)
                    readings.push_back({time_s, 0});
                readings.back().value = values[row] + (keeps_last ? 0 : readings.back().value);
            }
        }
        if (const auto blanks =
                std::ranges::count_if(values, [](double value) { return std::isnan(value); });
            blanks > 0)
            table_.note("took " + counted(static_cast<std::size_t>(blanks), "cell") +
                        " without a value for missing rows");
        if (repeats > 0 && table_.options().key_column.empty() && table_.dialect().name.empty())
            table_.guess(keeps_last
                             ? "kept the last reading where " + counted(repeats, "row") +
                                   " repeated a time"
                             : "added " + counted(repeats, "row") + " to others of the same time",
                         {{{}, {"key_column"}, std::string(no_column)}});
    }

    bool neverFalls() const {
        std::size_t rises = 0, falls = 0;
        for (const Readings& readings : all_) {
            for (std::size_t i = 1; i < readings.size(); ++i) {
                rises += readings[i].value > readings[i - 1].value ? 1 : 0;
                falls += readings[i].value < readings[i - 1].value ? 1 : 0;
            }
        }
        return rises > 20 * falls + 1;
    }

    bool hasFractions() const {
        return std::ranges::any_of(all_, [](const Readings& readings) {
            return std::ranges::any_of(
                readings, [](const Reading& each) { return each.value != std::floor(each.value); });
        });
    }

    /// Plain numbers are counts, unless their name or their values suggest otherwise.
    Unit unitOfColumn(std::size_t column, double interval_s) const {
        if (const std::optional<Unit> unit = unitOf(table_, column, UnitKind::Requests))
            return *unit;
        const std::string header = table_.header(column);
        const std::optional<std::size_t> metric = findAnyOf(table_.headers(), "__name__");
        const std::string_view name =
            metric && table_.header(*metric) == "__name__" ? table_.firstValue(*metric) : "";
        if (name.ends_with("_total") || name.ends_with("_count")) // Prometheus names counters so.
            return {1, Counting::SoFar};
        if (const std::optional<Unit> unit = unitIn(name, UnitKind::Requests))
            return *unit;
        const auto ask = [&](const char* cause, const char* label, const char* unit) {
            table_.refuseHeader(inQuotes(table_.referenceTo(column)) + cause,
                                {unitRemedy(table_, column, label, unit),
                                 unitRemedy(table_, column, "requests in each interval", "count")});
        };
        if (neverFalls() &&
            (hasWord(header, {"total", "counter"}) ||
             (!namesCounts(header) && all_[0].size() > 30 && time_ && table_.headers().size() > 2)))
            ask(" hardly ever falls, so it could be a counter", "requests so far", "cumulative");
        if (time_ && std::abs(interval_s - 1) > 1e-9 &&
            (hasWord(header, {"rate", "throughput"}) ||
             (!series_.is_relative && !namesCounts(header) && hasFractions())))
            ask(" has no unit, and could be a rate or a count", "requests a second", "req/s");
        return {};
    }

    /// Leaves counts, or requests a second.
    void convert(Readings& readings, std::size_t column, double interval_s) {
        const double per_own = unitOf(table_, column, UnitKind::Requests).value_or(unit_).per_own;
        if (unit_.counting == Counting::SoFar)
            takeRises(readings);
        // Requests a minute, in a row for each minute, are counts: a missing row has none.
        holds_ =
            unit_.counting == Counting::SoFar ||
            (unit_.counting == Counting::PerSecond && (per_own == 1 || per_own != interval_s) &&
             headerKey(table_.header(column)) != "rate_per_s");
        for (Reading& reading : readings)
            reading.value /= per_own;
    }

    /// A measured rate holds until the next, over a few missing samples. So does a counter's rise.
    double spanOf(const Readings& readings, std::size_t i, double interval_s) {
        constexpr double most_held = 5;
        if (const double stated_s = table_.options().interval_s;
            stated_s > 0 && !(stated_s >= interval_s) && unit_.counting != Counting::SoFar)
            return i + 1 == readings.size()
                       ? stated_s
                       : std::min(stated_s, readings[i + 1].time_s - readings[i].time_s);
        if (i + 1 == readings.size() || std::isnan(interval_s))
            return interval_s;
        const double gap_s = readings[i + 1].time_s - readings[i].time_s;
        const bool is_held =
            holds_ && (gap_s <= most_held * interval_s || unit_.counting == Counting::SoFar);
        const double span_s = is_held || gap_s < interval_s ? gap_s : interval_s;
        missing_s_ += std::floor((gap_s - span_s) / interval_s + 0.5) * interval_s;
        return span_s;
    }

    Readings summedByTime() const {
        if (all_.size() == 1)
            return all_[0];
        std::map<double, double> sums;
        for (const Readings& readings : all_)
            for (const auto& [time_s, value] : readings)
                sums[time_s] += value;
        Readings summed;
        for (const auto& [time_s, value] : sums)
            summed.push_back({time_s, value});
        return summed;
    }

    void placeInTime(const Readings& readings, RateSeries& rates) {
        for (std::size_t i = 0; i < readings.size(); ++i) {
            rates.start_s.push_back(readings[i].time_s);
            rates.values.push_back(readings[i].value);
            rates.span_s.push_back(spanOf(readings, i, rates.interval_s));
        }
    }

    /// Series may be sampled at different times, so their rates are added between any two changes.
    void addUp(RateSeries& rates) {
        std::map<double, std::pair<double, int>> changes; // Of the rate, and of the open readings.
        for (const Readings& readings : all_) {
            for (std::size_t i = 0; i < readings.size(); ++i) {
                const auto [time_s, value] = readings[i];
                const double span_s = spanOf(readings, i, rates.interval_s);
                for (const int sign : {1, -1}) {
                    auto& [rate, open] =
                        changes[std::round((time_s + (sign < 0 ? span_s : 0)) * 1e6) / 1e6];
                    rate += sign * (rates.per_second ? value : value / span_s);
                    open += value > 0 ? sign : 0;
                }
            }
        }
        rates.per_second = true;
        double rate = 0;
        int open = 0;
        for (auto change = changes.begin();
             change != changes.end() && std::next(change) != changes.end(); ++change) {
            open += change->second.second;
            rate = open > 0 ? std::max(0.0, rate + change->second.first) : 0;
            rates.start_s.push_back(change->first);
            rates.span_s.push_back(std::next(change)->first - change->first);
            rates.values.push_back(rate);
        }
    }

    Table& table_;
    std::optional<std::size_t> time_;
    std::vector<std::size_t> columns_;
    SeriesRows series_;
    std::vector<Readings> all_; ///< By column, and within that by part.
    Unit unit_;
    bool holds_ = false;
    double missing_s_ = 0;
};

} // namespace

Trace readRateSeries(const Input& input) {
    Expected expected = expectedOfSeries();
    expected.has_several_columns = isOneLineOfNumbers(input.text);
    Table table(input, expected);
    Trace trace;
    if (intervalsAcross(table) > 0)
        trace.rates.values = sumDown(table);
    else
        RateReader(table).read(input, trace);
    if (trace.rates.values.empty())
        table.refuseHeader(
            "the rows are less than a microsecond apart; check the unit of the times");
    trace.rows = trace.rates.values.size();
    table.finish(trace);
    return trace;
}

} // namespace lotka
