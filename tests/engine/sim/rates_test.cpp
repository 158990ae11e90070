#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;

namespace {

/// One hour of work at 1 kW, in the datacenter `a`. Hosts without a VM draw nothing.
constexpr const char* two_powered_sites = R"(
datacenters:
 - {name: a, carbon_g_per_kwh: 100, prices: {kwh: 5, vm_s: 0.001},
    hosts: [{mips: 1000, sleep_when_empty: true, power: {idle_w: 0, max_w: 1000}}]}
 - {name: b, hosts: [{mips: 1000, sleep_when_empty: true, power: {idle_w: 0, max_w: 1000}}]}
vms: [{name: v, mips: 1000, datacenter: a}]
workload: [{name: w, count: 1, length_mi: 3600000}])";

/// Two datacenters that each draw 1 kW for two hours.
constexpr const char* two_grids = R"(
duration_s: 7200
datacenters:
 - {name: a, carbon_g_per_kwh: {file: a.csv}, hosts: [&h {mips: 1, power: {idle_w: 1000, max_w: 1000}}]}
 - {name: b, carbon_g_per_kwh: {file: b.csv}, hosts: [*h]}
vms: [{mips: 1}]
workload: [{name: w, count: 1, length_mi: 1}])";

void writeGrids(const Folder& folder) {
    folder.write("a.csv", "time,ci\n2024-01-01T01:00:00Z,100\n2024-01-01T02:00:00Z,100\n"
                          "2024-01-01T03:00:00Z,300\n");
    folder.write("b.csv", "time,ci\n2024-01-01T00:00:00Z,900\n2024-01-01T01:00:00Z,100\n"
                          "2024-01-01T02:00:00Z,100\n2024-01-01T03:00:00Z,500\n");
}

std::string warningsOf(const Study& study) {
    std::string text;
    for (const Problem& warning : study.warnings)
        text += warning.message + "\n";
    return text;
}

/// -1 stands for an empty metric.
double orEmpty(double value) {
    return std::isnan(value) ? -1 : value;
}

} // namespace

