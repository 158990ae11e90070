#include "engine/io/results/run_tables.hpp"

#include "engine/io/results/stored_answers.hpp"
#include "engine/policies/lv_choice.hpp"
#include "engine/study/parts.hpp"

#include <ranges>

namespace lotka {
namespace {

using Row = RunTable::Row;
using End = std::function<void()>;
using Cells = std::span<const double>;

/// `columns`, and then the names of the metrics or timeline columns `declared`.
template <class Declared>
std::vector<std::string> withNames(std::vector<std::string> columns,
                                   std::span<const Declared> declared) {
    for (const Declared& each : declared)
        columns.emplace_back(each.name);
    return columns;
}

void writeRun(const Run& run, const Row& row, const End& end) {
    if (!run.failure.empty())
        return;
    CsvWriter& out = row();
    for (const Metric& metric : allMetrics())
        out << metric.of(run.results.metrics);
    end();
}

void readRun(Run& run, Cells cells) {
    for (std::size_t i = 0; i < cells.size(); ++i)
        run.results.metrics.*allMetrics()[i].member = cells[i];
}

constexpr RunTable::RecordedCells recorded_means{
    [](const Run& run, std::size_t /*row*/) -> const Recorded& {
        return run.results.metrics.recorded;
    },
    [](Run& run) -> Recorded& { return run.results.metrics.recorded; }};

constexpr RunTable::RecordedCells recorded_samples{
    [](const Run& run, std::size_t row) -> const Recorded& {
        return run.results.timeline[row].recorded;
    },
    [](Run& run) -> Recorded& { return run.results.timeline.back().recorded; }};

template <std::size_t index>
RunTable partTable() {
    static constexpr Part part = run_parts[index];
    return {part.file,
            withNames({part.name}, part.metrics()),
            [](const Run& run, const Row& row, const End& end) {
                for (const NamedMetrics& item : run.results.*part.items) {
                    CsvWriter& out = row() << item.name;
                    for (const Metric& metric : part.metrics())
                        out << metric.of(item.metrics);
                    end();
                }
            },
            [](Run& run, Cells cells) {
                for (std::size_t i = 0; i < cells.size(); ++i)
                    (run.results.*part.items).back().metrics.*part.metrics()[i].member = cells[i];
            },
            index > 0,
            [](Run& run, std::string_view name) {
                (run.results.*part.items).push_back({std::string(name)});
            }};
}

void writeSample(const Sample& sample, CsvWriter& out) {
    out << sample.time_s;
    for (const TimelineColumn& column : allTimelineColumns())
        out << column.of(sample);
}

Sample sampleFrom(Cells cells) {
    Sample sample{.time_s = cells[0]};
    for (std::size_t i = 1; i < cells.size(); ++i)
        sample.*allTimelineColumns()[i - 1].member = cells[i];
    return sample;
}

void writeTimeline(const Run& run, const Row& row, const End& end) {
    for (const Sample& at : run.results.timeline) {
        writeSample(at, row());
        end();
    }
}

/// A table with rows for each service that has a history, in the order of services.csv.
template <auto items, auto writeItem, auto itemFrom>
RunTable historyTable(std::string file, std::vector<std::string> columns) {
    columns.insert(columns.begin(), "service");
    return {std::move(file),
            std::move(columns),
            [](const Run& run, const Row& row, const End& end) {
                for (const ServiceHistory& history : run.results.service_histories) {
                    for (const auto& item : history.*items) {
                        writeItem(item, row() << history.name);
                        end();
                    }
                }
            },
            [](Run& run, Cells cells) {
                (run.results.service_histories.back().*items).push_back(itemFrom(cells));
            },
            true,
            [](Run& run, std::string_view name) {
                // The service of the row is moved to the back, where `read` finds it.
                std::vector<ServiceHistory>& all = run.results.service_histories;
                const auto known =
                    std::ranges::find(all | std::views::reverse, name, &ServiceHistory::name);
                if (known == all.rend())
                    all.push_back({std::string(name)});
                else
                    std::rotate(known.base() - 1, known.base(), all.end());
            }};
}

void writePoint(const Point& point, CsvWriter& out) {
    out << point.x << point.y;
}

Point pointFrom(Cells cells) {
    return {cells[0], cells[1]};
}

void writeDecisions(const Run& run, const Row& row, const End& end) {
    for (const Decision& made : run.results.decisions) {
        row() << made.time_s << made.policy << made.reason << made.signal << made.vms_before
              << made.vms_after << made.cloudlets << (lvOf(made) ? lvOf(made)->alpha : absent)
              << (lvOf(made) ? lvOf(made)->gamma : absent) << made.moved
              << (made.service == no_service ? std::string()
                                             : run.results.services[made.service].name);
        end();
    }
}

void writePoints(const std::vector<Point>& points, const Row& row, const End& end) {
    for (const Point& point : points) {
        writePoint(point, row());
        end();
    }
}

void writeFront(const Run& run, const Row& row, const End& end) {
    for (const Objectives& point : run.results.search.front) {
        row() << point.makespan_s
              << (run.results.metrics.energy_kwh >= 0 ? point.energy_kwh : absent)
              << point.load_stddev_s << point.cost << (run.results.search.is_estimate ? 1.0 : 0.0);
        end();
    }
}

/// The name that its table gives it, or else its source's and its number there.
std::string workflowName(const SourceRange& source, std::size_t index) {
    const std::string& own = source.workflows[index]->name;
    return own.empty() ? source.name + "#" + std::to_string(index) : own;
}

std::string idOfNumber(const Results& results, std::size_t number) {
    return idOf(sourceOf(results, number), number);
}

void writeRequests(const Run& run, const Row& row, const End& end) {
    const Results& results = run.results;
    for (const SourceRange& source : results.ranges) {
        for (std::size_t number = source.first; number < source.first + source.count; ++number) {
            const CloudletRecord& record = results.cloudlets[number];
            if (record.kind != CloudletKind::Request || record.status == Status::Expected)
                continue;
            row() << idOf(source, number) << source.name << record.arrival_s << record.start_s
                  << record.answered_s << nameOf(record.status) << results.reasons[record.reason]
                  << std::size_t{record.tries} << results.category_names[record.category];
            end();
        }
    }
}

/// The last columns of cloudlets.csv, which are empty for a plain cloudlet.
void writeCall(const Results& results, const CloudletRecord& record, CsvWriter& out) {
    if (!isCall(record.kind)) {
        out << absent << absent << absent << absent << absent;
        return;
    }
    const OperationName called =
        results.operations.empty() ? OperationName() : results.operations[record.operation];
    out << idOfNumber(results, record.request) << called.service << called.name
        << (record.caller == record.request ? std::string() : idOfNumber(results, record.caller))
        << std::size_t{record.tries};
}

void writeCloudlets(const Run& run, const Row& row, const End& end) {
    const Results& results = run.results;
    for (const SourceRange& source : results.ranges) {
        std::string workflow;
        std::size_t workflows = 0;
        std::size_t next_workflow_at = source.workflows.empty() ? SIZE_MAX : source.first;
        for (std::size_t number = source.first; number < source.first + source.count; ++number) {
            if (number == next_workflow_at) {
                workflow = workflowName(source, workflows);
                next_workflow_at += source.workflows[workflows++]->tasks.size();
            }
            const CloudletRecord& record = results.cloudlets[number];
            if (record.status == Status::Expected || record.kind == CloudletKind::Request)
                continue;
            CsvWriter& out = row();
            out << idOf(source, number) << source.name << (record.vm == no_vm ? absent : record.vm)
                << record.arrival_s << record.start_s << record.finish_s << nameOf(record.status)
                << reasonOf(results, record) << (record.last_vm == no_vm ? absent : record.last_vm)
                << record.length_mi << static_cast<double>(record.pes)
                << (record.last_vm == no_vm || results.datacenter_names.empty()
                        ? std::string()
                        : results.datacenter_names[record.datacenter])
                << record.answered_s << static_cast<double>(record.attempts) << workflow
                << results.category_names[record.category];
            writeCall(results, record, out);
            end();
        }
    }
}

void writeMigrations(const Run& run, const Row& row, const End& end) {
    for (const VmMigration& move : run.results.vm_migrations) {
        row() << std::size_t{move.vm} << run.results.groups[move.group].name
              << std::size_t{move.from} << std::size_t{move.to} << move.start_s << move.end_s
              << std::string_view(move.has_arrived  ? "arrived"
                                  : move.end_s >= 0 ? "aborted"
                                                    : "unfinished");
        end();
    }
}

void writeHosts(const Run& run, const Row& row, const End& end) {

    for (std::size_t number = 0; const HostRecord& host : run.results.hosts) {
        row() << number++ << host.datacenter << host.group << host.active_s
              << (host.active_s > 0 ? host.granted_mi / (host.mips * host.active_s) : absent)
              << host.short_s << host.energy_j / joules_per_kwh << host.moves_in << host.moves_out
              << host.shutdowns;
        end();
    }
}

void writeTiming(const Run& run, const Row& row, const End& end) {
    row() << run.wall_s;
    end();
}

void writeWarnings(const Run& run, const Row& row, const End& end) {
    for (const std::string& warning : run.results.warnings) {
        row() << warning;
        end();
    }
}

void writeFailure(const Run& run, const Row& row, const End& end) {
    if (run.failure.empty())
        return;
    row() << run.failure;
    end();
}

} // namespace

const std::vector<RunTable>& runTables() {
    static const std::vector<RunTable> tables{
        {.file = "runs.csv",
         .columns = withNames({}, allMetrics()),
         .write = writeRun,
         .read = readRun,
         .recorded = recorded_means},
        partTable<0>(),
        partTable<1>(),
        partTable<2>(),
        partTable<3>(),
        partTable<4>(),
        {.file = "timeline.csv",
         .columns = withNames({"time_s"}, allTimelineColumns()),
         .write = writeTimeline,
         .read = [](Run& run, Cells cells) { run.results.timeline.push_back(sampleFrom(cells)); },
         .recorded = recorded_samples},
        {"decisions.csv",
         {"time_s", "policy", "reason", "signal", "vms_before", "vms_after", "cloudlets", "alpha",
          "gamma", "moved", "service"},
         writeDecisions},
        {"responses.csv",
         {"response_s", "share"},
         [](const Run& run, const Row& row, const End& end) {
             writePoints(run.results.distribution, row, end);
         },
         [](Run& run, Cells cells) {
             run.results.distribution.push_back({cells[0], cells[1]});
         }},
        historyTable<&ServiceHistory::timeline, writeSample, sampleFrom>(
            "service_timeline.csv", withNames({"time_s"}, allTimelineColumns())),
        historyTable<&ServiceHistory::distribution, writePoint, pointFrom>("service_responses.csv",
                                                                           {"response_s", "share"}),
        {"convergence.csv",
         {"evaluations", "makespan_s"},
         [](const Run& run, const Row& row, const End& end) {
             writePoints(run.results.search.convergence, row, end);
         },
         [](Run& run, Cells cells) {
             run.results.search.convergence.push_back({cells[0], cells[1]});
         },
         true},
        {"pareto.csv",
         {"makespan_s", "energy_kwh", "load_stddev_s", "cost", "estimate"},
         writeFront,
         [](Run& run, Cells cells) {
             run.results.search.front.push_back({cells[0], cells[1], cells[2], cells[3]});
             run.results.search.is_estimate = cells[4] > 0;
         },
         true},
        {"cloudlets.csv",
         {"id",       "source",   "vm",        "arrival_s", "start_s",    "finish_s",   "status",
          "reason",   "last_vm",  "length_mi", "pes",       "datacenter", "answered_s", "attempts",
          "workflow", "category", "request",   "service",   "operation",  "caller",     "try"},
         writeCloudlets,
         nullptr,
         true},
        {"requests.csv",
         {"id", "source", "arrival_s", "start_s", "answered_s", "status", "reason", "tries",
          "category"},
         writeRequests,
         nullptr,
         true},
        {"migrations.csv",
         {"vm", "group", "from_host", "to_host", "start_s", "end_s", "status"},
         writeMigrations,
         nullptr,
         true},
        {"hosts.csv",
         {"host", "datacenter", "group", "active_s", "utilization", "short_s", "energy_kwh",
          "migrations_in", "migrations_out", "shutdowns"},
         writeHosts,
         nullptr,
         true},
        {"failures.csv",
         {"error"},
         writeFailure,
         [](Run&, Cells) {},
         true,
         [](Run& run, std::string_view error) { run.failure = error; }},
        {"timing.csv", {"wall_s"}, writeTiming},
        {"warnings.csv",
         {"warning"},
         writeWarnings,
         [](Run&, Cells) {},
         true,
         [](Run& run, std::string_view warning) { run.results.warnings.emplace_back(warning); }},
        answersTable()};
    return tables;
}

} // namespace lotka
