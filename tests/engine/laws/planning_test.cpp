#include "engine/workload/workflow_shapes.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/random_scenario.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;

namespace {

/// Two datacenters 2 s apart, each with one VM and a priced link of 8 Mbit/s, or 1 MB/s.
constexpr const char* linked = R"(
network: {regions: [x, y], latency_ms: [[0, 2000], [2000, 0]]}
datacenters:
 - {name: a, region: x, link_mbps: 8, prices: {transfer_gb: 100}, hosts: [{mips: 1000}]}
 - {name: b, region: y, link_mbps: 8, prices: {transfer_gb: 10}, hosts: [{mips: 1000}]}
vms: [{name: a, mips: 1000, datacenter: a}, {name: b, mips: 1000, datacenter: b}]
workload: [{name: w, file: w.dax, region: x}])";

/// A batch that a search can work out exactly, with any of the features that it has to count.
std::string pricedWorld(std::size_t seed) {
    Random random(seed, 0, "planning");
    const auto maybe = [&](const std::string& text) { return random.below(2) == 0 ? text : ""; };
    const bool is_workflow = random.below(2) == 0;
    const bool prices_electricity = random.below(2) == 0;
    const std::size_t sites = 1 + random.below(3);
    std::string yaml = fmt::format("seed: {}\nnetwork: world\n{}datacenters:\n", seed,
                                   maybe("duration_s: 90000\n"));
    for (std::size_t i = 0; i < sites; ++i)
        yaml += fmt::format(
            "  - {{name: d{}, region: {}, pue: 1.{}, {}prices: {{vm_s: 0.0{}, transfer_gb: {}{}}}, "
            "hosts: [{{count: 2, pes: 8, mips: 4, power: {{{}, sleep_w: 5}}{}}}]}}\n",
            i, anyOf(random, {"europe", "asia", "africa"}), random.below(9),
            is_workflow && sites > 1 ? "" : maybe("link_mbps: 4, "), random.below(9),
            random.below(90),
            prices_electricity ? anyOf(random, {", kwh: 900", ", kwh: {file: p.csv}"}) : "",
            anyOf(random, {"idle_w: 50, max_w: 90", "table_w: [50, 90, 100]"}),
            maybe(", sleep_when_empty: true"));
    yaml += "vms:\n";
    for (std::size_t i = 0; i < sites; ++i)
        yaml += fmt::format("  - {{count: 2, datacenter: d{}, mips: {}, pes: {}{}{}}}\n", i,
                            1 + random.below(4), 1 + random.below(2),
                            anyOf(random, {"", ", billed: used", ", billed: busy",
                                           ", billed: busy, billing_s: 4, price_per_call: 0.3"}),
                            maybe(", boot_s: 3"));
    // A lone datacenter gets its cloudlets one by one, as their inputs end.
    return yaml + fmt::format(
                      "workload: [{{region: europe, {}, output_mb: {{kind: exponential, mean: 2}}, "
                      "arrival: {{kind: at, time_s: 5}}{}{}}}]\n"
                      "policies: {{scheduler: {{kind: {}, evaluations: 60, energy_weight: 1, "
                      "cost_weight: 1}}}}",
                      is_workflow ? "tasks: 14, reference_mips: 1, workflow: " +
                                        random.pick(workflowShapes())
                                  : "count: 9, length_mi: {kind: exponential, mean: 20}",
                      is_workflow || sites > 1 ? ", input_mb: {kind: exponential, mean: 2}" : "",
                      maybe(", checkpoint: {every_mi: 6, takes_mi: 1}"),
                      anyOf(random, {"ga", "pso", "anneal", "aco", "nsga2", "queue-pso",
                                     "de, start: heft", "aco, start: heft"}));
}

} // namespace

/// Plans against everything that the simulator charges and delays.
class PlanningTest : public QObject {
    Q_OBJECT

