#include "engine/core/random.hpp"
#include "engine/figures/draw.hpp"
#include "engine/io/paper/figure_csv.hpp"
#include "engine/io/paper/table_text.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/study/friedman.hpp"
#include "engine/study/notes.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// No false win: from doing less, from the runs that survive, or from pairs that are none.
class VerdictTest : public QObject {
    Q_OBJECT

    using MetricsOfRun = std::function<Metrics(std::size_t case_index, std::size_t replication)>;

    const Metric& cost = metricNamed("cost");

    static StudyResults invented(const Design& design, const MetricsOfRun& metrics) {
        StudyResults results{design};
        for (std::size_t replication = 0; replication < design.replications; ++replication)
            for (std::size_t i = 0; i < design.cases(); ++i)
                results.runs.push_back({i, replication, {.metrics = metrics(i, replication)}});
        return results;
    }

    static Axis axisOf(int points) {
        Axis axis{"seed"};
        for (int point = 1; point <= points; ++point)
            axis.labels.push_back(axis.values.emplace_back(Node::scalar(point)).value);
        return axis;
    }

    /// Variants a, b, c, ... with six replications. Case i costs `costs[i]` times 1 to 6.
    static StudyResults costing(const std::vector<double>& costs, const std::vector<double>& shares,
                                const std::vector<Axis>& axes = {}) {
        Design design{.variants = {"a"}, .axes = axes, .replications = 6};
        while (design.cases() < costs.size())
            design.variants.emplace_back(1, static_cast<char>('a' + design.variants.size()));
        return invented(design, [&](std::size_t i, std::size_t replication) {
            const double value = costs[i] * static_cast<double>(replication + 1);
            return Metrics{.makespan_s = 100 / costs[i], .cost = value, .served_share = shares[i]};
        });
    }

    static Figure draw(const StudyData& data, const std::string& figure) {
        Figure drawn = drawFigure(parseYaml("{name: f, " + figure + "}", ""), {}, &data);
        drawn.is_declared = true;
        return drawn;
    }

    static ReportTable tableOf(const StudyData& data, const std::string& table) {
        return makeTable(parseYaml("{name: t, " + table + "}", ""), {}, &data);
    }

    /// For each row's first entry: B if it is bold, * if it is starred, and otherwise a dot.
    static std::string marksOf(const ReportTable& table) {
        std::vector<std::string> marks;
        for (const ReportTable::Row& row : table.rows)
            marks.push_back((row.entries[0].is_best ? "B"s : "."s) +
                            (row.entries[0].differs ? "*" : ""));
        return joined(marks, " ");
    }

private slots:
    void aCaptionNamesAnAgentThatMayHaveSeenItsWorkloads() {
        StudyResults results = costing({10, 2}, {1, 1});
        results.runs[1].results.warnings.push_back("Agent " + std::string(seen_workload_warning));
        VERIFY_CONTAINS(summaryLatex(Analysis(results)),
                        "b may have been trained on these workloads.");
        const StudyData data(Node::map(), {}, std::move(results));
        VERIFY_CONTAINS(draw(data, "kind: bars, y: cost").caption,
                        "b may have been trained on these workloads.");
    }
    void theMarginIsAHundredth() {
        const StudyResults results = costing({1, 1, 1, 1}, {1, 0.99, 0.989, absent});
        for (std::size_t i = 0; i < 4; ++i)
            QCOMPARE(Analysis(results).servedBy(i).isShort(), i == 2);
    }

