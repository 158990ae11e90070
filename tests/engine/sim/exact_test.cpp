#include "engine/core/files/files.hpp"
#include "engine/core/files/sheet.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Schedules and meters whose values are known exactly.
class ExactTest : public QObject {
    Q_OBJECT

private slots:
    /// Twelve cases that were solved in rational arithmetic.
    void rationalSchedules() {
        int cases = 0;
        for (const auto& entry :
             std::filesystem::directory_iterator(sourcePath("tests/data/exact"))) {
            const auto text = [&](const char* name) {
                return readText(entry.path() / name, limits::input_bytes);
            };
            const Sheet vms(text("vms.csv"), ',', "");
            std::string list;
            for (std::size_t row = 1; row < vms.rows(); ++row)
                list += fmt::format("{{mips: {}, pes: {}, sharing: {}}},", vms.cell(row, 1),
                                    vms.cell(row, 2),
                                    text("mode").starts_with("time") ? "time" : "space");
            const Results results =
                runTable("[" + list + "]", text("cloudlets.csv"), "policies: {scheduler: bound}");
            const Sheet exact(text("exact.csv"), ',', "");
            QCOMPARE(results.cloudlets.size(), exact.rows() - 1);
            for (std::size_t row = 1; row < exact.rows(); ++row) {
                COMPARE_NEAR(results.cloudlets[row - 1].start_s, *parseNumber(exact.cell(row, 1)),
                             1e-11);
                COMPARE_NEAR(results.cloudlets[row - 1].finish_s, *parseNumber(exact.cell(row, 2)),
                             1e-11);
            }
            ++cases;
        }
        QCOMPARE(cases, 12);
    }

    void sharing() {
        const Results crowd =
            Folder().run("{vms: [{mips: 1000}], workload: [{count: 1000, length_mi: 1000}]}");
        QVERIFY(std::ranges::all_of(
            crowd.cloudlets, [](const CloudletRecord& record) { return record.finish_s == 1000; }));
        const std::string four = "10000\n10000\n10000\n10000";
        QCOMPARE(finishes(runTable("[{mips: 1000, pes: 2}]", four)), "20 20 20 20"s);
        QCOMPARE(finishes(runTable("[{mips: 1000, pes: 2, sharing: space}]", four)),
                 "10 10 20 20"s);
        QCOMPARE(finishes(runTable("[{count: 2, mips: 1000, pes: 4, sharing: space}]",
                                   "length_mi,pes\n10000,4\n10000,4\n10000,4")),
                 "10 10 20"s);
        const Results pair = runTable("[{mips: 14000}]", "arrival_s,length_mi\n0,80000\n3,80000");
        COMPARE_NEAR(pair.cloudlets[0].finish_s, 59.0 / 7, 1e-14);
        COMPARE_NEAR(pair.cloudlets[1].finish_s, 80.0 / 7, 1e-14);
        QCOMPARE(finishes(runTable("[{mips: 1000}]", "arrival_s,length_mi\n5,5\n7,0")), "5.005 7"s);
    }

    void backfillOvertakesABlockedHead() {
        const std::string table = "length_mi,pes\n10,1\n10,2\n4,1\n4,1";
        QCOMPARE(starts(runTable("[{mips: 1, pes: 2, sharing: space}]", table)), "0 10 20 20"s);
        QCOMPARE(starts(runTable("[{mips: 1, pes: 2, sharing: space-backfill}]", table)),
                 "0 10 0 4"s);
    }

    /// Four cloudlets in two slots: 0.1 / (0.1 + 0.05 * (1 - 2 / 4)) = 0.8 of the speed.
    void crowdedMemorySlowsAVm() {
        QCOMPARE(finishes(runTable("[{mips: 1, slots: 2, quantum_s: 0.1, swap_s: 0.05}]",
                                   "10\n10\n10\n10")),
                 "50 50 50 50"s);
    }

    void lateVms() {
        QCOMPARE(finishes(runTable("[{mips: 1}, {mips: 1, start_s: 2, boot_s: 3}]",
                                   "10\n10\n10\n10", "policies: {scheduler: fcfs}")),
                 "10 15 20 25"s);
        QCOMPARE(finishes(runTable("[{mips: 1, boot_s: 10}, {mips: 1, start_s: 100}]",
                                   "length_mi,vm\n5,0\n5,1", "policies: {scheduler: bound}")),
                 "15 105"s);
    }

