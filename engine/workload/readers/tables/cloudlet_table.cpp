#include "engine/core/limits.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/tables/cloudlet_columns.hpp"
#include "engine/workload/readers/tables/table_workflows.hpp"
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
        : table_(input, keyHeaderOf(input.options)), columns_(findCloudletColumns(table_)),
          per_second_(perSecond(input.options.time_unit)) {}

    Trace read() && {
        requireLengths();
        settleDecimalMark();
        trace_.rows = table_.rows();
        readTimes();
        trace_.length_mi = has("length_mi") ? table_.numbers(columns_.at("length_mi"), true)
                                            : std::vector<double>();
        trace_.id = texts("id");
        trace_.category = texts("category");
        trace_.pes = wholeNumbers("pes", 1, limits::pes);
        trace_.deadline_s = inSeconds(numbers("deadline_s"));
        trace_.ram_mb = numbers("ram_mb");
        trace_.input_mb = numbers("input_mb");
        trace_.output_mb = numbers("output_mb");
        trace_.vm = wholeNumbers("vm", 0, limits::vms);
        trace_.repeat = wholeNumbers("repeat", 0, limits::cloudlets);
        std::ranges::replace_if(
            trace_.repeat, [](double times) { return std::isnan(times); }, 1);
        mergeCategories();
        warnOfCountLine();

        const std::vector<std::uint32_t> kept = rowsToKeep();
        if (has("parents"))
            linkTableRows(table_, columns_, kept, trace_);
        else if (kept.size() < trace_.rows)
            keepRows(trace_, kept);
        trace_.layout = table_.layout(columns_);
        trace_.notes = table_.takeNotes();
        return std::move(trace_);
    }

