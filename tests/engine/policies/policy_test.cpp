#include "engine/policies/lv_choice.hpp"
#include "engine/scenario/layout.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// A hand-worked case for each policy, on which its neighbours answer otherwise.
class PolicyTest : public QObject {
    Q_OBJECT

    static Results under(const std::string& scheduler, const std::string& vms,
                         const std::string& table, const std::string& more = {}) {
        return runTable(vms, table, "policies: {scheduler: " + scheduler + "}\n" + more);
    }

    /// "time:before>after" for each decision.
    static std::string actions(const Results& results) {
        std::vector<std::string> list;
        list.reserve(results.decisions.size());
        for (const Decision& made : results.decisions)
            list.push_back(fmt::format("{}:{}>{}", made.time_s, made.vms_before, made.vms_after));
        return joined(list, " ");
    }

    const std::string slow_and_fast = "[{mips: 1, sharing: space}, {mips: 3, sharing: space}]";
    const std::string three_speeds =
        "[{mips: 1, sharing: space}, {mips: 2, sharing: space}, {mips: 3, sharing: space}]";

private slots:
    void onArrival() {
        const std::string table = "6\n30\n3\n3";
        QCOMPARE(vmsOf(under("round-robin", slow_and_fast, table)), "0 1 0 1"s);
        QCOMPARE(vmsOf(under("weighted-round-robin", slow_and_fast, table)), "1 0 1 1"s);
        QCOMPARE(vmsOf(under("met", slow_and_fast, table)), "1 1 1 1"s);
        QCOMPARE(vmsOf(under("mct", slow_and_fast, table)), "1 1 0 0"s); // finishes 2, 12, 3, 6
        QCOMPARE(vmsOf(under("olb", slow_and_fast, table)), "0 1 0 0"s); // free at 6, 10, 9
        const std::string late = "arrival_s,length_mi\n9,1\n0,99\n1,1";
        QCOMPARE(vmsOf(under("by-index", slow_and_fast, late)), "0 1 0"s);
        QCOMPARE(vmsOf(under("round-robin", slow_and_fast, late)), "0 0 1"s);
        QCOMPARE(vmsOf(under("least-connections", slow_and_fast, late)), "1 0 1"s);
    }

    /// The first three cloudlets end at 3, 1 and 2 s, and the others each meet idle VMs.
    void leastConnectionsRotatesTiesAsHaproxyDoes() {
        const std::string vms = "[{count: 3, mips: 1}]";
        const std::string table = "arrival_s,length_mi\n0,3\n0,1\n0,2\n4,1\n6,1\n8,1\n10,1";
        QCOMPARE(vmsOf(under("least-connections", vms, table)), "0 1 2 1 2 0 1"s);
        QCOMPARE(vmsOf(under("{kind: least-connections, ties: first}", vms, table)),
                 "0 1 2 0 0 0 0"s);
    }

    /// VM 2 is ready at 3 s, when VMs 0 and 1 have been idle since 1 and 2.5 s.
    void leastConnectionsPutsANewVmLast() {
        QCOMPARE(vmsOf(under("least-connections", "[{count: 2, mips: 1}, {mips: 1, start_s: 3}]",
                             "arrival_s,length_mi\n0,1\n1.5,1\n4,1\n6,1\n8,1\n10,1")),
                 "0 1 0 1 2 0"s);
    }

    /// CloudAnalyst's broker weighs 25 + 120 ms at home against 100 + 12 ms abroad, and then tosses
    /// a coin. By round trips, home would always win.
    void fastestAddsTheLatencyOneWay() {
        const Results results = Folder().run(R"(
network: {regions: [home, abroad], latency_ms: [[25, 100], [100, 25]]}
datacenters:
  - {name: near, region: home, hosts: [{mips: 1000}]}
  - {name: far, region: abroad, hosts: [{mips: 10000}]}
vms: [{mips: 1000, datacenter: near}, {mips: 10000, datacenter: far}]
workload: [{region: home, count: 1000, arrival: {kind: periodic, every_s: 1}, length_mi: 120}]
policies: {router: fastest})");
        COMPARE_NEAR(std::ranges::count(results.cloudlets, 1U, &CloudletRecord::vm), 500, 0.1);
    }

    /// The VM added at 60 s is warm at 360 s. Until then it counts as the next step's VM too.
    void bandsWarmUpFor300SecondsAsOnEc2() {
        const Results results = runTable("[{count: 1, pool: 2, mips: 1}]", "length_mi\n400\n400",
                                         "policies: {scheduler: fcfs, scaler: bands}");
        VERIFY_CONTAINS(actions(results), "60:1>2 360:2>3");
    }

