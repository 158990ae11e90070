#include "engine/figures/draw.hpp"
#include "engine/io/paper/figure_csv.hpp"
#include "engine/io/paper/latex_text.hpp"
#include "engine/io/paper/setup.hpp"
#include "engine/io/paper/table_text.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// The grammar of figures and tables. Unless a test says otherwise, two cloudlets of `length_mi`
/// run one after the other on a VM of 1 or 2 MIPS, so every value can be worked out by hand.
class FigureTest : public QObject {
    Q_OBJECT

    const std::string base = R"(
datacenters: [{prices: {vm_s: 1}, hosts: [{mips: 9}]}]
vms: [{name: v, mips: 1, sharing: space}]
workload: [{name: w, count: 2, length_mi: 3, deadline_s: 4}]
variants: [{name: slow}, {name: fast, set: {vms.v.mips: 2}}]
)";
    const std::string swept = base + "sweep: {workload.w.length_mi: [3, 6]}\n";

    static Figure draw(const std::string& scenario, const std::string& figure) {
        Study study = Folder().load(scenario + "figures: [{name: f, " + figure + "}]");
        StudyResults results = runStudy(study, {});
        const StudyData data(std::move(study), std::move(results));
        Figure drawn = drawFigure(data.tree()["figures"]["0"], data.tree(), &data);
        drawn.is_declared = true;
        return drawn;
    }

    static ReportTable tableOf(const std::string& scenario, const std::string& table) {
        Study study = Folder().load(scenario + "tables: [{name: t, " + table + "}]");
        StudyResults results = runStudy(study, {});
        const StudyData data(std::move(study), std::move(results));
        return makeTable(data.tree()["tables"]["0"], data.tree(), &data);
    }

    static QString rowsOf(const Figure& figure) {
        return QString::fromStdString(figureCsv(figure))
            .section("\r\n", 1)
            .trimmed()
            .replace("\r\n", " | ");
    }

