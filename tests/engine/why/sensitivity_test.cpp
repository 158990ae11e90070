#include "engine/tune/sensitivity/folder.hpp"
#include "engine/tune/sensitivity/report.hpp"
#include "engine/tune/sensitivity/wins.hpp"
#include "tests/support/harness.hpp"

#include <numbers>

using namespace lotka;
using namespace lotka::sensitivity;
using namespace lotka::test;
using namespace std::string_literals;

class SensitivityTest : public QObject {
    Q_OBJECT

    /// One cloudlet of length L. `slow` answers in L, and `fast` in 10 + L / 2: sooner if L is over
    /// 20, and so in 60% of the worlds.
    static constexpr const char* race = R"(
vms: [{name: v, mips: 1, ram_mb: 5}]
workload: [{name: w, count: 1, length_mi: 9}]
variants: [{name: slow}, {name: fast, set: {vms.v.mips: 2, vms.v.start_s: 10}}]
sensitivity:
  vary: {workload.w.length_mi: {min: 0, max: 50}, vms.v.ram_mb: {min: 1, max: 9}}
  metrics: [response_mean_s]
  runs: 1280
)";

    static sensitivity::Plan planFor(const Study& study) {
        Problems problems;
        sensitivity::Plan plan = planOf(study.tree, study.origin, problems);
        if (hasErrors(problems))
            throw InputError(problems);
        return plan;
    }
    static Survey surveyOf(const std::vector<std::string>& edits = {}) {
        return runSurvey(planFor(Folder().load(race, edits)), {.jobs = 2});
    }
    /// As if one variant gave `function` of the positions and the replication.
    static Indices indicesOfFunction(int seed,
                                     const std::function<double(const World&)>& function) {
        Survey survey{{{Node::map({{"seed", Node::scalar(seed)}})},
                       {3, {"", 0, 1}},
                       {},
                       {"f"},
                       {},
                       4000 / 6}};
        survey.worlds = worldsOf(survey.plan);
        for (const World& world : survey.worlds)
            survey.outcomes.push_back({{function(world)}});
        return indicesOf(survey, 0, 0);
    }
    static bool covers(const Estimate& index, double known) {
        return index.ci_low <= known && known <= index.ci_high;
    }

