#include "engine/workload/source.hpp"

#include "engine/workload/arrivals.hpp"
#include "engine/workload/daily_rate.hpp"
#include "engine/workload/distribution.hpp"
#include "engine/workload/readers/tables/time_column.hpp"
#include "engine/workload/table_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

/// Calls `visit(row, times)` for what is left after cutting by time and count. A table of
/// workflows is cut by whole ones.
template <class Visit>
void visitRows(const Source& source, const Visit& visit) {
    const Trace& trace = *source.trace;
    const double from_s = source.settings.numberOr("cut_from_s", 0);
    const double to_s = source.settings.numberOr("cut_to_s", infinity);
    const auto is_kept = [&](std::size_t row) {
        return trace.arrival_s.empty() ||
               (trace.arrival_s[row] >= from_s && trace.arrival_s[row] < to_s);
    };
    std::size_t left = countOf(source).value_or(SIZE_MAX);
    for (const auto& [first_row, graph] : trace.workflows) {
        if (left == 0 || !is_kept(first_row))
            continue;
        --left;
        for (std::uint32_t task = 0; task < graph->tasks.size(); ++task)
            visit(first_row + task, std::size_t{1});
    }
    for (std::uint32_t row = 0; trace.workflows.empty() && row < trace.rows && left > 0; ++row) {
        if (!is_kept(row))
            continue;
        const std::size_t times = std::min(trace.timesOf(row), left);
        left -= times;
        visit(row, times);
    }
}

struct Selection {
    std::size_t cloudlets = 0;
    std::size_t arrivals = 0; ///< Of cloudlets, or of a table's workflows.
    double first_s = infinity;
    double last_s = 0;
};

/// Counts what is left of the source's file after cutting. The times are as the file has them.
Selection selectionOf(const Source& source) {
    const Trace& trace = *source.trace;
    Selection selection;
    auto workflow = trace.workflows.begin();
    visitRows(source, [&](std::uint32_t row, std::size_t times) {
        selection.cloudlets += times;
        while (workflow != trace.workflows.end() && workflow->first_row < row)
            ++workflow;
        const bool opens_workflow = workflow != trace.workflows.end() && workflow->first_row == row;
        selection.arrivals += trace.workflows.empty() || opens_workflow ? times : 0;
        if (!trace.arrival_s.empty()) {
            selection.first_s = std::min(selection.first_s, trace.arrival_s[row]);
            selection.last_s = std::max(selection.last_s, trace.arrival_s[row]);
        }
    });
    return selection;
}

/// Where only the content told the format, validation could not say which settings apply.
void warnOfUnusedSettings(const Source& source, const Path& path, Reporter& reporter) {
    Node told = source.settings;
    told.set({"format"}, Node::scalar(source.trace->format));
    const Parameter workload = workloadParameter();
    for (const Parameter& field : workload.fields[0].fields)
        if (const Node& value = told[field.key];
            !value.isEmpty() && !field.appliesTo(told) && value != field.fallback)
            reporter.warn(path + field.key, "it applies only " + field.condition_text +
                                                ", so it has no effect; remove it");
}

void checkLengths(const Source& source, const Path& path, Reporter& reporter) {
    const Trace* trace = source.trace.get();
    const bool has_own = isWorkflow(source) || (trace && trace->hasLengths());
    if (!has_own && !source.settings.has("length_mi") && !source.settings.has("service"))
        reporter.error(
            path + "length_mi",
            trace ? "it is missing, and the file has no lengths; give a number or a distribution"
                  : "it is missing; give a number or a distribution");
    else if (has_own && source.settings.has("length_mi") && trace && isTableFormat(trace->format))
        reporter.warn(path + "length_mi",
                      "the file has its own lengths, so it has no effect; remove it");
}

void checkTrace(const Source& source, const Path& path, Reporter& reporter) {
    const Node& settings = source.settings;
    const Trace& trace = *source.trace;
    const Node& arrival = settings["arrival"];
    if (source.runtimes && source.runtimes->rows != trace.rows)
        reporter.error(path + "runtimes", fmt::format("the matrix has {} for {}; make them equal",
                                                      counted(source.runtimes->rows, "row"),
                                                      counted(trace.rows, "task")));
    if (formatOf(settings).empty())
        warnOfUnusedSettings(source, path, reporter);
    if (trace.workflow)
        return;
    if (trace.arrival_s.empty()) {
        for (const char* key : {"cut_from_s", "cut_to_s", "time_scale"})
            if (settings.has(key))
                reporter.error(
                    path + key,
                    "the file has no arrival times; remove this, and use count or arrival");
    } else if (arrival.text("kind") != "at" || arrival.numberOr("time_s", 0) != 0) {
        reporter.error(path + "arrival", "the file has its own arrival times; remove this");
    }
    if (settings.flag("spread") && (trace.stamp_s == 0 || !trace.workflows.empty()))
        reporter.warn(path + "spread", "only arrivals of whole seconds can be spread, and not "
                                       "those of tasks, so it has no effect; remove it");
    const Selection left = selectionOf(source);
    if (left.cloudlets == 0)
        reporter.warn(path, "no row of the file is left after cutting; widen the cut");
    else if (settings.numberOr("count", 0) > static_cast<double>(left.arrivals))
        reporter.warn(
            path + "count",
            fmt::format("the file gives only {}; lower the count",
                        counted(left.arrivals, trace.workflows.empty() ? "cloudlet" : "workflow")));
    if (const double span_s = left.last_s - left.first_s;
        left.arrivals > 1 && !trace.arrival_s.empty() && !settings.has("cut_from_s") &&
        left.first_s > span_s)
        reporter.warn(path,
                      fmt::format("the first arrival is at {0} s and the rest follow within {1} s, "
                                  "so the VMs are idle and billed until then; give cut_from_s: {0} "
                                  "to start there, or 0 to wait",
                                  exactText(left.first_s), roundedText(span_s)));
}

} // namespace