    /// 0.1 + 0.2 is not 0.3 in binary, yet the completion must come before the arrival.
    void roundingDoesNotReorderAnInstant() {
        QCOMPARE(runTable("[{mips: 1}]", "arrival_s,length_mi\n0.1,0.2\n0.3,1",
                          "policies: {admission: {kind: bounded, capacity: 1}}")
                     .metrics.rejected,
                 0.0);
    }

    void energyAndCost() {
        const std::string cloud =
            "datacenters: [{prices: {vm_s: 0.5, ram_mb: 2}, hosts: [{pes: 2, mips: 1860, ram_mb: "
            "40, power: {table_w: [86, 89.4, 92.6, 96, 99.5, 102, 106, 108, 112, 114, 117]}}]}]\n";
        for (const char* sample : {"", "sample_s: 7", "sample_s: 5000"}) {
            const Metrics metrics = runTable("[{mips: 1860, ram_mb: 10}]",
                                             "arrival_s,length_mi\n1800,3348000", cloud + sample)
                                        .metrics;
            COMPARE_NEAR(metrics.energy_kwh, 0.094, 1e-14);
            QCOMPARE(metrics.cost, 0.5 * 3600 + 2 * 10);
            QCOMPARE(metrics.ram_utilization, 0.25);
            QCOMPARE(metrics.utilization, 0.5);
            QVERIFY(std::isnan(metrics.bandwidth_utilization));
        }
    }

    /// VM 0 runs 0-10 and 10-14 (waiting from 2), and VM 1 runs 0-6.
    void metrics() {
        const std::string table = "arrival_s,length_mi,deadline_s\n0,10,10\n0,6,\n2,4,11";
        const Results results =
            runTable("[{count: 2, mips: 1, sharing: space}]", table, "sample_s: 2");
        const Metrics& metrics = results.metrics;
        QCOMPARE(metrics.makespan_s, 14.0);
        QCOMPARE(metrics.response_mean_s, 28.0 / 3);
        QCOMPARE(metrics.response_p95_s, 12.0);
        QCOMPARE(metrics.wait_mean_s, 8.0 / 3);
        QCOMPARE(metrics.execution_mean_s, 20.0 / 3);
        QCOMPARE(metrics.sla_violation_rate, 0.5);
        QCOMPARE(metrics.throughput_per_s, 3.0 / 14);
        QCOMPARE(metrics.utilization, 20.0 / 28);
        QCOMPARE(metrics.underprovisioned_share, 4.0 / 14);
        QCOMPARE(metrics.overprovisioned_share, 4.0 / 14);
        QCOMPARE(metrics.load_stddev_s, 4.0);
        QCOMPARE(metrics.imbalance, 0.8);
        QCOMPARE(metrics.makespan_bound_s, 10.0);
        QVERIFY(std::isnan(metrics.cost) && std::isnan(metrics.energy_kwh));
        QCOMPARE(results.timeline.size(), 8U);
        QCOMPARE(results.timeline[1].waiting, 1.0);
        QCOMPARE(results.timeline[3].running, 1.0);

        const Metrics warm =
            runTable("[{count: 2, mips: 1, sharing: space}]", table, "warmup_s: 1").metrics;
        QCOMPARE(warm.arrived, 1.0);
        QCOMPARE(warm.response_mean_s, 12.0);
    }

    void percentilesAreNearestRank() {
        std::string table;
        for (int i = 0; i < 1000; ++i)
            table += std::to_string(i * 389 % 1000 + 1) + "\n";
        const Metrics metrics = runTable("[{mips: 1, pes: 1000}]", table).metrics;
        QCOMPARE(metrics.response_p95_s, 950.0);
        QCOMPARE(metrics.response_p99_s, 990.0);
    }

    void cloudletsThatCannotRunGetAReason() {
        const Results wide = runTable("[{mips: 1, pes: 8}]", "length_mi,pes\n1,16\n1,8");
        QCOMPARE(wide.metrics.rejected, 1.0);
        QCOMPARE(wide.reasons[wide.cloudlets[0].reason], "needs 16 PEs; the largest VM has 8"s);
        // The wide VM is in a pool, and fits no host.
        const Results stuck =
            runTable("[{mips: 1}, {count: 0, pool: 1, mips: 1, pes: 4}]", "length_mi,pes\n1,4",
                     "policies: {scaler: step}\ndatacenters: [{hosts: [{mips: 1}]}]");
        QCOMPARE(stuck.metrics.unfinished, 1.0);
        VERIFY_CONTAINS(stuck.reasons.back(), "needs 4 PEs");
    }
};

LOTKA_TEST(ExactTest)
#include "exact_test.moc"
