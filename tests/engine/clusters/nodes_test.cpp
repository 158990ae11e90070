#include "tests/engine/services/support.hpp"

using namespace lotka;
using namespace lotka::test;

/// Hosts that are leased, and VMs that reserve less than they may use.
class NodesTest : public QObject {
    Q_OBJECT

    /// One host of 2 PEs. The fleet goes from 1 to 3 at 95 s, and back at 305.
    static constexpr const char* growing = R"(
duration_s: 2000
datacenters: [{name: d, hosts: [{name: h, pool: 3, pes: 2, mips: 1, boot_s: 90}]}]
vms: [{name: v, pool: 9, mips: 1}]
workload: [{name: w, count: 1, length_mi: 1}]
policies:
  scaler: {kind: scheduled, sizes: [{at_s: 95, vms: 3}, {at_s: 305, vms: 1}]}
  host_scaler: cluster-autoscaler)";

    /// "1:100-910": each lease of a host, by host.
    static std::string hostLeasesOf(Results results) {
        std::ranges::stable_sort(results.host_leases, {}, &HostLease::host);
        std::vector<std::string> leases;
        for (const HostLease& lease : results.host_leases)
            leases.push_back(fmt::format("{}:{}-{}", lease.host, lease.leased_s, lease.released_s));
        return joined(leases, " ");
    }

