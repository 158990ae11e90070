#include "engine/io/results/run_tables.hpp"
#include "engine/workload/workload.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;

namespace {

/// Four tasks of 10 s, one after another.
constexpr const char* chain = "id,length_mi,parents,category\n1,10000,,head\n2,10000,1,tail\n"
                              "3,10000,2,tail\n4,10000,3,tail\n";

/// A cloudlet of 0.5 s each second, on a VM that is down for good from 100 s on.
constexpr const char* stalled = R"(
duration_s: 1000
datacenters: [{name: d, outages: [{from_s: 100, to_s: 2000}], hosts: [{mips: 1000}]}]
vms: [{mips: 1000}]
workload: [{name: w, length_mi: 500, arrival: {kind: periodic, every_s: 1, to_s: 999.5}}])";

std::string cloudletsCsv(const Results& results) {
    CsvWriter out;
    writeRows(*std::ranges::find(runTables(), "cloudlets.csv", &RunTable::file), Design(),
              Run{.results = results}, {}, out);
    return out.take();
}

} // namespace

/// Which cloudlets and workflows enter the counts, the SLA rate and the served share.
class CountingTest : public QObject {
    Q_OBJECT

private slots:
    void whatNeverArrivedIsNotCounted() {
        const Results results = Folder().run(
            "duration_s: 95\nvms: [{mips: 1000}]\nworkload: [{count: 100, arrival: {kind: "
            "periodic, every_s: 10}, length_mi: 1000, deadline_s: 5}]");
        QCOMPARE(results.metrics.arrived, 10);
        QCOMPARE(results.metrics.unfinished, 0);
        QCOMPARE(results.metrics.sla_violation_rate, 0);
        QCOMPARE(results.metrics.served_share, 1);
        QCOMPARE(std::ranges::count(cloudletsCsv(results), '\n'), 10);
    }

