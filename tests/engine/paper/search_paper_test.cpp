#include "engine/io/paper/setup.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/results/run_to_folder.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/policies/planners/hypervolume.hpp"
#include "engine/study/friedman.hpp"
#include "engine/tune/plan.hpp"
#include "tests/engine/paper/support.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// What a paper on searches reports.
class SearchPaperTest : public QObject {
    Q_OBJECT

    /// Three cloudlets take 20 s each at $1 a second, or 10 s each at $5. The front is 20 s at
    /// $120, which is HEFT's plan, 40 s at $90 and 60 s at $60.
    static std::string trio(const std::string& scheduler) {
        return "vms: [{mips: 1, price_per_hour: 3600, billed: used}, {mips: 2, price_per_hour: "
               "18000, billed: used}]\nworkload: [{count: 3, length_mi: 20}]\npolicies: "
               "{scheduler: {" +
               scheduler + "}}\n";
    }
    const std::string ligo =
        "vms: [{count: 3, mips: 1000, price_per_hour: 1, billed: busy}, {count: 2, mips: 3000, "
        "price_per_hour: 9, billed: busy}]\nworkload: [{name: w, workflow: ligo, tasks: 30}]\n";

    /// Task a reads 100 MB that no task writes, and b what a wrote and 50 MB more.
    static std::string writeFetching(const Folder& folder) {
        folder.write("w.xml",
                     R"(<adag><job id="a" runtime="10"><uses file="raw" link="input" size="1e8"/>
            <uses file="mid" link="output" size="7e8"/></job>
            <job id="b" runtime="5"><uses file="mid" link="input" size="7e8"/>
            <uses file="table" link="input" size="5e7"/></job></adag>)");
        return "vms: [{name: v, mips: 1000, bandwidth_mbps: 80, billed: busy, price_per_hour: "
               "3600}]\n"
               "workload: [{file: w.xml}]\n";
    }

    static void addSearches() {
        QTest::addColumn<QString>("kind");
        for (const char* kind :
             {"ga", "pso", "fimpso", "aco", "abc", "de", "gwo", "woa", "nsga2", "queue-pso"})
            QTest::newRow(kind) << kind;
    }

private slots:
    void onePlanHasOneScoreInEverySearch_data() {
        addSearches();
        QTest::newRow("anneal") << "anneal";
    }
    void onePlanHasOneScoreInEverySearch() {
        QFETCH(QString, kind);
        const Metrics metrics =
            Folder()
                .run(trio(
                    "cost_weight: 1, energy_weight: 0, balance_weight: 0, front_point: 1, kind: " +
                    kind.toStdString()))
                .metrics;
        QCOMPARE(metrics.makespan_s, 40.0);
        COMPARE_NEAR(metrics.score, (40.0 / 20 + 90.0 / 120) / 2, 1e-12);
        COMPARE_NEAR(metrics.speedup, 30.0 / 40, 1e-12);
        COMPARE_NEAR(metrics.jain_index, 50.0 * 50 / (2 * (40 * 40 + 10 * 10)), 1e-12);
        // The worst plans take 60 s and cost $150, so the box is 66 s by $165.
        if (metrics.front_size == 3 || kind == "nsga2")
            COMPARE_NEAR(metrics.hypervolume, (46 * 45 + 26 * 30 + 6 * 30) / (66.0 * 165), 1e-12);
    }

    void aSearchFromHeftsPlanIsNeverWorse_data() { addSearches(); }
    void aSearchFromHeftsPlanIsNeverWorse() {
        QFETCH(QString, kind);
        const auto run = [&](int evaluations) {
            return Folder()
                .run(fmt::format(
                    "{}policies: {{scheduler: {{kind: {}, start: heft, evaluations: {}}}}}", ligo,
                    kind.toStdString(), evaluations))
                .metrics;
        };
        COMPARE_NEAR(run(1).makespan_s,
                     Folder().run(ligo + "policies: {scheduler: heft}").metrics.makespan_s, 1e-12);
        COMPARE_NEAR(run(1).score, 1, 1e-12);
        QVERIFY(run(300).score <= 1 + 1e-12);
    }