private slots:
    void eachKindGivesItsData_data() {
        QTest::addColumn<bool>("sweeps");
        QTest::addColumn<QString>("figure");
        QTest::addColumn<QString>("rows");
        QTest::newRow("bars") << false << "kind: bars, y: makespan_s"
                              << ",,slow,6,, | ,,fast,3,,";
        QTest::newRow("a unit") << false << "kind: bars, y: makespan_s, y_axis: {unit: ms}"
                                << ",,slow,6000,, | ,,fast,3000,,";
        QTest::newRow("percent") << false
                                 << "kind: bars, y: sla_violation_rate, y_axis: {unit: percent}"
                                 << ",,slow,50,, | ,,fast,0,,";
        QTest::newRow("relative") << false << "kind: bars, y: makespan_s, relative_to: fast"
                                  << ",,slow,100,,";
        QTest::newRow("by source") << false << "kind: bars, x: source, y: wait_mean_s"
                                   << ",slow,w,1.5,, | ,fast,w,0.75,,";
        QTest::newRow("by group") << false
                                  << "kind: bars, x: group, y: cost, where: {variant: fast}"
                                  << ",,v,3,,";
        QTest::newRow("stacked") << false
                                 << "kind: bars, y: [wait_mean_s, execution_mean_s], stacked: "
                                    "true, where: {variant: slow}"
                                 << ",wait_mean_s,slow,1.5,, | ,execution_mean_s,slow,3,,";
        QTest::newRow("a sweep is grouped")
            << true << "kind: bars, y: makespan_s"
            << ",slow,3,6,, | ,fast,3,3,, | ,slow,6,12,, | ,fast,6,6,,";
        QTest::newRow("lines") << true << "kind: lines, y: makespan_s"
                               << ",slow,3,6,, | ,slow,6,12,, | ,fast,3,3,, | ,fast,6,6,,";
        QTest::newRow("a facet") << true << "kind: bars, y: makespan_s, facet: length_mi"
                                 << "3,,slow,6,, | 3,,fast,3,, | 6,,slow,12,, | 6,,fast,6,,";
        QTest::newRow("a mask")
            << true << "kind: heatmap, y: cost, at_most: {makespan_s: 10}"
            << ",slow,3,6,,,false | ,slow,6,12,,,true | ,fast,3,3,,,false | ,fast,6,6,,,false";
        QTest::newRow("scatter") << false << "kind: scatter, x: cost, y: sla_violation_rate"
                                 << ",slow,6,0.5,,,,,slow | ,fast,3,0,,,,,fast";
        QTest::newRow("panels")
            << false
            << "panels: [{kind: bars, y: cost}, {kind: boxes, y: cost, where: {variant: fast}}]"
            << "a,,slow,6,,,, | a,,fast,3,,,, | b,,fast,3,3,3,3,3";
        QTest::newRow("a run") << false << "kind: gantt, where: {variant: fast}"
                               << ",cloudlet,0,0,,,1.5 | ,cloudlet,1.5,0,,,3";
        QTest::newRow("hosts") << false << "kind: vms-per-host, series: variant"
                               << ",slow,0,1,, | ,fast,0,1,,";
    }

    void eachKindGivesItsData() {
        QFETCH(bool, sweeps);
        QFETCH(QString, figure);
        QFETCH(QString, rows);
        const Figure drawn = draw(sweeps ? swept : base, figure.toStdString());
        QVERIFY2(!drawn.isEmpty(), drawn.note.c_str());
        QVERIFY(figureCsv(drawn).starts_with("panel,series,x,y,low,high"));
        QCOMPARE(rowsOf(drawn), rows);
    }

    void aTimelineHasItsRangeInItsUnit() {
        const Figure figure =
            draw(base + "sample_s: 1.5\n", "kind: timeline, y: waiting, where: {variant: slow}, "
                                           "x_axis: {unit: ms, from: 1000, to: 3500}");
        QCOMPARE(rowsOf(figure), ",,1500,1,, | ,,3000,0,,");
        QCOMPARE(figure.x.title, "Time (ms)"s);
    }

    void aBandIsTheMeanOverReplications() {
        const std::string random =
            "replications: 5\nsample_s: 1\nvms: [{mips: 1}]\nworkload: [{count: 30, length_mi: 2, "
            "arrival: {kind: poisson, rate_per_s: 1}}]\n";
        const Study study = Folder().load(random);
        std::vector<double> running;
        for (std::size_t i = 0; i < 5; ++i)
            running.push_back(simulate(study.cases[0], {i, {1000}}).timeline.at(10).running);
        const Figure::Line line =
            draw(random, "kind: timeline, y: running, band: true").lines.at(0);
        QCOMPARE(line.points.at(10).y, estimate(running).mean);
        QCOMPARE(line.band.at(10).to, estimate(running).ci_high);
    }

    void aRelativeBarIsThePairedPercentOfTheComparison() {
        const std::string random = "replications: 8\nvms: [{name: v, mips: 1}]\nworkload: [{count: "
                                   "9, length_mi: {kind: exponential, mean: 1}}]\n"
                                   "variants: [{name: a}, {name: b, set: {vms.v.count: 3}}]\n";
        const StudyResults results = runStudy(Folder().load(random), {});
        const Comparison paired = Analysis(results).compare(0, metricNamed("makespan_s"))[1];
        const Figure::Bar bar =
            draw(random, "kind: bars, y: makespan_s, relative_to: a, significance: true")
                .bars.at(0);
        COMPARE_NEAR(bar.value, paired.percent, 1e-12);
        // At an end of Fieller's interval, the t-test of b against that multiple of a has p = 0.05.
        std::vector<double> gaps(8);
        for (const Run& run : results.runs)
            gaps.at(run.replication) += run.results.metrics.makespan_s *
                                        (run.case_index == 1 ? 1 : -1 - bar.interval.to / 100);
        QVERIFY(std::abs(estimate(gaps).ci_high) < 1e-9);
        QCOMPARE(bar.slot.text, "*"s);
    }

    void noBarVanishes() {
        const Figure split = draw(base + "sweep: {workload.w.length_mi: [1, 1000]}\n",
                                  "kind: bars, x: length_mi, y: makespan_s");
        QCOMPARE(split.panels.size(), 2U);
        QCOMPARE(split.panels[0].y_group, 0);
        const std::string uneven =
            "vms: [{name: v, mips: 1}]\nworkload: [{count: 1, length_mi: 1}]\nvariants: [{name: "
            "a}, {name: b, set: {vms.v.mips: 500}}]\n";
        QVERIFY(!draw(uneven, "kind: bars, y: makespan_s").y.logarithmic);
        QVERIFY(draw(uneven, "kind: bars, y: makespan_s, y_axis: {log: true}").y.logarithmic);
    }

    void moreThanFourTimelinesGetAPanelEach() {
        const std::string five =
            "vms: [{mips: 1}]\nworkload: [{count: 1, length_mi: 1}]\nvariants: [{name: a}, {name: "
            "b}, {name: c}, {name: d}, {name: e}]\n";
        QCOMPARE(draw(five, "kind: timeline, y: vms").panels.size(), 5U);
        QCOMPARE(draw(five, "kind: timeline, y: vms, where: {variant: [a, b]}").lines.size(), 2U);
    }

    void labelsOrderAndColoursAreSaidOnce() {
        const Figure figure = draw(
            base + "style: {order: [fast], labels: {slow: Ours, cost: Cost (USD)}, page: acm}\n",
            "kind: bars, y: cost, width: two-columns");
        QCOMPARE(figure.x.categories, (std::vector{"fast"s, "Ours"s}));
        QCOMPARE(figure.y.title, "Cost (USD)"s);
        QCOMPARE(figure.bars[0].slot.colour, 1);
        QCOMPARE(figure.paper.width_in, 7.0);
        QCOMPARE(draw("vms: [{mips: 1, pool: 1}]\nworkload: [{count: 1, length_mi: 1}]\npolicies: "
                      "{scaler: alvec}\nsweep: {policies.scaler.alpha: [1, 2]}\n",
                      "kind: lines, y: makespan_s")
                     .x.title,
                 "α"s);
    }

    void longTimesAreHoursInEveryPanelOrInNone() {
        const std::string bars = "kind: bars, y: makespan_s, facet: length_mi, values: true";
        const Figure hours = draw(base + "sweep: {workload.w.length_mi: [7200, 9000]}\n", bars);
        QCOMPARE(hours.panels.at(1).y.title, "Makespan (h)"s);
        QCOMPARE(hours.panels[1].bars.at(0).slot.text, "5"s);
        VERIFY_CONTAINS(figureCsv(hours), ",18000,");
        const Figure mixed =
            draw(base + "sweep: {workload.w.length_mi: [3, 9000]}\n", "kind: bars, y: makespan_s");
        QCOMPARE(mixed.panels.at(1).y.title, "Makespan (s)"s);
    }

    void anAxisThatTheUserDescribedKeepsItsUnit() {
        const std::string bars = "kind: bars, y: sla_violation_rate";
        QCOMPARE(draw(base, bars).y.factor, 100.0);
        QCOMPARE(draw(base, bars + ", y_axis: {title: Late}").y.factor, 1.0);
        QCOMPARE(draw(base, bars + ", labels: {sla_violation_rate: Late (share)}").y.factor, 1.0);
        QCOMPARE(draw(base, bars + ", y_axis: {unit: fraction}").y.title,
                 "SLA violation rate (fraction)"s);
    }

    void whatCannotBeShownIsSaid() {
        VERIFY_CONTAINS(draw(base, "kind: bars, y: energy_kwh").note,
                        "No run has a value for Energy");
        VERIFY_CONTAINS(draw(base, "kind: bars, y: cost").caption, "One replication");
        const Figure zeros = draw(base, "kind: bars, y: sla_violation_rate, y_axis: {log: true}");
        QCOMPARE(zeros.bars.at(1).slot.text, "0"s);
        VERIFY_CONTAINS(zeros.caption, "values of 0 or less");
    }

    void aMisspeltNameIsAProblem_data() {
        QTest::addColumn<QString>("declared");
        QTest::addColumn<QString>("problem");
        QTest::newRow("metric") << "figures: [{name: f, kind: bars, y: makespn_s}]"
                                << "did you mean 'makespan_s'";
        QTest::newRow("variant") << "figures: [{name: f, kind: bars, y: cost, relative_to: fsat}]"
                                 << "did you mean 'fast'";
        QTest::newRow("axis") << "figures: [{name: f, kind: bars, y: cost, x: lenght_mi}]"
                              << "did you mean 'length_mi'";
        QTest::newRow("value") << "figures: [{name: f, kind: bars, y: cost, where: {length_mi: 4}}]"
                               << "there is no length_mi '4'";
        QTest::newRow("kind") << "figures: [{name: f, kind: bar, y: cost}]"
                              << "did you mean 'bars'";
        QTest::newRow("column") << "figures: [{name: f, kind: timeline, y: vm}]"
                                << "did you mean 'vms'";
        QTest::newRow("unit")
            << "figures: [{name: f, kind: bars, y: makespan_s, y_axis: {unit: kWh}}]"
            << "cannot be shown in 'kWh'";
        QTest::newRow("scope") << "figures: [{name: f, kind: bars, y: cost, x: source}]"
                               << "not measured for each source";
        QTest::newRow("a path as a name") << "figures: [{name: ../f, kind: bars, y: cost}]"
                                          << "it names files";
        QTest::newRow("a result's name") << "tables: [{name: Runs, metrics: cost}]"
                                         << "a file of results";
        QTest::newRow("one name twice")
            << "figures: [{name: f, kind: cdf}]\ntables: [{name: F, metrics: cost}]"
            << "rename one";
        QTest::newRow("a table's metric") << "tables: [{name: t, metrics: [cots]}]"
                                          << "did you mean 'cost'";
    }

    void aMisspeltNameIsAProblem() {
        QFETCH(QString, declared);
        QFETCH(QString, problem);
        const std::string error = Folder().errorOf(swept + declared.toStdString());
        VERIFY_CONTAINS(error, problem.toStdString());
        QVERIFY2(error.find("scenario.yaml:7:") != std::string::npos ||
                     error.find("scenario.yaml:8:") != std::string::npos,
                 error.c_str());
    }

    void aTableMarksTheBestAtEachPoint() {
        const ReportTable table = tableOf(
            swept + "style: {labels: {fast: 'a_&<b>'}}\n",
            "metrics: [makespan_s, sla_violation_rate], units: {sla_violation_rate: percent}");
        const std::string latex = tableLatex(table);
        VERIFY_CONTAINS(latex, "3 & slow & 6 & 50 \\\\\n & a\\_\\&\\textless{}b\\textgreater{} & "
                               "\\textbf{3} & \\textbf{0}");
        VERIFY_CONTAINS(tableCsv(table), "\r\n6,fast,6,,,50,,\r\n");
        VERIFY_CONTAINS(tableHtml(table), "a_&amp;&lt;b&gt;");
        QVERIFY(!table.is_wide);
    }

    void eachGroupOfColumnsHasItsOwnHeading() {
        const ReportTable table =
            tableOf(swept, "metrics: [makespan_s, completed], columns: variant");
        VERIFY_CONTAINS(tableLatex(table),
                        " & \\multicolumn{2}{c}{Makespan (s)} & \\multicolumn{2}{c}{Completed} "
                        "\\\\\n\\cmidrule(l){2-3}\\cmidrule(l){4-5}\n");
    }

    /// The values 1 and 1.02 have the interval 12.706 x 0.01, which sets two decimals.
    void aColumnHasOnePrecision() {
        StudyResults results{{.variants = {"varies", "fixed"}, .replications = 2}};
        for (const double makespan_s : {1.0, 17.0, 1.02, 17.0})
            results.runs.push_back({results.runs.size() % 2,
                                    results.runs.size() / 2,
                                    {.metrics = {.makespan_s = makespan_s}}});
        const StudyData data(Node::map(), {}, std::move(results));
        const ReportTable table =
            makeTable(parseYaml("{name: t, metrics: makespan_s}", ""), {}, &data);
        QCOMPARE(table.rows.at(0).entries[0].mean + " " + table.rows[0].entries[0].margin + " " +
                     table.rows[1].entries[0].mean,
                 "1.01 0.13 17.00"s);
    }

    void theSetupListsTheSettings() {
        const Study study = Folder().load(swept + "policies: {scaler: alvec}");
        const std::string setup = setupLatex(study.tree, study.origin, Style(study.tree));
        for (const char* part : {"speed per PE 1 MIPS", "sharing space", "deadline 4 s",
                                 "$\\alpha$ 30", "length 3, 6 MI", "v: speed per PE 2 MIPS",
                                 "other than policies: speed per PE of v."})
            VERIFY_CONTAINS(setup, part);
        const Study other =
            Folder().load("{vms: [{mips: 1, pool: 1}], workload: [{count: 1, length_mi: 1}], "
                          "variants: [{name: a}, {name: b, set: {policies.scaler.kind: alvec}}]}");
        VERIFY_CONTAINS(setupLatex(other.tree, other.origin, Style(other.tree)), "$\\alpha$ 30");
    }

    void theSetupGivesOnlyValuesThatRan() {
        const Study study = Folder().load(R"(
vms: [{name: v, mips: 777, pool: 1}]
workload: [{name: w, count: 1, length_mi: 888}]
policies: {scheduler: mct, scaler: {kind: alvec, alpha: 999}}
variants:
  - {name: a, set: {vms.v.mips: 1, policies.scheduler: random}}
  - {name: off, enabled: false, set: {vms.v.mips: 666}}
  - {name: b, set: {vms: [{name: big, mips: 2}], policies.scheduler: min-min}}
sweep: {workload.w.length_mi: [3, 6], policies.scaler.alpha: [4, 5]}
)");
        const std::string setup = setupLatex(study.tree, study.origin, Style(study.tree));
        for (const char* never : {"777", "888", "999", "666", "mct", "length 3 MI", "$\\alpha$ 4;"})
            QVERIFY2(setup.find(never) == std::string::npos, never);
        for (const char* part : {"speed per PE 1 MIPS", "random", "scheduler min-min",
                                 "big (count 1, speed per PE 2 MIPS"})
            VERIFY_CONTAINS(setup, part);
    }

    void symbolsBecomeLatexCommands() {
        QCOMPARE(latexText("σ, τ, θ, ω, Δ"), R"($\sigma$, $\tau$, $\theta$, $\omega$, $\Delta$)"s);
        QCOMPARE(latexText("CO₂ ×2 → é"), R"(CO$_2$ $\times$2 $\rightarrow$ é)"s);
        QString greek;
        for (char16_t letter = u'α'; letter <= u'ω'; ++letter)
            greek += QString(QChar(letter)) + QChar(letter).toUpper();
        for (const char byte : latexText(greek.toStdString() + "²·…′↑↓≤≥±−≈∞°µ"))
            QVERIFY(static_cast<unsigned char>(byte) < 0x80);
    }
};

LOTKA_TEST(FigureTest)
#include "figure_test.moc"
