#include "engine/figures/curves.hpp"
#include "engine/figures/panel_layout.hpp"
#include "engine/figures/report_table.hpp"
#include "engine/io/paper/setup.hpp"
#include "engine/io/paper/table_text.hpp"
#include "tests/engine/paper/support.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// What figures and tables do when nothing is asked of them.
class DefaultsTest : public QObject {
    Q_OBJECT

    /// Two cloudlets of 3 MI, one after the other, at 1 or 2 MIPS and $1 a second.
    const std::string pair = R"(
vms: [{name: v, mips: 1, sharing: space, price_per_hour: 3600}]
workload: [{name: w, count: 2, length_mi: 3, deadline_s: 4}]
variants: [{name: slow}, {name: fast, set: {vms.v.mips: 2}}]
)";
    const std::string wave = R"(
elasticity: {window_s: 300}
vms: [{name: v, count: 5, pool: 60, mips: 1, sharing: space}]
workload: [{name: w, length_mi: {kind: exponential, mean: 10}, deadline_s: 40,
            arrival: {kind: wave, min_rate_per_s: 0.2, max_rate_per_s: 1, period_s: 9000, to_s: 18000}}]
policies: {scheduler: fcfs, scaler: target}
variants: [{name: a}, {name: b, set: {policies.scaler: hpa}}, {name: c, set: {policies.scaler: step}}]
)";