private:
    bool has(const char* name) const { return columns_.contains(name); }

    void requireLengths() const {
        if (givesLengths(columns_) || (table_.options().draws_lengths && !columns_.empty()))
            return;
        if (has("end_s"))
            table_.refuseHeader("the table has end times but no start; map start_s or arrival_s "
                                "in columns");
        if (table_.headers().empty())
            table_.refuseHeader(
                "the table has no header to name its lengths; add one, or give their position with "
                "columns: {length_mi: N}, or runtime_s for seconds");
        table_.refuseHeader(
            fmt::format("there is no column 'length_mi' among {}; map one with columns: "
                        "{{length_mi: HEADER}}, or runtime_s for seconds, or end_s for end times",
                        inQuotes(joined(table_.headers()))));
    }

    void settleDecimalMark() {
        std::vector<std::size_t> numeric;
        for (const auto& [name, column] : columns_)
            if (name != "id" && name != "category" && name != "parents" && name != "workflow" &&
                !holdsStamps(table_, column))
                numeric.push_back(column);
        table_.settleDecimalMark(numeric);
    }

    void readTimes() {
        if (has("runtime_s"))
            trace_.runtime_s = inSeconds(table_.knownNumbers(columns_.at("runtime_s")));
        if (!has("arrival_s") && !has("start_s"))
            return;
        const std::size_t column = columns_.at(has("arrival_s") ? "arrival_s" : "start_s");
        Moments arrivals = readMoments(table_, column);
        if (has("end_s")) {
            trace_.runtime_s = readMomentsLike(table_, columns_.at("end_s"), arrivals);
            const std::vector<double> starts =
                has("start_s") ? readMomentsLike(table_, columns_.at("start_s"), arrivals)
                               : arrivals.values;
            for (std::size_t row = 0; row < trace_.rows; ++row) {
                const double span = trace_.runtime_s[row] - starts[row];
                trace_.runtime_s[row] = span >= 0 ? span / arrivals.per_second : absent;
            }
        }
        const double origin = originOf(arrivals, column);
        trace_.origin_s = origin / arrivals.per_second;
        trace_.arrival_s = std::move(arrivals.values);
        for (double& time : trace_.arrival_s)
            time = (time - origin) / arrivals.per_second;
    }

    /// Dates count from the earliest, and plain numbers from 0.
    double originOf(const Moments& arrivals, std::size_t column) {
        const auto earliest = std::ranges::min_element(arrivals.values);
        const std::string_view cell =
            table_.cell(static_cast<std::size_t>(earliest - arrivals.values.begin()), column);
        if (arrivals.read_as.empty()) {
            warnOfDayNumbers(arrivals.values, cell);
            return 0;
        }
        table_.note("counted arrivals from the earliest, " + inQuotes(cell) +
                    (arrivals.read_as != "dates"          ? ", read as " + arrivals.read_as
                     : std::ranges::count(cell, ':') == 1 ? ", read as hours and minutes"
                                                          : ""));
        return *earliest;
    }

    /// A spreadsheet stores a date as days since 1900, with a fraction. Those of this century get a
    /// warning.
    void warnOfDayNumbers(const std::vector<double>& times, std::string_view example) {
        const auto [first, last] = std::ranges::minmax(times);
        if (first >= 36'526 && last <= 73'051 && last - first < 366 && per_second_ == 1 &&
            std::ranges::any_of(times, [](double value) { return value != std::floor(value); }))
            table_.note(
                "read arrivals such as " + inQuotes(example) +
                " as seconds; if they are a spreadsheet's day numbers, format them as dates");
    }

    void warnOfCountLine() {
        if (table_.width() == 1 && table_.headers().empty() && trace_.length_mi.size() > 2 &&
            trace_.length_mi[0] == static_cast<double>(trace_.rows - 1))
            table_.note(fmt::format("read {} on line {} as a length; if it only counts the rows "
                                    "below it, delete it",
                                    inQuotes(table_.cell(0, 0)), table_.line(0)));
    }

    /// A log of real jobs has some that never ran.
    bool isLog() const { return !trace_.runtime_s.empty(); }

    std::vector<double> numbers(const char* name) {
        if (!has(name))
            return {};
        const std::size_t column = columns_.at(name);
        if (!isLog())
            return table_.numbers(column, false);
        std::vector<double> values = table_.knownNumbers(column);
        std::size_t unknown = 0;
        for (std::size_t row = 0; row < values.size(); ++row)
            unknown += std::isnan(values[row]) && !std::isnan(trace_.runtime_s[row]) &&
                               !table_.cell(row, column).empty()
                           ? 1
                           : 0;
        if (unknown > 0)
            table_.note(fmt::format("took {} as not given in {}", name, counted(unknown, "row")));
        return values;
    }

    std::vector<double> inSeconds(std::vector<double> values) const {
        for (double& value : values)
            value /= per_second_;
        return values;
    }

    std::vector<double> wholeNumbers(const char* name, double least, double most) {
        std::vector<double> values = numbers(name);
        for (std::size_t row = 0; row < values.size(); ++row)
            if (const double value = values[row];
                (value < least || value > most || value > std::floor(value)) &&
                !(isLog() && std::isnan(trace_.runtime_s[row])))
                table_.refuse(
                    row, columns_.at(name),
                    fmt::format("is not allowed; give a whole number from {} to {}", least, most));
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
        skip(trace_.runtime_s,
             has("end_s") ? "with no end, or one before the start" : "with an unknown run time",
             [](double seconds) { return std::isnan(seconds); });
        skip(trace_.repeat, "repeated 0 times", [](double times) { return times == 0; });
        return kept;
    }

    Table table_;
    ColumnMap columns_;
    double per_second_;
    Trace trace_;
};

} // namespace

std::vector<std::string> cloudletColumns() {
    std::vector<std::string> names;
    for (const ColumnMeaning& meaning : columnMeanings())
        names.push_back(meaning.name);
    return names;
}

Trace readCloudletTable(const Input& input) {
    if (std::optional<std::vector<double>> list = readNumberList(input))
        return {.rows = list->size(),
                .length_mi = std::move(*list),
                .notes = {warningAbout(input.file, "read the list of numbers as lengths in MI")}};
    return CloudletReader(input).read();
}

} // namespace lotka
