#include "engine/core/random.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// No scaler strands work, and no waiting that comes to nothing is billed. Every expected value is
/// worked by hand, with the scaler deciding every 100 s unless a case says otherwise.
class StrandingTest : public QObject {
    Q_OBJECT

private slots:
    void workGetsAVmThatCanTakeIt_data() {
        QTest::addColumn<QString>("vms");
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("policies");
        QTest::addColumn<QString>("expected");
        QTest::newRow("a VM stays for the work that is bound to it")
            << "[{count: 2, mips: 1}]"
            << "arrival_s,length_mi,vm\n0,1,0\n50,1,1"
            << "scheduler: bound, scaler: {kind: step, interval_s: 10}"
            << "1 51";
        QTest::newRow("a bound VM of a pool is leased, after those numbered before it")
            << "[{pool: 2, mips: 1}]"
            << "length_mi,vm\n1,2"
            << "scheduler: bound, scaler: step"
            << "101";
        QTest::newRow("the wide VM that was released at 100 is leased again at 300")
            << "[{mips: 1}, {mips: 1, pes: 4}]"
            << "arrival_s,length_mi,pes\n0,1,1\n250,1,4"
            << "scaler: step"
            << "1 301";
        QTest::newRow("it is not cancelled while it boots, from 100 to 350")
            << "[{mips: 1}, {count: 0, pool: 1, mips: 1, pes: 4, boot_s: 250}]"
            << "length_mi,pes\n1,4"
            << "scaler: step"
            << "351";
        QTest::newRow("it is not drained while wide work waits in the central queue")
            << "[{mips: 1, sharing: space}, {mips: 1, pes: 4, sharing: space}]"
            << "length_mi,pes\n150,2\n1,4"
            << "scheduler: fcfs, scaler: {kind: step, lower: 0.7}"
            << "150 151";
        QTest::newRow("a balancer's 2,000 ticks do not use up the scaler's chances")
            << "[{mips: 1, sharing: space}, {count: 0, pool: 1, mips: 1, pes: 4}]"
            << "length_mi,pes\n1,4"
            << "scaler: step, balancer: {kind: honeybee, interval_s: 0.05}"
            << "101";
    }

    void workGetsAVmThatCanTakeIt() {
        QFETCH(QString, vms);
        QFETCH(QString, table);
        QFETCH(QString, policies);
        QFETCH(QString, expected);
        QCOMPARE(finishes(runTable(vms.toStdString(), table.toStdString(),
                                   "policies: {" + policies.toStdString() + "}")),
                 expected.toStdString());
    }

    void aBoundVmGoesOnceItsWorkIsDone() {
        // VM 1 gets its last work at 50, is drained at once and goes at 51. VM 0 stays until 96.
        const Results results =
            runTable("[{count: 2, mips: 1}]", "arrival_s,length_mi,vm\n50,1,1\n95,1,0",
                     "policies: {scheduler: bound, scaler: {kind: step, interval_s: 10}}");
        QCOMPARE(results.metrics.vm_seconds, 51.0 + 96);
    }

    void waitingForAVmThatNeverComesIsNotBilled_data() {
        QTest::addColumn<QString>("host");
        QTest::newRow("it fits no host") << "{pes: 64, mips: 1, ram_mb: 1000}";
        QTest::newRow("it would fit but for the VM that always stays") << "{pes: 4, mips: 1}";
    }

    /// One VM at 1 a second, whose only work takes 6 s.
    void waitingForAVmThatNeverComesIsNotBilled() {
        QFETCH(QString, host);
        const Results results =
            runTable("[{mips: 1}, {count: 0, pool: 1, mips: 1, pes: 4, ram_mb: 2000}]",
                     "length_mi,pes\n6,1\n1,4",
                     "policies: {scaler: step}\ndatacenters: [{prices: {vm_s: 1}, hosts: [" +
                         host.toStdString() + "]}]");
        QCOMPARE(finishes(results), "6 -"s);
        QCOMPARE(results.metrics.cost, 6.0);
        QCOMPARE(results.horizon_s, 6.0);
        QVERIFY(results.timeline.back().time_s <= 6);
        VERIFY_CONTAINS(results.reasons.back(), "needs 4 PEs");
    }

