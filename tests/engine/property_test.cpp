#include "engine/scenario/schema.hpp"

#include "engine/workload/workflow_shapes.hpp"
#include "engine/workload/workload.hpp"
#include "tests/support/any_policy.hpp"
#include "tests/support/harness.hpp"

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

/// Seeded random scenarios against rules that must always hold.
class PropertyTest : public QObject {
    Q_OBJECT

    /// The PEs in use on a space-shared VM never exceed its own, and a cloudlet takes its time.
    static void checkCapacity(const Results& results, const Workload& workload, int pes,
                              double mips) {
        std::map<VmId, std::vector<std::pair<double, int>>> changes;
        for (CloudletId i = 0; i < workload.size(); ++i) {
            const CloudletRecord& record = results.cloudlets[workload.numberOf(i)];
            if (record.status != Status::Completed || !results.stints.empty())
                continue;
            COMPARE_NEAR(record.finish_s - record.start_s, workload.length_mi[i] / mips, 1e-7);
            changes[record.vm].emplace_back(record.start_s, workload.pes[i]);
            changes[record.vm].emplace_back(record.finish_s - 1e-9, -workload.pes[i]);
        }
        for (auto& [vm, list] : changes) {
            std::ranges::sort(list);
            for (int in_use = 0; const auto& [time_s, change] : list) {
                in_use += change;
                QVERIFY(in_use <= pes);
            }
        }
    }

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

    /// An admission policy, even one that admits all, keeps the event loop from its fast path.
    void theFastPathChangesNothing() {
        const Folder folder;
        for (std::size_t seed = 0; seed < 60; ++seed) {
            Random random(seed, 0, "short cut");
            const std::string duration = seed % 3 == 0 ? "\nduration_s: 60" : "";
            const std::string yaml =
                fmt::format(
                    "seed: {}\nsample_s: 7\nwarmup_s: 4\n{}vms: [{{count: 3, pool: 4, mips: 4, "
                    "pes: 2, "
                    "boot_s: {}, sharing: {}}}]\n"
                    "workload: [{{count: 150, arrival: {}, length_mi: {}, pes: {{kind: choice, "
                    "values: "
                    "[1, 1, 2, 3]}}}}]\n"
                    "policies: {{scheduler: {}, {}, {}, {}}}",
                    seed, two_datacenters, anyOf(random, {"0", "2.5"}),
                    anyOf(random, {"time", "space", "space-backfill"}),
                    anyOf(random, {"{kind: uniform, to_s: 90}", "{kind: periodic, every_s: 0.1}"}),
                    anyOf(random, {"1.2", "{kind: exponential, mean: 9}"}),
                    anyOf(random, {"round-robin", "mct", "olb"}), anyPolicy(random, "scaler"),
                    anyPolicy(random, "balancer"), anyPolicy(random, "router")) +
                duration;
            const Results quick = folder.run(yaml);
            const Results slow =
                folder.run(yaml, {"policies.admission={kind: bounded, capacity: 1000}"});
            QCOMPARE(finishes(quick), finishes(slow));
            for (const Metric& metric : allMetrics())
                QCOMPARE(exactText(metric.of(quick.metrics)), exactText(metric.of(slow.metrics)));
            QVERIFY(std::ranges::equal(quick.timeline, slow.timeline, {}, &Sample::running,
                                       &Sample::running));
        }
    }

    /// Recording the cloudlets keeps the event loop from its plain form. Each scenario is plain, or
    /// has one feature that the plain form would lose.
    void thePlainFormChangesNothing() {
        const std::vector<std::string> features{
            "warmup_s=0",
            "duration_s=60",
            "vms.v.sharing=space-backfill",
            "workload.w.pes=2",
            "workload.w.pes={kind: choice, values: [1, 2]}",
            "workload.w.checkpoint={every_mi: 3, takes_mi: 1}",
            "workload.w.category={kind: choice, values: [high, low]}",
            "policies.admission={kind: bounded, capacity: 9}"};
        const Folder folder;
        for (std::size_t seed = 0; seed < 160; ++seed) {
            Random random(seed, 0, "plain");
            const std::string yaml = fmt::format(
                "seed: {}\nwarmup_s: 4\n{}vms: [{{name: v, count: 3, pool: 4, mips: 4, pes: 2, "
                "boot_s: {}, sharing: {}}}]\n"
                "workload: [{{name: w, count: 150, arrival: {}, deadline_s: 9, "
                "length_mi: {{kind: exponential, mean: 12}}}}]\npolicies: {{scheduler: {}, {}, "
                "{}}}",
                seed, anyOf(random, {"", "", two_datacenters.c_str()}), anyOf(random, {"0", "2.5"}),
                anyOf(random, {"time", "space"}),
                anyOf(random, {"{kind: uniform, to_s: 90}", "{kind: periodic, every_s: 0.5}"}),
                anyOf(random, {"round-robin", "mct", "olb", "min-min"}),
                anyPolicy(random, "scaler"), anyPolicy(random, "balancer"));
            const Study study = folder.load(yaml, {features[seed % features.size()]});
            const Results quick = simulate(study.cases[0], {});
            const Results slow = simulate(study.cases[0], {.recording = {.cloudlets = SIZE_MAX}});
            QVERIFY(quick.cloudlets.empty() && !slow.cloudlets.empty());
            for (const Metric& metric : allMetrics())
                QCOMPARE(exactText(metric.of(quick.metrics)), exactText(metric.of(slow.metrics)));
        }
    }

