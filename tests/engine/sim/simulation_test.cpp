#include "engine/policies/declared.hpp"
#include "engine/sim/loop/event_loop.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

namespace {

const RunOptions with_records{.recording = {1000, SIZE_MAX, true}};

Scenario scenarioOf(const std::string& yaml, const std::vector<std::string>& edits = {}) {
    return Folder().load(yaml, edits).cases[0];
}

/// Leaves each decision to the caller of `advance`, who writes it to `answer`.
class AskingScheduler : public ArrivalScheduler {
public:
    AskingScheduler(const PolicyContext& context, const VmId& answer)
        : context_(context), answer_(answer) {}

    VmId schedule(const Cloud& /*cloud*/, CloudletId /*cloudlet*/,
                  std::span<const VmId> /*vms*/) override {
        context_.pause();
        return answer_;
    }

private:
    const PolicyContext& context_;
    const VmId& answer_;
};

/// The same for a placement, which is asked deep within a scaler's decision.
class AskingPlacement : public Placement {
public:
    explicit AskingPlacement(const PolicyContext& context) : context_(context) {}

    std::uint32_t place(std::span<const Host> /*hosts*/, const VmRequest& /*vm*/) override {
        context_.pause();
        return 0;
    }

private:
    const PolicyContext& context_;
};

} // namespace

/// A run as an object: advanced in pieces, measured, steered and paused. All is worked by hand.
class SimulationTest : public QObject {
    Q_OBJECT
    using Halt = Simulation::Halt;

private slots:
    /// One VM of 1 MIPS at 1 a second has three cloudlets of 10 MI in line. At 15 s one of 2 MI is
    /// added, and the second, which is half done, is cancelled. The rest end at 25 and 27 s.
    void aRunIsAdvancedMeasuredAndSteered() {
        const Scenario scenario = scenarioOf("vms: [{mips: 1, sharing: space, price_per_hour: "
                                             "3600}]\nworkload: [{count: 3, length_mi: 10}]");
        Simulation run(scenario, with_records);
        QCOMPARE(run.advance(4), Halt::AtTime);
        QCOMPARE(run.advance(15), Halt::AtTime);
        QCOMPARE(run.now(), 15.0);
        QCOMPARE(run.cloud().totals().present, 2);
        const Metrics midway = run.measure().metrics;
        QCOMPARE(fmt::format("{} {} {} {} {}", midway.completed, midway.unfinished,
                             midway.wait_mean_s, midway.cost, midway.utilization),
                 "1 2 0 15 1"s);

        QCOMPARE(run.add({.length_mi = 2}), 3U);
        run.cancel(1);
        QCOMPARE(run.advance(), Halt::Ended);
        const Results results = run.measure();
        QCOMPARE(finishes(results), "10 - 25 27"s);
        QCOMPARE(results.reasons[results.cloudlets[1].reason], "it was cancelled"s);
        QCOMPARE(results.metrics.response_mean_s, (10 + 25 + 12) / 3.0);
        QCOMPARE(results.metrics.wait_mean_s, (0 + 15 + 10) / 3.0);
        QCOMPARE(results.metrics.cost, 27.0);
        QCOMPARE(results.metrics.work_share, 22.0 / 32);
        VERIFY_CONTAINS(tablesOf(results)["cloudlets.csv"], "\n3,source0,0,15,25,27,completed");
    }

