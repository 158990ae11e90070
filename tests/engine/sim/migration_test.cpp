#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;

namespace {

/// Two hosts of one PE of 1,000 MIPS that draw 100 to 200 W. A VM of 1,000 MB takes 16 s between
/// them: 8,000 Mbit at half of 1,000 Mbit/s.
constexpr const char* two_hosts =
    "datacenters: [{hosts: [{name: h, count: 2, mips: 1000, ram_mb: 4000, bandwidth_mbps: 1000, "
    "sleep_when_empty: true, power: {idle_w: 100, max_w: 200}, overcommit: {cpu: 10, bandwidth: "
    "10}}]}]\n";

/// A scenario whose consolidator returns `moves` at 10 s, and nothing later.
std::string withMovesAtTen(const Folder& folder, const std::string& moves, const std::string& rest,
                           const std::string& policies = {}) {
    folder.write("m.lua", "function consolidate(hosts, cloud) if cloud.time_s == 10 then return " +
                              moves + " end end");
    return two_hosts + rest +
           "\npolicies: {placement: first-fit, consolidator: {kind: script, file: m.lua, "
           "interval_s: 10}" +
           policies + "}";
}

double joulesOf(const Results& results) {
    return results.metrics.energy_kwh * 3.6e6;
}

} // namespace

/// Overcommit, tenants and live migration, worked by hand.
class MigrationTest : public QObject {
    Q_OBJECT

private slots:
    void cloudletsSlowDownOnAnOvercommittedHost_data() {
        QTest::addColumn<QString>("vms");
        QTest::addColumn<QString>("finish");
        QTest::addColumn<double>("slatah");
        // 500 MIPS each until 10 s; the second then has the host for its last 5,000 MI.
        QTest::newRow("two share it") << "[{count: 2, mips: 1000}]"
                                      << "10 15" << 10.0 / 15;
        // Both cloudlets share the host's 1,000 MIPS, and the VM never gets its 2,000.
        QTest::newRow("a PE is capped") << "[{mips: 2000}]"
                                        << "10 15" << 1.0;
        // 1,000 and 250 asked are scaled to 800 and 200.
        QTest::newRow("a tenant takes its part") << "[{mips: 1000}, {mips: 1000, load: 0.25}]"
                                                 << "12.5 18.75" << 1.0;
    }

    void cloudletsSlowDownOnAnOvercommittedHost() {
        QFETCH(QString, vms);
        QFETCH(QString, finish);
        QFETCH(double, slatah);
        const Results results =
            Folder().run("datacenters: [{hosts: [{mips: 1000, overcommit: {cpu: 2}}]}]\nvms: " +
                         vms.toStdString() +
                         "\nworkload: [{count: 1, length_mi: 5000}, {count: 1, length_mi: 10000}]");
        QCOMPARE(finishes(results), finish.toStdString());
        COMPARE_NEAR(results.metrics.slatah, slatah, 1e-12);
    }

    /// 20, 60 and 100% for 300 s each draw 120, 160 and 200 W.
    void powerFollowsATenantsTrace() {
        const Folder folder;
        folder.write("vm", "20\n60\n100\n");
        const Results results = folder.run(
            std::string(two_hosts) + "duration_s: 900\nvms: [{mips: 1000, load: {file: vm}}]");
        COMPARE_NEAR(joulesOf(results), 300 * (120 + 160 + 200), 1e-12);
        COMPARE_NEAR(results.metrics.utilization, 0.6, 1e-12);
        QCOMPARE(results.metrics.active_hosts_mean, 1.0);
        QCOMPARE(results.metrics.slatah, 0.0);
    }

