#include "engine/scenario/schema.hpp"

#include "engine/workload/workflow_shapes.hpp"
#include "engine/workload/workload.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/random_scenario.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;

namespace {

struct Job {
    double arrival_s, left_mi;
    int pes;
    double start_s = -1, finish_s = -1;
};

/// One VM, by the definition: it looks at every job at every event. `jobs` are in order of arrival.
void simulateNaively(std::vector<Job>& jobs, double mips, int pes, const std::string& sharing) {
    const auto runs = [](const Job& job) { return job.start_s >= 0 && job.finish_s < 0; };
    for (double now = 0; now < infinity;) {
        int in_use = 0;
        for (const Job& job : jobs)
            in_use += runs(job) ? job.pes : 0;
        bool blocked = false;
        for (Job& job : jobs) {
            if (job.start_s >= 0 || job.arrival_s > now)
                continue;
            if (sharing == "time" || (!blocked && in_use + job.pes <= pes)) {
                job.start_s = now;
                in_use += job.pes;
            } else {
                blocked = sharing == "space";
            }
        }
        const double rate = mips * std::min(1.0, 1.0 * pes / std::max(in_use, 1));
        double next = infinity;
        for (const Job& job : jobs)
            next = std::min(next, runs(job)             ? now + job.left_mi / rate
                                  : job.arrival_s > now ? job.arrival_s
                                                        : infinity);
        for (Job& job : jobs) {
            job.left_mi -= runs(job) ? (next - now) * rate : 0;
            if (runs(job) && job.left_mi < 1e-9)
                job.finish_s = next;
        }
        now = next;
    }
}

const std::string two_datacenters =
    "datacenters: [{hosts: [{count: 2, pes: 8, mips: 4, power: {table_w: [50, 90, 100]}}]},"
    " {hosts: [{count: 2, pes: 8, mips: 4, sleep_when_empty: true, power: {idle_w: 40, max_w: "
    "80}}]}]\n";

} // namespace

/// Seeded random scenarios against a second, independent reckoning.
class PropertyTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithANaiveSimulator() {
        for (std::size_t seed = 0; seed < 150; ++seed) {
            Random random(seed, 0, "naive");
            const std::string sharing = anyOf(random, {"time", "space", "space-backfill"});
            const int pes = 1 + static_cast<int>(random.below(4));
            std::array<std::vector<Job>, 3> by_vm;
            std::string table = "arrival_s,length_mi,pes\n";
            double now = 0;
            for (std::size_t i = 0; i < 45; ++i) {
                now += static_cast<double>(
                    random.below(3)); // whole numbers, so that events often coincide
                const Job& job =
                    by_vm[i % 3].emplace_back(Job{now, static_cast<double>(1 + random.below(20)),
                                                  1 + static_cast<int>(random.below(pes))});
                table += fmt::format("{},{},{}\n", job.arrival_s, job.left_mi, job.pes);
            }
            const Results results = runTable(
                fmt::format("[{{count: 3, mips: 2, pes: {}, sharing: {}}}]", pes, sharing), table);
            for (std::vector<Job>& jobs : by_vm)
                simulateNaively(jobs, 2, pes, sharing);
            for (std::size_t i = 0; i < 45; ++i) {
                COMPARE_NEAR(results.cloudlets[i].start_s, by_vm[i % 3][i / 3].start_s, 1e-9);
                COMPARE_NEAR(results.cloudlets[i].finish_s, by_vm[i % 3][i / 3].finish_s, 1e-9);
            }
        }
    }

    void theEvaluatorEqualsTheSimulatorAndTasksAwaitTheirData() {
        const Folder folder;
        for (std::size_t seed = 0; seed < 150; ++seed) {
            Random random(seed, 0, "plans");
            const std::string scheduler =
                anyOf(random, {"ga", "pso", "fimpso", "queue-pso", "anneal", "heft", "mct", "fcfs",
                               "min-min"});
            const bool searches =
                findParameter(findParameter(builtInSchema().policies().fields, "scheduler")
                                  ->findKind(scheduler)
                                  ->parameters,
                              "evaluations");
            const Results results = folder.run(
                fmt::format("seed: {}\n{}vms: [{{count: 2, mips: 4, pes: {}, bandwidth_mbps: 1, "
                            "sharing: {}}}, {{count: 2, mips: 2, bandwidth_mbps: 4, boot_s: {}}}]\n"
                            "workload: [{{workflow: {}, tasks: {}, reference_mips: 3}}, {{count: "
                            "{}, length_mi: 30}}]\npolicies: {{scheduler: {{kind: {}{}}}}}",
                            seed, two_datacenters, 1 + random.below(3),
                            anyOf(random, {"time", "space"}), anyOf(random, {"0", "9"}),
                            random.pick(workflowShapes()), 12 + random.below(30), random.below(4),
                            scheduler, searches ? ", evaluations: 120, energy_weight: 1" : ""));
            QCOMPARE(results.metrics.completed, results.metrics.arrived);
            if (searches) {
                COMPARE_NEAR(results.search.chosen.makespan_s, results.metrics.makespan_s, 1e-9);
                COMPARE_NEAR(results.search.chosen.energy_kwh * 1e6,
                             results.metrics.energy_kwh * 1e6, 1e-9);
                COMPARE_NEAR(results.search.chosen.load_stddev_s, results.metrics.load_stddev_s,
                             1e-9);
            }
            const std::vector<Task>& tasks = results.ranges[0].workflows[0]->tasks;
            for (std::size_t task = 0; task < tasks.size(); ++task) {
                for (const Link& link : tasks[task].parents) {
                    const CloudletRecord& parent = results.cloudlets[link.task];
                    const CloudletRecord& child = results.cloudlets[task];
                    const double transfer_s =
                        parent.vm == child.vm
                            ? 0
                            : link.bytes * 8 / (std::min(parent.vm, child.vm) < 2 ? 1e6 : 4e6);
                    QVERIFY(child.start_s >= (parent.finish_s + transfer_s) * (1 - 1e-12));
                }
            }
        }
    }
};

LOTKA_TEST(PropertyTest)
#include "property_test.moc"
