#include "engine/io/yaml/yaml.hpp"
#include "tests/engine/policies/consolidation_cases.hpp"

using namespace lotka;
using namespace lotka::test;

namespace {

/// 120 VMs under `pack`, with a daily wave and noise.
std::string wanderingDay() {
    return "duration_s: 86400\n" + linearHosts(30) +
           "vms: [{count: 120, mips: 250, ram_mb: 8192, load: {kind: wander, mean: 0.3, amplitude: "
           "0.6, stddev: 0.08}}]\npolicies: {consolidator: {kind: pack}}";
}

} // namespace

/// The consolidator `pack`: which hosts it empties, and how it keeps to its limit.
class PackConsolidatorTest : public QObject {
    Q_OBJECT

private slots:
    /// Two steady VMs on a host each. Emptying one saves its idle power less its sleeping power.
    void packEmptiesAHostOnlyIfSleepingSaves() {
        const std::string yaml = "duration_s: 3000\n" + linearHosts(2, 1) +
                                 "vms: [{count: 2, mips: 400, load: 0.5}]\n"
                                 "policies: {placement: most-free, consolidator: pack}";
        const auto moves = [&](const std::string& sleep_w) {
            return Folder()
                .run(yaml, {"datacenters.0.hosts.0.power.sleep_w=" + sleep_w})
                .vm_migrations.size();
        };
        QCOMPARE(moves("10"), 1U);
        QCOMPARE(moves("100"), 0U);
    }

    /// Twelve steady VMs of 300 MIPS, on hosts that cost 0.2 W for each MIPS at full load, fit one
    /// of 4,000 MIPS that costs 0.075.
    void packEndsOnTheMostEfficientHost() {
        const Results results = Folder().run(
            "duration_s: 3000\ndatacenters: [{hosts: [{count: 12, mips: 1000, sleep_when_empty: "
            "true, power: {idle_w: 100, max_w: 200}}, {count: 3, pes: 4, mips: 1000, "
            "sleep_when_empty: true, power: {idle_w: 200, max_w: 300}, overcommit: {cpu: 3}}]}]\n"
            "vms: [{count: 12, mips: 1000, load: 0.3}]\npolicies: {placement: first-fit, "
            "consolidator: pack}");
        COMPARE_NEAR(results.last_sample.power_w, 290, 1e-9);
        QCOMPARE(results.metrics.vm_migrations, 12.0);
    }

    /// Two hosts at 10% draw 20 W, and one at 20% would draw 100 W.
    void packEmptiesAHostOnlyIfThatSavesPower() {
        const Results results = Folder().run(
            "duration_s: 3000\ndatacenters: [{hosts: [{count: 2, mips: 1000, sleep_when_empty: "
            "true, "
            "power: {table_w: [5, 10, 100, 100, 100, 100, 100, 100, 100, 100, 100]}}]}]\n"
            "vms: [{count: 2, mips: 100, load: 1}]\npolicies: {consolidator: pack}");
        QCOMPARE(results.metrics.vm_migrations, 0.0);
    }