    /// It loses a tenth of 16 s. The source draws 200 W for 10 s and 190 W for 16 s; the target
    /// 100 W for those 16 s and 200 W for the last 75.6.
    void aMovingVmRunsSlowerAndHoldsBothHosts() {
        const Folder folder;
        const Results results =
            folder.run(withMovesAtTen(folder, "{{vm = hosts[1].residents[1], host = hosts[2]}}",
                                      "vms: [{mips: 1000, ram_mb: 1000}]\n"
                                      "workload: [{count: 1, length_mi: 100000}]"));
        QCOMPARE(finishes(results), "101.6");
        COMPARE_NEAR(joulesOf(results), 2000 + 190 * 16 + 1600 + 200 * 75.6, 1e-12);
        const Metrics& metrics = results.metrics;
        QCOMPARE(metrics.vm_migrations, 1.0);
        QCOMPARE(metrics.host_shutdowns, 1.0);
        QCOMPARE(metrics.slatah, 0.0);
        COMPARE_NEAR(metrics.slatah_cloudsim, 16 / 117.6, 1e-12);
        COMPARE_NEAR(metrics.pdm, 1.6 / 101.6, 1e-12);
        COMPARE_NEAR(metrics.active_hosts_mean, 117.6 / 101.6, 1e-12);
        QCOMPARE(results.vm_migrations.at(0).end_s, 26.0);
        QCOMPARE(results.leases.at(0).host, 0U);
    }

    /// The target wakes until 15 s. The copy then takes 8 s at full bandwidth, at half speed.
    void aMoveWaitsForItsTargetToWake() {
        const Folder folder;
        const Results results = folder.run(
            withMovesAtTen(folder, "{{vm = 0, host = 1}}",
                           "migration: {bandwidth_share: 1, speed: 0.5}\nvms: [{mips: 1000, "
                           "ram_mb: 1000}]\nworkload: [{count: 1, length_mi: 100000}]"),
            {"datacenters.0.hosts.h.wake_s=5"});
        QCOMPARE(results.vm_migrations.at(0).end_s, 23.0);
        QCOMPARE(finishes(results), "104");
    }

    /// It leaves at 20 s, in the middle of its move, and both hosts sleep from then on.
    void aVmThatIsReleasedWhileItMovesFreesBothHosts() {
        const Folder folder;
        const Results results = folder.run(withMovesAtTen(
            folder, "{{vm = 0, host = 1}}",
            "duration_s: 100\nvms: [{mips: 1000, ram_mb: 1000, load: 1, lifetime_s: 20}]"));
        QCOMPARE(results.vm_migrations.at(0).end_s, 20.0);
        QVERIFY(!results.vm_migrations[0].has_arrived);
        COMPARE_NEAR(joulesOf(results), 2000 + 1900 + 1000, 1e-12);
        QCOMPARE(results.last_sample.active_hosts, 0.0);
    }

    /// The hosts have RAM for two, so the third starts when they leave.
    void aVmMayWaitForAHost() {
        const std::string yaml = std::string(two_hosts) +
                                 "duration_s: 100\nvms: [{name: v, count: 3, mips: 1000, ram_mb: "
                                 "3000, load: 0.5, lifetime_s: 30}]";
        VERIFY_CONTAINS(Folder().errorOf(yaml), "VM 3 of 3 fits no host");
        const Results results = Folder().run(yaml, {"vms.v.wait_for_host=true"});
        QCOMPARE(results.leases.at(2).leased_s, 30.0);
        QCOMPARE(results.metrics.vm_seconds, 90.0);
    }

    void anImpossibleMoveIsRefused_data() {
        QTest::addColumn<QString>("moves");
        QTest::addColumn<QString>("message");
        QTest::newRow("to its own host") << "{{vm = 0, host = 0}}"
                                         << "the VM is there already";
        QTest::newRow("to a full host") << "{{vm = 0, host = 1}}"
                                        << "does not fit there";
        QTest::newRow("to no host") << "{{vm = 0, host = 2}}"
                                    << "there is no such host";
        QTest::newRow("of no VM") << "{{vm = 7, host = 1}}"
                                  << "no such VM";
        QTest::newRow("without a host") << "{{vm = 0}}"
                                        << "a move whose host is nil";
        QTest::newRow("outside a list") << "{vm = 0, host = 1}"
                                        << "a move outside a list";
    }

    void anImpossibleMoveIsRefused() {
        QFETCH(QString, moves);
        QFETCH(QString, message);
        const Folder folder;
        VERIFY_CONTAINS(
            folder.errorOf(withMovesAtTen(
                folder, moves.toStdString(),
                "duration_s: 100\nvms: [{count: 2, mips: 1000, ram_mb: 3000, load: 1}]")),
            message.toStdString());
    }
};

LOTKA_TEST(MigrationTest)
#include "migration_test.moc"