    void anyPoliciesWorkTogether() {
        const Folder folder;
        for (std::size_t seed = 0; seed < 600; ++seed) {
            Random random(seed, 0, "policies");
            const std::string sharing =
                anyOf(random, {"time", "time, slots: 2, swap_s: 0.01", "space", "space-backfill"});
            std::vector<std::string> policies;
            for (const auto& [role, choice] : policy_roles)
                policies.push_back(anyPolicy(random, role));
            const std::string yaml = fmt::format(
                "seed: {0}\n{1}vms: [{{count: 2, pool: 4, mips: 4, pes: {2}, sharing: {3}, boot_s: "
                "{4}}}, {{count: 2, pool: 30, mips: 4, pes: 3, sharing: {3}, start_s: {4}}}]\n"
                "workload: [{{count: 50, arrival: {5}, length_mi: {{kind: exponential, mean: 20}}, "
                "pes: {{kind: choice, values: [1, 2, 3, 4], weights: [9, 3, 2, 1]}},"
                " deadline_s: 20, category: {{kind: choice, values: [high, medium, "
                "low]}}}}{6}]\npolicies: {{{7}}}",
                seed, two_datacenters, anyOf(random, {"1", "3"}), sharing,
                anyOf(random, {"0", "7"}),
                anyOf(random, {"at", "{kind: uniform, to_s: 90}",
                               "{kind: periodic, every_s: 12, size: 9}"}),
                anyOf(random, {"", ", {workflow: montage, tasks: 14, reference_mips: 1, count: 2, "
                                   "arrival: {kind: uniform, to_s: 20}}"}),
                joined(policies));
            const Study study = folder.load(yaml);
            const Workload workload = drawWorkload(study.cases[0], 0);
            const Results results = simulate(study.cases[0], {.recording = {100, SIZE_MAX, true}});
            const Metrics& metrics = results.metrics;
            QVERIFY2(metrics.arrived == static_cast<double>(workload.size()) &&
                         metrics.arrived ==
                             metrics.completed + metrics.rejected + metrics.unfinished,
                     yaml.c_str());
            QVERIFY2(metrics.peak_vms <= 38 &&
                         !(metrics.makespan_s < metrics.makespan_bound_s * (1 - 1e-9)),
                     yaml.c_str());
            QCOMPARE(exactText(simulate(study.cases[0]).metrics.response_mean_s),
                     exactText(metrics.response_mean_s)); // Recording changes nothing.

            double work_mi = 0;
            for (CloudletId i = 0; i < workload.size(); ++i) {
                const CloudletRecord& record = results.cloudlets[workload.numberOf(i)];
                const bool is_done = record.status == Status::Completed;
                QVERIFY2(is_done ? record.arrival_s <= record.start_s * (1 + 1e-12) &&
                                       record.finish_s - record.start_s >=
                                           workload.length_mi[i] / 4 - 1e-9
                                 : record.reason > 0,
                         yaml.c_str());
                work_mi += is_done ? workload.length_mi[i] * workload.pes[i] : 0;
            }
            if (sharing.starts_with("space"))
                checkCapacity(results, workload, 3, 4);
            // Work is conserved: the MIPS-seconds that the meters saw are the work that was
            // completed.
            if (study.cases[0].vms[0].pes == 3 && study.cases[0].vms[0].slot_count == 0)
                QVERIFY2(isNear(metrics.utilization * metrics.vm_seconds * 12, work_mi, 1e-9),
                         yaml.c_str());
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