    /// VM 0 uses one of its two PEs, so its free_at_s rises from 5 to 8 by time 6, past VM 1's 7.
    void olbFollowsAPartlyUsedVm() {
        QCOMPARE(vmsOf(under("olb", "[{mips: 1, pes: 2}, {mips: 1}]",
                             "arrival_s,length_mi\n0,10\n0,7\n6,1")),
                 "0 1 1"s);
    }

    /// Each cloudlet meets idle VMs, whose free capacity is as 1 to 3.
    void randomChoices() {
        for (const auto& [scheduler, share] :
             {std::pair{"random", 0.5}, {"{kind: biased-sampling, walk: 20}", 0.75}}) {
            const Results results = Folder().run(
                fmt::format("{{vms: {}, workload: [{{count: 4000, length_mi: 1, arrival: {{kind: "
                            "periodic, every_s: 2}}}}], policies: {{scheduler: {}}}}}",
                            slow_and_fast, scheduler));
            COMPARE_NEAR(std::ranges::count(results.cloudlets, 1U, &CloudletRecord::vm) / 4000.0,
                         share, 0.025);
        }
    }

    void slaMctBuysSpeedOnlyWhereItIsNeeded() {
        QCOMPARE(
            vmsOf(under(
                "sla-mct", "[{mips: 1, datacenter: a}, {mips: 2, datacenter: b}]",
                "arrival_s,length_mi,category,deadline_s\n0,10,high,50\n20,10,low,50\n40,10,low,6",
                "datacenters: [{name: a, prices: {vm_s: 1}, hosts: [{mips: 9}]}, {name: b, prices: "
                "{vm_s: 5}, hosts: [{mips: 9}]}]")),
            "1 0 1"s);
    }

    void centralQueues() {
        QCOMPARE(starts(under("fcfs", "[{mips: 1}]", "5\n9\n2")), "0 5 14"s);
        QCOMPARE(starts(under("sjf", "[{mips: 1}]", "5\n9\n2")), "2 7 0"s);
        QCOMPARE(starts(under("ljf", "[{mips: 1}]", "5\n9\n2")), "9 0 14"s);
        QCOMPARE(starts(under("fcfs", "[{mips: 1, pes: 2}]", "5\n9\n2")), "0 0 5"s);
        QCOMPARE(starts(under("throttled", "[{mips: 1, pes: 2}]", "5\n9\n2")), "0 5 14"s);
    }

    void acs3oWorkedExample() {
        const Results results = simulate(
            loadStudy(sourcePath("scenarios/acs3o-example.yaml")).cases[0], {.recording = {0, 10}});
        QCOMPARE(vmsOf(results), "2 0 1 1 2 0 0 1 2 0"s);
        QCOMPARE(results.metrics.makespan_s, 90.0);
        COMPARE_NEAR(results.metrics.wait_mean_s, 22.1667, 1e-5);
    }

    /// The ranges end at 25, 55 and 100. ACS3O keeps the second 10 on its least loaded VM, and RB2B
    /// does not.
    void rangeSchedulers() {
        const std::string table = "10\n10\n50\n100\n90";
        QCOMPARE(vmsOf(under("acs3o", three_speeds, table)), "0 0 1 2 2"s);
        QCOMPARE(vmsOf(under("rb2b", three_speeds, table)), "0 2 1 2 2"s);
        // With no local queue, the second cloudlet waits in the global one and holds back the
        // third.
        QCOMPARE(starts(under("{kind: rb2b, local_queue: 0}", slow_and_fast, "30\n27\n3")),
                 "0 10 10"s);
    }

    /// The times on the two VMs are (2, 3), (4, 9) and (6, 7).
    void batchHeuristicsOnAMatrix() {
        const Folder folder;
        folder.write("times.etc", "3 2\n2\n3\n4\n9\n6\n7\n");
        const auto plan = [&](const std::string& scheduler) {
            const Results results =
                folder.run("{vms: [{count: 2, mips: 5, sharing: space}], workload: [{file: "
                           "times.etc}], policies: {scheduler: " +
                           scheduler + "}}");
            return vmsOf(results) + " / " + finishes(results);
        };
        QCOMPARE(plan("min-min"), "0 0 1 / 2 6 7"s);
        QCOMPARE(plan("max-min"), "0 1 0 / 8 9 6"s);
        QCOMPARE(plan("sufferage"), "1 0 0 / 3 4 10"s);
    }

