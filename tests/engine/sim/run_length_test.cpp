#include "engine/sim/estimates/run_length.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;

/// Refusals that come before their limit is reached.
class RunLengthTest : public QObject {
    Q_OBJECT

private slots:
    void checkRefusesWhatNeedsNoRun() {
        const Folder folder;
        const auto refusalOf = [&](const std::string& yaml) -> std::string {
            try {
                folder.load(yaml);
            } catch (const InputError& error) {
                return error.what();
            }
            return {};
        };
        const std::string plan = "vms: [{count: 1000, mips: 1}]\npolicies: {scheduler: "
                                 "heft}\nworkload: [{length_mi: 1, count: ";
        QCOMPARE(refusalOf(plan + "50000}]"), "");
        VERIFY_CONTAINS(
            refusalOf(plan + "50001}]"),
            "policies.scheduler: planning 50,001 cloudlets on 1,000 VMs is past the limit");
        QCOMPARE(refusalOf(plan + "50001, arrival: {kind: poisson, rate_per_s: 1}}]"), "");

        const std::string ticks =
            "vms: [{mips: 1, pool: 1}]\nworkload: [{length_mi: 1, count: 90000000, arrival: {kind: "
            "poisson, rate_per_s: 1}}]\npolicies: {scaler: {kind: step, interval_s: ";
        QCOMPARE(refusalOf(ticks + "10}}"), "");
        VERIFY_CONTAINS(refusalOf(ticks + "1}}"),
                        "policies.scaler.interval_s: acting every 1 s for");

        const std::string schedule = "vms: [{mips: 1000, pool: 3}]\npolicies: {scaler: {kind: "
                                     "scheduled, repeat_s: 1, sizes: "
                                     "[{at_s: 0, vms: 1}]}}\nworkload: [{count: 1, length_mi: ";
        QCOMPARE(refusalOf(schedule + "9e9}]"), "");
        VERIFY_CONTAINS(refusalOf(schedule + "5e10}]"),
                        "policies.scaler.repeat_s: acting every 1 s");
        const std::string drawn_load =
            "datacenters: [{hosts: [{mips: 2000}]}]\nvms: [{mips: 1000}, {name: t, mips: 1, load: "
            "{kind: uniform, min: 0, max: 1, interval_s: 1}}]\nworkload: [{count: 1, length_mi: ";
        QCOMPARE(refusalOf(drawn_load + "9e9}]"), "");
        VERIFY_CONTAINS(refusalOf(drawn_load + "5e10}]"),
                        "vms.t.load.interval_s: acting every 1 s");

        // Only the run knows how long a drawn length takes.
        for (const std::string& yaml : {schedule, drawn_load}) {
            const std::string drawn = yaml + "{kind: uniform, min: 5e10, max: 6e10}}]";
            QCOMPARE(refusalOf(drawn), "");
            VERIFY_CONTAINS(folder.errorOf(drawn), "past the limit of 10,000,000 ticks");
        }
    }

    /// The backlog takes 20 million seconds, and each cloudlet only 1,000.
    void aBacklogCountsTowardsTheTicks() {
        for (const std::string scheduler : {"round-robin", "fcfs"})
            VERIFY_CONTAINS(
                Folder().errorOf("vms: [{mips: 1, sharing: space}]\nworkload: [{count: 20000, "
                                 "length_mi: 1000}]\n"
                                 "policies: {scaler: {kind: step, interval_s: 1}, scheduler: " +
                                 scheduler + "}"),
                "acting every 1 s for " + roundedText(2e7) + " s or more");
    }

    /// As when every spot VM is taken back at one instant.
    void workThatNoVmHoldsCountsTowardsTheEnd() {
        const Study study =
            Folder().load("vms: [{count: 2, mips: 5}]\nworkload: [{count: 3, length_mi: 100}]");
        RunState state(study.cases[0], drawWorkload(study.cases[0], 0), 0, false, false);
        state.now = 7;
        state.cloudlets.state[0] = CloudletState::AtBroker;
        state.cloudlets.state[1] = CloudletState::Queued;
        state.cloudlets.state[2] = CloudletState::Completed;
        QCOMPARE(sureEnd(state), 27.0);
    }

    /// Its 600,000 swaps all come in the first thousandth of the run.
    void aRunThatCalmsDownIsNotRefused() {
        const Study study = Folder().load(
            "vms: [{mips: 1000, slots: 1}]\nworkload: [{count: 2, length_mi: 300000}, {count: 10, "
            "length_mi: 1000, arrival: {kind: periodic, every_s: 100000, from_s: 1000}}]\n"
            "policies: {scheduler: {kind: two-level, residency_s: 0.001}}");
        QCOMPARE(simulate(study.cases[0]).metrics.completed, 12);
    }
};

LOTKA_TEST(RunLengthTest)
#include "run_length_test.moc"