private slots:
    /// With a = 7 and b = 0.1, from Sobol and Levitan's formulas.
    void ishigamisIndicesAreFound() {
        constexpr double pi = std::numbers::pi;
        const double of_x = std::pow(1 + 0.1 * std::pow(pi, 4) / 5, 2) / 2, of_y = 49.0 / 8;
        const double of_xz = 0.01 * std::pow(pi, 8) * 8 / 225, all = of_x + of_y + of_xz;
        const std::array firsts{of_x / all, of_y / all, 0.0};
        const std::array totals{(of_x + of_xz) / all, of_y / all, of_xz / all};
        for (int seed = 1; seed <= 3; ++seed) {
            const Indices indices = indicesOfFunction(seed, [](const World& world) {
                const auto at = [&](int i) { return pi * (2 * world.position[i] - 1); };
                return std::sin(at(0)) * (1 + 0.1 * std::pow(at(2), 4)) +
                       7 * std::pow(std::sin(at(1)), 2);
            });
            for (std::size_t i = 0; i < 3; ++i) {
                COMPARE_NEAR(indices.of_knobs[i].first.mean, firsts.at(i), 0.003);
                COMPARE_NEAR(indices.of_knobs[i].total.mean, totals.at(i), 0.003);
                QVERIFY(covers(indices.of_knobs[i].first, firsts.at(i)));
                QVERIFY(covers(indices.of_knobs[i].total, totals.at(i)));
            }
            QCOMPARE(indices.chance.mean, 0);
        }
    }

    /// A step, a slope and a draw, each with a variance of 1/4. Of 95% intervals, few may miss.
    void intervalsCoverWithStepsAndChance() {
        int misses = 0;
        for (int seed = 1; seed <= 20; ++seed) {
            const Indices indices = indicesOfFunction(seed, [&](const World& world) {
                return (world.position[0] > 0.5 ? 1 : 0) - std::sqrt(3) * world.position[1] +
                       KeyedRandom(subKey(seed, world.replication)).normal(0, 0.5);
            });
            for (const Estimate& index :
                 {indices.of_knobs[0].first, indices.of_knobs[0].total, indices.of_knobs[1].first,
                  indices.of_knobs[1].total, indices.chance})
                misses += covers(index, 1.0 / 3) ? 0 : 1;
            QCOMPARE(indices.of_knobs[0].direction, Direction::Rises);
            QCOMPARE(indices.of_knobs[1].direction, Direction::Falls);
            QCOMPARE(indices.of_knobs[2].total.mean, 0);
        }
        QVERIFY2(misses <= 10, qPrintable(QString::number(misses)));
    }

    void theWinnerAndItsTurnAreFound() {
        const Survey survey = surveyOf();
        COMPARE_NEAR(Wins(survey, 0).shareOf(1).mean, 0.6, 0.01);
        const std::string report = reportOf(survey);
        VERIFY_CONTAINS(report, "fast has the lowest mean response in 60% of these worlds.");
        VERIFY_CONTAINS(report, "Where 'w: Length' is under 20 MI, slow wins 100% of them.");
        VERIFY_CONTAINS(report, "vms.v.ram_mb changes nothing in response_mean_s");
        QCOMPARE(mattersFigure(survey, 0).y.categories,
                 (std::vector{"w: Length"s, "v: RAM"s, "chance"s}));
        QCOMPARE(winnersFigure(survey, 0).lines.at(1).points.back().y, 1);
    }

    /// The mean response is the mean of eight lengths, so each explains an eighth of its variance.
    void manySettingsThatMatterAlikeAreCountedAndNotListed() {
        std::vector<std::string> sources, ranges;
        for (const std::string name : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
            sources.push_back("{name: " + name + ", count: 1, length_mi: 5}");
            ranges.push_back("workload." + name + ".length_mi: {min: 1, max: 9}");
        }
        VERIFY_CONTAINS(
            reportOf(surveyOf({"variants=[{name: only}]", "vms.v.count=8",
                               "workload=[" + joined(sources) + "]",
                               "sensitivity.vary={" + joined(ranges) + "}"})),
            "depends most on 8 settings whose shares cannot be told apart (the largest is 13%).");
    }

    /// With a deadline of 30 s, `slow` is late if L is over 30, and the dearer `fast` if over 40.
    void aWinnerThatIsLateIsNamedAndALimitBarsIt() {
        std::vector<std::string> edits{"workload.w.deadline_s=30", "vms.v.price_per_hour=1",
                                       "variants=[{name: slow}, {name: fast, set: {vms.v.mips: 2, "
                                       "vms.v.start_s: 10, vms.v.price_per_hour: 99}}]",
                                       "sensitivity.metrics=[cost, sla_violation_rate]"};
        VERIFY_CONTAINS(
            reportOf(surveyOf(edits)),
            "Where slow wins, it misses 40% of the deadlines on average, and fast misses 20%.");
        edits.emplace_back("sensitivity.at_most={sla_violation_rate: 0}");
        const Survey limited = surveyOf(edits);
        const Wins wins(limited, 0);
        COMPARE_NEAR(wins.shareOf(0).mean, 0.6, 0.01);
        COMPARE_NEAR(wins.shareOf(1).mean, 0.2, 0.01);
        COMPARE_NEAR(wins.outsideShareOf(0), 0.4, 0.01);
    }

    void neitherATieNorDoingLessIsAWin() {
        const Survey alike = surveyOf({"variants=[{name: a}, {name: b}]", "sensitivity.runs=80"});
        const Wins tied(alike, 0);
        QCOMPARE(tied.shareOf(0).mean + tied.shareOf(1).mean, 0);
        QCOMPARE(tied.tiedShare(), 1);
        const Survey survey = surveyOf({"workload.w.count=2", "sensitivity.runs=80",
                                        "variants=[{name: all}, {name: half, set: "
                                        "{policies.admission: {kind: bounded, capacity: 1}}}]"});
        QCOMPARE(Wins(survey, 0).shareOf(1).mean, 0);
        VERIFY_CONTAINS(reportOf(survey),
                        "cannot win where it served less than the best: half in 100%");
    }

    void aMetricThatSomeWorldsLackHasNoIndices() {
        const Survey survey = surveyOf({"duration_s=30", "sensitivity.runs=80"});
        QVERIFY(!indicesOf(survey, 0, 0).areKnown());
        VERIFY_CONTAINS(reportOf(survey), "response_mean_s of slow is empty in ");
    }

    void whatCannotBeAnsweredIsRefused_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("message");
        const QString host = "datacenters=[{hosts: [{mips: 2, ram_mb: 8, pes: 4}]}]; ";
        QTest::newRow("an end") << host + "seed=1"
                                << "vms.v.ram_mb: part of this range is refused, such as 8.98";
        QTest::newRow("a corner")
            << host + "vms.v.ram_mb=2; sensitivity.vary={vms.v.ram_mb: {min: 1, max: 8}, "
                      "vms.v.count: {min: 1, max: 4}}"
            << "some worlds in these ranges cannot run, such as that with vms.v.ram_mb = ";
        QTest::newRow("no prices") << "sensitivity.metrics=[cost]"
                                   << "cost is empty in each of the first 80 runs; give";
        QTest::newRow("no such metric") << "sensitivity.metrics=[cots]"
                                        << "did you mean 'cost'";
        QTest::newRow("no such setting") << "sensitivity.vary={vms.v.mps: {min: 1, max: 2}}"
                                         << "no variant has 'mps'";
        QTest::newRow("too few runs") << "sensitivity.runs=39"
                                      << "give at least 40";
    }
    void whatCannotBeAnsweredIsRefused() {
        QFETCH(QString, edits);
        QFETCH(QString, message);
        std::string error;
        try {
            surveyOf(editsOf(edits));
        } catch (const InputError& thrown) {
            error = thrown.what();
        }
        VERIFY_CONTAINS(error, message.toStdString());
    }

    void aProposalLeavesWhatVariantsDifferIn() {
        const sensitivity::Plan plan =
            planFor(Folder().load(race, {"sensitivity=~", "vms.v.boot_s=40"}));
        const Node& vary = plan.tree["sensitivity"]["vary"];
        QCOMPARE(vary["vms.v.boot_s"].number("min"), 20);
        QCOMPARE(vary["workload.w.length_mi"].number("min"), 6);
        QVERIFY(!vary.has("vms.v.mips"));
        QCOMPARE(plan.metrics, std::vector{"response_mean_s"s});
    }

    void aStoppedStudyResumesToTheSameBytes() {
        const Folder folder;
        const Study study = folder.load(race, {"sensitivity.runs=200"});
        const sensitivity::Plan plan = planFor(study);
        const Survey whole = surveyToFolder(study, plan, {.jobs = 2}, folder / "whole").survey;
        QCOMPARE(reportOf(readSurvey(folder / "whole")), reportOf(whole));

        sensitivity::Plan part = plan; // It has the same identity, and is stopped after 20 samples.
        part.samples = 20;
        {
            tune::WorkFolder kept(folder / "parts",
                                  {"sensitivity", "sensitivity", "", Output::Sensitivity}, plan,
                                  {"indices.csv"});
            kept.begin(study, {});
            kept.run([&](Checkpoint* checkpoint) { runSurvey(part, {.checkpoint = checkpoint}); });
        }
        QVERIFY(surveyToFolder(study, plan, {}, folder / "parts", {.resume = true}).resumed >= 190);
        for (const std::string file : {"indices.csv", "wins.csv", "worlds.csv"})
            QCOMPARE(folder.read("parts/" + file), folder.read("whole/" + file));
    }

    void theCommandWritesTablesThatCanBeDrawn() {
        const Folder folder;
        const std::string out = (folder / "out").string();
        const test::Outcome ran =
            runProgram("lotka-cli", {"sensitivity", folder.write("s.yaml", race).string(), "--set",
                                     "sensitivity.runs=80", "--out", out});
        QCOMPARE(ran.status, 0);
        VERIFY_CONTAINS(folder.read("out/indices.csv"),
                        "variant,metric,setting,first,first_low,first_high,total,");
        VERIFY_CONTAINS(folder.read("out/indices.csv"),
                        "fast,response_mean_s,vms.v.ram_mb,0,0,0,0,0,0,,0");
        VERIFY_CONTAINS(folder.read("out/wins.csv"), "variant,metric,share,");
        QCOMPARE(figuresOf(readSurvey(out)).size(), 2U);
    }
};

LOTKA_TEST(SensitivityTest)
#include "sensitivity_test.moc"