    void aScriptSeesEveryEvaluationItsCostAndItsExcess() {
        const Folder folder;
        folder.write("p.lua", R"(function plan(cloudlets, vms)
            record("budget_at_first", budget())
            local score, _, _, _, cost, excess = evaluate({vms[1], vms[1], vms[1]})
            record("cost_of_slow", cost)
            record("excess_of_slow", excess)
            record("score_of_heft", (evaluate(heft_plan())))
            return heft_plan()
        end)");
        const Results results = folder.run(
            trio("kind: script, file: p.lua, evaluations: 7, cost_weight: 1, deadline_s: 48"));
        const Recorded& recorded = results.metrics.recorded;
        QCOMPARE(recorded.valueOf("budget_at_first"), 7.0);
        QCOMPARE(recorded.valueOf("cost_of_slow"), 60.0);
        QCOMPARE(recorded.valueOf("excess_of_slow"), 60.0 / 48 - 1);
        COMPARE_NEAR(recorded.valueOf("score_of_heft"), 1, 1e-12);
        QCOMPARE(results.search.convergence.back().evaluations, 2.0);
        QVERIFY(std::isnan(results.search.convergence[0].score));
    }

    void aScoreIsEmptyPastALimitOrOverSeveralBatches() {
        const Metrics late = Folder().run(trio("kind: ga, cost_weight: 1, deadline_s: 15")).metrics;
        QVERIFY(std::isnan(late.score));
        QCOMPARE(late.hypervolume, 0.0);
        const Metrics stream =
            Folder()
                .run(trio("kind: ga"), {"workload.0.arrival={kind: uniform, to_s: 99}"})
                .metrics;
        QVERIFY(std::isnan(stream.score) && std::isnan(stream.speedup));
    }

    void hypervolumeIsTheDominatedShareOfTheBox() {
        using policies::hypervolumeOf;
        COMPARE_NEAR(hypervolumeOf({{0.2, 0.6}, {0.5, 0.1}, {0.6, 0.7}, {0.1, 1.2}}), 0.57, 1e-12);
        // Two boxes of 0.5 × 0.5 × 1 that share an eighth.
        COMPARE_NEAR(hypervolumeOf({{0.5, 0.5, 0}, {0, 0.5, 0.5}}), 0.375, 1e-12);
    }

    void scoresOnOtherScalesNameNoWinner() {
        const std::string yaml =
            ligo +
            "replications: 5\npolicies: {scheduler: {kind: ga, evaluations: 200, cost_weight: 1}}\n"
            "variants: [{name: a}, {name: b, set: {policies.scheduler.kind: de}}, "
            "{name: c, set: {policies.scheduler.cost_weight: 9}}, "
            "{name: d, set: {policies.scheduler.deadline_s: 1e6}}]\n";
        const Ran ran(yaml);
        const Analysis& analysis = ran.data->analysis();
        const Comparison of = analysis.compare(0, metricNamed("score"))[2];
        VERIFY_CONTAINS(of.verdict(),
                        "no verdict: the variants differ in the cost weight of the scheduler");
        QVERIFY(!of.isSignificant() && !of.own.canWin() &&
                !rankAtPoint(analysis, metricNamed("score"), 0));
        const std::vector<Comparison> fronts = analysis.compare(0, metricNamed("hypervolume"));
        VERIFY_CONTAINS(summaryText(ran.data->results()), "d: no verdict");
        QVERIFY(fronts[1].p_value >= 0); // These two have one scale.
        VERIFY_CONTAINS(fronts[3].verdict(), "no verdict: the variants differ in the deadline");
        QVERIFY(rankAtPoint(analysis, metricNamed("makespan_s"), 0));
        QCOMPARE(ran.draw("kind: convergence").y.title, "Makespan (s)"s);

        Problems problems;
        const Study study =
            Folder().load(ligo + "policies: {scheduler: ga}\ntune: {minimize: score}");
        const auto plan = tune::planOf(study.tree, study.origin, problems);
        for (const tune::Knob& knob : plan.variants.at(0).knobs)
            QVERIFY(!knob.path.ends_with("_weight"));
    }

    void convergenceAndFrontsAreOverAllReplicationsAndAreStored() {
        const Folder folder;
        const Study study = folder.load(
            ligo +
            "replications: 6\npolicies: {scheduler: {kind: ga, evaluations: 300, cost_weight: 1}}");
        runToFolder(study, {}, folder / "out");
        SavedResults saved = readResults(folder / "out");
        const StudyData data(saved.manifest, originOf(folder / "out/manifest.yaml"),
                             std::move(saved.results));
        const auto draw = [&](const std::string& figure) {
            return drawFigure(parseYaml("{name: f, " + figure + "}", ""), data.tree(), &data);
        };
        const Estimate score = data.analysis().estimateOf(0, metricNamed("score"));
        const Figure::Line line = draw("kind: convergence").lines.at(0);
        QCOMPARE(line.points.back().x, 300.0);
        COMPARE_NEAR(line.points.back().y, score.mean, 1e-12);
        COMPARE_NEAR(line.band.back().to, score.ci_high, 1e-12);

        std::vector<double> cheapest;
        for (const Run* run : data.analysis().runsOf(0))
            cheapest.push_back(run->results.search.front.back().cost);
        std::ranges::sort(cheapest);
        const Figure::Line front = draw("kind: pareto").lines.at(0);
        QCOMPARE(front.points.back().y, cheapest.at(2));
        QCOMPARE(front.band.back(), (Range{cheapest[1], cheapest[4]}));
        QVERIFY(draw("kind: bars, y: wall_s").bars.at(0).value > 0);
    }