    void aShortCaseCanLoseButNotWin() {
        const StudyData data(Node::map(), {}, costing({10, 2, 20, 8}, {1, 0.5, 0.6, 1}));
        const std::vector<Comparison> of = data.analysis().compare(0, cost);
        QCOMPARE(of[1].verdict(), "80.0% lower, but no win; it served 50%, the baseline 100%"s);
        QVERIFY(of[2].verdict().starts_with("100.0% higher, significant"));
        const ReportTable table = tableOf(data, "metrics: cost, caption: Mine.");
        QCOMPARE(marksOf(table), ". . .* B*"s);
        VERIFY_CONTAINS(table.caption, "b (50% against 100%), c (60% against 100%)");
        VERIFY_CONTAINS(tableLatex(table), "70$^{*\\dagger}$");
        VERIFY_CONTAINS(tableCsv(table), "served 50% of the work");
        QCOMPARE(rankAtPoint(data.analysis(), cost, 0)->mean_ranks,
                 (std::vector{2.0, 3.5, 3.5, 1.0}));
        VERIFY_CONTAINS(summaryText(data.results()), "b †");
        VERIFY_CONTAINS(summaryLatex(data.analysis()), "\nb \\dag{} &");
    }

    void noneLosesToAShortBaseline() {
        const StudyData data(Node::map(), {}, costing({2, 10, 1}, {0.5, 1, 0.6}));
        const std::vector<Comparison> of = data.analysis().compare(0, cost);
        QCOMPARE(of[1].verdict(), "400.0% higher, but no loss; it served 100%, the baseline 50%"s);
        QCOMPARE(of[2].verdict(),
                 "50.0% lower, but no win; it served 60%, the baseline 50%, the best 100%"s);
        QCOMPARE(marksOf(tableOf(data, "metrics: cost")), ". . ."s);
    }

    void withoutAShortCaseNothingIsAdded() {
        const StudyData data(Node::map(), {}, costing({10, 2, 20}, {1, 1, 1}));
        const std::string all = summaryText(data.results()) + summaryLatex(data.analysis()) +
                                tableLatex(tableOf(data, "metrics: cost")) +
                                draw(data, "kind: bars, y: cost").caption;
        for (const char* clutter : {"erved", "†", "dag", "n = ", "Welch"})
            QVERIFY2(all.find(clutter) == std::string::npos, clutter);
    }

    void aChangeForTheWorseIsNotBold() {
        const StudyData data(Node::map(), {}, costing({10, 11, 12}, {1, 1, 1}));
        QCOMPARE(marksOf(tableOf(data, "metrics: cost, relative_to: a")), ".* .*"s);
    }

    void aChangeThatNeverVariesKeepsItsDecimals() {
        const StudyData data(Node::map(), {}, costing({8, 9}, {1, 1}));
        VERIFY_CONTAINS(
            tableOf(data, "metrics: cost, relative_to: a").rows.at(0).entries.at(0).mean, "12.5");
    }

    /// The cheapest point is the slowest, so it would be on the front.
    void doingLessDoesNotWinAcrossPoints() {
        const StudyData data(Node::map(), {}, costing({1, 2, 4}, {0.4, 1, 1}, {axisOf(3)}));
        const Figure scatter = draw(data, "kind: scatter, x: cost, y: makespan_s, front: true");
        QCOMPARE(scatter.lines.at(0).points, (std::vector<Point>{{7, 50}, {14, 25}}));
        QCOMPARE(draw(data, "kind: heatmap, y: cost").cells.masked,
                 (std::vector{true, false, false}));
        QCOMPARE(draw(data, "kind: heatmap, y: served_share").cells.masked, std::vector(3, false));
    }

    void droppingASmallSourceWinsNothingForIt() {
        StudyResults results = costing({1, 1}, {1, 0.995});
        for (Run& run : results.runs) {
            const double share = run.case_index == 0 ? 1 : 0.5;
            run.results.sources = {{"few", {.wait_mean_s = share, .served_share = share}}};
        }
        const StudyData data(Node::map(), {}, std::move(results));
        QCOMPARE(marksOf(tableOf(data, "metrics: wait_mean_s, rows: source")), ". ."s);
    }

    void resultsStoredWithoutTheShareAreJudgedByTheirCounts() {
        const StudyResults results = invented({.variants = {"a", "b"}}, [](std::size_t i, auto) {
            return Metrics{.arrived = 10, .completed = i == 0 ? 10.0 : 6.0};
        });
        QCOMPARE(Analysis(results).servedBy(1).share, 0.6);
    }