/// Prices, carbon and power: what enters `cost`, what is unknown, and on which clock.
class RatesTest : public QObject {
    Q_OBJECT

private slots:
    void aMetricThatNeedsAnUnstatedRateIsEmpty_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<double>("cost");
        QTest::addColumn<double>("carbon");
        QTest::addColumn<double>("energy");
        QTest::addColumn<QString>("reason");
        const QString in_b = "vms.v.datacenter=b; ";
        const QString rated =
            in_b + "datacenters.b.carbon_g_per_kwh=0; datacenters.b.prices.kwh=0.1; ";
        QTest::newRow("rent and electricity") << "" << 8.6 << 0.1 << 1.0 << "";
        QTest::newRow("no rates") << in_b + "seed=1" << -1.0 << -1.0 << 1.0
                                  << "carbon is empty, as 'b' drew power";
        QTest::newRow("no rent") << rated + "seed=1" << -1.0 << 0.0 << 1.0
                                 << "in 'b', which has no price vm_s";
        QTest::newRow("a rent of 0")
            << rated + "datacenters.b.prices.vm_s=0" << 0.1 << 0.0 << 1.0 << "";
        QTest::newRow("by the hour")
            << rated + "vms.v.price_per_hour=3.96" << 4.06 << 0.0 << 1.0 << "";
        QTest::newRow("no price of electricity")
            << in_b + "datacenters.b.carbon_g_per_kwh=7; vms.v.price_per_hour=1" << -1.0 << 0.007
            << 1.0 << "has no price kwh";
        QTest::newRow("no price of RAM")
            << rated + "datacenters.b.prices.vm_s=0; datacenters.a.prices.ram_mb=1; vms.v.ram_mb=8"
            << -1.0 << 0.0 << 1.0 << "no price ram_mb";
        QTest::newRow("no price of data")
            << rated + "vms.v.price_per_hour=1; datacenters.a.prices.transfer_gb=1; "
                       "workload.w.input_mb=1"
            << -1.0 << 0.0 << 1.0 << "no price transfer_gb";
        QTest::newRow("no power model")
            << rated + "vms.v.price_per_hour=1; datacenters.b.hosts.0.power=null" << -1.0 << -1.0
            << -1.0 << "energy is empty";
        QTest::newRow("a sleeping host draws")
            << "datacenters.b.hosts.0.power.sleep_w=8" << -1.0 << -1.0 << 1.008 << "'b' drew power";
    }
    void aMetricThatNeedsAnUnstatedRateIsEmpty() {
        QFETCH(QString, edits);
        QFETCH(double, cost);
        QFETCH(double, carbon);
        QFETCH(double, energy);
        QFETCH(QString, reason);
        const Results results = Folder().run(two_powered_sites, editsOf(edits));
        COMPARE_NEAR(orEmpty(results.metrics.cost), cost, 1e-12);
        COMPARE_NEAR(orEmpty(results.metrics.carbon_kg), carbon, 1e-12);
        COMPARE_NEAR(orEmpty(results.metrics.energy_kwh), energy, 1e-12);
        QCOMPARE(results.warnings.empty(), reason.isEmpty());
        VERIFY_CONTAINS(joined(results.warnings), reason.toStdString());
    }

    void policiesDoNotTakeAnUnknownPriceForZero() {
        const std::string vms = "vms=[{mips: 1000, datacenter: b}, {mips: 1000, datacenter: a}]";
        QCOMPARE(vmsOf(Folder().run(two_powered_sites, {vms, "policies.router=cheapest"})), "1");
        VERIFY_CONTAINS(Folder().errorOf(two_powered_sites,
                                         {vms, "policies.scheduler={kind: ga, cost_weight: 1}"}),
                        "plans cannot be compared by cost");
    }

    void aSleepingHostDrawsItsSleepPower() {
        const Results results = Folder().run(
            "duration_s: 20\ndatacenters: [{hosts: [{mips: 1, sleep_when_empty: true, power: "
            "{idle_w: 200, max_w: 200, sleep_w: 8}}]}]\nvms: [{mips: 1, load: 0, lifetime_s: 10}]");
        COMPARE_NEAR(results.metrics.energy_kwh * 3.6e6, 2080, 1e-12);
        COMPARE_NEAR(results.hosts[0].energy_j, 2080, 1e-12);
    }

    void aHostThatIsDownDrawsNothingAndIsNoShutdown() {
        const Results results = Folder().run(
            "duration_s: 3600\ndatacenters: [{outages: [{from_s: 1800, to_s: 7200}], hosts: "
            "[{count: 2, mips: 1, power: {idle_w: 1000, max_w: 1000}}]}]\nvms: [{mips: 1, load: "
            "1}]");
        QCOMPARE(results.metrics.host_shutdowns, 0);
        for (const HostRecord& host : results.hosts) {
            COMPARE_NEAR(host.energy_j / 3.6e6, 0.5, 1e-12);
            QCOMPARE(host.shutdowns, 0U);
        }
    }

    void aTenantIsInUseOnceItIsReady() {
        const std::string yaml = "duration_s: 50\ndatacenters: [{hosts: [{mips: 1}]}]\n"
                                 "vms: [{mips: 1, price_per_hour: 3600, billed: used, load: 0.5}]";
        QCOMPARE(Folder().run(yaml).metrics.cost, 50);
        QCOMPARE(Folder().run(yaml, {"vms.0.boot_s=20"}).metrics.cost, 30);
        QCOMPARE(Folder().run(yaml, {"vms.0.boot_s=90"}).metrics.cost, 0);
    }

    /// Three leases of 1,700 s are taken back, and the last has 300 s.
    void aSpotVmThatIsTakenBackEarlyIsFree() {
        const std::string yaml =
            "duration_s: 5400\nvms: [{mips: 1, price_per_hour: 1, lifetime_s: 1700, "
            "free_if_taken_s: 3600}]\nworkload: [{count: 1, length_mi: 1}]";
        COMPARE_NEAR(Folder().run(yaml).metrics.cost, 300.0 / 3600, 1e-12);
        COMPARE_NEAR(Folder().run(yaml, {"vms.0.free_if_taken_s=1700"}).metrics.cost, 1.5, 1e-12);
        // A host's failure is not the provider taking it back.
        const Results failing = Folder().run(
            yaml, {"datacenters=[{hosts: [{mips: 1, failures: {up_s: 1000, repair_s: 0}}]}]"});
        COMPARE_NEAR(failing.metrics.cost, 1.5, 1e-12);
    }

    void seriesShareOneClock_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<double>("carbon");
        QTest::newRow("from 1:00") << "" << 0.4;
        QTest::newRow("both cut") << "datacenters.a.carbon_g_per_kwh.cut_from_s=3600; "
                                     "datacenters.b.carbon_g_per_kwh.cut_from_s=3600"
                                  << 1.0;
        QTest::newRow("one placed") << "datacenters.b.carbon_g_per_kwh.cut_from_s=0" << 1.2;
        QTest::newRow("with a log from 2:00") << "workload=[{file: log.csv}]" << 1.0;
    }
    void seriesShareOneClock() {
        QFETCH(QString, edits);
        QFETCH(double, carbon);
        const Folder folder;
        writeGrids(folder);
        folder.write("log.csv", "arrival_s,length_mi\n2024-01-01T02:00:00Z,1\n");
        COMPARE_NEAR(folder.run(two_grids, editsOf(edits)).metrics.carbon_kg, carbon, 1e-12);
    }

    void seriesOfOtherDaysAreRefused() {
        const Folder folder;
        writeGrids(folder);
        folder.write("b.csv", "time,ci\n2023-01-01 00:00,100\n2023-01-01 01:00,100\n");
        VERIFY_CONTAINS(folder.errorOf(two_grids), "its times end before those of 'a.csv' begin");
        QCOMPARE(folder.errorOf(two_grids, {"datacenters.b.carbon_g_per_kwh.cut_from_s=0"}), "");
    }

    void sourcesOfTheSameHoursShareOneClock() {
        const Folder folder;
        const std::string yaml = "vms: [{mips: 1}]\nworkload: [{file: a.csv}, {file: b.csv}]";
        folder.write("a.csv", "arrival_s,length_mi\n2024-01-01 10:01,1\n");
        folder.write("b.csv", "arrival_s,length_mi\n2024-01-01 10:00,1\n2024-01-01 10:02,1\n");
        QCOMPARE(starts(folder.run(yaml)), "60 0 120");
        folder.write("a.csv", "arrival_s,length_mi\n1998-01-01 10:01,1\n");
        QCOMPARE(starts(folder.run(yaml)), "0 0 120");

        folder.write("rates.csv", "time,count\n2024-01-01 10:01,600\n2024-01-01 10:02,0\n");
        const Results results = folder.run(
            yaml, {"workload.0={length_mi: 0.001, arrival: {kind: rates, file: rates.csv}}"});
        QVERIFY(results.cloudlets[0].arrival_s > 60 && results.cloudlets[0].arrival_s < 62);
    }

    void aSeriesThatRunsOutIsWarnedOf() {
        const Folder folder;
        writeGrids(folder);
        QCOMPARE(warningsOf(folder.load(two_grids, {"duration_s=10800"})), "");
        VERIFY_CONTAINS(warningsOf(folder.load(two_grids, {"duration_s=864000"})),
                        "the series ends after 10,800 s");
        // Only the run shows how long drawn work takes.
        const Results results =
            folder.run(two_grids, {"duration_s=null",
                                   "workload.w.length_mi={kind: uniform, min: 2e4, max: 3e4}"});
        VERIFY_CONTAINS(joined(results.warnings), "'a.csv': the series ends after 10,800 s");
    }
};

LOTKA_TEST(RatesTest)
#include "rates_test.moc"