std::string formatOf(const Node& source) {
    if (!source.has("file"))
        return {};
    const std::string& format = source.text("format");
    return format.empty() || format == "auto"
               ? formatByExtension(source.text(source.has("member") ? "member" : "file"))
               : format;
}

bool namesWorkflow(const Node& source) {
    const std::string format = formatOf(source);
    return source.has("workflow") || format == "dax" || format == "wfformat" || format == "dot" ||
           format == "pegasus";
}

bool mayNameWorkflow(const Node& source) {
    return namesWorkflow(source) || (source.has("file") && formatOf(source).empty());
}

ReadOptions readOptionsOf(const Node& settings) {
    ReadOptions options =
        tableOptionsOf(settings, settings.key == "arrival"    ? "rates"
                                 : settings.key == "runtimes" ? "etc"
                                                              : formatOf(settings));
    for (const char* key : {"length_mi", "pes"})
        if (settings.has(key))
            options.supplied.insert(key);
    if (settings.has("service"))
        options.supplied.insert("length_mi");
    if (const Node& arrival = settings["arrival"];
        (arrival.has("kind") && arrival.text("kind") != "at") || arrival.numberOr("time_s", 0) != 0)
        options.supplied.insert("arrival_s");
    options.interval_s = settings.numberOr("interval_s", 0);
    const auto unitScaledBy = [](double scale) {
        for (const double per_second : {1e3, 1e6, 1e9, 1.0 / 60, 1.0 / 3600})
            if (std::abs(scale * per_second - 1) < 1e-9)
                return per_second;
        return 1.0;
    };
    options.scaled_lengths = unitScaledBy(settings.numberOr("length_scale", 1));
    options.scaled_arrivals = unitScaledBy(settings.numberOr("time_scale", 1));
    // A cut that is itself a Unix time is meant in the file's own numbers.
    options.keeps_unix_times = settings.key != "arrival" &&
                               std::max(settings.numberOr("cut_from_s", 0),
                                        settings.numberOr("cut_to_s", 0)) >= least_unix_time_s;
    return options;
}

bool checkRateRows(const Source& source, const Path& path, Reporter& reporter) {
    if (!source.rates)
        return true;
    const double gap_s = source.rates->rates.interval_s;
    const double row_s = source.settings["arrival"].numberOr("interval_s", gap_s);
    if (std::isnan(row_s))
        reporter.error(
            path + "arrival" + "interval_s",
            "the file has no timestamps to take it from; give the seconds that a row covers");
    else if (row_s > gap_s * (1 + 1e-9))
        reporter.error(
            path + "arrival" + "interval_s",
            fmt::format("the file's rows are {} s apart, so they would overlap; remove this",
                        gap_s));
    return !std::isnan(row_s);
}

void checkSource(const Source& source, const Path& path, Reporter& reporter) {
    const Node& settings = source.settings;
    if (settings.has("file") && settings.has("workflow"))
        reporter.error(path + "workflow",
                       "a source is either read from a file or generated; remove one");
    for (const char* key : {"length_mi", "deadline_s", "pes", "ram_mb", "category", "think_s"})
        Distribution::check(settings[key], path + key, reporter);
    checkLengths(source, path, reporter);
    if (source.trace)
        checkTrace(source, path, reporter);

    const Node& arrival = settings["arrival"];
    if (!checkRateRows(source, path, reporter))
        return;
    const double expected = expectedCloudlets(source);
    if (arrival.text("kind") == "daily" && expectedArrivals(source) == 0)
        reporter.warn(path + "arrival", "no user is there in its hours, so nothing arrives; give "
                                        "it users, or other hours");
    if (std::isinf(expected)) {
        const bool takes_end = arrival.text("kind") != "at" && arrival.text("kind") != "uniform";
        reporter.error(path + "count",
                       takes_end ? "these arrivals never end; give a count, or to_s in the arrival"
                                 : "it is missing; give the number that arrive");
    } else if (expected > limits::cloudlets) {
        reporter.error(
            path,
            fmt::format("about {} cloudlets are past the limit of {}; shorten or scale the source",
                        roundedText(expected), roundedText(limits::cloudlets)));
    }
}