    /// Their `arrived` counts a whole trace, of which the run saw a hundredth.
    void storedCountsAreHeldAgainstTheBest() {
        const StudyResults cut = invented({.variants = {"a", "b"}}, [](std::size_t i, auto) {
            return Metrics{.arrived = 10000, .completed = i == 0 ? 100.0 : 40.0};
        });
        QCOMPARE(Analysis(cut).servedBy(1).share, 0.4);
        const StudyResults tenants = invented({.variants = {"a", "b"}}, [](std::size_t i, auto) {
            return Metrics{.arrived = 0, .vm_seconds = i == 0 ? 600.0 : 10.0};
        });
        QCOMPARE(Analysis(tenants).servedBy(1).share, 1.0 / 60);
    }

    /// In each row the variant "less" is cheaper, and within the margin in `served_share`.
    void whatACountHidesIsShortToo_data() {
        QTest::addColumn<QString>("yaml");
        QTest::addColumn<QString>("edit");
        QTest::addColumn<QString>("shortfall");
        const QString vms =
            "vms: [{name: v, count: 10, mips: 1, sharing: space, price_per_hour: 1}";
        // One VM does 10 of the 100 MI, and 10 more are excused.
        QTest::newRow("a backlog with late deadlines")
            << vms + "]\nduration_s: 10.5\nworkload: [{count: 100, length_mi: 1, deadline_s: 99}]"
            << "vms.v.count: 1"
            << "11.1% against 100% by work_share";
        QTest::newRow("nothing completes")
            << vms + "]\nduration_s: 11\nworkload: [{count: 10, length_mi: 10, deadline_s: 99}]"
            << "vms.v.count: 1, vms.v.sharing: time"
            << "0% against 100% by work_share";
        QTest::newRow("one large job")
            << vms + ", {name: wide, pes: 2, mips: 1, price_per_hour: 1}]\n"
                     "workload: [{count: 200, length_mi: 1}, {count: 1, length_mi: 400, pes: 2}]"
            << "vms.wide.pes: 1"
            << "20% against 100% by work_share";
        QTest::newRow("the warm-up")
            << vms + "]\nwarmup_s: 5\nworkload: [{count: 39, length_mi: 1}, "
                     "{count: 1, length_mi: 1, arrival: {kind: at, time_s: 9}}]"
            << "vms.v.count: 1, policies.admission: {kind: bounded, capacity: 9}"
            << "25% against 100% by work_share";
        // Half the cloudlets are too wide in both.
        QTest::newRow("tenants beside dropped cloudlets")
            << vms + ", {name: t, count: 4, mips: 1, load: 1, price_per_hour: 1, wait_for_host: "
                     "true}]\nduration_s: 9\ndatacenters: [{name: d, hosts: [{name: h, pes: 14, "
                     "mips: 1}]}]\nworkload: [{count: 1, length_mi: 1}, {count: 1, length_mi: 1, "
                     "pes: 2}]"
            << "datacenters.d.hosts.h.pes: 13"
            << "75% against 100% by tenant_share";
    }
    void whatACountHidesIsShortToo() {
        QFETCH(QString, yaml);
        QFETCH(QString, edit);
        QFETCH(QString, shortfall);
        const StudyResults results = runStudy(
            Folder().load((yaml + "\nvariants: [{name: all}, {name: less, set: {" + edit + "}}]")
                              .toStdString()),
            {});
        const Analysis analysis(results);
        QVERIFY(!(analysis.sharesOf(0)[0] - analysis.sharesOf(1)[0] > 0.01));
        QVERIFY(analysis.estimateOf(1, cost).mean < analysis.estimateOf(0, cost).mean);
        QVERIFY(analysis.scoreOf(0, cost).canWin() && !analysis.scoreOf(1, cost).canWin());
        VERIFY_CONTAINS(daggerNote(analysis), "less (" + shortfall.toStdString() + ")");
        const Metric& share = metricNamed(shortfall.section(' ', -1).toStdString());
        QCOMPARE(std::ranges::count(analysis.headlineMetrics(), &share), 1);
    }