    void packKeepsToItsLimitOfSlatah_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<double>("limit");
        QTest::newRow("a daily wave") << "seed=11" << 0.001;
        QTest::newRow("noisy") << "seed=12; vms.web.load.stddev=0.2" << 0.001;
        QTest::newRow("no wave") << "seed=13; vms.web.load.amplitude=0" << 0.001;
        QTest::newRow("a looser limit") << "seed=14; policies.consolidator.slatah=0.005" << 0.005;
    }

    /// A headroom that is too wide would meet the limit too, and waste energy.
    void packKeepsToItsLimitOfSlatah() {
        QFETCH(QString, edits);
        QFETCH(double, limit);
        const Study study = loadStudy(
            sourcePath("scenarios/consolidation.yaml"),
            editsOf("variants=[{name: a}]; figures=[]; policies.consolidator=pack; " + edits));
        const double slatah = simulate(study.cases[0], {}).metrics.slatah;
        QVERIFY2(slatah > limit / 4 && slatah <= limit, qPrintable(QString::number(slatah)));
    }

    void aWiderFixedHeadroomTakesMoreEnergy() {
        const auto under = [](const std::string& headroom) {
            return Folder().run(wanderingDay(), {"policies.consolidator.headroom=" + headroom});
        };
        const Results tight = under("0"), wide = under("5");
        QVERIFY(tight.metrics.energy_kwh < 0.9 * wide.metrics.energy_kwh);
        QVERIFY(tight.metrics.slatah > wide.metrics.slatah);
    }

    /// A VM is busy or idle, though its readings are all near 0.4.
    void packLeavesRoomForTheBurstsOfCloudlets() {
        const Results results =
            Folder().run(wanderingDay(), {"vms=[{count: 40, mips: 250, ram_mb: 8192}]",
                                          "workload=[{length_mi: {kind: exponential, mean: 5000}, "
                                          "arrival: {kind: poisson, rate_per_s: 0.8}}]"});
        QVERIFY(results.metrics.vm_migrations > 0 && results.metrics.slatah <= 0.001);
    }

    /// On each crest, some VMs are busy for a whole interval. They are no excuse for a shortage.
    void packHoldsItsLimitUnderAWaveOfCloudlets() {
        const Results results = Folder().run(
            wanderingDay(),
            {"datacenters.0.hosts.0.pes=4", "vms=[{count: 40, mips: 1000, ram_mb: 8192}]",
             "workload=[{length_mi: {kind: exponential, mean: 20000}, arrival: {kind: wave, "
             "min_rate_per_s: 0.1, max_rate_per_s: 1.8, period_s: 14400}}]"});
        QVERIFY2(results.metrics.slatah <= 0.001, exactText(results.metrics.slatah).c_str());
    }

    /// The VM runs one cloudlet at a time, so it never asks for more than its first host has in
    /// all. But each takes twice as long there.
    void packMovesAWorkerOffAHostWithSlowerPes() {
        const Results results = Folder().run(
            "duration_s: 3000\ndatacenters: [{hosts: [{pes: 4, mips: 1000, bandwidth_mbps: 1000, "
            "overcommit: {cpu: 10}}, {pes: 4, mips: 2000, bandwidth_mbps: 1000}]}]\nvms: [{mips: "
            "2000, pes: 2, ram_mb: 9}]\nworkload: [{length_mi: 200000, arrival: {kind: periodic, "
            "every_s: 300}}]\npolicies: {consolidator: pack, placement: first-fit}");
        QCOMPARE(movesOf(results), "0>1");
        COMPARE_NEAR(results.hosts.at(0).short_s, 200, 1);
        QCOMPARE(results.hosts.at(1).short_s, 0.0);
    }

    /// A resizer grows VMs between two of pack's decisions, so no headroom is enough.
    void packEmptiesNoHostWhileEvenAWideHeadroomFails() {
        const Results results = Folder().run(
            wanderingDay(),
            {"datacenters.0.hosts.0.pes=4", "vms=[{count: 40, mips: 1000, ram_mb: 8192}]",
             "policies.resizer={kind: threshold, max_pes: 4}",
             "workload=[{length_mi: {kind: exponential, mean: 100000}, arrival: {kind: wave, "
             "min_rate_per_s: 0.02, max_rate_per_s: 0.32, period_s: 21600}}]"});
        int outrun = 0;
        for (const Decision& decision : results.decisions) {
            const std::size_t last_word = decision.reason.rfind(' ') + 1;
            if (decision.policy == "pack" && std::stod(decision.reason.substr(last_word)) > 6) {
                VERIFY_CONTAINS(decision.reason, " 0 emptied");
                ++outrun;
            }
        }
        QVERIFY(outrun > 0);
    }

    /// The widest headroom would take a fifth more energy.
    void aFullDatacenterCostsNoEnergyInAnother() {
        Node tree = parseYaml(wanderingDay(), "");
        tree.set({"datacenters", "0", "name"}, Node::scalar("a"));
        tree.set({"vms", "0", "datacenter"}, Node::scalar("a"));
        tree.set({"datacenters", "1"}, parseYaml("{name: b, hosts: [{mips: 1000, overcommit: {cpu: "
                                                 "2}, power: {idle_w: 0, max_w: 0}}]}",
                                                 ""));
        tree.set({"vms", "1"}, parseYaml("{datacenter: b, count: 2, mips: 1000, load: 1}", ""));
        const Results results = Folder().run(writeYaml(tree));
        COMPARE_NEAR(results.metrics.energy_kwh, Folder().run(wanderingDay()).metrics.energy_kwh,
                     0.02);
        VERIFY_CONTAINS(results.warnings.at(0), "above the consolidator's limit");
    }

    /// Its own host draws 4.8 kWh.
    void aVmThatIsTooFastForAnyHostCostsOnlyItsOwn() {
        Node tree = parseYaml(wanderingDay(), "");
        tree.set({"vms", "1"}, parseYaml("{mips: 1100, load: 1}", ""));
        COMPARE_NEAR(Folder().run(writeYaml(tree)).metrics.energy_kwh,
                     Folder().run(wanderingDay()).metrics.energy_kwh + 4.8, 0.03);
    }
};

LOTKA_TEST(PackConsolidatorTest)
#include "pack_consolidator_test.moc"
