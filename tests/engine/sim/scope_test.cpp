#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Under a router, a scheduler sees and leases only what is its datacenter's.
class ScopeTest : public QObject {
    Q_OBJECT

    static std::string twoDatacenters() {
        return "datacenters: [{name: a, prices: {vm_s: 1}, hosts: [{pes: 8, mips: 4000}]},"
               " {name: b, prices: {vm_s: 1}, hosts: [{pes: 64, mips: 4000}]}]\n";
    }

    static std::string logOf(const Results& results) {
        std::vector<std::string> lines;
        for (const Decision& decision : results.decisions)
            lines.push_back(decision.reason);
        return joined(lines, "; ");
    }

private slots:
    void aSchedulerLeasesOnlyInItsOwnDatacenter_data() {
        QTest::addColumn<QString>("fast");
        QTest::addColumn<double>("cost");
        // 90,000 MI take 180 s on a slow VM, and 22.5 s on a fast one. Every VM costs 1 a second.
        QTest::newRow("a pool of b is not a's")
            << "{count: 0, pool: 4, mips: 4000, datacenter: b}" << 2 * 180.0;
        QTest::newRow("an open pool gives a VM in a, though b has more room")
            << "{count: 0, pool: 4, mips: 4000}" << 3 * 22.5;
    }

    void aSchedulerLeasesOnlyInItsOwnDatacenter() {
        QFETCH(QString, fast);
        QFETCH(double, cost);
        const Results results = runTable(
            "[{mips: 500, datacenter: a}, {mips: 500, datacenter: b}, " + fast.toStdString() + "]",
            "length_mi\n90000",
            twoDatacenters() +
                "policies: {router: round-robin, scheduler: {kind: queue-pso, evaluations: 200}}");
        QCOMPARE(results.metrics.cost, cost);
    }

    /// a has one VM, and b one that is ready, three that boot and five in a pool. The cloudlets go
    /// to a, b and a.
    void aScriptCountsOnlyItsOwnDatacenter() {
        const Folder folder;
        folder.write(
            "count.lua",
            "function schedule(cloudlet, vms, cloud) log(cloud.vms, cloud.booting, cloud.spare, "
            "cloud.busy, cloud.cloudlets, cloud.running) return vms[1] end");
        const Results results = folder.run(
            twoDatacenters() +
            "vms: [{mips: 1, datacenter: a}, {mips: 1, datacenter: b}, {count: 3, pool: 5, mips: "
            "1, boot_s: 9, datacenter: b}]\n"
            "workload: [{count: 3, length_mi: 1}]\n"
            "policies: {router: round-robin, scheduler: {kind: script, file: count.lua}}");
        QCOMPARE(logOf(results), "1 0 0 0 1 0; 4 3 5 0 1 0; 1 0 0 1 2 1"s);
    }

    void oneDatacenterLooksLikeTheWholeCloud() {
        const Folder folder;
        const std::string look = "log(cloud.vms, cloud.busy, cloud.cloudlets, cloud.waiting, "
                                 "cloud.completed, cloud.spare)";
        folder.write("arrival.lua",
                     "function schedule(_, vms, cloud) " + look + " return vms[#vms] end");
        folder.write(
            "plan.lua",
            "function plan(all, vms, cloud) " + look +
                " local to = {} for i = 1, #all do to[i] = vms[i % #vms + 1] end return to end");
        for (const std::string script : {"arrival.lua", "plan.lua"}) {
            const std::string yaml =
                "datacenters: [{hosts: [{pes: 64, mips: 1000}]}]\nvms: [{count: 2, pool: 4, mips: "
                "1000, boot_s: 2}]\n"
                "workload: [{count: 40, length_mi: 4000, arrival: {kind: uniform, to_s: 90}},"
                " {workflow: montage, tasks: 14, count: 3, arrival: {kind: uniform, to_s: 60}}]\n"
                "policies: {scaler: {kind: step, interval_s: 7}, scheduler: {kind: script, file: " +
                script + "}}";
            QCOMPARE(logOf(folder.run(yaml, {"policies.router=round-robin"})),
                     logOf(folder.run(yaml)));
        }
    }
};

LOTKA_TEST(ScopeTest)
#include "scope_test.moc"
