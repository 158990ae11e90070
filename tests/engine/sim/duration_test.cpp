#include "engine/core/random.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// `duration_s` ends the run. Every expected value is worked by hand.
class DurationTest : public QObject {
    Q_OBJECT

private slots:
    /// On one PE: 0-4, 4-10, and then one that is cut as it starts, one that waits, and one to
    /// come.
    void whatIsNotDoneIsUnfinished() {
        const Results results =
            runTable("[{mips: 1, sharing: space}]", "arrival_s,length_mi\n0,4\n0,6\n0,5\n0,5\n11,1",
                     "duration_s: 10");
        QCOMPARE(finishes(results), "4 10 - - -"s);
        QCOMPARE(results.horizon_s, 10.0);
        QCOMPARE(results.metrics.unfinished, 2.0);
        QCOMPARE(results.metrics.wait_mean_s, 2.0); // Of the two that completed.
        QCOMPARE(results.cloudlets[2].start_s, 10.0);
        VERIFY_CONTAINS(results.reasons[results.cloudlets[3].reason],
                        "not done when the run ended at duration_s");
        QCOMPARE(results.cloudlets[4].status, Status::Expected);
    }

    /// The scaler removes one of three VMs at 100, and decides nothing at the horizon.
    void theRunGoesOnAfterItsWork() {
        const Results results = runTable("[{count: 3, mips: 1}]", "length_mi\n5",
                                         "duration_s: 200\npolicies: {scaler: step}");
        QCOMPARE(results.metrics.makespan_s, 5.0);
        QCOMPARE(results.metrics.vm_seconds, 500.0);
        QCOMPARE(results.metrics.scaling_actions, 1.0);
        QCOMPARE(results.metrics.utilization, 0.01);
    }

    void aRunNeedsNoCloudlet() {
        const Results results = Folder().run(
            "duration_s: 3600\nvms: [{mips: 1}]\nworkload: [{count: 0, length_mi: 1}]\n"
            "datacenters: [{hosts: [{mips: 1, power: {idle_w: 100, max_w: 200}}]}]");
        QCOMPARE(results.metrics.energy_kwh, 0.1);
    }

    void endlessArrivalsEndWithTheRun() {
        const Results results =
            Folder().run("duration_s: 10\nvms: [{mips: 1}]\nworkload: [{length_mi: 1, arrival: "
                         "{kind: periodic, every_s: 3}}]");
        QCOMPARE(finishes(results), "1 4 7 10"s);
    }

    /// Whatever state the cut finds a cloudlet in, the run up to then is the run without a cut.
    void aCutChangesNothingBeforeIt() {
        const Folder folder;
        for (std::size_t seed = 0; seed < 150; ++seed) {
            Random random(seed, 0, "duration");
            const auto any = [&](const std::vector<const char*>& choices) -> std::string {
                return random.pick(choices);
            };
            const std::string sharing = any({"time", "space", "space-backfill"});
            const std::string scheduler =
                any({"mct", "fcfs", "heft", "{kind: min-min, window_s: 9}",
                     "{kind: two-level, residency_s: 2}"});
            const std::string yaml =
                fmt::format("seed: {}\nvms: [{{count: 3, pool: 2, mips: 4, pes: 2, bandwidth_mbps: "
                            "2, boot_s: 3, sharing: {}}}]\n"
                            "workload: [{{count: 30, arrival: {{kind: uniform, to_s: 60}}, "
                            "length_mi: 30, pes: {{kind: choice, values: [1, 2]}}}},"
                            " {{workflow: montage, tasks: 14, reference_mips: 1, count: 2, "
                            "arrival: {{kind: uniform, to_s: 40}}}}]\n"
                            "policies: {{scheduler: {}, admission: {}, scaler: {{kind: step, "
                            "interval_s: 5, lower: 0.7}}}}",
                            seed, sharing, scheduler, any({"none", "lv-gate"}));
            const Results whole = folder.run(yaml);
            const double duration_s = random.uniform(0.01, 1) * whole.horizon_s;
            const Results cut = folder.run(yaml, {"duration_s=" + exactText(duration_s)});
            QCOMPARE(cut.horizon_s, duration_s);
            // As it is drawn, a task has its workflow's arrival.
            const Workload drawn = drawWorkload(folder.load(yaml).cases[0], 0);
            std::vector<double> drawn_arrival_s(drawn.size());
            for (CloudletId i = 0; i < drawn.size(); ++i)
                drawn_arrival_s[drawn.numberOf(i)] = drawn.arrival_s[i];
            double arrived = 0;
            double completed = 0;
            double wait_s = 0;
            for (std::size_t i = 0; i < whole.cloudlets.size(); ++i) {
                const CloudletRecord& record = whole.cloudlets[i];
                const bool in_time = record.finish_s <= duration_s;
                const bool has_arrived = drawn_arrival_s[i] <= duration_s;
                QVERIFY2(in_time ? cut.cloudlets[i].finish_s == record.finish_s
                                 : (cut.cloudlets[i].reason > 0) == has_arrived,
                         yaml.c_str());
                arrived += has_arrived ? 1 : 0;
                completed += in_time ? 1 : 0;
                wait_s += in_time ? record.start_s - record.arrival_s : 0;
            }
            QCOMPARE(cut.metrics.completed, completed);
            QCOMPARE(cut.metrics.arrived, arrived);
            if (completed > 0)
                COMPARE_NEAR(cut.metrics.wait_mean_s, wait_s / completed, 1e-9);
        }
    }
};

LOTKA_TEST(DurationTest)
#include "duration_test.moc"
