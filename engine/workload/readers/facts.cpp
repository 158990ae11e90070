#include "engine/workload/readers/read_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lotka {
namespace {

/// The sum of `value(row)` over the cloudlets.
template <class Value>
double totalOver(const Trace& trace, const Value& value) {
    double sum = 0;
    for (std::size_t row = 0; row < trace.rows; ++row)
        sum += value(row) * static_cast<double>(trace.timesOf(row));
    return sum;
}

/// `absent` for rates without times.
double requestsOf(const RateSeries& rates) {
    double sum = 0;
    for (std::size_t row = 0; row < rates.values.size(); ++row)
        sum += rates.values[row] * (rates.per_second ? rates.spanOf(row, rates.interval_s) : 1);
    return sum;
}

double meanLoadOf(const Trace& trace) {
    double sum = 0;
    for (const LoadTrace& load : trace.loads)
        sum += load.mean();
    return sum / static_cast<double>(trace.loads.size());
}

/// In the unit that suits it: "250 ms", "8.1 s", "3.5 days".
std::string spanText(double seconds) {
    for (const auto& [unit_s, name] : {std::pair{86'400.0, "days"}, {3600.0, "h"}, {60.0, "min"}})
        if (seconds >= 2 * unit_s)
            return briefText(seconds / unit_s) + " " + name;
    return seconds > 0 && seconds < 0.1 ? briefText(seconds * 1000) + " ms"
                                        : briefText(seconds) + " s";
}

std::string summaryOfLoads(const Trace& trace) {
    const LoadTrace& longest = *std::ranges::max_element(
        trace.loads, {}, [](const LoadTrace& load) { return load.lengthAt(1); });
    return fmt::format("{} {}, at {}% on average", counted(trace.loads.size(), "VM"),
                       longest.times_s ? "over " + spanText(longest.times_s->back())
                                       : "with " + counted(longest.shares.size(), "reading"),
                       briefText(100 * meanLoadOf(trace)));
}

std::string requestsText(double requests) {
    return roundedText(std::round(requests)) +
           (std::round(requests) == 1 ? " request" : " requests");
}

std::string summaryOfRates(const RateSeries& rates) {
    const double requests = requestsOf(rates);
    const std::size_t rows = rates.values.size();
    if (std::isnan(rates.interval_s))
        return std::isnan(requests)
                   ? fmt::format("{}, at most {} requests a second", counted(rows, "interval"),
                                 briefText(std::ranges::max(rates.values)))
                   : fmt::format("{} in {}", requestsText(requests), counted(rows, "interval"));
    double peak = 0;
    for (std::size_t row = 0; row < rows; ++row)
        peak = std::max(peak, rates.rateOf(row, rates.interval_s));
    const double span_s = rates.start_s.back() + rates.span_s.back();
    return fmt::format("{} over {}, {} a second on average and {} at the peak",
                       requestsText(requests), spanText(span_s), briefText(requests / span_s),
                       briefText(peak));
}

std::string summaryOfCloudlets(const Trace& trace) {
    const double count = totalOver(trace, [](std::size_t /*row*/) { return 1.0; });
    const bool are_requests =
        trace.are_stamps_cut || (trace.layout && trace.layout->is_request_log);
    std::string text = counted(static_cast<std::size_t>(count), !trace.workflows.empty() ? "task"
                                                                : are_requests           ? "request"
                                                                : trace.hasLengths()     ? "job"
                                                                                     : "arrival");
    if (!trace.workflows.empty())
        text += " in " + counted(trace.workflows.size(), "workflow");
    if (!trace.arrival_s.empty()) {
        const auto [first_s, last_s] = std::ranges::minmax(trace.arrival_s);
        text += last_s > first_s ? " over " + spanText(last_s - first_s) : " at one time";
    }
    const std::vector<double>& lengths =
        trace.length_mi.empty() ? trace.runtime_s : trace.length_mi;
    if (lengths.empty())
        return text;
    const double mean = totalOver(trace, [&](std::size_t row) { return lengths[row]; }) / count;
    return fmt::format("{}, {} each on average", text,
                       trace.length_mi.empty() ? spanText(mean) : roundedText(mean) + " MI");
}

std::string summaryOfFunctions(const Trace& trace) {
    double sum = 0, known = 0;
    for (const FunctionRow& row : trace.functions) {
        sum += std::fmax(row.values[0], 0);
        known += std::isnan(row.values[0]) ? 0 : 1;
    }
    const double mean = sum / std::max(known, 1.0);
    if (trace.format == "memory")
        return fmt::format("the memory of {}, {} MB on average", counted(trace.rows, "app"),
                           briefText(mean));
    if (trace.format == "durations")
        return fmt::format("the durations of {}, {} on average", counted(trace.rows, "function"),
                           spanText(mean / 1000));
    return fmt::format(
        "{} of {} over {}", counted(static_cast<std::size_t>(sum), "call"),
        counted(trace.rows, "function"),
        spanText(60.0 * static_cast<double>(trace.functions[0].calls->rates.values.size())));
}

std::string summaryOfVms(const Trace& trace) {
    const auto staying = static_cast<std::size_t>(std::ranges::count(trace.runtime_s, infinity));
    return fmt::format(
        "{} that arrive over {}{}{}", counted(trace.rows, "VM"), spanText(trace.arrival_s.back()),
        trace.pes.empty()
            ? ""
            : ", with up to " +
                  counted(static_cast<std::size_t>(std::ranges::max(trace.pes)), "PE"),
        staying > 0 ? fmt::format("; {} with no end", counted(staying, "VM")) : "");
}

class Facts {
public:
    explicit Facts(const Trace& trace)
        : trace_(trace), list_{{"summary", summaryOf(trace)}, {"format", trace.format}} {}

    std::vector<std::pair<std::string, std::string>> list() && {
        if (!trace_.functions.empty())
            add(trace_.format == "memory" ? "apps" : "functions", trace_.rows);
        else if (trace_.format == "vms")
            add("vms", trace_.rows);
        else if (!trace_.loads.empty())
            addLoads();
        else if (!trace_.steps.values.empty())
            addSteps(trace_.steps);
        else if (!trace_.rates.values.empty())
            addRates(trace_.rates);
        else
            addCloudlets();
        if (trace_.layout)
            addLayout(*trace_.layout);
        return std::move(list_);
    }

private:
    template <class Number>
    void add(const char* key, Number value) {
        list_.emplace_back(key, fmt::format("{:.13g}", static_cast<double>(value)));
    }

    template <class Value>
    double total(const Value& value) const {
        return totalOver(trace_, value);
    }

    void addLoads() {
        add("vms", trace_.loads.size());
        add("mean_load", meanLoadOf(trace_));
    }

    void addSteps(const Steps& steps) {
        add("values", steps.values.size());
        add("min", std::ranges::min(steps.values));
        add("max", std::ranges::max(steps.values));
        if (steps.end_s < infinity)
            add("length_s", steps.end_s);
    }

    void addRates(const RateSeries& rates) {
        if (const double requests = requestsOf(rates); !std::isnan(requests))
            add("cloudlets", requests);
        add("intervals", trace_.rows);
        if (!std::isnan(rates.interval_s))
            add("interval_s", rates.interval_s);
        add(rates.per_second ? "peak_per_s" : "peak_per_interval", std::ranges::max(rates.values));
    }

    void addCloudlets() {
        add("cloudlets", total([](std::size_t /*row*/) { return 1.0; }));
        if (const Workflow* workflow = trace_.workflow.get()) {
            add("edges", workflow->edges);
            add("levels", workflow->levels);
            add("runtime_total_s", workflow->runtime_total_s);
            add("critical_path_s", workflow->critical_path_s);
            if (workflow->unwritten_bytes > 0)
                add("stage_in_gb", workflow->unwritten_bytes / 1e9);
        } else if (trace_.matrix_vms > 0) {
            add("vms", trace_.matrix_vms);
        } else if (!trace_.runtime_s.empty()) {
            addRunTimes(trace_.runtime_s, trace_.pes);
        } else if (!trace_.length_mi.empty()) {
            add("length_total_mi", total([&](std::size_t row) { return trace_.length_mi[row]; }));
        }
        if (!trace_.arrival_s.empty()) {
            add("first_arrival_s", std::ranges::min(trace_.arrival_s));
            add("last_arrival_s", std::ranges::max(trace_.arrival_s));
        }
        if (!trace_.pes.empty())
            add("max_pes", std::accumulate(trace_.pes.begin(), trace_.pes.end(), 1.0,
                                           [](double a, double b) { return std::fmax(a, b); }));
        if (!trace_.workflows.empty()) {
            std::size_t edges = 0;
            for (const TableWorkflow& workflow : trace_.workflows)
                edges += workflow.graph->edges;
            add("workflows", trace_.workflows.size());
            add("edges", edges);
        }
    }

    void addRunTimes(const std::vector<double>& seconds, const std::vector<double>& pes) {
        add("zero_length", total([&](std::size_t row) { return seconds[row] == 0 ? 1.0 : 0.0; }));
        add("runtime_total_s", total([&](std::size_t row) { return seconds[row]; }));
        add("pe_seconds", total([&](std::size_t row) {
                return seconds[row] * (pes.empty() ? 1 : std::fmax(pes[row], 1));
            }));
    }

    void addLayout(const TableLayout& layout) {
        for (const auto& [key, text] : {std::pair{"container", layout.container},
                                        {"written_by", layout.writer},
                                        {"sheet", layout.sheet}})
            if (!text.empty())
                list_.emplace_back(key, text);
        if (layout.container.empty())
            list_.emplace_back("separator",
                               nameOfSeparator(layout.width > 1 ? layout.separator : '\0'));
        list_.emplace_back("decimal", layout.decimal_mark == ',' ? "comma" : "point");
        list_.emplace_back("header_line",
                           layout.header_line > 0 ? std::to_string(layout.header_line) : "none");
        add("first_data_line", layout.first_line);
        if (layout.rows_kept < layout.rows)
            add("rows_left_out", layout.rows - layout.rows_kept);
        for (const auto& [name, column] : layout.columns) {
            const bool is_named = column < layout.headers.size() && !layout.headers[column].empty();
            list_.emplace_back("column_" + name,
                               std::to_string(column + 1) +
                                   (is_named ? " " + inQuotes(layout.headers[column]) : ""));
        }
    }

    const Trace& trace_;
    std::vector<std::pair<std::string, std::string>> list_;
};

} // namespace

std::string summaryOf(const Trace& trace) {
    if (!trace.functions.empty())
        return summaryOfFunctions(trace);
    if (trace.format == "vms")
        return summaryOfVms(trace);
    if (!trace.loads.empty())
        return summaryOfLoads(trace);
    if (const Steps& steps = trace.steps; !steps.values.empty())
        return fmt::format("{}{}, from {} to {} {}", counted(steps.values.size(), "value"),
                           steps.end_s < infinity ? " over " + spanText(steps.end_s) : "",
                           briefText(std::ranges::min(steps.values)),
                           briefText(std::ranges::max(steps.values)),
                           trace.format == "carbon"  ? "g a kWh"
                           : trace.format == "users" ? "users"
                                                     : "a kWh");
    if (!trace.rates.values.empty())
        return summaryOfRates(trace.rates);
    if (const Workflow* workflow = trace.workflow.get())
        return fmt::format("a workflow of {}, with {} of work and a critical path of {}",
                           counted(workflow->tasks.size(), "task"),
                           spanText(workflow->runtime_total_s),
                           spanText(workflow->critical_path_s));
    return summaryOfCloudlets(trace);
}

std::vector<std::pair<std::string, std::string>> factsOf(const Trace& trace) {
    return Facts(trace).list();
}

} // namespace lotka
