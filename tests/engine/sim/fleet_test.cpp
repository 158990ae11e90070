#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;

namespace {

/// The cheap VMs are lost from 100 to 200 s, and the load needs two VMs at the target.
constexpr const char* cheap_outage = R"(
duration_s: 1000
datacenters:
  - {name: spot, outages: [{from_s: 100, to_s: 200}], hosts: [{pes: 8, mips: 1000}]}
  - {name: demand, hosts: [{pes: 8, mips: 1000}]}
vms:
  - {name: spot, count: 2, pool: 4, mips: 1000, datacenter: spot, price_per_hour: 1}
  - {name: demand, count: 0, pool: 4, mips: 1000, datacenter: demand, price_per_hour: 3}
workload: [{length_mi: 500, arrival: {kind: periodic, every_s: 1, size: 2}}]
policies: {scaler: {kind: hpa, target: 0.5, min_vms: 2, grow: cheapest}})";

} // namespace

/// Scalers, tenants and lost VMs on the same hosts.
class FleetTest : public QObject {
    Q_OBJECT

private slots:
    void replacementsKeepToMaxVms() {
        QCOMPARE(Folder().run(cheap_outage, {"policies.scaler.max_vms=3"}).metrics.peak_vms, 3);
        const Results split = Folder().run(
            cheap_outage, {"policies.scaler.max_vms=2", "policies.scaler.scope=datacenter",
                           "vms.spot.datacenter=null", "policies.router=nearest"});
        for (const NamedMetrics& datacenter : split.datacenters)
            QCOMPARE(datacenter.metrics.peak_vms, 2);
    }

    void theDearVmsGoFirst() {
        const Results results = Folder().run(cheap_outage);
        QCOMPARE(results.last_sample.vms, 2);
        for (const Lease& lease : results.leases)
            QCOMPARE(lease.released_s == 1000, lease.group == 0 && lease.leased_s == 200);
    }

