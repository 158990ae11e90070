#include "engine/core/limits.hpp"
#include "engine/workload/readers/cloudlets/cloudlet_times.hpp"
#include "engine/workload/readers/cloudlets/table_workflows.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/tables/time_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace lotka {
namespace {

class CloudletReader {
public:
    explicit CloudletReader(const Input& input)
        : table_(input, expectedOfCloudlets(input.options)), columns_(findCloudletColumns(table_)) {
    }

    Trace read() && {
        for (const auto& [name, column] : columns_)
            table_.use(name, column);
        requireLengths();
        load();
        trace_.rows = table_.rows();
        readCloudletTimes(table_, columns_, trace_);
        if (has("length_mi"))
            trace_.length_mi = readAmounts(table_, columns_.at("length_mi"), {});
        trace_.id = texts("id");
        trace_.category = texts("category");
        trace_.pes = wholeNumbers("pes", UnitKind::Cores, 1, limits::pes);
        trace_.deadline_s = numbers("deadline_s", UnitKind::Time);
        trace_.ram_mb = numbers("ram_mb", UnitKind::Size);
        trace_.input_mb = numbers("input_mb", UnitKind::Size);
        trace_.output_mb = numbers("output_mb", UnitKind::Size);
        trace_.vm = wholeNumbers("vm", UnitKind::Plain, 0, limits::vms);
        trace_.repeat = wholeNumbers("repeat", UnitKind::Plain, 0, limits::cloudlets);
        std::ranges::replace_if(
            trace_.repeat, [](double times) { return std::isnan(times); }, 1);
        mergeCategories();
        warnOfCountLine();

        const std::vector<std::uint32_t> kept = rowsToKeep();
        if (has("parents"))
            linkTableRows(table_, columns_, kept, trace_);
        else if (kept.size() < trace_.rows)
            keepRows(trace_, kept);

        table_.finish(trace_);
        return std::move(trace_);
    }

private:
    bool has(const char* name) const { return columns_.contains(name); }

    void requireLengths() const {
        const bool draws_lengths = table_.options().supplied.contains("length_mi");
        const bool has_times = has("arrival_s") || has("start_s");
        if (givesLengths(columns_) || table_.firstRows().rows() == 0 ||
            (draws_lengths && !columns_.empty() && !has("end_s")) ||
            (has_times && table_.isRequestLog()))
            return;
        if (has("end_s"))
            table_.refuseHeader("the table has end times but no start; map start_s, arrival_s or "
                                "runtime_s in columns");
        std::vector<std::size_t> free;
        for (std::size_t column = 0; column < table_.width(); ++column)
            if (table_.kind(column) > CellKind::Text &&
                std::ranges::count(columns_, column, &ColumnMap::value_type::second) == 0)
                free.push_back(column);
        if (draws_lengths)
            table_.askForColumn("no column is known to hold the arrivals", {"columns", "arrival_s"},
                                free);
        table_.refuseHeader(
            table_.headers().empty()
                ? "the table has no header to name its lengths; add one, or give their position "
                  "with columns: {length_mi: N}, or runtime_s for seconds"
                : fmt::format("there is no column 'length_mi' among {}; map one with columns: "
                              "{{length_mi: HEADER}}, or runtime_s for seconds, or end_s for end "
                              "times, or give the source a length_mi",
                              table_.listOfHeaders()));
    }

    void load() {
        std::vector<std::size_t> used, numeric;
        for (const auto& [name, column] : columns_) {
            const bool is_time = name == "arrival_s" || name == "start_s" || name == "end_s";
            for (const std::size_t part :
                 is_time ? columnsOfTime(table_, column) : std::vector{column}) {
                used.push_back(part);
                if (part != column)
                    table_.use(name, part);
            }
            if (name != "id" && name != "category" && name != "parents" && name != "workflow" &&
                table_.kind(column) != CellKind::Stamp)
                numeric.push_back(column);
        }
        table_.load(used);
        table_.settleDecimalMark(numeric);
    }

    void warnOfCountLine() {
        if (table_.width() == 1 && table_.headers().empty() && trace_.length_mi.size() > 2 &&
            trace_.length_mi[0] == static_cast<double>(trace_.rows - 1))
            table_.note(fmt::format("read {} on line {} as a length; if it only counts the rows "
                                    "below it, delete it",
                                    inQuotes(table_.cell(0, 0)), table_.line(0)));
    }