private slots:
    void panelsStandInARowAColumnOrAFullGrid() {
        constexpr double column_pt = 252, page_pt = 515;
        for (std::size_t count = 1; count <= 6; ++count)
            for (const double width_pt : {column_pt, page_pt})
                QCOMPARE(count % (PanelGrid{count, width_pt}.columns()), 0U);
        const Ran ran(pair);
        const std::string three = "kind: bars, y: [cost, makespan_s, sla_violation_rate]";
        QCOMPARE(ran.draw(three).columns, 3U);
        QCOMPARE(ran.draw(three).paper.width_in, Paper::two_columns_in);
        QCOMPARE(ran.draw(three + ", width: one-column").columns, 1U);
        QCOMPARE(ran.draw(three).caption.substr(0, 59),
                 "Cost, makespan and SLA violation rate under slow and fast. "s);
    }

    void barsKeepTheirZeroAndTheShortestItsValue() {
        const Ran ran("vms: [{name: v, mips: 1}]\nworkload: [{count: 1, length_mi: 1000}]\n"
                      "variants: [{name: slow}, {name: fast, set: {vms.v.mips: 500}}]");
        const Figure bars = ran.draw("kind: bars, y: makespan_s");
        QVERIFY(!bars.y.logarithmic && bars.y.from_zero);
        QCOMPARE(bars.bars[1].slot.text, "2"s);
    }

    void aLimitAndADeadlineAreDrawn() {
        const Ran ran(pair + "tune: {minimize: cost, at_most: {sla_violation_rate: 0.25}}");
        const Figure bars = ran.draw("kind: bars, y: sla_violation_rate, y_axis: {unit: percent}");
        QVERIFY(lineNamed(bars, "limit of 25%"));
        QCOMPARE(lineNamed(bars, "limit of 25%")->points[0].y, 25.0);
        QVERIFY(ran.draw("kind: bars, y: sla_violation_rate, hide: limit").lines.empty());
        QVERIFY(ran.draw("kind: bars, y: sla_violation_rate, relative_to: slow").lines.empty());
        const Figure responses = ran.draw("kind: cdf");
        QVERIFY(lineNamed(responses, "deadline of 4 s"));
        QCOMPARE(lineNamed(responses, "deadline of 4 s")->points[0].x, 4.0);
        // One that differs between the cases, or lies far off, would mislead or flatten.
        QVERIFY(Ran(pair + "sweep: {workload.w.deadline_s: [4, 5]}")
                    .draw("kind: bars, y: response_mean_s")
                    .lines.empty());
        QVERIFY(
            Ran(pair + "style: {limits: {cost: 900}}").draw("kind: bars, y: cost").lines.empty());
    }

    void aWorkflowsDeadlineIsNotDrawnAcrossItsTasks() {
        const Ran ran(
            "vms: [{mips: 1000}]\nworkload: [{workflow: montage, tasks: 20, deadline_s: 90}]");
        QVERIFY(ran.draw("kind: bars, y: response_p95_s").lines.empty());
    }

    void meansOverWindowsAreTheirSamples() {
        const std::vector<Point> means =
            meansOverWindows({{0, 1}, {1, 3}, {2, absent}, {3, 8}, {4, absent}}, 2);
        QCOMPARE(means.size(), 3U);
        QCOMPARE(means[0].x, 0.5);
        QCOMPARE(means[0].y, 2.0);
        QCOMPARE(means[1].y, 8.0);
        QVERIFY(std::isnan(means[2].y));
        QCOMPARE(roundWindow(86'400), 900.0);
    }

    void aNoisyCountIsAveragedAndTheCaptionSaysSo() {
        const Ran ran(wave);
        const std::string running = "kind: timeline, y: running, where: {variant: a}";
        const Figure calm = ran.draw(running);
        VERIFY_CONTAINS(calm.caption, "means of the samples in windows of 5 min");
        QCOMPARE(calm.x.title, "Time (h)"s);
        const Figure raw = ran.draw(running + ", window_s: 0");
        QVERIFY(isNoisy(raw.lines[0].points, no_range) && !isNoisy(calm.lines[0].points, no_range));
        QVERIFY(raw.caption.find("windows") == std::string::npos);
        // By Little's law, 0.6 arrivals a second of 10 s each keep 6 running.
        double sum = 0;
        for (const Point& point : calm.lines[0].points)
            sum += point.y;
        COMPARE_NEAR(sum / static_cast<double>(calm.lines[0].points.size()), 6, 0.05);
    }

    void tangledCurvesGetAPanelEachOverTheDemand() {
        const Ran ran(wave);
        const Figure figure = ran.draw("kind: timeline, y: [supply_vms, demand_vms]");
        QCOMPARE(figure.panels.size(), 3U);
        QCOMPARE(figure.columns, 1U);
        for (const Figure& panel : figure.panels) {
            QCOMPARE(panel.lines.size(), 2U);
            QVERIFY(panel.lines[0].style == Figure::Line::Style::Area && panel.y_group != 0);
        }
        QCOMPARE(ran.draw("kind: timeline, y: [vms, demand_vms], series: variant").lines.size(),
                 4U);
        const Ran apart(
            "vms: [{name: v, mips: 1}]\nworkload: [{count: 1, length_mi: 9}]\nvariants: "
            "[{name: a}, {set: {vms.v.count: 2}}, {set: {vms.v.count: 3}}]");
        QCOMPARE(apart.draw("kind: timeline, y: vms").lines.size(), 3U);
    }

    void aUnitGoesToTheMetricsThatCanTakeIt() {
        const Figure figure = Ran(pair).draw("kind: bars, y: [cost, sla_violation_rate, "
                                             "makespan_s], y_axis: {unit: percent, to: 60}");
        QCOMPARE(figure.panels.at(0).y.title, "Cost ($)"s);
        QCOMPARE(figure.panels[0].bars[0].value, 6.0);
        QVERIFY(!figure.panels[0].y.range);
        QCOMPARE(figure.panels[1].bars[0].value, 50.0);
        QCOMPARE(figure.panels[2].y.title, "Makespan (s)"s);
        VERIFY_CONTAINS(
            Folder().errorOf(pair +
                             "figures: [{name: f, kind: bars, y: cost, y_axis: {unit: percent}}]"),
            "cannot be shown in 'percent'");
    }

    void facetsOfUnlikeScalesDoNotShareAnAxis() {
        const std::string bars = "kind: bars, y: makespan_s, x: variant, facet: length_mi";
        const Ran unlike(pair + "sweep: {workload.w.length_mi: [3, 300]}");
        QCOMPARE(unlike.draw(bars).panels.at(1).y_group, 0);
        VERIFY_CONTAINS(unlike.draw(bars).caption, "Each panel has a scale of its own.");
        QVERIFY(unlike.draw(bars + ", y_axis: {shared: true}").panels.at(1).y_group != 0);
        const Ran alike(pair + "sweep: {workload.w.length_mi: [3, 6]}");
        QVERIFY(alike.draw(bars).panels.at(1).y_group != 0);
        QCOMPARE(alike.draw(bars + ", y_axis: {shared: false}").panels.at(1).y_group, 0);
    }

    /// At either end c of Fieller's interval, the test that y - (1 + c) x has a mean of 0 gives 5%.
    void theIntervalOfAChangeIsThatOfARatio() {
        const std::vector<double> bases{10, 14, 9, 20, 12, 17}, own{3, 5, 1, 9, 2, 4};
        std::vector<double> differences;
        std::ranges::transform(own, bases, std::back_inserter(differences), std::minus());
        const Estimate change = relativeChange(bases, differences, true, estimate(differences));
        COMPARE_NEAR(change.mean, 24.0 / 82 - 1, 1e-12);
        for (const double end : {change.ci_low, change.ci_high}) {
            std::vector<double> rest;
            std::ranges::transform(own, bases, std::back_inserter(rest),
                                   [&](double y, double x) { return y - (1 + end) * x; });
            COMPARE_NEAR(tTest(estimate(rest)), 0.05, 1e-9);
        }
        const std::vector<double> near_zero{-1, 2, -3, 4, 0, 1};
        QVERIFY(!relativeChange(near_zero, differences, true, estimate(differences)).hasInterval());
    }

    void noChangeReachesPastMinusAHundred() {
        const Ran ran(
            "replications: 5\nvms: [{name: v, mips: 1, sharing: space}]\nworkload: [{count: 60, "
            "arrival: {kind: poisson, rate_per_s: 0.9}, length_mi: {kind: exponential, mean: 1}}]\n"
            "variants: [{name: one}, {name: fast, set: {vms.v.mips: 30}}]");
        const Comparison of = ran.data->analysis().compareCases(0, 1, metricNamed("wait_mean_s"));
        QVERIFY(of.difference.ci_low < -of.baseline.estimate.mean); // So the plain interval would.
        QVERIFY(of.percent_low >= -100 && of.percent_low <= of.percent && of.percent_high < -99);
        const ReportTable table =
            makeTable(parseYaml("{name: t, metrics: wait_mean_s, relative_to: one}", ""),
                      ran.data->tree(), ran.data.get());
        VERIFY_CONTAINS(table.caption, "Mean wait under fast, as a change from one. Means of 5 "
                                       "replications, with 95% intervals.");
        VERIFY_CONTAINS(tableLatex(table), "~[$-$");
    }

    void aKeptFigureStaysAsItWasWhenASweepIsAdded() {
        const std::string kept = "kind: bars, y: makespan_s, split_by: [variant]";
        const Figure figure = Ran(pair + "sweep: {workload.w.length_mi: [1, 3, 9]}").draw(kept);
        QCOMPARE(figure.x.categories, Ran(pair).draw(kept).x.categories);
        QCOMPARE(figure.bars.at(0).value, 6.0);
        VERIFY_CONTAINS(figure.caption, "For Length = 3 MI.");
    }

    void filesOfOneNameKeepOnlyTheFolderThatTellsThemApart() {
        const Folder folder;
        folder.write("deep/a/x.xml", daxOf({1}, {}));
        const std::string whole = folder.write("deep/b/x.xml", daxOf({2}, {}));
        const Ran ran("vms: [{mips: 1000}]\nworkload: [{name: w, file: deep/a/x.xml}]\n"
                      "sweep: {workload.w.file: [deep/a/x.xml, " +
                          whole + "]}",
                      folder);
        QCOMPARE(ran.draw("kind: bars, y: makespan_s").x.categories, (std::vector{"a/x"s, "b/x"s}));
        QCOMPARE(ran.draw("kind: bars, y: makespan_s, where: {file: ../b/x.xml}").bars.at(0).value,
                 2.0);
        QVERIFY(ran.draw("kind: bars, y: makespan_s, where: {file: x.xml}").isEmpty());
    }

    void aRunThatFailedIsSaidToBeMissing() {
        const Folder folder;
        folder.write("f.lua", "function schedule() error('no') end");
        const Ran ran(pair + "sweep: {policies.scheduler: [mct, {kind: script, file: f.lua}]}",
                      folder);
        VERIFY_CONTAINS(ran.draw("kind: cdf").caption, "as that run gave no results");
    }

    void zerosKeepTheirPlaceOnAnAxis() {
        // Few runs of the fast VM have a late cloudlet, so its interval reaches below 0.
        const Ran ran("replications: 6\nvms: [{name: v, mips: 1}]\nworkload: [{count: 1, "
                      "deadline_s: 1, length_mi: {kind: exponential, mean: 1}}]\n"
                      "variants: [{name: slow}, {name: fast, set: {vms.v.mips: 2}}]");
        const Figure bars = ran.draw("kind: bars, y: sla_violation_rate");
        QVERIFY(extentOf(bars, Along::Y).from < 0);
        QCOMPARE(bars.y.range.value().from, 0.0);
    }

    void eachProblemInATableHasItsOwnPrecision() {
        const Ran ran(pair + "sweep: {workload.w.length_mi: [0.1234, 123400]}");
        const ReportTable table =
            makeTable(parseYaml("{name: t, metrics: makespan_s, units: {makespan_s: s}}", ""),
                      ran.data->tree(), ran.data.get());
        QCOMPARE(table.rows.at(0).entries[0].mean, "0.2468"s);
        QCOMPARE(table.rows.at(2).entries[0].mean, "246,800"s);
    }

    void aCallIsNamedByWhatItCalls() {
        const Ran ran(R"(
vms: [{name: front, mips: 1}, {name: back, mips: 1}]
services: [{name: front, length_mi: 1, calls: [{to: back, client: {timeout_s: 9}}]}, {name: back, length_mi: 1}]
workload: [{count: 1, service: front}]
variants: [{name: a}, {name: b, set: {services.front.calls.0.client.timeout_s: 8}}]
)");
        VERIFY_CONTAINS(ran.draw("kind: bars, y: makespan_s").caption,
                        "timeout of the client of the call to back of front");
    }

    void filesAreCalledByTheirStemsAndSettingsByWords() {
        const Folder folder;
        for (const char* name : {"deep/er/one.xml", "deep/two.xml"})
            folder.write(name, daxOf({1, 2}, {}));
        const Ran ran("vms: [{name: v, mips: 1000}]\nworkload: [{name: w, file: deep/two.xml}]\n"
                      "variants: [{name: a}, {name: b, set: {vms.v.boot_s: 2}}]\n"
                      "sweep: {workload.w.file: [deep/er/one.xml, deep/two.xml]}",
                      folder);
        const Figure bars = ran.draw("kind: bars, y: makespan_s");
        QCOMPARE(bars.x.categories, (std::vector{"one"s, "two"s}));
        VERIFY_CONTAINS(bars.caption, "Makespan under a and b, for each workflow.");
        QCOMPARE(
            ran.draw("kind: bars, y: makespan_s, where: {file: ../elsewhere/one.xml}").bars.size(),
            2U);
        const std::string setup = setupLatex(ran.data->tree(), ran.data->origin(), Style(Node()));
        VERIFY_CONTAINS(setup, "workflow one, two");
        QVERIFY2(setup.find("\\_") == std::string::npos && setup.find("deep") == std::string::npos,
                 setup.c_str());
    }

    void theSettingsSayWhichDatacenterHostsAreIn() {
        const Study study = Folder().load(
            "datacenters: [{name: east, hosts: [{name: a, mips: 1}, {name: b, mips: 2}]}, {name: "
            "west, hosts: [{mips: 3}]}]\nvms: [{mips: 1}]\nworkload: [{count: 1, length_mi: 1}]");
        const std::string setup = setupLatex(study.tree, study.origin, Style(Node()));
        VERIFY_CONTAINS(setup, "Hosts b in east");
        VERIFY_CONTAINS(setup, "Hosts in west");
    }
};

LOTKA_TEST(DefaultsTest)
#include "defaults_test.moc"