    void aShortCaseNeverWinsAnywhere() {
        std::size_t short_cases = 0;
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            Random random(seed, 0, "shares");
            const Design design{
                .variants = {"a", "b", "c"}, .axes = {axisOf(5)}, .replications = 5};
            std::vector<double> shares, levels;
            for (std::size_t i = 0; i < design.cases(); ++i) {
                shares.push_back(random.pick(std::array{1.0, 1.0, 0.995, 0.9, 0.5}));
                levels.push_back(random.uniform(1, 9));
            }
            const Metric& metric = metricNamed(random.pick(
                std::array{"cost", "response_p95_s", "utilization", "under_time", "unfinished"}));
            const StudyData data(Node::map(), {}, invented(design, [&](std::size_t i, auto) {
                                     Metrics run;
                                     for (const Metric& each : allMetrics())
                                         run.*each.member =
                                             isShareMetric(each.name)
                                                 ? shares[i]
                                                 : levels[i] + random.uniform(0, 0.1);
                                     return run;
                                 }));
            const Analysis& analysis = data.analysis();
            const std::string name(metric.name);
            const ReportTable table = tableOf(data, "metrics: " + name);
            const Figure bars = draw(data, "kind: bars, significance: true, y: " + name);
            const Figure scatter =
                draw(data, "kind: scatter, front: true, x: energy_kwh, y: " + name);
            const auto isShort = [&](std::size_t i) {
                const std::size_t point = design.pointOf(i);
                return std::max({shares[point], shares[5 + point], shares[10 + point]}) >
                       shares[i] + 0.01;
            };
            for (std::size_t i = 0; i < design.cases(); ++i) {
                const std::size_t point = design.pointOf(i), variant = design.variantOf(i);
                const double mean = analysis.estimateOf(i, metric).mean;
                const bool is_ahead = (mean > analysis.estimateOf(point, metric).mean) ==
                                      (metric.better == Better::Higher);
                const std::size_t row = 3 * point + variant;
                if (variant > 0 && isShort(is_ahead ? i : point)) {
                    QVERIFY(!table.rows.at(row).entries[0].differs);
                    QCOMPARE(bars.bars.at(row).slot.text, ""s);
                    VERIFY_CONTAINS(analysis.compare(point, metric)[variant].verdict(),
                                    ", but no ");
                }
                if (!isShort(i))
                    continue;
                ++short_cases;
                QVERIFY(!table.rows.at(row).entries[0].is_best && bars.bars.at(row).slot.is_masked);
                QVERIFY(!(analysis.elasticSpeedup(point, variant) > 1));
                for (const Figure::Line& front : scatter.lines)
                    QCOMPARE(std::ranges::count(front.points, mean, &Point::y), 0);
                const std::vector<double> ranks = rankAtPoint(analysis, metric, point)->mean_ranks;
                QCOMPARE(ranks[variant], std::ranges::max(ranks));
            }
        }
        QVERIFY(short_cases > 100);
    }

    /// b is the cheapest in the four runs of it that have a cost. The last of c fails.
    void noVerdictComesFromTheRunsThatSurvive() {
        StudyResults results = costing({10, 1, 2, 20}, {1, 1, 1, 1});
        for (Run& run : results.runs) {
            if (run.case_index == 1 && run.replication >= 4)
                run.results.metrics.cost = absent;
            if (run.case_index == 2 && run.replication == 5)
                run = {.case_index = 2, .replication = 5, .failure = "no"};
        }
        const StudyData data(Node::map(), {}, std::move(results));
        const std::vector<Comparison> of = data.analysis().compare(0, cost);
        QCOMPARE(of[1].verdict(), "no verdict: a value in 4 of 6 runs, the baseline in 6"s);
        QVERIFY(std::isnan(of[1].difference.mean) && std::isnan(of[2].p_value));
        QVERIFY(!rankAtPoint(data.analysis(), cost, 0));
        const ReportTable table = tableOf(data, "metrics: cost");
        QCOMPARE(marksOf(table), "B . . .*"s);
        for (const std::string& text :
             {summaryText(data.results()), summaryLatex(data.analysis()), tableLatex(table),
              tableHtml(table), draw(data, "kind: boxes, y: cost").caption})
            for (const char* count : {"n = 4)", "n = 5)"})
                VERIFY_CONTAINS(text, count);
        VERIFY_CONTAINS(figureCsv(draw(data, "kind: bars, y: cost")), "a value in 4 of 6 runs");
        QVERIFY(std::isnan(draw(data, "kind: bars, y: cost, relative_to: a").bars[0].value));
    }

    void aStoppedStudyKeepsItsVerdicts() {
        StudyResults results = costing({10, 5}, {1, 1});
        results.runs.pop_back();
        const Comparison comparison = Analysis(results).compare(0, cost)[1];
        QCOMPARE(comparison.difference.n, 5U);
        QCOMPARE(comparison.percent, -50.0);
        QVERIFY(comparison.isSignificant());
    }

    void onlyVariantsThatMeetTheSameDrawsArePaired_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<bool>("is_paired");
        QTest::newRow("a policy") << "policies.scheduler: random" << true;
        QTest::newRow("the same seed") << "seed: 1" << true;
        QTest::newRow("another seed") << "seed: 7" << false;
        QTest::newRow("another mean") << "workload.w.length_mi.mean: 3" << true;
        QTest::newRow("a renamed source") << "workload.w.name: x" << false;
        QTest::newRow("one that draws nothing") << "workload.fixed.name: x" << true;
        QTest::newRow("a renamed group that draws") << "vms.slow.name: x" << false;
        QTest::newRow("a group that does not") << "vms.v.name: x" << true;
        QTest::newRow("an added lifetime")
            << "vms.v.lifetime_s: {kind: exponential, mean: 900}" << true;
        QTest::newRow("renamed hosts that fail") << "datacenters.d.hosts.h.name: x" << false;
        QTest::newRow("their datacenter") << "datacenters.d.name: x" << false;
    }

    void onlyVariantsThatMeetTheSameDrawsArePaired() {
        QFETCH(QString, edits);
        QFETCH(bool, is_paired);
        const StudyResults results = runStudy(Folder().load(R"(
datacenters: [{name: d, hosts: [{name: h, mips: 9, failures: {up_s: {kind: exponential, mean: 900}, repair_s: 1}}]}]
vms: [{name: v, mips: 1}, {name: slow, mips: 1, boot_s: {kind: uniform, min: 1, max: 2}}]
workload: [{name: w, count: 3, length_mi: {kind: exponential, mean: 1}}, {name: fixed, count: 1, length_mi: 1}]
variants: [{name: a}, {name: b, set: {)" + edits.toStdString() +
                                                            "}}]"),
                                              {});
        QCOMPARE(Analysis(results).arePaired(0, 1), is_paired);
    }

    void unpairedVariantsGetWelchsTestInAFolderToo() {
        const Folder folder;
        const std::string file = folder.write("s.yaml", R"(
replications: 5
vms: [{name: v, mips: 1000}]
workload: [{name: w, count: 10, length_mi: {kind: exponential, mean: 100000}}]
variants: [{name: a}, {name: b, set: {seed: 7, vms.v.mips: 9000}}, {name: c, set: {vms.v.count: 2}}]
)");
        const auto run = [&](const char* out, const char* shard) {
            return runProgram("lotka-cli", {"run", file, "--out", folder / out, "--shard", shard});
        };
        QCOMPARE(run("s0", "0/2").status + run("s1", "1/2").status, 0);
        const std::string summary = runProgram("lotka-cli", {"merge", folder / "s0", folder / "s1",
                                                             "--out", folder / "out"})
                                        .out;
        VERIFY_CONTAINS(summary, "Against a (Welch's test for b; otherwise paired t-test;");
        VERIFY_CONTAINS(summary, "policies that differ:\n  seed: 1 (a, c), 7 (b)\n");
        VERIFY_CONTAINS(folder.read("out/comparison.csv"), ",,Welch\r\nc,a,");
        QVERIFY(!std::filesystem::exists(folder / "out/ranks.csv"));

        const SavedResults saved = readResults(folder / "out");
        const StudyData data(saved.manifest, originOf(folder / "out/manifest.yaml"), saved.results);
        const Analysis& analysis = data.analysis();
        const Metric& makespan = metricNamed("makespan_s");
        const Comparison of = analysis.compare(0, makespan)[1];
        const WelchTest welch =
            welchTest(analysis.estimateOf(0, makespan), analysis.estimateOf(1, makespan));
        QCOMPARE(of.p_value, welch.p_value);
        QVERIFY(std::isnan(of.p_wilcoxon) && std::isnan(of.effect_size));
        VERIFY_CONTAINS(of.verdict(), "(Welch's test, p");
        const Figure bars = draw(data, "kind: bars, y: makespan_s, relative_to: a");
        // The baseline's own noise scales with the ratio, so a fall never passes -100%.
        QVERIFY(bars.bars.at(0).interval.from > -100 && bars.bars[0].interval.to > of.percent);
        QCOMPARE(bars.bars[0].interval.to < 0, welch.difference.ci_high < 0);
        VERIFY_CONTAINS(bars.caption, "For b, the draws differ");
        VERIFY_CONTAINS(tableOf(data, "metrics: makespan_s").caption, "Welch's test for b");
        VERIFY_CONTAINS(draw(data, "kind: cdf, where: {variant: [a, c]}").caption,
                        "other than policies: count of v.");
    }

    void policiesOfDifferentKindsAreComparedOnWhatTheyShare() {
        const StudyResults results = runStudy(Folder().load(R"(
vms: [{mips: 1, pool: 1}]
workload: [{count: 1, length_mi: 1}]
variants:
  - {name: a, set: {policies.scaler: {kind: alvec, max_vms: 200, interval_s: 9}}}
  - {name: b, set: {policies.scaler: {kind: step, max_vms: 40, interval_s: 7}}}
  - {name: c}
)"),
                                              {});
        const DifferenceLines lines{Analysis(results)};
        QCOMPARE(lines.of_policies.back(), "scaler.interval_s: 9 (a), 7 (b)"s);
        QCOMPARE(joined(lines.others), "scaler.max_vms: 200 (a), 40 (b)"s);
        VERIFY_CONTAINS(summaryLatex(Analysis(results)),
                        "other than policies: most VMs of the scaler");
    }

    void aDistributionEndsAtTheShareThatCompleted() {
        Study study = Folder().load("vms: [{mips: 1}]\nworkload: [{count: 3, length_mi: 1}, "
                                    "{count: 1, length_mi: 1, pes: 2}]");
        StudyResults results = runStudy(study, {});
        const StudyData data(std::move(study), std::move(results));
        QCOMPARE(draw(data, "kind: cdf").lines.at(0).points.back().y, 0.75);
        QCOMPARE(draw(data, "kind: cdf").y.title, "Share of cloudlets (%)");
    }

    void differencesAreThoseOfTheSettingsThatRan() {
        const StudyResults results = runStudy(Folder().load(R"(
vms: [{name: v, mips: 1, pool: 1, price_per_hour: 1}]
workload: [{name: w, count: 1, length_mi: 1}]
policies: {scaler: alvec}
variants:
  - {name: a, set: {vms.v.pes: 1, workload.w.count: 5}}
  - {name: b, set: {policies.scaler.pick: authors, vms.v.mips: 1.0}}
  - {name: step, set: {policies.scaler: step, vms.v.price_per_hour: 0.5}}
  - {name: d}
sweep: {workload.w.count: [2, 3]}
)"),
                                              {});
        const DifferenceLines lines{Analysis(results)};
        QCOMPARE(joined(lines.of_policies, "; "),
                 "scaler: step, otherwise alvec; scaler.pick: first (a, d), authors (b)"s);
        QCOMPARE(joined(lines.others, "; "), "vms.v.price_per_hour: 0.5 (step), otherwise 1"s);
    }
};

LOTKA_TEST(VerdictTest)
#include "verdict_test.moc"