    void batchesByLengthAndWindow() {
        QCOMPARE(finishes(under("min-min", slow_and_fast, "9\n3\n6")), "6 1 3"s);
        QCOMPARE(finishes(under("max-min", slow_and_fast, "9\n3\n6")), "3 3 5"s);
        QCOMPARE(starts(under("{kind: min-min, window_s: 10}", "[{mips: 1, sharing: space}]",
                              "arrival_s,length_mi\n1,5\n4,2\n11,1")),
                 "12 10 20"s);
    }

    void twoLevel() {
        const std::string vm = "[{mips: 1, slots: 1, swap_s: 1}]";
        QCOMPARE(starts(under("two-level", vm, "length_mi,category\n10,low\n10,medium\n10,high")),
                 "20 10 0"s);
        // The low one has a slack of 25 - 10 - 20 < 0, so it is high, and came first.
        QCOMPARE(
            starts(under("two-level", vm, "length_mi,category,deadline_s\n10,low,25\n10,high,")),
            "0 10"s);
        QCOMPARE(starts(under("{kind: two-level, patience_s: 15}", vm,
                              "length_mi,category\n10,low\n10,high\n10,high\n10,high")),
                 "20 0 10 30"s);
        // The first runs 0-4; a swap takes 4-5; the second runs 5-7; the first runs its last 6.
        const Results swapped =
            under("{kind: two-level, residency_s: 4}", vm, "length_mi,category\n10,high\n2,low");
        QCOMPARE(finishes(swapped), "13 7"s);
        QCOMPARE(swapped.categories[1].name, "low"s);
        QCOMPARE(swapped.categories[1].metrics.response_mean_s, 7.0);
    }

    /// Both VMs are busy when the third arrives, so it is held until both are idle.
    void theGateMovesTimeFromExecutionToWaiting() {
        const std::string table = "arrival_s,length_mi\n0,10\n1,20\n2,10";
        QCOMPARE(finishes(runTable("[{count: 2, mips: 1}]", table)), "18 21 20"s);
        const Results gated = runTable("[{count: 2, mips: 1}]", table,
                                       "policies: {admission: {kind: lv-gate, pick: extreme}}");
        QCOMPARE(finishes(gated), "10 21 31"s);
        QCOMPARE(gated.metrics.wait_mean_s, 19.0 / 3);
    }

    void routers() {
        const auto routed = [](const std::string& router) {
            return vmsOf(runTable("[{mips: 1, pes: 4, datacenter: a}, {mips: 1, datacenter: b}]",
                                  "9\n9\n9\n9\n9\n9\n9",
                                  "datacenters: [{name: a, hosts: [{mips: 1, pes: 4}]}, {name: b, "
                                  "hosts: [{mips: 1}]}]\npolicies: {router: " +
                                      router + "}"));
        };
        QCOMPARE(routed("round-robin"), "0 1 0 1 0 1 0"s);
        QCOMPARE(routed("best-partition"),
                 "0 1 0 0 0 0 1"s); // idle, idle, normal three times, then the least overloaded
    }

    /// Six cloudlets wait on VM 0. Bees reach the empty VM 2 at once; an ant with one step meets
    /// only VM 0's neighbours on the ring, which are busy but below the mean.
    void balancers() {
        const std::string table =
            "length_mi,vm\n10,0\n10,0\n10,0\n10,0\n10,0\n10,0\n10,0\n12,1\n12,3";
        const auto balanced = [&](const std::string& balancer) {
            return runTable("[{count: 4, mips: 1, sharing: space}]", table,
                            "policies: {scheduler: bound, balancer: " + balancer + "}");
        };
        const Results bees = balanced("{kind: honeybee, interval_s: 1}");
        QCOMPARE(bees.cloudlets[6].vm, 2U);
        QCOMPARE(bees.metrics.makespan_s, 30.0);
        QCOMPARE(bees.decisions[0].moved, 4.0);
        const Results near =
            balanced("{kind: ant-colony, interval_s: 1, neighbours: 1, steps: 1, ants: 20}");
        QVERIFY(near.migrations[0].to != 2);
        QCOMPARE(near.cloudlets[0].vm, 0U);
        QCOMPARE(balanced("{kind: ant-colony, interval_s: 1}").metrics.makespan_s, 30.0);
    }

