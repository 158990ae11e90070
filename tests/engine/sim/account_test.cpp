#include "engine/sim/meters/machines/billing.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Leases, their cost, and the metrics of each datacenter and VM group, all worked by hand.
class AccountTest : public QObject {
    Q_OBJECT

private slots:
    void aLeaseCostsItsSecondsAndItsResourcesOnce() {
        Scenario scenario;
        scenario.datacenters = {{"free"}, {"priced", Prices{.vm_s = 0.5, .ram_mb = 0.01}}};
        scenario.vms.emplace_back();
        Lease lease{.datacenter = 1, .leased_s = 5, .released_s = 15, .spec = {{.ram_mb = 100}}};
        QCOMPARE(costOf(scenario, lease), 10 * 0.5 + 100 * 0.01);
        lease.datacenter = 0;
        QCOMPARE(costOf(scenario, lease), 0.0);
    }

    /// In a, one VM runs 0-4 and 4-10. In b, one runs 0-2, and two more are leased at 1 and never
    /// finish booting.
    void eachDatacenterAndGroupHasItsShare() {
        const Results results =
            runTable("[{name: x, mips: 1, sharing: space, ram_mb: 5, datacenter: a}, {name: y, "
                     "mips: 1, datacenter: b},"
                     " {name: z, count: 2, mips: 1, start_s: 1, boot_s: 50, datacenter: b}]",
                     "length_mi\n4\n2\n6",
                     "policies: {router: round-robin}\n"
                     "datacenters: [{name: a, prices: {vm_s: 1}, hosts: [{mips: 1, ram_mb: 20, "
                     "power: {idle_w: 0, max_w: 360}}]},"
                     " {name: b, prices: {vm_s: 2}, hosts: [{pes: 4, mips: 1}]}]");
        const auto row = [](const NamedMetrics& part, std::span<const Metric> metrics) {
            std::string text = part.name;
            for (const Metric& metric : metrics)
                text += fmt::format(" {:.4g}", metric.of(part.metrics));
            return text;
        };
        // completed, response (3), wait, execution, utilization (3), VM time, peak, cost, energy
        QCOMPARE(row(results.datacenters[0], datacenterMetrics().first(13)),
                 "a 2 7 10 10 2 5 1 0.25 nan 10 1 10 0.001"s);
        QCOMPARE(row(results.datacenters[1], datacenterMetrics().first(13)),
                 "b 1 2 2 2 0 2 0.07143 nan nan 28 3 56 nan"s);
        QCOMPARE(row(results.groups[2], groupMetrics().first(3)), "z 18 2 36"s);
        QCOMPARE(results.metrics.cost, 66.0);
        const Lease& last = results.leases.back();
        QCOMPARE(fmt::format("{} {} {} {} {} {} {}", last.vm, last.group, last.datacenter,
                             last.host, last.leased_s, last.ready_s, last.released_s),
                 "3 2 1 1 1 51 10"s);
    }

    /// VM 1 boots until 5. The first cloudlet runs 0-3 on VM 0, is swapped out, and goes on at 5.
    void aCloudletThatMovedShowsWhereItFirstStarted() {
        const Results results =
            runTable("[{mips: 1, slots: 1}, {mips: 1, slots: 1, boot_s: 5}]", "length_mi\n10\n10",
                     "policies: {scheduler: {kind: two-level, residency_s: 3}}");
        QCOMPARE(starts(results), "0 3"s);
        QCOMPARE(vmsOf(results), "0 0"s);
        QCOMPARE(finishes(results), "12 13"s);
        QCOMPARE(results.cloudlets[0].last_vm, 1U);
    }
};

LOTKA_TEST(AccountTest)
#include "account_test.moc"
