#include "app/document/examples.hpp"
#include "app/pages/script_page.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "tests/window/driver.hpp"
#include "widgets/detail_delegate.hpp"
#include "widgets/notice.hpp"

#include <QCheckBox>
#include <QListWidget>
#include <QStackedWidget>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// The window says one thing one way, and holds still.
class CalmTest : public QObject {
    Q_OBJECT

    /// Four cloudlets of an hour each run in turn, and the last two are late. They cost 8.
    const std::string late = "vms: [{name: v, mips: 1, sharing: space, price_per_hour: 2}]\n"
                             "workload: [{name: w, count: 4, length_mi: 3600, deadline_s: 7200}]\n";

    static std::string rowOf(const QAbstractItemModel& table, int row) {
        QStringList cells;
        for (int column = 0; column < table.columnCount(); ++column)
            cells << table.headerData(column, Qt::Horizontal).toString().trimmed() + " " +
                         table.index(row, column).data().toString().trimmed();
        return cells.join("; ").toStdString();
    }

private slots:
    void aMetricHasOneNameAndUnitEverywhere() {
        const Folder folder;
        Driver driver(
            folder.write("s.yaml", late + "style: {currency: EUR}\ntables: [{name: t, metrics: "
                                          "[cost, sla_violation_rate, response_mean_s]}]"));
        VERIFY_CONTAINS(driver.find("metrics").accessibleDescription().toStdString(),
                        "Cost 8.00 EUR, SLA violation rate 50%, Mean response 2.5 h");
        QCOMPARE(driver.figure("gantt").x.title, "Time (h)"s);
        driver.click("show groups");
        VERIFY_CONTAINS(rowOf(*driver.find<TextTable>("groups").model(), 0),
                        "SLA violation rate 50%");
        driver.trigger("Compare");
        VERIFY_CONTAINS(rowOf(*driver.find<TextTable>("summary").model(), 0),
                        "Cost (EUR) 8; SLA violation rate (%) 50; Mean response (h) 2.5");
        QCOMPARE(driver.figure("comparison").panels.at(1).y.title, "SLA violation rate (%)"s);
        const std::vector<Tick>& ticks =
            driver.find<FigureView>("comparison").arrangement().frames().at(1).y().ticks;
        QVERIFY(std::ranges::any_of(ticks, [](const Tick& tick) {
            return tick.label == "40" && isNear(tick.value, 0.4, 1e-12);
        }));

        driver.window.runner().exportAll(folder / "out", "svg", driver.window.document());
        driver.settle();
        VERIFY_CONTAINS(folder.read("out/t.tex"), "2.500");
        VERIFY_CONTAINS(folder.read("out/summary.tex"), "(EUR)");
        VERIFY_CONTAINS(folder.read("out/t.csv"), ",9000,"); // Data keeps its own units.
        QVERIFY(driver.find<Notice>("notice").isPassing());
    }

    void nothingMovesForANoticeOrDuringADrag() {
        Driver driver;
        const auto places = [&] {
            QList<QPoint> all;
            for (const char* name :
                 {"view", "scrubber", "policies.scaler.gamma", "policies.scaler.lower"})
                all << driver.find(name).mapTo(&driver.window, QPoint());
            return all;
        };
        const QList<QPoint> before = places();
        emit driver.window.bench().noticed("Look at this.");
        driver.settle();
        QVERIFY(!driver.find<Notice>("notice").isPassing());
        auto* slider = driver.find("policies.scaler.upper").findChild<QSlider*>();
        slider->setFocus();
        slider->setSliderDown(true);
        slider->setValue(0); // Below the lower threshold, which is an error under that row.
        driver.settle();
        QVERIFY(hasErrors(driver.window.session().problems()));
        QCOMPARE(places(), before);
        slider->setSliderDown(false);
        Driver::waitFor(
            [&] { return driver.textIn("form").find("is above upper") != std::string::npos; });
    }

    void theOutlineHasHostsWithinDatacenters() {
        Driver driver(exampleFile("world-cloudanalyst.yaml"));
        QStringList homes;
        for (const QTreeWidgetItem* rack :
             driver.find<QTreeWidget>("outline").findItems("rack", Qt::MatchRecursive))
            homes << rack->parent()->parent()->text(0) + "/" + rack->parent()->text(0);
        QCOMPARE(homes.join(' '), "Datacenters/virginia Datacenters/dublin Datacenters/singapore");
    }