    /// The worker is lost at 1000, and when the outage ends at 1005 a tenant takes its room. The
    /// scaler's 1,000 further decisions are in vain, however many replacements came before.
    void theDowntimeAfterALossCountsButNoWaitBeyondIt() {
        for (const int earlier_losses : {0, 40}) {
            std::string outages;
            for (int i = 1; i <= earlier_losses; ++i)
                outages += fmt::format("{{from_s: {}, to_s: {}}}, ", 20 * i, 20 * i + 9);
            const Results results = runTable(
                "[{name: tenant, mips: 1, load: 1, start_s: 1002, wait_for_host: true}, "
                "{name: worker, mips: 1, boot_s: 2}]",
                "length_mi\n5000",
                "policies: {scaler: step}\ndatacenters: [{hosts: [{pes: 1, mips: 1}], outages: [" +
                    outages + "{from_s: 1000, to_s: 1005}]}]");
            QCOMPARE(finishes(results), "-"s);
            QCOMPARE(results.horizon_s, 1005.0);
        }
    }

    /// The outage loses a VM that is replaced at once. The narrow VM's boot is no replacement's,
    /// and the wide VM finds no host, so the run ends with the only work that can run.
    void anEarlierLossDoesNotMakeAWaitInVainCount() {
        const Results results =
            runTable("[{mips: 1, datacenter: a}, {mips: 1, datacenter: b}, {mips: 1, datacenter: "
                     "a, boot_s: 900}, "
                     "{mips: 1, pes: 4, start_s: 950, wait_for_host: true}]",
                     "length_mi,pes\n6,1\n1,4",
                     "datacenters: [{name: a, hosts: [{pes: 4, mips: 1}]}, {name: b, hosts: "
                     "[{mips: 1}], outages: [{from_s: 1, to_s: 2}]}]");
        QCOMPARE(results.metrics.vms_lost, 1.0);
        QCOMPARE(finishes(results), "6 -"s);
        QCOMPARE(results.horizon_s, 6.0);
    }

    void aTenantsDrawnBootDecidesNoRefusal() {
        for (int seed = 1; seed <= 6; ++seed)
            QCOMPARE(
                Folder().errorOf(
                    "datacenters: [{hosts: [{pes: 2, mips: 1}]}]\nvms: [{mips: 1}, {mips: 1, load: "
                    "1, lifetime_s: 10, boot_s: {kind: uniform, min: 1, max: 9}}, {mips: 1, "
                    "start_s: 15.5}]\nworkload: [{count: 4, length_mi: 50}]",
                    {"seed=" + std::to_string(seed)}),
                ""s);
    }

    void nothingIsUnfinishedWhileAPoolCouldTakeIt() {
        const Folder folder;
        for (std::size_t seed = 0; seed < 120; ++seed) {
            Random random(seed, 0, "stranding");
            const auto any = [&](const std::vector<const char*>& choices) -> std::string {
                return random.pick(choices);
            };
            const std::string boot_s = any({"0", "8"});
            const std::string scheduler =
                any({"round-robin", "mct", "fcfs", "min-min", "heft", "rb2b"});
            const std::string yaml =
                fmt::format("seed: {}\nvms: [{{pool: 3, mips: 4, sharing: space}}, {{count: {}, "
                            "pool: 1, mips: 4, pes: 4, boot_s: {}}}]\n"
                            "workload: [{{count: 20, arrival: {{kind: uniform, to_s: 300}}, "
                            "length_mi: 9, pes: {{kind: choice, values: [1, 1, 2, 4]}}}}]\n"
                            "policies: {{scheduler: {}, scaler: {{kind: {}, interval_s: 3}}}}",
                            seed, seed % 2, boot_s, scheduler,
                            any({"step", "alvec", "target, stabilization_s: 0"}));
            QVERIFY2(folder.run(yaml).metrics.completed == 20, yaml.c_str());
        }
    }
};

LOTKA_TEST(StrandingTest)
#include "stranding_test.moc"