    void placements() {
        const std::string yaml =
            "{datacenters: [{hosts: [{mips: 2, pes: 2, power: {idle_w: 0, max_w: 90}}, {mips: 2, "
            "pes: 4, power: {idle_w: 50, max_w: 58}, sleep_when_empty: true},"
            " {mips: 2, power: {idle_w: 0, max_w: 90}}, {mips: 2, pes: 3, power: {idle_w: 9, "
            "max_w: 39}}]}], vms: [{mips: 2}], workload: [{count: 1, length_mi: 1}]}";
        for (std::uint32_t host = 0;
             const std::string placement : {"first-fit", "most-free", "best-fit", "least-power"})
            QCOMPARE(layOut(Folder().load(yaml, {"policies.placement=" + placement}).cases[0])
                         .groups[0]
                         .hosts[0],
                     host++);
    }

    void stepGrowsThenReleasesIdleVms() {
        const Results results =
            runTable("[{mips: 1, pool: 2}]", "45",
                     "policies: {scaler: {kind: step, interval_s: 10, lower: 0.4, upper: 0.45}}");
        QCOMPARE(actions(results), "10:1>2 20:2>3 30:3>2 40:2>3"s);
        QCOMPARE(results.metrics.vm_seconds, 45.0 + 35 + 10 + 5);
        QCOMPARE(results.metrics.peak_vms, 3.0);
        QCOMPARE(actions(runTable("[{mips: 1, pool: 9}]", "45",
                                  "policies: {scaler: {kind: step, by: 2, interval_s: 10, upper: "
                                  "0.2, cooldown_s: 30}}")),
                 "10:1>3 40:3>5"s);
    }

    /// The backlog is below `lower` at 10, so the newer VM drains, and is billed until its cloudlet
    /// ends.
    void aDrainingVmIsBilledAndReclaimed() {
        const std::string scaler = "sample_s: 10\npolicies: {scaler: {kind: step, signal: backlog, "
                                   "interval_s: 10, lower: 3, upper: 5}}";
        const Results drained =
            runTable("[{count: 2, mips: 1}]", "arrival_s,length_mi\n0,30\n0,25\n12,1", scaler);
        QCOMPARE(vmsOf(drained), "0 1 0"s);
        QCOMPARE(drained.timeline[2].draining, 1.0);
        QCOMPARE(drained.metrics.vm_seconds, 31.0 + 25);
        const Results reclaimed = runTable("[{count: 2, mips: 1}]",
                                           "arrival_s,length_mi\n0,30\n0,25\n12,60\n21,1", scaler);
        QCOMPARE(vmsOf(reclaimed), "0 1 0 1"s);
    }

    void targetWaitsBeforeShrinking() {
        // ceil(1 / 0.3) = 4. The load ends at 15, and the last wish for four VMs, at 10, lapses
        // at 40.
        QCOMPARE(actions(runTable("[{mips: 1, pool: 9}]", "arrival_s,length_mi\n0,15\n60,1",
                                  "policies: {scaler: {kind: target, target: 0.3, interval_s: 10, "
                                  "stabilization_s: 30}}")),
                 "10:1>4 40:4>2 50:2>1"s);
    }

    void alvecFollowsTheOrbit() {
        const Results results = Folder().run(
            "{vms: [{count: 30, pool: 100, mips: 1}], workload: [{count: 50, length_mi: 60}], "
            "policies: {scaler: {kind: alvec, signal: occupancy, interval_s: 50}}}");
        QCOMPARE(results.decisions[0].vms_after, 74.0); // the paper's Table 1
        QCOMPARE(lvOf(results.decisions[0])->gamma, 50.0);
    }

    /// The readings are an age of 10, a response of 15 and an age of 12; the newest weighs most.
    void theResponseSignalIsAWeightedAverage() {
        const Results results = runTable(
            "[{mips: 1}]", "arrival_s,length_mi\n0,15\n18,20",
            "policies: {scaler: {kind: step, signal: response, window: 2, interval_s: 10}}");
        QCOMPARE(results.signal[0].y, 10.0);
        QCOMPARE(results.signal[1].y, (10 + 2 * 15) / 3.0);
        QCOMPARE(results.signal[2].y, (15 + 2 * 12) / 3.0);
    }

    void aVmThatFitsNowhereIsALoggedRefusal() {
        const Results results =
            runTable("[{mips: 1, pool: 1, ram_mb: 6}]", "15",
                     "datacenters: [{hosts: [{mips: 9, ram_mb: 10}]}]\npolicies: {scaler: {kind: "
                     "step, interval_s: 10}}");
        QCOMPARE(actions(results), "10:1>1"s);
        VERIFY_CONTAINS(results.decisions[0].reason,
                        "needs 6 MB of RAM, and the most free on a suitable host is 4");
        QCOMPARE(results.metrics.scaling_actions, 0.0);
    }
};

LOTKA_TEST(PolicyTest)
#include "policy_test.moc"