    /// True for a table of real jobs' run times. Some jobs never ran, so its cells may have gaps.
    bool isLog() const { return !trace_.runtime_s.empty(); }

    std::vector<double> numbers(const char* name, UnitKind measured) {
        if (!has(name))
            return {};
        const std::size_t column = columns_.at(name);
        std::vector<double> values =
            readAmounts(table_, column, {measured, isLog() ? Gaps::WordsAndNegative : Gaps::Empty});
        std::size_t unknown = 0;
        for (std::size_t row = 0; row < values.size() && isLog(); ++row) {
            values[row] = measured == UnitKind::Cores && values[row] == 0 ? absent : values[row];
            unknown += std::isnan(values[row]) && !std::isnan(trace_.runtime_s[row]) &&
                               !table_.cell(row, column).empty()
                           ? 1
                           : 0;
        }
        if (unknown > 0)
            table_.note(fmt::format("took {} as not given in {}", name, counted(unknown, "row")));
        return values;
    }

    /// Part of a core, as in millicores, takes a whole one.
    std::vector<double> wholeNumbers(const char* name, UnitKind measured, double least,
                                     double most) {
        std::vector<double> values = numbers(name, measured);
        const bool rounds_up = !values.empty() && measured == UnitKind::Cores &&
                               unitOf(table_, columns_.at(name), measured);
        for (std::size_t row = 0; row < values.size(); ++row) {
            double& value = values[row];
            value = rounds_up ? std::ceil(value * (1 - 1e-12)) : value;
            if ((value < least || value > most || value > std::floor(value)) &&
                !(isLog() && std::isnan(trace_.runtime_s[row])))
                table_.refuse(row, columns_.at(name),
                              fmt::format("is not allowed; give a whole number from {} to {}{}",
                                          least, most,
                                          measured == UnitKind::Cores
                                              ? ", or give the column a factor in units"
                                              : ""));
        }
        return values;
    }

    std::vector<std::string> texts(const char* name) const {
        if (!has(name))
            return {};
        const std::size_t column = columns_.at(name);
        std::vector<std::string> values;
        values.reserve(table_.rows());
        for (std::size_t row = 0; row < table_.rows(); ++row)
            values.emplace_back(table_.cell(row, column));
        return values;
    }

    /// Spellings that differ only in their letter case become the first of them.
    void mergeCategories() {
        std::unordered_map<std::string, const std::string*> spellings;
        bool noted = false;
        for (std::string& category : trace_.category) {
            const std::string& first =
                *spellings.try_emplace(lowercase(category), &category).first->second;
            if (first == category)
                continue;
            if (!std::exchange(noted, true))
                table_.note(fmt::format("read categories that differ only in their letter case, "
                                        "such as {} and {}, as one",
                                        inQuotes(first), inQuotes(category)));
            category = first;
        }
    }

    std::vector<std::uint32_t> rowsToKeep() {
        std::vector<std::uint32_t> kept(trace_.rows);
        std::iota(kept.begin(), kept.end(), 0);
        const auto skip = [&](const std::vector<double>& values, const char* why,
                              const auto& is_void) {
            const auto test = [&](std::uint32_t row) { return is_void(values[row]); };
            const auto first = values.empty() ? kept.end() : std::ranges::find_if(kept, test);
            if (first == kept.end())
                return;
            const int line = table_.line(*first);
            const std::size_t count = std::erase_if(kept, test);
            if (kept.empty())
                table_.refuseHeader(
                    fmt::format("the table has only rows {}; check its columns", why));
            table_.note(fmt::format("skipped {} {}, the first on line {}", counted(count, "row"),
                                    why, line));
        };
        const auto is_absent = [](double seconds) { return std::isnan(seconds); };
        skip(trace_.runtime_s,
             has("runtime_s") ? "with an unknown run time" : "with no end, or one before the start",
             is_absent);
        skip(trace_.arrival_s, "with no arrival, or one before time 0", is_absent);
        skip(trace_.repeat, "repeated 0 times", [](double times) { return times == 0; });
        return kept;
    }

    Table table_;
    ColumnMap columns_;

    Trace trace_;
};

} // namespace

Trace readCloudletTable(const Input& input) {
    return CloudletReader(input).read();
}

} // namespace lotka