    void aDatacenterWithItsOwnScalerDoesNotStayEmpty_data() {
        QTest::addColumn<QString>("edits");
        QTest::newRow("after an outage") << "datacenters.a.outages=[{from_s: 100, to_s: 110}]";
        QTest::newRow("from the start") << "vms=[{mips: 1000, datacenter: b}, {mips: 1000, count: "
                                           "0, pool: 20}]";
    }
    void aDatacenterWithItsOwnScalerDoesNotStayEmpty() {
        QFETCH(QString, edits);
        const Results results = Folder().run(R"(
duration_s: 2000
network: {regions: [x, y], latency_ms: [[1, 500], [500, 1]]}
datacenters:
 - {name: a, region: x, hosts: [{mips: 1000, pes: 20}]}
 - {name: b, region: y, hosts: [{mips: 1000, pes: 20}]}
vms: [{mips: 1000, count: 4, pool: 20}]
workload: [{region: x, arrival: {kind: periodic, every_s: 1}, length_mi: 1000}]
policies: {router: nearest, scaler: {kind: hpa, scope: datacenter}})",
                                             editsOf(edits));
        QVERIFY(results.datacenters[0].metrics.completed > 1970);
    }

    /// The lost VMs were busy for 13.5 s of the 15, and the survivors are idle.
    void lostVmsWorkMakesNoScalerGrow() {
        for (const char* scaler : {"hpa, target: 0.5", "target, target: 0.5", "step", "alvec"}) {
            const Results results = Folder().run(R"(
duration_s: 16
datacenters:
  - {name: a, outages: [{from_s: 14, to_s: 1000}], hosts: [{pes: 2, mips: 1000}]}
  - {name: b, hosts: [{pes: 30, mips: 1000}]}
vms:
  - {count: 2, mips: 1000, datacenter: a}
  - {count: 2, pool: 20, mips: 1000, datacenter: b}
workload: [{count: 2, length_mi: 13500}]
policies: {scaler: {interval_s: 15, kind: )" + std::string(scaler) +
                                                 "}}");
            QCOMPARE(results.metrics.scaling_actions, 0);
        }
    }

    /// The load is 5,000 MIPS.
    void demandIsMetInCapacity_data() {
        QTest::addColumn<QString>("vms");
        QTest::addColumn<double>("leased");
        const QString tenant = "{mips: 100, load: 0.1}";
        const QString workers = "{mips: 1000, count: 2, pool: 40}";
        QTest::newRow("a tenant first") << tenant + ", " + workers << 6.0;
        QTest::newRow("a tenant last") << workers + ", " + tenant << 6.0;
        QTest::newRow("a smaller pool")
            << "{mips: 1000, count: 2}, {mips: 500, count: 0, pool: 40}" << 8.0;
        QTest::newRow("a wider pool")
            << "{mips: 1000, count: 2}, {mips: 1000, pes: 2, count: 0, pool: 40}" << 3.0;
        // The wide VM is the newest, but without it too little would be left.
        QTest::newRow("shrinking") << "{mips: 1000, count: 4}, {mips: 1000, pes: 4}" << 2.0;
    }
    void demandIsMetInCapacity() {
        QFETCH(QString, vms);
        QFETCH(double, leased);
        for (const char* scaler : {"static", "ideal",
                                   "{kind: predictive, target: 1.02, "
                                   "trend_weight: 0, level_weight: 1}"}) {
            const Results results = Folder().run(
                "duration_s: 1200\nelasticity: {window_s: 60}\n"
                "datacenters: [{hosts: [{mips: 1000, pes: 100}]}]\n"
                "workload: [{arrival: {kind: periodic, every_s: 0.5}, length_mi: 2500}]\n"
                "policies: {scheduler: least-connections, scaler: " +
                std::string(scaler) + "}\nvms: [" + vms.toStdString() + "]");
            QCOMPARE(results.last_sample.vms - results.last_sample.draining, leased);
        }
    }

    /// The scaler's second VM has the tenant's room from 50 to 150 s.
    void aStartingVmWaitsForItsRoom() {
        const Results results = Folder().run(R"(
duration_s: 3600
datacenters: [{hosts: [{pes: 2, mips: 1000, power: {idle_w: 0, max_w: 2000}}]}]
vms: [{mips: 1000, pool: 1}, {mips: 1000, load: 1, start_s: 100}]
workload: [{count: 1, length_mi: 1000}]
policies: {scaler: {kind: scheduled, sizes: [{at_s: 50, vms: 2}, {at_s: 150, vms: 1}]}})");
        COMPARE_NEAR(results.metrics.energy_kwh, 3451.0 / 3600, 1e-12);
    }

    void tenantsTakeAHostInTurn() {
        const std::string yaml =
            "duration_s: 300\ndatacenters: [{hosts: [{mips: 1}]}]\nvms: [{mips: "
            "1, load: 1, start_s: 100}, {mips: 1, load: 1, lifetime_s: 10}]";
        QCOMPARE(Folder().run(yaml).metrics.vm_seconds, 210);
        QCOMPARE(Folder().run(yaml, {"vms.1.lifetime_s=100"}).metrics.vm_seconds, 300);
        VERIFY_CONTAINS(Folder().errorOf(yaml, {"vms.1.lifetime_s=101"}), "fits no host");
    }

    void aFailureDoesNotLengthenATenantsStay() {
        const std::string yaml =
            "duration_s: 1000\ndatacenters: [{outages: [{from_s: 90, to_s: "
            "91}], hosts: [{mips: 1}]}]\nvms: [{mips: 1, load: 1, lifetime_s: 100}]";
        QCOMPARE(Folder().run(yaml).metrics.vm_seconds, 99);
        QCOMPARE(Folder().run(yaml, {"datacenters.0.outages.0.to_s=500"}).metrics.vm_seconds, 90);
        // It is ready at 20 s, and leaves at 120 s while it boots again.
        QCOMPARE(Folder()
                     .run(yaml, {"vms.0.boot_s=20", "datacenters.0.outages.0.to_s=110"})
                     .metrics.vm_seconds,
                 100);
    }

    void aWaitForAVmThatFindsNoRoomIsNotBilled() {
        const std::string yaml = R"(
datacenters: [{hosts: [{pes: 2, mips: 1000}]}]
vms:
 - {name: small, mips: 1000, price_per_hour: 3600}
 - {name: wide, mips: 1000, pes: 2, start_s: 5000, wait_for_host: true, price_per_hour: 3600}
workload: [{count: 1, length_mi: 10000}, {count: 1, pes: 2, length_mi: 10000}])";
        const Results results = Folder().run(yaml);
        QCOMPARE(results.metrics.cost, 10);
        QCOMPARE(results.metrics.unfinished, 1);
        // If the room comes with a tenant's leaving, the wait is worth it.
        QCOMPARE(finishes(Folder().run(yaml, {"vms.small.load=1", "vms.small.lifetime_s=6000"})),
                 "6015 6015");
    }

    void aJobIsNotGivenUpWhileASureVmIsDue_data() {
        QTest::addColumn<QString>("edits");
        QTest::newRow("it starts late") << "vms.sure.start_s=20000";
        QTest::newRow("it boots slowly") << "vms.sure.boot_s=20000; policies.scheduler=mct; "
                                            "vms.spot.lifetime_s=1";
        QTest::newRow("spot VMs never boot") << "vms.sure.start_s=200000; vms.spot.boot_s=70";
        QTest::newRow("a schedule brings it")
            << "vms.sure.count=0; vms.sure.pool=1; "
               "policies.scaler={kind: scheduled, sizes: [{at_s: 20000, vms: 2}]}";
        QTest::newRow("an outage ends")
            << "datacenters=[{name: a, hosts: [{mips: 1000}]}, {name: b, hosts: [{mips: 2000}], "
               "outages: [{from_s: 0, to_s: 20000}]}]; vms.sure.datacenter=b; "
               "vms.spot.datacenter=a";
    }
    void aJobIsNotGivenUpWhileASureVmIsDue() {
        QFETCH(QString, edits);
        const Results results = Folder().run(
            "vms: [{name: spot, mips: 1000, lifetime_s: 60}, {name: sure, mips: 2000}]\n"
            "workload: [{count: 1, length_mi: 100000}]\npolicies: {scheduler: heft}",
            editsOf(edits));
        QCOMPARE(results.metrics.completed, 1);
    }

    /// Each VM does 2.5 s of work, though one is lost halfway and replaced.
    void aReplacementAddsToTheLoadOfTheVmThatWasLost() {
        const Results results = Folder().run(
            "vms: [{mips: 1, lifetime_s: 5.5}, {mips: 1}]\npolicies: {scheduler: by-index}\n"
            "workload: [{count: 20, length_mi: 0.25, arrival: {kind: periodic, every_s: 1, size: "
            "2}}]");
        QCOMPARE(results.metrics.vms_lost, 1);
        COMPARE_NEAR(results.metrics.imbalance, 0, 1e-12);
    }
};

LOTKA_TEST(FleetTest)
#include "fleet_test.moc"
