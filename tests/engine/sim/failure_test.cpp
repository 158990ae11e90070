#include "engine/study/study.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

namespace {

/// One VM on one host, with one cloudlet of 100 s.
const std::string lone_host = R"(
datacenters: [{name: d, hosts: [{name: h, mips: 1, power: {idle_w: 3600, max_w: 3600}}]}]
vms: [{name: v, mips: 1}]
workload: [{name: w, count: 1, length_mi: 100}]
)";

const QString outage = "datacenters.d.outages=[{from_s: 30, to_s: 50}]; ";

const std::string two_sites = R"(
network: {regions: [a, b], latency_ms: [[0, 1000], [1000, 0]]}
datacenters:
  - {name: da, region: a, hosts: [{pes: 8, mips: 1}]}
  - {name: db, region: b, hosts: [{pes: 8, mips: 1}]}
vms: [{name: va, mips: 1, datacenter: da}, {name: vb, mips: 1, datacenter: db}]
workload: [{name: w, region: a, count: 1, length_mi: 100}]
policies: {router: nearest}
)";

} // namespace

/// Failures, outages, spot VMs, retries and checkpoints. Expected values are worked by hand unless
/// it says otherwise.
class FailureTest : public QObject {
    Q_OBJECT

private slots:
    void lostWorkIsDoneAgain_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("finished");
        QTest::addColumn<double>("lost_mi");
        QTest::newRow("down from 30 to 50") << outage << "150" << 30.0;
        QTest::newRow("a free checkpoint every 20")
            << outage + "workload.w.checkpoint={every_mi: 20}"
            << "130" << 10.0;
        QTest::newRow("four that take 5, and none at the end")
            << outage + "workload.w.checkpoint={every_mi: 20, takes_mi: 5}"
            << "145" << 5.0;
        QTest::newRow("one that is being taken is lost")
            << outage + "workload.w.checkpoint={every_mi: 28, takes_mi: 3}"
            << "159" << 30.0;
        QTest::newRow("one that has just been taken is kept")
            << outage + "workload.w.checkpoint={every_mi: 30}"
            << "120" << 0.0;
        QTest::newRow("the new VM boots") << outage + "vms.v.boot_s=10"
                                          << "160" << 20.0;
        QTest::newRow("a finish at the failure counts") << outage + "workload.w.length_mi=30"
                                                        << "30" << 0.0;
        QTest::newRow("down from the start") << "datacenters.d.outages=[{from_s: 0, to_s: 50}]"
                                             << "150" << 0.0;
        QTest::newRow("repaired before the first VM starts, at 60") << outage + "vms.v.start_s=60"
                                                                    << "160" << 0.0;
        QTest::newRow("outages overlap")
            << "datacenters.d.outages=[{from_s: 30, to_s: 50}, {from_s: 40, to_s: 70}]"
            << "170" << 30.0;
        QTest::newRow("up 60, down 5") << "datacenters.d.hosts.h.failures={up_s: 60, repair_s: 5}; "
                                          "workload.w.checkpoint={every_mi: 50}"
                                       << "115" << 10.0;
        QTest::newRow("spot, without a datacenter")
            << "datacenters=null; vms.v.lifetime_s=45; workload.w.checkpoint={every_mi: 20}"
            << "110" << 10.0;
        QTest::newRow("a queue keeps its order")
            << outage + "vms.v.sharing=space; workload.w.count=2"
            << "150 250" << 30.0;
        QTest::newRow("no retry") << outage + "workload.w.retries=0"
                                  << "-" << 30.0;
        QTest::newRow("what was saved goes with the last retry")
            << outage + "workload.w.retries=0; workload.w.checkpoint={every_mi: 20}"
            << "-" << 30.0;
        QTest::newRow("waiting uses up no retry")
            << outage + "workload.w.retries=0; vms.v.sharing=space; workload.w.count=2"
            << "- 150" << 30.0;
        QTest::newRow("one retry") << outage + "workload.w.retries=1"
                                   << "150" << 30.0;
        QTest::newRow("bound to the VM that is replaced")
            << outage + "workload.w={file: bound.csv}; policies.scheduler=bound"
            << "150" << 30.0;
        QTest::newRow("its column of a matrix") << outage + "workload.w={file: times.etc}"
                                                << "150" << 30.0;
        QTest::newRow("a scaler waits for a long repair")
            << "datacenters.d.outages=[{from_s: 30, to_s: 5000}]; policies.scaler={kind: step, "
               "interval_s: 1}"
            << "5100" << 30.0;
    }
    void lostWorkIsDoneAgain() {
        QFETCH(QString, edits);
        QFETCH(QString, finished);
        QFETCH(double, lost_mi);
        const Folder folder;
        folder.write("bound.csv", "length_mi,vm\n100,0\n");
        folder.write("times.etc", "100\n");
        const Results results = folder.run(lone_host, editsOf(edits));
        QCOMPARE(finishes(results), finished.toStdString());
        if (!edits.contains(".etc")) // A matrix states no MI.
            COMPARE_NEAR(results.metrics.lost_work_mi, lost_mi, 1e-12);
    }

    void aHostThatIsDownDrawsAndCostsNothing() {
        const Results results = Folder().run(lone_host, editsOf(outage));
        QCOMPARE(results.cloudlets[0].start_s, 0.0);
        QCOMPARE(results.cloudlets[0].attempts, 2U);
        QCOMPARE(results.metrics.energy_kwh, 0.13);
        QCOMPARE(results.metrics.vm_seconds, 130.0);
        QCOMPARE(results.metrics.availability, 130.0 / 150);
        QCOMPARE(results.metrics.host_failures, 1.0);
        QCOMPARE(results.metrics.interruptions, 1.0);
        QCOMPARE(results.downtimes.at(0).to_s, 50.0);
        QCOMPARE(results.stints[results.lost_stints.at(0)].to_s, 30.0);
    }

    /// With exponential times up of mean M and repairs of R, work of T takes (M + R)(e^(T/M) - 1).
    /// One run's deviation is about 215 s, so the mean of 8,000 has a standard error of 0.9%.
    void theMeanFinishAgreesWithTheory() {
        const Study study = Folder().load(
            lone_host,
            {"datacenters.d.hosts.h.failures={up_s: {kind: exponential, mean: 60}, repair_s: 10}"});
        double sum_s = 0;
        for (std::size_t replication = 0; replication < 8000; ++replication)
            sum_s += simulate(study.cases[0], {.replication = replication}).metrics.makespan_s;
        COMPARE_NEAR(sum_s / 8000, 70 * std::expm1(100.0 / 60), 0.03);
    }

    void everyVariantMeetsTheSameFailures() {
        const auto downtimesWith = [](const QString& edits) {
            std::vector<double> times;
            for (const Downtime& down :
                 Folder()
                     .run(lone_host, editsOf("duration_s=900; datacenters.d.hosts.h.count=3; "
                                             "datacenters.d.hosts.h.failures="
                                             "{up_s: {kind: exponential, mean: 60}, repair_s: "
                                             "{kind: uniform, min: 1, max: 9}}; " +
                                             edits))
                     .downtimes)
                times.insert(times.end(), {1.0 * down.host, down.from_s, down.to_s});
            return times;
        };
        QVERIFY(downtimesWith("").size() > 60);
        QCOMPARE(downtimesWith("policies.scheduler=random; vms.v.count=3; workload.w.count=9"),
                 downtimesWith(""));
    }

    /// Lost at 30, it travels 1 s, runs again and travels back. The second arrives in the outage.
    void aDatacenterThatIsDownIsRoutedAround() {
        const Results results = Folder().run(
            two_sites,
            editsOf("datacenters.da.outages=[{from_s: 30, to_s: 500}]; "
                    "workload.w.count=2; workload.w.arrival={kind: periodic, every_s: 200}"));
        QCOMPARE(finishes(results), "131 301"s);
        QCOMPARE(results.cloudlets[0].answered_s, 132.0);
        QCOMPARE(results.datacenters[0].metrics.lost_work_mi, 30.0);
        QCOMPARE(results.datacenters[1].metrics.completed, 2.0);
    }

    /// A chain of three tasks of 10 s. The second is lost at 15, and the rest is planned elsewhere.
    /// The first of three is lost at 30, and the only VM is back at 50.
    void aLostCloudletGoesToTheBackOfTheQueue() {
        const std::string three = "workload.w.count=3; policies.scheduler=fcfs";
        QCOMPARE(finishes(Folder().run(lone_host, editsOf(outage + three.c_str()))),
                 "350 150 250"s);
    }

    /// After the outage the narrow VM is back at once, and the wide one at 2050.
    void aWideCloudletDoesNotReorderTheQueue() {
        const Results results = Folder().run(R"(
datacenters: [{outages: [{from_s: 1030, to_s: 1050}], hosts: [{pes: 3, mips: 1}]}]
vms: [{mips: 1}, {pes: 2, mips: 1, boot_s: 1000}]
workload:
  - {count: 5, length_mi: 100, arrival: {kind: at, time_s: 1001}}
  - {count: 1, pes: 2, length_mi: 1, arrival: {kind: at, time_s: 1002}}
policies: {scheduler: fcfs})");
        // 0 to 2 were running, and so come after 3 and 4.
        QCOMPARE(finishes(results), "1350 1450 1550 1150 1250 2051"s);
    }

    void aPlanIsMadeAgainForWhatIsLeft() {
        const Folder folder;
        folder.write("chain.dax", daxOf({10, 10, 10}, {{0, 1, 0}, {1, 2, 0}}));
        const Results results = folder.run(
            two_sites, editsOf("network.latency_ms=[[0, 0], [0, 0]]; policies={scheduler: heft}; "
                               "workload.w={region: a, file: chain.dax, reference_mips: 1}; "
                               "datacenters.da.outages=[{from_s: 15, to_s: 500}]"));
        QCOMPARE(finishes(results), "10 25 35"s);
    }

    void aHopelessRunEndsWithTheReason_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("reason");
        const QString soon = "datacenters.d.hosts.h.failures={up_s: 10, repair_s: 1}; ";
        QTest::newRow("always too soon") << soon << "unlikely ever to finish";
        QTest::newRow("nearly always")
            << "datacenters.d.hosts.h.failures={up_s: {kind: exponential, mean: 2}, repair_s: 1}"
            << "unlikely ever to finish";
        QTest::newRow("a queue of them") << soon + "vms.v.sharing=space; workload.w.count=300"
                                         << "unlikely ever to finish";
        QTest::newRow("a planner") << soon + "policies.scheduler=heft"
                                   << "unlikely ever to finish";
        QTest::newRow("a checkpoint too late") << soon + "workload.w.checkpoint={every_mi: 11}"
                                               << "unlikely ever to finish";
        QTest::newRow("spot") << "vms.v.lifetime_s=10"
                              << "unlikely ever to finish";
        QTest::newRow("it never boots") << soon + "vms.v.boot_s=20"
                                        << "lost before it had booted";
        QTest::newRow("retries") << soon + "workload.w.retries=2"
                                 << "retries are used up after 3 attempts";
    }
    void aHopelessRunEndsWithTheReason() {
        QFETCH(QString, edits);
        QFETCH(QString, reason);
        const Results results = Folder().run(lone_host, editsOf(edits));
        QCOMPARE(results.metrics.unfinished, results.metrics.arrived);
        VERIFY_CONTAINS(results.reasons[results.cloudlets.back().reason], reason.toStdString());
    }

    /// 20,000 losses, each after a checkpoint, are no reason to give up.
    void slowProgressIsNotHopeless() {
        QCOMPARE(finishes(Folder().run(lone_host,
                                       editsOf("vms.v.lifetime_s=1.5; workload.w.length_mi=20001; "
                                               "workload.w.checkpoint={every_mi: 1}"))),
                 "30001"s);
    }

    /// A tenant at half load, on a host of 0 to 7,200 W that is down for 20 of 100 s.
    void aTenantIsRestartedWithItsLoad() {
        const Results results = Folder().run(
            lone_host, editsOf(outage + "workload=null; duration_s=100; vms.v.load=0.5; "
                                        "datacenters.d.hosts.h.power={idle_w: 0, max_w: 7200}"));
        COMPARE_NEAR(results.metrics.energy_kwh, 0.08, 1e-12);
        QCOMPARE(results.metrics.vms_lost, 1.0);
    }

    void tooManyFailuresAreRefused() {
        VERIFY_CONTAINS(
            Folder().errorOf(lone_host,
                             editsOf("duration_s=1e9; datacenters.d.hosts.h.count=10; "
                                     "datacenters.d.hosts.h.failures={up_s: 1, repair_s: 1}")),
            "past the limit of 10,000,000 host failures");
    }

    /// All the load is in the first datacenter. It grows by one at 10, 20 and 30; the other
    /// shrinks.
    void eachDatacenterCanBeScaledByItsOwnLoad() {
        const Results results = Folder().run(
            two_sites, editsOf("duration_s=35; vms.va.pool=5; vms.vb.count=3; vms.vb.pool=5; "
                               "workload.w.count=20; policies.scheduler=fcfs; "
                               "policies.scaler={kind: step, interval_s: 10, scope: datacenter}"));
        QCOMPARE(results.datacenters[0].metrics.peak_vms, 4.0);
        QCOMPARE(results.datacenters[1].metrics.vm_seconds, 35.0 + 10 + 20);
        VERIFY_CONTAINS(
            Folder().errorOf(two_sites, {"policies.scaler={kind: predictive, scope: datacenter}"}),
            "demand of the whole cloud");
    }
};

LOTKA_TEST(FailureTest)
#include "failure_test.moc"
