#include "engine/core/cancel.hpp"
#include "engine/policies/planners/heft.hpp"
#include "engine/workload/workflow_shapes.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

#include <numeric>
#include <thread>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class WorkflowTest : public QObject {
    Q_OBJECT

    static Results runDax(const std::string& dax, const std::string& rest,
                          const std::string& source = {}) {
        const Folder folder;
        folder.write("w.xml", dax);
        return folder.run("workload: [{file: w.xml" + source + "}]\n" + rest);
    }

private slots:
    void transfers() {
        const std::string dax = daxOf({10, 10}, {{0, 1, 100e6}});
        const std::string two = "vms: [{mips: 1000, bandwidth_mbps: 100}, {mips: 1000}]\n";
        QCOMPARE(finishes(runDax(dax, two)), "10 28"s);
        QCOMPARE(runDax(dax, two).cloudlets[1].arrival_s, 10.0);
        QCOMPARE(finishes(runDax(dax, "vms: [{mips: 1000, bandwidth_mbps: 100}]")), "10 20"s);
        QCOMPARE(finishes(runDax(dax, two + "transfers: none")), "10 20"s);
        QCOMPARE(finishes(runDax(dax, two + "transfers: between-datacenters\ndatacenters: [{hosts: "
                                            "[{mips: 1000, pes: 2}]}]")),
                 "10 20"s);
    }

    void laterWorkflowsQueueBehindEarlierPlans() {
        QCOMPARE(finishes(runDax(daxOf({10, 10}, {{0, 1, 0}}),
                                 "vms: [{count: 2, mips: 1000}]\npolicies: {scheduler: heft}",
                                 ", count: 3, arrival: {kind: periodic, every_s: 1}")),
                 "10 20 11 21 30 40"s);
    }

    void aRejectedTaskTakesItsDescendantsWithIt() {
        for (const std::string scheduler : {"fcfs", "heft"}) {
            const Results results =
                runDax(daxOf({1, 1, 1}, {{1, 2, 0}}), "vms: [{mips: 1000}]\npolicies: {admission: "
                                                      "{kind: bounded, capacity: 1}, scheduler: " +
                                                          scheduler + "}");
            QCOMPARE(finishes(results), "1 - -"s);
            QCOMPARE(results.reasons[results.cloudlets[2].reason],
                     "it depends on task t1, which never ran"s);
        }
    }

    /// The ten tasks of Topcuoglu, Hariri and Wu (2002), whose times differ by VM as in a matrix.
    void heftsOwnExample() {
        const Folder folder;
        folder.write("w.xml", daxOf(std::vector<double>(10, 1), {{0, 1, 18},
                                                                 {0, 2, 12},
                                                                 {0, 3, 9},
                                                                 {0, 4, 11},
                                                                 {0, 5, 14},
                                                                 {1, 7, 19},
                                                                 {1, 8, 16},
                                                                 {2, 6, 23},
                                                                 {3, 7, 27},
                                                                 {3, 8, 23},
                                                                 {4, 8, 13},
                                                                 {5, 7, 15},
                                                                 {6, 9, 17},
                                                                 {7, 9, 11},
                                                                 {8, 9, 13}}));
        folder.write("times.etc", "10 3\n14 16 9\n13 19 18\n11 13 19\n13 8 17\n12 13 10\n13 16 "
                                  "9\n7 15 11\n5 11 14\n18 12 20\n21 7 16\n");
        const Results results =
            folder.run("{vms: [{count: 3, mips: 1, bandwidth_mbps: 8e-6}], workload: [{file: "
                       "w.xml, runtimes: {file: times.etc}}], policies: {scheduler: heft}}");
        QCOMPARE(vmsOf(results), "2 0 2 1 2 1 2 0 1 1"s);
        COMPARE_NEAR(results.metrics.makespan_s, 80, 1e-12);
    }

    /// Task 2 waits on VM 1 until 5 for data, and task 3 fits into that gap.
    void heftInserts() {
        const Results results = runDax(
            daxOf({4, 10, 9, 3}, {{0, 1, 1}, {0, 2, 1}}),
            "vms: [{count: 2, mips: 1000, bandwidth_mbps: 8e-6}]\npolicies: {scheduler: heft}");
        QCOMPARE(starts(results), "0 4 5 0"s);
    }

    /// The lengths split evenly as 3 + 3 and 2 + 2 + 2, which longest-first misses.
    void searchesFindTheBestSplit() {
        QCOMPARE(runTable("[{count: 2, mips: 1}]", "3\n3\n2\n2\n2", "policies: {scheduler: heft}")
                     .metrics.makespan_s,
                 7.0);
        for (const std::string search : {"ga", "pso", "fimpso", "queue-pso", "anneal"}) {
            const Results results =
                runTable("[{count: 2, mips: 1}]", "3\n3\n2\n2\n2",
                         "policies: {scheduler: {kind: " + search + ", evaluations: 150}}");
            QCOMPARE(results.metrics.makespan_s, 6.0);
            QVERIFY(results.search.convergence.back().evaluations <= 150);
        }
    }

    /// With its own moves switched off, a search keeps the best of its first 50 plans.
    void eachSearchImprovesByItsOwnMoves() {
        const auto lastImprovement = [](const std::string& settings) {
            const std::vector<SearchStep> steps =
                Folder()
                    .run("{vms: [{count: 8, mips: 1}], workload: [{count: 60, length_mi: {kind: "
                         "uniform, min: 1, max: 9}}], policies: {scheduler: {evaluations: 2000, "
                         "kind: " +
                         settings + "}}}")
                    .search.convergence;
            return steps[steps.size() - 2].evaluations;
        };
        const std::string still = ", inertia: 0, cognitive: 0, social: 0";
        QVERIFY(lastImprovement("ga, crossover: 0, mutation: 0") <= 50);
        QVERIFY(lastImprovement("ga, crossover: 0") > 50 &&
                lastImprovement("ga, mutation: 0") > 50);
        QVERIFY(lastImprovement("pso" + still) <= 50 && lastImprovement("pso") > 50);
        QCOMPARE(lastImprovement("fimpso, firefly_share: 0"), lastImprovement("pso"));
        // The fireflies have 30% of the 1,950 evaluations that are left.
        QVERIFY(lastImprovement("fimpso" + still) > 50 && lastImprovement("fimpso" + still) <= 635);
    }

    void annealIsNeverWorseThanHeft() {
        for (const std::string& shape : workflowShapes()) {
            const std::string yaml = "{vms: [{count: 2, mips: 1000}, {count: 2, mips: 2500, pes: "
                                     "2}], workload: [{tasks: 40, workflow: " +
                                     shape + "}]}";
            QVERIFY(Folder()
                        .run(yaml, {"policies.scheduler={kind: anneal, evaluations: 500}"})
                        .metrics.makespan_s <=
                    Folder().run(yaml, {"policies.scheduler=heft"}).metrics.makespan_s *
                        (1 + 1e-12));
        }
    }

    /// Both on the fast VM take 2 s with a load spread of 1; one on each takes 3 s with the same
    /// spread; and the fast VM draws so much more that energy favours the slow one.
    void weightsAndTheFrontChooseThePlan() {
        const std::string cloud = "datacenters: [{hosts: [{mips: 1, power: {idle_w: 0, max_w: 1}}, "
                                  "{mips: 3, power: {idle_w: 0, max_w: 90}}]}]\n";
        const auto planned = [&](const std::string& settings) {
            return runTable("[{mips: 3}, {mips: 1}]", "3\n3",
                            cloud + "policies: {scheduler: {kind: ga, " + settings + "}}");
        };
        QCOMPARE(vmsOf(planned("")), "0 0"s);
        QCOMPARE(vmsOf(planned("makespan_weight: 0, energy_weight: 1")), "1 1"s);
        QCOMPARE(planned("").search.front.size(), 3U);
        QCOMPARE(planned("front_point: 1").metrics.makespan_s, 3.0);
    }

    /// The second cloudlet asks for all the memory, and the leased type offers a hundredth of it.
    void queuePsoLeasesAVmThatMatchesAndWakesItsHost() {
        const std::string cloud =
            "datacenters: [{hosts: [{count: 2, mips: 1, sleep_when_empty: true, power: {idle_w: "
            "10, max_w: 10}}]}]\npolicies: {scheduler: ";
        const std::string vms =
            "[{mips: 1, ram_mb: 10}, {count: 0, pool: 1, mips: 1, ram_mb: 1000}]";
        const Results matched =
            runTable(vms, "length_mi,ram_mb\n5,10\n4,1000", cloud + "queue-pso}");
        QCOMPARE(matched.metrics.peak_vms, 2.0);
        QCOMPARE(matched.timeline[0].power_w, 20.0);
        QCOMPARE(
            runTable(vms, "length_mi,ram_mb\n5,10\n4,1000", cloud + "pso}").timeline[0].power_w,
            10.0);
    }

    /// With one evaluation only the first plan is scored: the deep task 1 goes before the long task
    /// 0.
    void queuePsoPutsBottlenecksFirst() {
        QCOMPARE(
            starts(runDax(
                daxOf({9, 1, 1, 1}, {{1, 3, 0}}),
                "vms: [{mips: 1000}]\npolicies: {scheduler: {kind: queue-pso, evaluations: 1}}")),
            "1 0 10 11"s);
    }

    void aSearchStopsWhenAsked() {
        for (const std::string search : {"ga", "pso", "fimpso", "queue-pso", "anneal"}) {
            const Study study =
                Folder().load("{vms: [{count: 500, mips: 1}], workload: [{count: 2000, length_mi: "
                              "5}], policies: {scheduler: {evaluations: 1e9, kind: " +
                              search + "}}}");
            std::stop_source source;
            const std::jthread stopper([&] {
                std::this_thread::sleep_for(std::chrono::milliseconds(60));
                source.request_stop();
            });
            QVERIFY_THROWS_EXCEPTION(Cancelled,
                                     simulate(study.cases[0], {.stop = source.get_token()}));
        }
    }

    void generatorsGiveAnySize() {
        Random random(1, 0, "");
        StopPoll poll({});
        for (const std::string& shape : workflowShapes())
            for (std::size_t tasks = least_generated_tasks; tasks < 140; ++tasks)
                QCOMPARE(generateWorkflow(shape, tasks, random, poll).tasks.size(), tasks);
        for (const auto& [shape, levels] : {std::pair{"montage", 9},
                                            {"cybershake", 4},
                                            {"epigenomics", 8},
                                            {"ligo", 6},
                                            {"sipht", 4}})
            QCOMPARE(generateWorkflow(shape, 100, random, poll).levels, levels);
    }

    void aVeryLongChain() {
        std::vector<std::tuple<int, int, double>> edges;
        for (int task = 1; task < 100'000; ++task)
            edges.emplace_back(task - 1, task, 0);
        QCOMPARE(runDax(daxOf(std::vector<double>(100'000, 1), edges),
                        "vms: [{count: 2, mips: 1000}]\npolicies: {scheduler: heft}")
                     .metrics.makespan_s,
                 100'000.0);
    }
};

LOTKA_TEST(WorkflowTest)
#include "workflow_test.moc"