    /// Table 5 and section 3.2.2 of Demšar (2006).
    void theCriticalDifferenceIsNemenyis() {
        COMPARE_NEAR(criticalDifference(4, 14), 1.25, 0.005);
        for (const auto& [k, q] : {std::pair(2U, 1.960), {6U, 2.850}, {10U, 3.164}})
            COMPARE_NEAR(criticalDifference(k, 6) / std::sqrt(k * (k + 1) / 36.0), q, 3e-4);
    }

    /// The same order at 5 points gives ranks 1, 2 and 3, and a critical difference of 1.48.
    void ranksJoinWhatCannotBeToldApart() {
        const Ran ran("vms: [{name: v, mips: 1}]\nworkload: [{name: w, count: 1, length_mi: 1}]\n"
                      "variants: [{name: slow}, {name: fast, set: {vms.v.mips: 3}}, {name: middle, "
                      "set: {vms.v.mips: 2}}]\n"
                      "sweep: {workload.w.length_mi: [1, 2, 3, 4, 5]}");
        const Figure figure = ran.draw("kind: ranks, y: makespan_s");
        QCOMPARE(figure.y.categories,
                 (std::vector{""s, "fast (1.00)"s, "middle (2.00)"s, "slow (3.00)"s}));
        QString bars;
        for (const Figure::Line& line : figure.lines)
            if (line.style == Figure::Line::Style::Heavy)
                bars +=
                    QString("%1-%2 ").arg(qRound(line.points[0].x)).arg(qRound(line.points[1].x));
        QCOMPARE(bars, "1-2 2-3 ");
        VERIFY_CONTAINS(figure.caption,
                        "over 5 points: χ²(2) = 10.00, p = 0.007; critical difference 1.48");
        VERIFY_CONTAINS(ran.draw("kind: ranks, y: makespan_s, where: {length_mi: [1, 2]}").note,
                        "5 points");
    }

    /// At 10 MB a second, the two fetches take 10 s and 5 s.
    void aFetchHoldsItsVmAndIsBilled_data() {
        QTest::addColumn<QString>("scheduler");
        for (const char* scheduler : {"fcfs", "heft", "min-min", "{kind: ga, cost_weight: 1}"})
            QTest::newRow(scheduler) << scheduler;
    }
    void aFetchHoldsItsVmAndIsBilled() {
        QFETCH(QString, scheduler);
        const Folder folder;
        const std::string yaml = writeFetching(folder) + "accounts: true\npolicies: {scheduler: " +
                                 scheduler.toStdString() + "}";
        QCOMPARE(folder.run(yaml).metrics.makespan_s, 15.0);
        const Results staged = folder.run(yaml, {"stage_in=true"});
        QCOMPARE(finishes(staged), "20 30"s);
        COMPARE_NEAR(staged.metrics.cost, 30, 1e-12);
        const std::vector<double>& parts =
            findAccount(staged.accounts, AccountOf::Workflows)->parts;
        COMPARE_NEAR(parts[static_cast<std::size_t>(TimePart::Network)], 15, 1e-12);
        COMPARE_NEAR(parts[static_cast<std::size_t>(TimePart::Work)], 15, 1e-12);
        if (!staged.search.front.empty())
            COMPARE_NEAR(staged.search.chosen.cost, 30, 1e-12);
    }

    void whatIsTakenToBePresentIsStated() {
        const Folder folder;
        const auto setupWith = [&](const std::string& more) {
            const Study study = folder.load(writeFetching(folder) + more);
            return setupLatex(study.tree, study.origin, Style(Node()));
        };
        VERIFY_CONTAINS(setupWith(""), "0.15 GB for w");
        QVERIFY(setupWith("stage_in: true").find("GB for") == std::string::npos);
        VERIFY_CONTAINS(runProgram("lotka-cli", {"inspect", folder / "w.xml"}).out,
                        "stage_in_gb: 0.15");
        VERIFY_CONTAINS(folder.load(ligo + "stage_in: true").warnings.at(0).message, "no effect");
    }
};

LOTKA_TEST(SearchPaperTest)
#include "search_paper_test.moc"