    void aCloudletIsCancelledWhereverItIs_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<double>("at_s");
        QTest::addColumn<int>("state");
        QTest::addColumn<QString>("finishes");
        const auto row = [](const char* name, const char* edits, double at_s, CloudletState state,
                            const char* finishes) {
            QTest::newRow(name) << edits << at_s << static_cast<int>(state) << finishes;
        };
        using enum CloudletState;
        const char* far = "network={regions: [a], latency_ms: [[2000]]}; workload.0.region=a; "
                          "datacenters=[{region: a, hosts: [{mips: 1}]}]";
        row("on its VM", "", 1, OnVm, "10 - 20");
        row("running", "", 14, Running, "10 - 24");
        row("without a VM", "vms.0.boot_s=5", 1, AtBroker, "15 - 25");
        row("in a queue", "policies.scheduler=fcfs", 1, Queued, "10 - 20");
        row("in a rank queue", "policies.scheduler=two-level", 1, Queued, "10 - 20");
        row("in a batch",
            "policies.scheduler={kind: min-min, window_s: 5}; "
            "workload.0.arrival={kind: at, time_s: 1}",
            2, Queued, "15 - 25");
        row("planned for a VM that boots", "policies.scheduler=heft; vms.0.boot_s=5", 1, AtBroker,
            "15 - 25");
        row("on its way out", far, 1, Outbound, "12 - 22");
        row("on its way back", far, 23, Returning, "12 - 32");
        row("as it completes", "", 20, Completed, "10 20 30");
    }

    /// Three cloudlets of 10 s share a VM in turn, and the second is cancelled.
    void aCloudletIsCancelledWhereverItIs() {
        QFETCH(QString, edits);
        QFETCH(double, at_s);
        QFETCH(int, state);
        const Scenario scenario =
            scenarioOf("vms: [{mips: 1, sharing: space}]\nworkload: [{count: 3, length_mi: 10}]",
                       editsOf(edits));
        Simulation run(scenario, with_records);
        run.advance(at_s);
        QCOMPARE(static_cast<int>(run.cloud().stateOf(1)), state);
        run.cancel(1);
        run.advance();
        QTEST(QString::fromStdString(finishes(run.measure())), "finishes");
        QCOMPARE(run.cloud().totals().present + run.cloud().totals().busy, 0);
    }

    void aCancelledTaskTakesItsDescendantsAlong() {
        const Folder folder;
        folder.write("w.dax", daxOf({10, 10, 10, 10}, {{0, 1, 0}, {1, 2, 0}}));
        for (const std::string scheduler : {"round-robin", "heft"}) {
            const Study study = folder.load(
                "vms: [{count: 2, mips: 1000}]\nworkload: [{file: w.dax}]\npolicies: {scheduler: " +
                scheduler + "}");
            Simulation run(study.cases[0], with_records);
            run.cancel(1, 15);
            run.advance();
            const Results results = run.measure();
            QCOMPARE(finishes(results), "10 - - 10"s);
            QCOMPARE(results.horizon_s, 15.0);
            QCOMPARE(results.reasons[results.cloudlets[2].reason],
                     "it depends on task t1, which never finished"s);
        }
    }

    /// The drawn cloudlet alone would leave room for only a few values in the percentiles' store.
    void bornCloudletsCountInThePercentiles() {
        const Scenario scenario =
            scenarioOf("vms: [{mips: 1}]\nworkload: [{count: 1, length_mi: 1}]");
        Simulation run(scenario);
        for (int length = 2; length <= 1000; ++length)
            run.add({.length_mi = 1.0 * length}, 1000.0 * length);
        run.advance();
        QCOMPARE(run.measure().metrics.response_p95_s, 950.0);
    }

    void aPolicyLeavesItsDecisionsToTheCaller() {
        Scenario scenario = scenarioOf("vms: [{mips: 1}, {mips: 2}]\nworkload: [{count: 2, "
                                       "length_mi: 4, arrival: {kind: periodic, every_s: 3}}]");
        VmId answer = no_vm;
        scenario.scheduler.make = [&](const PolicyContext& context) {
            return std::make_unique<AskingScheduler>(context, answer);
        };
        Simulation run(scenario, with_records);
        QCOMPARE(run.advance(), Halt::AtDecision);
        answer = 1;
        QCOMPARE(run.advance(1), Halt::AtTime);
        QCOMPARE(run.advance(), Halt::AtDecision);
        QCOMPARE(run.now(), 3.0);
        QCOMPARE(run.measure().metrics.completed, 1.0);
        answer = 0;
        QCOMPARE(run.advance(), Halt::Ended);
        QCOMPARE(finishes(run.measure()), "2 7"s);

        Simulation wrong(scenario);
        wrong.advance();
        answer = 9;
        QVERIFY_THROWS_EXCEPTION(PolicyError, wrong.advance());
        QVERIFY_THROWS_EXCEPTION(PolicyError, wrong.advance());
        QVERIFY_THROWS_EXCEPTION(PolicyError, wrong.measure());
    }

    void aRunPausesWithinAScalersDecisionAndCanBeDroppedThere() {
        Scenario scenario = scenarioOf(
            "datacenters: [{hosts: [{pes: 4, mips: 1}]}]\nvms: [{mips: 1, pool: 3}]\nworkload: "
            "[{count: 9, length_mi: 100}]\npolicies: {scaler: {kind: step, signal: backlog, "
            "interval_s: 10}}");
        scenario.placement.make = policies::make<Placement, AskingPlacement>;
        Simulation run(scenario);
        for (const double time_s : {0.0, 10.0, 20.0}) {
            QCOMPARE(run.advance(), Halt::AtDecision);
            QCOMPARE(run.now(), time_s);
        }
        QCOMPARE(run.measure().metrics.vm_seconds, 30.0);
    }

    /// A client gives up on a VM that boots for 60 s, and tries again, with and without a scaler.
    void steeringEndsAWaitForAVm() {
        for (const std::string scaler : {"none", "step"}) {
            const Scenario scenario =
                scenarioOf("vms: [{mips: 1, boot_s: 60}]\nworkload: [{count: 1, length_mi: 5}]",
                           {"policies.scaler=" + scaler});
            Simulation gives_up(scenario), retries(scenario);
            for (Simulation* run : {&gives_up, &retries}) {
                run->advance(30);
                run->cancel(0);
            }
            retries.add({.length_mi = 5});
            gives_up.advance();
            retries.advance();
            QCOMPARE(gives_up.measure().metrics.vm_seconds, 30.0);
            QCOMPARE(retries.measure().metrics.vm_seconds, 65.0);
            QCOMPARE(retries.measure().metrics.response_mean_s, 35.0);
        }
    }

    /// The first cloudlet ends at 5 s, and the second is too wide for the only VM that fits.
    void aTimeoutThatIsNotNeededCostsNothing() {
        const Scenario scenario = scenarioOf(
            "datacenters: [{hosts: [{pes: 2, mips: 1}]}]\nvms: [{mips: 1}, {count: 0, pool: 1, "
            "pes: "
            "2, mips: 1}]\nworkload: [{count: 1, length_mi: 5}, {count: 1, length_mi: 5, pes: "
            "2}]\npolicies: {scaler: step}");
        Simulation run(scenario);
        run.cancel(0, 5000);
        run.advance(100);
        run.cancel(0, 10);
        run.advance();
        QCOMPARE(run.measure().metrics.vm_seconds, 5.0);
    }

    /// Its 2 MB in and 1 MB out take 2 s and 1 s on 8 Mbit/s, around 4 s of work.
    void aBornCloudletCarriesItsData() {
        const Scenario scenario =
            scenarioOf("datacenters: [{link_mbps: 8, hosts: [{mips: 1}]}]\nvms: "
                       "[{mips: 1}]\nworkload: [{count: 1, length_mi: 1}]");
        Simulation run(scenario);
        run.add({.length_mi = 4, .input_mb = 2, .output_mb = 1}, 10);
        run.advance();
        QCOMPARE(run.now(), 17.0);
    }

    void wrongSteeringIsRefused() {
        const Scenario scenario =
            scenarioOf("vms: [{mips: 1}]\nworkload: [{count: 1, length_mi: 1}]");
        Simulation run(scenario);
        QVERIFY_THROWS_EXCEPTION(InputError, run.add({.length_mi = absent}));
        QVERIFY_THROWS_EXCEPTION(InputError, run.add({.length_mi = 1, .source = 1}));
        QVERIFY_THROWS_EXCEPTION(InputError, run.add({.length_mi = 1}, -1));
        QVERIFY_THROWS_EXCEPTION(InputError, run.cancel(1));
        QVERIFY_THROWS_EXCEPTION(InputError, run.advance(absent));
        Scenario hasty = scenario;
        hasty.scheduler.make = [&](const PolicyContext& context) {
            context.pause();
            return scenario.scheduler.make(context);
        };
        QVERIFY_THROWS_EXCEPTION(std::logic_error, Simulation{hasty});
        run.advance();
        QVERIFY_THROWS_EXCEPTION(InputError, run.add({.length_mi = 1}));
        QCOMPARE(run.measure().metrics.arrived, 1.0);
    }

    /// The scaler may add nothing, so the wide cloudlet waits out its 1,000 decisions.
    void aRunThatWaitsInVainMakesItsPoliciesOnce() {
        Scenario scenario = scenarioOf(
            "datacenters: [{hosts: [{pes: 2, mips: 1}]}]\nvms: [{mips: 1}, {count: 0, pool: 1, "
            "pes: "
            "2, mips: 1}]\nworkload: [{count: 1, length_mi: 5}, {count: 1, length_mi: 5, pes: "
            "2}]\npolicies: {scaler: {kind: step, interval_s: 10}}");
        int made = 0;
        scenario.scaler.make = [&, make = scenario.scaler.make](const PolicyContext& context) {
            ++made;
            return make(context);
        };
        Simulation run(scenario, with_records);
        QCOMPARE(run.advance(5000), Halt::AtTime);
        run.advance();
        QCOMPARE(made, 1);
        const Results results = run.measure();
        QCOMPARE(results.horizon_s, 5.0);
        QCOMPARE(results.metrics.vm_seconds, 5.0);
        QVERIFY(results.timeline.back().time_s <= 5 && results.decisions.empty());
    }

    /// A spot VM boots for 5 s and works for 5, so 200 MI take 40 leases. The wide cloudlet then
    /// waits for a VM that the host has no room for.
    void manyWaitsThatSucceedLeaveTheLastOneOut() {
        const Results results = Folder().run(
            "datacenters: [{hosts: [{pes: 2, mips: 1}]}]\nvms: [{mips: 1, boot_s: 5, lifetime_s: "
            "10}, {count: 0, pool: 1, pes: 2, mips: 1}]\nworkload: [{count: 1, length_mi: 200, "
            "checkpoint: {every_mi: 5}}, {count: 1, length_mi: 5, pes: 2}]\npolicies: {scaler: "
            "{kind: step, interval_s: 7}}");
        QCOMPARE(finishes(results), "400 -"s);
        QCOMPARE(results.horizon_s, 400.0);
        QCOMPARE(results.metrics.vm_seconds, 400.0);
    }

    void eachFeatureAllowsItsPace_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<int>("pace");
        const auto rows = [](Pace pace, std::initializer_list<const char*> all) {
            for (const char* edits : all)
                QTest::newRow(edits) << edits << static_cast<int>(pace);
        };
        rows(Pace::Plain, {"warmup_s=4", "policies.scaler=step", "workload.0.deadline_s=9",
                           "datacenters=[{hosts: [{pes: 99, mips: 4}]}]"});
        rows(Pace::Fast, {"duration_s=60", "vms.0.sharing=space-backfill", "workload.0.pes=2",
                          "workload.0.checkpoint={every_mi: 3, takes_mi: 1}", "vms.0.billed=used"});
        rows(Pace::Stepwise,
             {"policies.admission={kind: bounded, capacity: 9}", "policies.scheduler=fcfs",
              "vms.0.lifetime_s=50", "datacenters=[{link_mbps: 1, hosts: [{pes: 99, mips: 4}]}]",
              "workload.0={workflow: montage, tasks: 20}"});
    }

    void eachFeatureAllowsItsPace() {
        QFETCH(QString, edits);
        const Scenario scenario = scenarioOf(
            "vms: [{count: 3, pool: 3, mips: 4, pes: 2}]\nworkload: [{count: 50, length_mi: 12, "
            "arrival: {kind: uniform, to_s: 90}}]",
            editsOf(edits));
        EventLoop loop(scenario, {});
        loop.run();
        QTEST(static_cast<int>(loop.paceTaken()), "pace");
    }
};

LOTKA_TEST(SimulationTest)
#include "simulation_test.moc"