    void workThatStillHadTimeIsLeftOut_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<double>("share");
        QTest::addColumn<double>("violations");
        QTest::addColumn<double>("throughput");
        // 100 are done. Those from 900 s on are in the last tenth.
        QTest::newRow("no deadline") << "" << 100.0 / 900 << -1.0 << 0.1;
        // Those up to 600 s were due by the end.
        QTest::newRow("deadlines")
            << "workload.w.deadline_s=400" << 100.0 / 601 << 501.0 / 601 << 0.1;
        QTest::newRow("none due") << "workload.w.deadline_s=3600" << 1.0 << 0.0 << 0.1;
        QTest::newRow("warm-up") << "warmup_s=50" << 50.0 / 850 << -1.0 << 50.0 / 950;
        QTest::newRow("none done") << "warmup_s=200" << 0.0 << -1.0 << 0.0;
        QTest::newRow("healthy") << "datacenters.d.outages=null" << 1.0 << -1.0 << 1.0;
        // Two are let in to wait. A rejection is final, however far off its deadline.
        QTest::newRow("rejected")
            << "workload.w.deadline_s=3600; policies.admission={kind: bounded, capacity: 2}"
            << 100.0 / 998 << 898.0 / 998 << 0.1;
    }
    void workThatStillHadTimeIsLeftOut() {
        QFETCH(QString, edits);
        QFETCH(double, share);
        QFETCH(double, violations);
        QFETCH(double, throughput);
        const Results results = Folder().run(stalled, editsOf(edits));
        for (const Metrics& metrics : {results.metrics, results.sources[0].metrics}) {
            COMPARE_NEAR(metrics.served_share, share, 1e-12);
            COMPARE_NEAR(std::fmax(metrics.sla_violation_rate, -1), violations, 1e-12);
            COMPARE_NEAR(metrics.throughput_per_s, throughput, 1e-12);
        }
    }

    void aWorkflowHasOneDeadline_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<double>("violations");
        QTest::addColumn<double>("share");
        // Beside it is one cloudlet that is on time.
        QTest::newRow("late") << "workload.w.deadline_s=15" << 0.5 << 1.0;
        QTest::newRow("just in time") << "workload.w.deadline_s=40" << 0.0 << 1.0;
        QTest::newRow("cut off, and due")
            << "workload.w.deadline_s=15; duration_s=25" << 0.5 << 0.6;
        QTest::newRow("cut off, not due")
            << "workload.w.deadline_s=30; duration_s=25" << 0.0 << 1.0;
        QTest::newRow("cut off, no deadline") << "duration_s=25" << 0.0 << 0.6;
    }
    void aWorkflowHasOneDeadline() {
        QFETCH(QString, edits);
        QFETCH(double, violations);
        QFETCH(double, share);
        const Folder folder;
        folder.write("w.csv", chain);
        const Results results =
            folder.run("vms: [{mips: 1000, pes: 2}]\nworkload: [{name: w, file: w.csv}, {count: 1, "
                       "length_mi: 1000, deadline_s: 2}]",
                       editsOf(edits));
        QCOMPARE(results.metrics.arrived, 5);
        COMPARE_NEAR(results.metrics.sla_violation_rate, violations, 1e-12);
        COMPARE_NEAR(results.metrics.served_share, share, 1e-12);
    }

    void aDrawnDeadlineIsSharedByAWorkflowsTasks() {
        const Study study = Folder().load(
            "vms: [{mips: 1000}]\nworkload: [{workflow: montage, tasks: 20, count: 2, "
            "deadline_s: {kind: uniform, min: 10, max: 90}}]");
        const Workload workload = drawWorkload(study.cases[0], 0);
        for (CloudletId task = 0; task < workload.size(); ++task)
            QCOMPARE(workload.deadline_s[task], workload.deadline_s[workload.runOf(task).first]);
        QVERIFY(workload.deadline_s[0] != workload.deadline_s[workload.size() - 1]);
    }

    /// The slow VM would take 20 s of the 44 for the first task, and leave the rest too little.
    void schedulersLeaveDescendantsTheirShareOfTheDeadline() {
        const Folder folder;
        folder.write("w.csv", chain);
        const Results results =
            folder.run("vms: [{mips: 500, price_per_hour: 1}, {mips: 1000, price_per_hour: 9}]\n"
                       "workload: [{file: w.csv, deadline_s: 44}]\npolicies: {scheduler: sla-mct}");
        QCOMPARE(finishes(results), "10 20 30 40");
    }

    void theWarmupGoesByTheWorkflowsArrival() {
        const Folder folder;
        folder.write("w.csv", chain);
        for (const char* speed : {"vms.v.mips=1000", "vms.v.mips=4000"}) {
            const Results results = folder.run(
                "warmup_s: 15\nvms: [{name: v, mips: 1}]\nworkload: [{file: w.csv}, {count: 1, "
                "length_mi: 1000, arrival: {kind: at, time_s: 100}}]",
                {speed});
            QCOMPARE(results.metrics.arrived, 1);
            QCOMPARE(results.metrics.wait_mean_s, 0);
            QCOMPARE(results.sources[0].metrics.arrived, 0);
        }
    }

    void eachTaskNamesItsWorkflowAndCategory() {
        const Folder folder;
        folder.write("w.csv", chain);
        folder.write("named.csv", "id,length_mi,parents,workflow\n1,1,,nightly\n2,1,1,nightly\n");
        const std::string csv = cloudletsCsv(
            folder.run("vms: [{mips: 1000}]\nworkload: [{name: w, file: w.csv}, {file: named.csv}, "
                       "{count: 1, length_mi: 1, category: web}]"));
        for (const char* end : {",w#0,head,", ",w#0,tail,", ",nightly,,", ",,web,"})
            VERIFY_CONTAINS(csv, end);
    }

    /// The second task of the chain outlasts every VM. The other 100 MI complete.
    void aWorkflowThatLosesATaskIsLostWhole() {
        const Folder folder;
        folder.write("w.dax", daxOf({0.1, 0.2}, {{0, 1, 0}}));
        const Results results =
            folder.run("vms: [{count: 2, mips: 1, lifetime_s: 150}]\n"
                       "workload: [{file: w.dax, retries: 0}, {count: 1, length_mi: 100}]");
        QCOMPARE(results.metrics.completed, 2);
        QCOMPARE(results.metrics.work_share, 0.25);
    }

    /// One of the 11 that arrive is in hand at the end.
    void aCloudThatKeepsUpServesAllItsWork() {
        QCOMPARE(Folder()
                     .run("duration_s: 10.2\nvms: [{mips: 2}]\n"
                          "workload: [{length_mi: 1, arrival: {kind: periodic, every_s: 1}}]")
                     .metrics.work_share,
                 1);
    }

    void aTenantIsNotServedWhileItsHostWakes() {
        const auto share = [](const std::string& edit) {
            return Folder()
                .run("duration_s: 1010\nvms: [{mips: 1, load: 1, start_s: 10}]\n"
                     "datacenters: [{hosts: [{mips: 1, sleep_when_empty: true}]}]",
                     {edit})
                .metrics.served_share;
        };
        QCOMPARE(share("datacenters.0.hosts.0.wake_s=250"), 0.75);
        QCOMPARE(share("vms.0.boot_s=250"), 1);
        QCOMPARE(share("vms.0.boot_s=2000"), 0);
    }

    void tenantsAreServedWhatTheyAreGranted_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<double>("share");
        QTest::addColumn<double>("unplaced");
        QTest::newRow("all") << "" << 1.0 << 0.0;
        QTest::newRow("a boot is not owed")
            << "vms.t.boot_s={kind: uniform, min: 1, max: 900}" << 1.0 << 0.0;
        QTest::newRow("down") << "datacenters.d.outages=[{from_s: 60, to_s: 4000}]" << 1.0 / 60
                              << 0.0;
        QTest::newRow("a reboot is owed")
            << "vms.t.boot_s=600; datacenters.d.outages=[{from_s: 1000, to_s: 1150}]" << 0.75
            << 0.0;
        QTest::newRow("no host") << "vms.t.count=5; vms.t.wait_for_host=true" << 0.2 << 4.0;
        QTest::newRow("in turn") << "vms.t.count=5; vms.t.wait_for_host=true; vms.t.lifetime_s=100"
                                 << 1.0 << 0.0;
        QTest::newRow("short of CPU")
            << "vms.t.count=4; datacenters.d.hosts.0.overcommit.cpu=4" << 0.5 << 0.0;
        QTest::newRow("the lesser") << "vms=[{mips: 500, load: 1}, {mips: 500}]; "
                                       "workload=[{count: 4, length_mi: 1}, "
                                       "{count: 1, length_mi: 1e9}]"
                                    << 0.8 << 0.0;
    }
    void tenantsAreServedWhatTheyAreGranted() {
        QFETCH(QString, edits);
        QFETCH(double, share);
        QFETCH(double, unplaced);
        const Results results =
            Folder().run("duration_s: 3600\ndatacenters: [{name: d, hosts: [{mips: 1000}]}]\n"
                         "vms: [{name: t, mips: 1000, load: 0.5}]",
                         editsOf(edits));
        COMPARE_NEAR(results.metrics.served_share, share, 1e-12);
        QCOMPARE(results.metrics.vms_unplaced, unplaced);
        QCOMPARE(results.groups[0].metrics.vms_unplaced, unplaced);
    }
};

LOTKA_TEST(CountingTest)
#include "counting_test.moc"