int mostPesOfTasks(const Source& source, int widest_vm) {
    return std::min(std::max(widest_vm, 1),
                    static_cast<int>(source.settings.numberOr("max_pes", limits::pes)));
}

void checkWidths(const Source& source, int widest_vm, const Path& path, Reporter& reporter) {
    const std::string largest =
        "the " + counted(static_cast<std::size_t>(widest_vm), "PE") + " of the largest VM";
    if (source.settings.numberOr("max_pes", infinity) <= widest_vm)
        return;
    if (source.trace && source.trace->workflow) {
        const auto wide = std::ranges::count_if(
            source.trace->workflow->tasks, [&](const Task& task) { return task.pes > widest_vm; });
        if (wide > 0)
            reporter.warn(
                path + "max_pes",
                fmt::format("{} used more cores than {}, and get those, with the run time "
                            "that was recorded; add wider VMs, or set max_pes to {}",
                            counted(static_cast<std::size_t>(wide), "task"), largest, widest_vm));
    } else if (source.trace && !source.trace->pes.empty()) {
        std::size_t wide = 0;
        visitRows(source, [&](std::uint32_t row, std::size_t times) {
            wide += source.trace->pes[row] > widest_vm ? times : 0;
        });
        if (wide > 0)
            reporter.warn(path + "max_pes", counted(wide, "cloudlet") +
                                                " will be rejected, needing more than " + largest +
                                                "; add wider VMs, or set max_pes to " +
                                                std::to_string(widest_vm));
    } else if (source.settings.numberOr("pes", 1) > widest_vm) {
        reporter.warn(path + "pes", "these cloudlets will be rejected, needing more than " +
                                        largest + "; add wider VMs, or lower this");
    }
}

void endEndlessArrivals(Source& source, std::optional<double> duration_s) {
    const Node& arrival = source.settings["arrival"];
    const std::string& kind = arrival.text("kind");
    const bool has_rows = source.trace && !isWorkflow(source);
    if (source.isClosedLoop() || countOf(source) || has_rows || source.rates || kind == "at" ||
        arrival.has("to_s") || (!duration_s && kind != "daily"))
        return;
    const double from_s = arrival.number("from_s");
    source.settings.set(
        {"arrival", "to_s"},
        Node::scalar(std::max(duration_s.value_or(from_s + DailyRate::day_s), from_s)));
}

double lastArrivalOf(const Source& source) {
    std::optional<std::size_t> count = countOf(source);
    if (source.trace && !isWorkflow(source)) {
        const Selection left = selectionOf(source);
        count = left.arrivals;
        if (!source.trace->arrival_s.empty() && left.arrivals > 0)
            return (left.last_s - source.settings.numberOr("cut_from_s", 0)) *
                       source.settings.numberOr("time_scale", 1) +
                   source.delay_s;
    }
    return count == 0U || source.isClosedLoop()
               ? 0
               : expectedLastArrival(source, count ? static_cast<double>(*count) : infinity);
}

double spreadOf(const Source& source) {
    const Trace& trace = *source.trace;
    const bool is_spread =
        source.settings.has("spread") ? source.settings.flag("spread") : trace.are_stamps_cut;
    return is_spread && trace.workflows.empty() ? trace.stamp_s : 0;
}

bool isWorkflow(const Source& source) {
    return namesWorkflow(source.settings) || (source.trace && source.trace->workflow);
}

double unwrittenBytesOf(const Scenario& scenario) {
    double bytes = 0;
    for (const Source& source : scenario.workload)
        if (source.trace && source.trace->workflow)
            bytes += source.trace->workflow->unwritten_bytes;
    return bytes;
}

std::optional<std::size_t> countOf(const Source& source) {
    if (source.settings.has("count"))
        return source.settings.count("count");
    if (isWorkflow(source) && source.settings["arrival"].text("kind") == "at")
        return 1;
    return std::nullopt;
}

std::vector<std::uint32_t> selectRows(const Source& source) {
    std::vector<std::uint32_t> rows;
    visitRows(source,
              [&](std::uint32_t row, std::size_t times) { rows.insert(rows.end(), times, row); });
    return rows;
}

double expectedCloudlets(const Source& source) {
    const std::optional<std::size_t> count = countOf(source);
    if (source.isClosedLoop())
        return static_cast<double>(count.value_or(0));
    const double arrivals =
        std::min(count ? static_cast<double>(*count) : infinity, expectedArrivals(source));
    if (isWorkflow(source))
        return arrivals * (source.trace ? static_cast<double>(source.trace->rows)
                                        : source.settings.number("tasks"));
    if (!source.trace)
        return arrivals;
    const Selection left = selectionOf(source);
    const auto cloudlets = static_cast<double>(left.cloudlets);
    return arrivals >= static_cast<double>(left.arrivals)
               ? cloudlets
               : arrivals * (cloudlets / static_cast<double>(left.arrivals));
}

} // namespace lotka