    void theOutlineMarksTheVariantThatWasClicked() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml",
            "vms: [{name: a, mips: 1}, {name: b, mips: 1}]\nworkload: [{count: 1, length_mi: 1}]\n"
            "variants: [{name: x}, {name: y, set: {vms: [{name: a, mips: 1}]}}, {name: z}]"));
        for (const char* variant : {"y", "x"}) { // Each has other rows above it.
            driver.selectInOutline(variant);
            QCOMPARE(driver.find<QTreeWidget>("outline").selectedItems().at(0)->text(0), variant);
        }
        QTest::keyClick(&driver.find("outline"), Qt::Key_Down);
        driver.settle();
        QCOMPARE(driver.window.session().variant(), 1U);
    }

    void startGivesEveryExampleATaskAndAQuestion() {
        std::set<std::filesystem::path> listed;
        for (const ExampleGroup& group : exampleGroups())
            for (const auto& [example, question] : group.examples)
                QVERIFY(question.endsWith('?') && listed.insert(example.file).second);
        QCOMPARE(listed.size(), examples().size());
    }

    void theLabShowsItsEquationsAndOneOrientation() {
        Driver driver;
        driver.trigger("LV lab");
        driver.type("gamma", "120");
        QCOMPARE(driver.find<QLabel>("equation of Q").text(), "dQ/dt = δPQ − γQ = 1 PQ − 120 Q");
        QCOMPARE(driver.figure("lab predictor").x.title, driver.figure("lab plane").x.title);
    }

    void tuneShowsEachRangeWholeAndVariesAnyNumber() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml", late + "variants: [{name: a, set: {policies.scaler: hpa}}, "
                             "{name: b, set: {policies.scaler: {kind: target, target: 1.4}}}]"));
        driver.trigger("Tune");
        QVERIFY(driver.find<QLineEdit>("to policies.scaler.target").text().toDouble() >= 1.4);
        QVERIFY(std::ranges::any_of(driver.window.findChildren<QLabel*>(), [](const QLabel* label) {
            return label->text() == "Scaler: hpa, target";
        }));
        QCOMPARE(driver.find<QLineEdit>("limit 1").text(), "3%");
        driver.pick("vary another", "v speed");
        QCOMPARE(writeYamlInline(driver.tree()["tune"]["vary"]["vms.v.mips"]),
                 "{min: 0.5, max: 2}"s);
        QVERIFY(driver.find<QCheckBox>("vary vms.v.mips").isChecked());
    }

    void historyFollowsAScenarioIntoAnotherFolder() {
        const Folder folder;
        folder.write("a/jobs.csv", "length_mi\n6\n");
        folder.write("b/other.txt", "");
        Driver driver(
            folder.write("a/s.yaml", "vms: [{name: v, mips: 1}]\nworkload: [{file: jobs.csv}]"));
        driver.selectInOutline("v");
        driver.type("vms.0.mips", "2");
        driver.pickNext(folder / "b/s.yaml");
        QVERIFY(driver.window.files().saveAs());
        driver.settle();
        QCOMPARE(driver.find<QListWidget>("history").count(), 2);
        driver.find<QListWidget>("history").setCurrentRow(1);
        driver.settle();
        QVERIFY(driver.window.session().isCurrent());
        QCOMPARE(driver.window.session().run()->results.metrics.makespan_s, 6.0);
    }

    void aPageIsNeverDrawnOverAnother() {
        const Folder folder;
        Driver driver(
            folder.write("s.yaml", "vms: [{mips: 1}]\nworkload: [{name: w, file: gone.csv}]"));
        driver.selectInOutline("w");
        driver.find("workload.0.file").setFocus();
        for (const char* title : {"Compare", "Start"}) {
            driver.trigger(title);
            QStringList shown;
            for (const Page* page : driver.window.findChildren<Page*>())
                shown << (page->isVisible() ? page->traits().title : "");
            QCOMPARE(shown.join(""), title);
        }
    }

    void longIdsAreShownWhole() {
        const Folder folder;
        Driver driver(
            folder.write("s.yaml", "vms: [{mips: 1}]\nworkload: [{count: 12000, length_mi: 1}]"));
        driver.click("show cloudlets");
        const auto& table = driver.find<TextTable>("cloudlets");
        QVERIFY(table.columnWidth(0) >=
                table.sizeHintForIndex(table.model()->index(10888, 0)).width());
    }

    void aScriptForAnUnsavedTemplateGetsAPlainName() {
        const Folder folder;
        Driver driver;
        driver.window.files().open(exampleFile("templates/compare-schedulers.yaml"), false);
        driver.trigger("Script");
        driver.pickNext(folder / "mine.lua");
        driver.trigger("Scheduler, on arrival…");
        QCOMPARE(driver.find<QComboBox>("scripts").currentText(), "mine.lua");
        QVERIFY(driver.window.document().text().find("../") == std::string::npos);
        driver.pickNext(folder / "s.yaml");
        QVERIFY(driver.window.files().saveAs());
        VERIFY_CONTAINS(folder.read("s.yaml"), "file: mine.lua");
    }

    void aColumnThatNeedsElasticitySaysSo() {
        const Folder folder;
        Driver driver(
            folder.write("s.yaml", late + "figures: [{name: f, kind: timeline, y: demand_vms}]"));
        driver.trigger("Figures");
        VERIFY_CONTAINS(driver.find<QLabel>("sheet").text().toStdString(), "It needs Elasticity");
    }
};

LOTKA_TEST(CalmTest)
#include "calm_test.moc"
