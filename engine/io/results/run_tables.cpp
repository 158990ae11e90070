#include "engine/io/results/run_tables.hpp"

#include "engine/io/results/account_tables.hpp"
#include "engine/io/results/cloudlet_tables.hpp"
#include "engine/io/results/stored_answers.hpp"
#include "engine/policies/lv_choice.hpp"
#include "engine/study/parts.hpp"

#include <ranges>

namespace lotka {
namespace {

using Row = RunTable::Row;
using End = std::function<void()>;
using Cells = const RunTable::Cells&;
using Numbers = std::span<const double>;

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
    for (std::size_t i = 0; i < cells.numbers.size(); ++i)
        run.results.metrics.*allMetrics()[i].member = cells.numbers[i];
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
                (run.results.*part.items).push_back({std::string(cells.texts[0])});
                for (std::size_t i = 0; i < cells.numbers.size(); ++i)
                    (run.results.*part.items).back().metrics.*part.metrics()[i].member =
                        cells.numbers[i];
            },
            index > 0,
            1};
}

void writeSample(const Sample& sample, CsvWriter& out) {
    out << sample.time_s;
    for (const TimelineColumn& column : allTimelineColumns())
        out << column.of(sample);
}

Sample sampleFrom(Numbers cells) {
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
                // The service of the row is moved to the back, where its next row finds it at once.
                const std::string_view name = cells.texts[0];
                std::vector<ServiceHistory>& all = run.results.service_histories;
                const auto known =
                    std::ranges::find(all | std::views::reverse, name, &ServiceHistory::name);
                if (known == all.rend())
                    all.push_back({std::string(name)});
                else
                    std::rotate(known.base() - 1, known.base(), all.end());
                (all.back().*items).push_back(itemFrom(cells.numbers));
            },
            true,
            1};
}

void writePoint(const Point& point, CsvWriter& out) {
    out << point.x << point.y;
}

Point pointFrom(Numbers cells) {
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

void writeConvergence(const Run& run, const Row& row, const End& end) {
    for (const SearchStep& step : run.results.search.convergence) {
        row() << step.evaluations << step.makespan_s << step.score;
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
    row() << run.results.metrics.wall_s;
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

std::vector<RunTable> withAccountTables(std::vector<RunTable> tables) {
    std::ranges::move(accountTables(), std::back_inserter(tables));
    return tables;
}

} // namespace

const std::vector<RunTable>& runTables() {
    static const std::vector<RunTable> tables = withAccountTables(
        {{.file = "runs.csv",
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
          .read = [](Run& run,
                     Cells cells) { run.results.timeline.push_back(sampleFrom(cells.numbers)); },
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
              run.results.distribution.push_back(pointFrom(cells.numbers));
          }},
         historyTable<&ServiceHistory::timeline, writeSample, sampleFrom>(
             "service_timeline.csv", withNames({"time_s"}, allTimelineColumns())),
         historyTable<&ServiceHistory::distribution, writePoint, pointFrom>(
             "service_responses.csv", {"response_s", "share"}),
         {"convergence.csv",
          {"evaluations", "makespan_s", "score"},
          writeConvergence,
          [](Run& run, Cells cells) {
              const Numbers step = cells.numbers;
              run.results.search.convergence.push_back({step[0], step[1], step[2]});
          },
          true},
         {"pareto.csv",
          {"makespan_s", "energy_kwh", "load_stddev_s", "cost", "estimate"},
          writeFront,
          [](Run& run, Cells cells) {
              const Numbers plan = cells.numbers;
              run.results.search.front.push_back({plan[0], plan[1], plan[2], plan[3]});
              run.results.search.is_estimate = plan[4] > 0;
          },
          true},
         cloudletsTable(),
         requestsTable(),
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
          [](Run& run, Cells cells) { run.failure = cells.texts[0]; },
          true,
          1},
         {"timing.csv",
          {"wall_s"},
          writeTiming,
          [](Run& run, Cells cells) { run.results.metrics.wall_s = cells.numbers[0]; }},
         {"warnings.csv",
          {"warning"},
          writeWarnings,
          [](Run& run, Cells cells) { run.results.warnings.emplace_back(cells.texts[0]); },
          true,
          1},
         answersTable()});
    return tables;
}

} // namespace lotka