    static void compareWithPlan(const Results& results) {
        QVERIFY(!results.search.is_estimate);
        COMPARE_NEAR(results.search.chosen.makespan_s, results.metrics.makespan_s, 1e-9);
        if (results.metrics.energy_kwh > 0)
            COMPARE_NEAR(results.search.chosen.energy_kwh / results.metrics.energy_kwh, 1, 1e-9);
        if (results.search.chosen.cost > 0)
            COMPARE_NEAR(results.search.chosen.cost, results.metrics.cost, 1e-9);
    }

private slots:
    void aSearchCountsWhatTheRunWill_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("metric");
        QTest::addColumn<double>("expected");
        // In each, VM b looks the better until the feature is counted.
        const QString by_cost =
            "policies.scheduler={kind: ga, cost_weight: 1, makespan_weight: 0}; ";
        QTest::newRow("transfers")
            << by_cost + "workload.w.input_mb=1000; datacenters.a.prices.transfer_gb=0; "
                         "datacenters.b.prices.transfer_gb=100"
            << "cost" << 1.1;
        QTest::newRow("electricity")
            << by_cost + "datacenters.a.prices.kwh=1; datacenters.b.prices.kwh=5"
            << "cost" << 2.2;
        QTest::newRow("pue")
            << "policies.scheduler={kind: ga, energy_weight: 1, makespan_weight: 0}; "
               "datacenters.b.pue=2"
            << "energy_kwh" << 1.1;
        const QString far = "network={regions: [x, y], latency_ms: [[0, 0], [9e5, 0]]}; "
                            "datacenters.b.region=y; datacenters.b.hosts.0.mips=2000; "
                            "vms.b.mips=1100; policies.scheduler=";
        QTest::newRow("the trip back") << far + "ga"
                                       << "makespan_s" << 3600.0;
    }
    void aSearchCountsWhatTheRunWill() {
        QFETCH(QString, edits);
        QFETCH(QString, metric);
        QFETCH(double, expected);
        const std::string yaml = R"(
datacenters:
 - {name: a, hosts: [{mips: 1000, power: {idle_w: 0, max_w: 1100}}]}
 - {name: b, hosts: [{mips: 1000, power: {idle_w: 0, max_w: 1000}}]}
vms:
 - {name: a, mips: 1000, datacenter: a, price_per_hour: 1.1, billed: used}
 - {name: b, mips: 1000, datacenter: b, price_per_hour: 1, billed: used}
workload: [{name: w, count: 1, length_mi: 3600000}])";
        const Results results = Folder().run(yaml, editsOf(edits));
        COMPARE_NEAR(metricNamed(metric.toStdString()).of(results.metrics), expected, 1e-12);
        compareWithPlan(results);
        if (metric == "makespan_s")
            QCOMPARE(vmsOf(Folder().run(yaml, editsOf(edits + "; policies.scheduler=heft"))), "0");
    }

    void aPlanThatIsCalledExactIs() {
        const Folder folder;
        folder.write("p.csv", "time_s,price\n0,900\n20,100\n50,4000\n99000,1\n");
        for (std::size_t seed = 0; seed < 200; ++seed) {
            const std::string yaml = pricedWorld(seed);
            compareWithPlan(folder.run(yaml));
            QVERIFY2(!QTest::currentTestFailed(), yaml.c_str());
        }
    }

    /// Each VM would get 500 MIPS alone, and gets 250 beside the other.
    void anEstimateAndAMissedLimitAreSaid() {
        const Results results =
            Folder().run("datacenters: [{hosts: [{mips: 500, overcommit: {cpu: 4}}]}]\n"
                         "vms: [{mips: 1000, count: 2, price_per_hour: 3600}]\n"
                         "workload: [{count: 2, length_mi: 10000}]\n"
                         "policies: {scheduler: {kind: ga, deadline_s: 25, budget: 50}}");
        QCOMPARE(results.search.chosen.makespan_s, 20);
        QVERIFY(results.search.is_estimate);
        QCOMPARE(joined(results.warnings, "; "),
                 "ga has only an estimate of its plans and its front, as hosts are overcommitted; "
                 "the run missed the deadline of 25 s: a batch took 40 s; "
                 "the run missed the budget of 50: it cost 80");
    }

    void workflowDataUsesTheLinksAndPricesOfBothDatacenters() {
        const Folder folder;
        // Round-robin sends task 1 to b: 1 s, 10 s on the links, 2 s of latency, 1 s, and 2 s back.
        folder.write("w.dax", daxOf({1, 1}, {{0, 1, 1e7}}));
        const Results alone = folder.run(linked);
        COMPARE_NEAR(alone.metrics.makespan_s, 16, 1e-12);
        COMPARE_NEAR(alone.datacenters[0].metrics.transfer_cost, 1, 1e-12);
        COMPARE_NEAR(alone.metrics.cost, 1.1, 1e-12);
        COMPARE_NEAR(folder.run(linked, {"datacenters.b.link_mbps=4"}).metrics.makespan_s, 26,
                     1e-12);
        QCOMPARE(folder.run(linked, {"transfers=none"}).metrics.cost, 0);

        // Tasks 1 and 3 are in b, and their data shares the links for 20 s.
        folder.write("w.dax", daxOf({1, 1, 1, 1}, {{0, 1, 1e7}, {0, 2, 1e7}, {0, 3, 1e7}}));
        QCOMPARE(starts(folder.run(linked)), "0 23 1 23");
    }

    /// Task 1 leaves b for a at 6 s, when its data and that of task 2 have each crossed 2.5 MB.
    /// That of task 2 then has the link of a to itself for 7.5 s, and 2 s of latency.
    void dataThatIsNoLongerNeededLeavesTheLinks() {
        const Folder folder;
        folder.write("w.dax", daxOf({1, 1, 1}, {{0, 1, 1e7}, {0, 2, 1e7}}));
        const Results results = folder.run(
            linked,
            {"datacenters=[{name: a, region: x, link_mbps: 8, hosts: [{mips: 1000}]}, "
             "{name: b, region: y, outages: [{from_s: 6, to_s: 99}], hosts: [{mips: 1000}]}, "
             "{name: c, region: y, hosts: [{mips: 1000}]}]",
             "vms=[{mips: 1000, datacenter: a}, {mips: 1000, datacenter: b}, "
             "{mips: 1000, datacenter: c}]"});
        QCOMPARE(starts(results), std::string("0 6 15.5"));
    }

    /// Each VM lasts 5 s, and its data takes 10.
    void aTaskThatCanNeverStartIsGivenUpWhateverItsRetries() {
        const Folder folder;
        folder.write("w.dax", daxOf({1, 1}, {{0, 1, 1e7}}));
        const Results results =
            folder.run("vms: [{count: 2, mips: 1000, bandwidth_mbps: 8, lifetime_s: 5}]\n"
                       "workload: [{file: w.dax, retries: 3}]");
        QCOMPARE(results.metrics.unfinished, 1);
        VERIFY_CONTAINS(results.reasons[results.cloudlets[1].reason], "before it could start");
    }

    /// Many plans cost the same here, so that a change of rounding would pick another.
    void theTenantsPlaceInTheListSwaysNoPlan() {
        const std::string rest = R"(
datacenters: [{prices: {vm_s: 0.1, ram_mb: 0.001}, hosts: [{count: 3, pes: 8, mips: 4}]}]
workload:
 - {name: stream, count: 40, length_mi: 12, arrival: {kind: uniform, to_s: 90},
    pes: {kind: choice, values: [1, 2, 3, 4]}}
policies:
  scheduler: {kind: nsga2, evaluations: 30}
  admission: lv-gate
  scaler: {kind: alvec, interval_s: 3}
)";
        const std::string workers = "{name: v0, pool: 5, ram_mb: 1024, mips: 3, "
                                    "price_per_hour: 900, billing_min_s: 30, billed: used}";
        const std::string tenants =
            "{name: tenants, count: 3, mips: 4, ram_mb: 512, start_s: 0.5, "
            "boot_s: 2, billed: used, load: {kind: uniform, min: 0, max: 1}}";
        const Folder folder;
        QCOMPARE(starts(folder.run(rest + "vms: [" + tenants + ", " + workers + "]")),
                 starts(folder.run(rest + "vms: [" + workers + ", " + tenants + "]")));
    }
};

LOTKA_TEST(PlanningTest)
#include "planning_test.moc"
