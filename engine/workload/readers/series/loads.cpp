#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/series/load_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

using SharedTimes = std::shared_ptr<std::vector<double>>;

class LoadReader {
public:
    void add(const Input& input) {
        Table table(input, expectedOfSeries());
        const std::optional<std::size_t> time = findTimeOfLoads(table);
        const bool are_named = !namedValueColumns(table).empty();
        const std::vector<std::size_t> columns =
            are_named ? namedValueColumns(table) : guessLoadColumns(table, time);
        const std::optional<std::size_t> ids = findIdColumn(table, columns);
        if (std::vector<std::size_t> others = numberColumns(table, {});
            ids && !time && table.headers().empty() && others.size() > 1 &&
            !input.options.columns.contains("time"))
            table.askForColumn(
                "the table has no header, and any column of numbers could be its times",
                {"time_column"}, others);
        const SeriesRows series = readSeriesRows(table, time, columns, ids);
        const bool is_long = series.parts.size() > 1;
        // A logger that writes a time twice now and then is no sign of several VMs.
        if (20 * series.repeats.size() > table.rows())
            table.refuse(series.repeats[0], *time,
                         "is there twice for one VM; name the column that tells VMs "
                         "apart as key_column, or keep some rows with where");
        if (is_long && columns.size() > 1)
            table.askForColumn(
                "each row is one VM's, and it is not clear which column holds its load", {"column"},
                columns);
        if (is_long && input.options.key_column.empty())
            table.guess(fmt::format("read a VM for each of the {} values of {}",
                                    series.parts.size(),
                                    inQuotes(table.referenceTo(*series.key_column))),
                        {{{}, {"key_column"}, table.referenceTo(*series.key_column)}});
        const std::string name = std::filesystem::path(input.file).filename().string();
        SharedTimes times_s;
        for (const std::size_t column : columns) {
            const std::optional<Unit> unit = unitOfLoads(table, column);
            const bool is_idle = namesIdleTime(table.header(column)) &&
                                 (columns.size() == 1 || hasWord(table.header(column), {"cpu"}));
            if (is_idle)
                table.note("took the load to be what " + inQuotes(table.header(column)) +
                           " leaves of 100%");
            const std::vector<double> values =
                readAmountsIn(table, column, unit, {UnitKind::Share, Gaps::Words});
            blanks_ += static_cast<std::size_t>(
                std::ranges::count_if(values, [](double value) { return std::isnan(value); }));
            for (const SeriesRows::Part& part : series.parts) {
                times_s = !time || (times_s && !is_long) ? times_s : timesOf(series, part);
                trace_.loads.push_back({is_long               ? part.key
                                        : columns.size() == 1 ? name
                                        : table.header(column).empty()
                                            ? fmt::format("column {}", column + 1)
                                            : table.header(column),
                                        held(values, part), times_s});
                full_.push_back(unit ? unit->per_own : absent);
                are_idle_.push_back(is_idle);
            }
        }
        trace_.rows += table.rows();
        if (series.date_order == guessed_order)
            guessed_days_.insert(std::floor(series.origin_s / 86'400));
        else if (!series.date_order.empty())
            proved_order_ = series.date_order;
        table.finish(trace_);
    }

    /// The order of day and month in which to read all files again, if some were read month first
    /// for want of evidence and that matters. Throws if no file tells it.
    std::string sharedDateOrder(const std::string& source) const {
        if (guessed_days_.size() > 1 && proved_order_.empty())
            throw InputError(Problems{{.place = {source},
                                       .message = "its files' dates may have the day or the month "
                                                  "first; set date_order: dmy, or date_order: mdy",
                                       .remedies = {{"the day first", {"date_order"}, "dmy"},
                                                    {"the month first", {"date_order"}, "mdy"}}}});
        return guessed_days_.empty() ? "" : proved_order_;
    }

    Trace finish(const std::string& source, const ReadOptions& options) && {

        for (const SharedTimes& dated_s : dated_)
            for (double& time_s : *dated_s)
                time_s -= first_date_s_;
        const double usual_full = options.load_unit.empty()      ? guessFull(source)
                                  : options.load_unit == "share" ? 1
                                                                 : 100;
        std::size_t over = 0;
        std::string first;
        for (std::size_t i = 0; i < full_.size(); ++i) {
            const double full = std::isnan(full_[i]) ? usual_full : full_[i];
            for (double& value : trace_.loads[i].shares) {
                if (value > full && over++ == 0)
                    first =
                        fmt::format("{} in {}", exactText(value), inQuotes(trace_.loads[i].name));
                value = std::min(value / full, 1.0);
                value = are_idle_[i] ? 1 - value : value;
            }
        }
        if (blanks_ > 0)
            trace_.notes.push_back(
                warningAbout(source, "kept the load before, or 0 at the start, in " +
                                         counted(blanks_, "empty cell")));
        if (over > 0)
            trace_.notes.push_back(warningAbout(
                source, fmt::format("it has {} above 100%, the first being {}; a VM asks for no "
                                    "more than it has, so they count as 100%",
                                    counted(over, "load"), first)));
        return std::move(trace_);
    }

private:
    /// Dates count from the earliest of all files, and plain numbers from 0.
    SharedTimes timesOf(const SeriesRows& series, const SeriesRows::Part& part) {
        SharedTimes times_s = std::make_shared<std::vector<double>>();
        for (const std::uint32_t row : part.rows)
            times_s->push_back(series.times_s[row] + series.origin_s);
        if (!series.is_relative || series.origin_s < 0) {
            first_date_s_ = std::min(first_date_s_, series.origin_s);
            dated_.push_back(times_s);
        }
        return times_s;
    }

    /// A cell without a value keeps the one before it.
    static std::vector<double> held(const std::vector<double>& values,
                                    const SeriesRows::Part& part) {
        std::vector<double> loads;
        loads.reserve(part.rows.size());
        for (const std::uint32_t row : part.rows)
            loads.push_back(!std::isnan(values[row]) ? values[row]
                            : loads.empty()          ? 0
                                                     : loads.back());
        return loads;
    }

    /// What stands for a whole VM in the columns that have no unit. A quiet PlanetLab VM has only 0
    /// and 1, which are percentages.
    double guessFull(const std::string& source) {
        double most = 0;
        std::size_t values = 0, past_100 = 0;
        bool has_fraction = false;
        for (std::size_t i = 0; i < full_.size(); ++i) {
            for (std::size_t at = 0; std::isnan(full_[i]) && at < trace_.loads[i].shares.size();
                 ++at) {
                const double value = trace_.loads[i].shares[at];
                most = std::max(most, value);
                ++values;
                past_100 += value > 100 ? 1 : 0;
                has_fraction |= value != std::floor(value);
            }
        }
        const Remedy shares{"shares of 1", {"unit"}, "share"};
        const Remedy percent{"percentages", {"unit"}, "percent"};
        const auto ask = [&](const std::string& message, std::vector<Remedy> remedies) {
            throw TableError(
                {.place = {source}, .message = message, .remedies = std::move(remedies)},
                trace_.layout.value_or(TableLayout()));
        };
        if (2 * past_100 > values)
            ask("most loads are above 100, so they are no percentages; name their column, and give "
                "it a factor to a share of 1 in units, or set unit: percent to cap them",
                {percent});
        if (most > 1 && most <= 1.5)
            ask(fmt::format("the loads reach only {}, so they could be shares or percentages; set "
                            "unit: share, or unit: percent",
                            exactText(most)),
                {shares, percent});
        if (most > 1 || !has_fraction)
            return 100;
        trace_.notes.push_back(warningAbout(source,
                                            "no load is above 1, so they are read as shares; "
                                            "if they are percentages, set unit: percent"));
        trace_.notes.back().remedies = {shares};
        return 1;
    }

    Trace trace_;
    std::vector<double> full_;   ///< By VM: the value that is 100%, if its column has a unit.
    std::vector<bool> are_idle_; ///< By VM: its column holds the idle share.
    std::vector<SharedTimes> dated_;
    double first_date_s_ = infinity;
    std::size_t blanks_ = 0;
    std::set<double> guessed_days_;
    std::string proved_order_;
};

} // namespace

Trace readLoads(std::span<const Input> files, const std::string& source,
                const ReadOptions& options) {
    const auto readAll = [&](const std::string& date_order) {
        LoadReader reader;
        for (Input input : files) {
            throwIfStopped(input.stop);
            input.options.date_order = date_order;
            reader.add(input);
        }
        return reader;
    };
    LoadReader reader = readAll(options.date_order);
    if (const std::string order = reader.sharedDateOrder(source); !order.empty())
        reader = readAll(order);
    return std::move(reader).finish(source, options);
}

} // namespace lotka