private slots:
    void aHostComesForAWaitingVmAndGoesWhenUnneeded() {
        const Results results = Folder().run(growing);
        QCOMPARE(hostLeasesOf(results), "0:0-2000 1:100-910");
        QCOMPARE(results.metrics.host_seconds, 2810);
        QCOMPARE(results.metrics.vm_seconds, 2000 + (305 - 95) + (305 - 190));
        QCOMPARE(results.metrics.scaling_actions, 2);
        QCOMPARE(results.timeline[results.timeline.size() * 150 / 2000].hostless_vms, 1);
    }

    /// 2,000 s and 810 s are billed as 2,400 s and 1,200 s. A host draws 100 W only while leased.
    void rentAndPowerFollowTheLeases() {
        const Metrics metrics =
            Folder()
                .run(growing, {"datacenters.d.hosts.h.price_per_hour=3",
                               "datacenters.d.hosts.h.billing_s=600",
                               "datacenters.d.hosts.h.power={idle_w: 100, max_w: 100}"})
                .metrics;
        COMPARE_NEAR(metrics.cost, 3, 1e-12);
        COMPARE_NEAR(metrics.energy_kwh * joules_per_kwh, 281'000, 1e-12);
    }

    void aPendingVmCanBeWithdrawn() {
        const Results results = Folder().run(
            growing, {"policies.scaler.sizes=[{at_s: 95, vms: 3}, {at_s: 105, vms: 2}]"});
        QCOMPARE(results.metrics.peak_vms, 2);
        QCOMPARE(results.metrics.vms_unplaced, 0);
        QCOMPARE(hostLeasesOf(results), "0:0-2000 1:100-790");
    }

    /// Both hosts are a quarter full from the first scan, at 10 s. The first one's VM starts again
    /// on the second at 610 s, and its cloudlet keeps the first until 700 s.
    void vmsStartAgainElsewhereAndFinishTheirWork() {
        const Results results = Folder().run(R"(
duration_s: 1000
datacenters: [{hosts: [{count: 2, pes: 4, mips: 1}]}]
vms: [{count: 2, mips: 1, boot_s: 0}]
workload: [{count: 1, length_mi: 700}]
policies: {host_scaler: cluster-autoscaler})");
        QCOMPARE(hostLeasesOf(results), "0:0-700 1:0-1000");
        QCOMPARE(finishes(results), "700");
        QCOMPARE(results.metrics.vm_seconds, 700 + 1000 + 390);
    }

    /// The first host fails at 700 s, when the others would have too.
    void aSpareHostDoesNotFail() {
        const Results results =
            Folder().run(growing, {"policies.scaler=none", "duration_s=1000",
                                   "datacenters.d.hosts.h.failures={up_s: 700, repair_s: 1e6}"});
        QCOMPARE(hostLeasesOf(results), "0:0-1000 1:700-1000");
        QCOMPARE(results.metrics.availability, 1000.0 / 1300);
    }

    void callersThatFillTheHostsAreNamed_data() {
        QTest::addColumn<QString>("edits");
        QTest::newRow("on demand") << "";
        QTest::newRow("with a host scaler") << "policies.host_scaler=cluster-autoscaler";
        QTest::newRow("knative") << "policies.scaler=knative; vms.front.count=2";
    }
    void callersThatFillTheHostsAreNamed() {
        QFETCH(QString, edits);
        const Results results = Folder().run(R"(
duration_s: 100
datacenters: [{hosts: [{pes: 2, mips: 1}]}]
vms: [{name: front, count: 0, pool: 9, mips: 1}, {name: db, count: 0, pool: 9, mips: 1}]
services: [{name: front, length_mi: 1, calls: [{to: db}]}, {name: db, length_mi: 1}]
workload: [{count: 2, service: front}]
policies: {scaler: on-demand})",
                                             editsOf(edits));
        QCOMPARE(results.metrics.completed, 0);
        QCOMPARE(results.warnings.size(), 1U);
        VERIFY_CONTAINS(results.warnings.at(0), "any VM of 'db' while VMs of 'front' waited");
    }

    /// Three hosts of 2 PEs hold the first VM and five more.
    void aPoolThatAllHostsCannotHoldIsNamed() {
        const Study study = Folder().load(growing, {"datacenters.d.hosts.h.pool=2"});
        VERIFY_CONTAINS(study.warnings.at(0).message, "only 5 of the 9 in the pool");
    }

    void aPoolThatRunsOutOnDemandIsNamedUnlessCapped() {
        constexpr const char* crowd = R"(
vms: [{name: f, count: 0, pool: 2, mips: 1}]
workload: [{count: 3, length_mi: 1}]
policies: {scaler: on-demand})";
        VERIFY_CONTAINS(Folder().run(crowd).warnings.at(0), "no spare VM of 'f' left");
        QVERIFY(Folder().run(crowd, {"policies.scaler.max_vms=2"}).warnings.empty());
    }

    void theGroupThatWastesLeastGrows() {
        const Results results = Folder().run(
            growing,
            {"datacenters.d.hosts=[{pes: 2, mips: 1}, {count: 0, pool: 1, pes: 8, mips: 1}, "
             "{count: 0, pool: 1, pes: 1, mips: 1}]",
             "duration_s=300"});
        QCOMPARE(hostLeasesOf(results), "0:0-300 2:100-300");
    }

    /// The call at 1 s has a host at 10 + 90 s, and a VM 2 s later.
    void aFunctionWaitsForItsNode() {
        for (const char* scaler : {"on-demand", "knative"})
            QCOMPARE(finishes(Folder().run(growing, {"datacenters.d.hosts.h.count=0",
                                                     "vms.v.count=0", "vms.v.boot_s=2",
                                                     "workload.w.arrival={kind: at, time_s: 1}",
                                                     std::string("policies.scaler=") + scaler})),
                     "103");
    }

    void aScriptLeasesAndReleases() {
        const Results results = Folder().run(
            growing, {"policies.host_scaler={kind: script, file: " +
                      sourcePath("resources/templates/host_scaler.lua").string() + "}"});
        QCOMPARE(hostLeasesOf(results), "0:0-2000 1:100-310");
        const Folder folder;
        folder.write("bad.lua", "function scale_hosts(hosts) return {lease = {hosts[1]}} end");
        VERIFY_CONTAINS(
            folder.errorOf(growing, {"policies.host_scaler={kind: script, file: bad.lua}"}),
            "leased host 0, which is ready");
    }

    /// The script gives each host back while its VM boots, and always has another booting.
    void aScalerThatNeverLetsAVmBootRunsOutOfChances() {
        const Folder folder;
        folder.write("fickle.lua", R"(
function scale_hosts(hosts)
  local lease, release = {}, {}
  for _, host in ipairs(hosts) do
    if host.state == 'spare' and #lease == 0 then lease = {host} end
    if host.state == 'ready' then table.insert(release, host) end
  end
  return {lease = lease, release = release}
end)");
        const Results results = folder.run(R"(
datacenters: [{hosts: [{count: 1, pool: 3, pes: 1, mips: 1, boot_s: 15}]}]
vms: [{mips: 1, boot_s: 60}]
workload: [{count: 1, length_mi: 1}]
policies: {host_scaler: {kind: script, file: fickle.lua, interval_s: 10}})");
        QCOMPARE(results.metrics.unfinished, 1);
        QCOMPARE(results.reasons.back(), "no VM became ready");
    }

    /// With the VM, the hosts have 75% and 90% of their CPU left, and 75% and 50% of their RAM.
    void kubernetesScoresCpuAndRam() {
        const auto hostUnder = [](const std::string& placement) {
            return Folder()
                .run(R"(
datacenters: [{hosts: [{pes: 4, mips: 1, ram_mb: 4}, {pes: 10, mips: 1, ram_mb: 2}]}]
vms: [{mips: 1, ram_mb: 1}]
workload: [{count: 1, length_mi: 1}])",
                     {"policies.placement=" + placement})
                .leases.at(0)
                .host;
        };
        QCOMPARE(hostUnder("least-allocated"), 0U);
        QCOMPARE(hostUnder("most-allocated"), 1U);
        QCOMPARE(hostUnder("most-free"), 1U);
    }

    /// Requests of 3 and 1 share 4 MIPS as that, until the first is done at 10 s. The second has
    /// then 20 MI left, and the whole host.
    void aCrowdedHostIsSharedByRequests() {
        const Results results =
            runTable("[{mips: 4, request_mips: 3}, {mips: 4, request_mips: 1}]",
                     "length_mi\n30\n30\n", "datacenters: [{hosts: [{mips: 4}]}]");
        QCOMPARE(finishes(results), "10 15");
    }

    /// One busy pod uses 400% of its request, which against a target of 100% asks for four.
    void hpaDividesByTheRequest() {
        const Results results = Folder().run(R"(
duration_s: 20
vms: [{pool: 9, mips: 4, request_mips: 1}]
workload: [{count: 1, length_mi: 1000}]
policies: {scaler: {kind: hpa, target: 1}})");
        QCOMPARE(results.metrics.peak_vms, 4);
    }

    void whatCannotWorkIsRefused_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("message");
        QTest::newRow("too wide")
            << "vms.v.pes=3"
            << "no host could hold one of these VMs, even if it were empty: it needs 3 PEs";
        QTest::newRow("no request") << "vms.v.request_mips=0"
                                    << "request_mips";
        QTest::newRow("above the limit") << "vms.v.request_mips=2"
                                         << "above the 1 MIPS";
        QTest::newRow("a planner") << "policies.scheduler=heft"
                                   << "ahead of time";
        QTest::newRow("no hosts") << "datacenters=[]"
                                  << "there are none";
    }
    void whatCannotWorkIsRefused() {
        QFETCH(QString, edits);
        QFETCH(QString, message);
        VERIFY_CONTAINS(Folder().errorOf(growing, editsOf(edits)), message.toStdString());
    }
};

LOTKA_TEST(NodesTest)
#include "nodes_test.moc"
