#include "tests/window/driver.hpp"

#include <QComboBox>
#include <QListWidget>
#include <QProgressBar>
#include <QSpinBox>
#include <QXmlStreamReader>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class CompareTest : public QObject {
    Q_OBJECT

    const std::string queue =
        "vms: [{name: v, count: 4, mips: 1, sharing: space}]\nworkload: [{count: 200, arrival: "
        "{kind: poisson, rate_per_s: 3}, length_mi: {kind: exponential, mean: 1}}]\n";

private slots:
    void itOpensOnTheMetricsOfTheScenariosTable() {
        const Folder folder;
        Driver driver(
            folder.write("s.yaml", queue + "tables: [{name: t, metrics: [response_p95_s]}]"));
        driver.trigger("Compare");
        driver.click("run all");
        driver.settle();
        const QAbstractItemModel& summary = *driver.find<TextTable>("summary").model();
        QCOMPARE(summary.headerData(1, Qt::Horizontal).toString().trimmed(), "P95 response (s)");
    }

    void addingAPolicyGivesAVerdict() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", queue));
        driver.trigger("Compare");
        driver.addVariantWith("scheduler mct");
        driver.find<QSpinBox>("replications").setValue(30);
        driver.click("run all");
        auto& metrics = driver.find<QListWidget>("chosen metrics");
        for (int i = 0; i < metrics.count(); ++i)
            metrics.item(i)->setCheckState(
                metrics.item(i)->text() == "Mean response" ? Qt::Checked : Qt::Unchecked);
        driver.settle();
        QCOMPARE(driver.figure("comparison").x.categories, (std::vector{"round-robin"s, "mct"s}));
        const QAbstractItemModel& table = *driver.find<TextTable>("summary").model();
        VERIFY_CONTAINS(table.index(1, 2).data().toString().toStdString(),
                        "lower, significant (p < 0.001)");
        QVERIFY(table.index(1, 1).data(Qt::FontRole).isValid() &&
                !table.index(0, 1).data(Qt::FontRole).isValid());

        const auto outcome = driver.window.runner().data();
        driver.choose("figure", "Boxes");
        QCOMPARE(driver.figure("comparison").name, "boxes-response_mean_s"s);
        QCOMPARE(driver.window.runner().data(), outcome);

        driver.pickNext(folder / "");
        driver.click("export all");
        driver.window.findChild<QMenu*>("formats")->actions()[0]->trigger();
        driver.settle();
        for (const char* file :
             {"compare-bars-response_mean_s.pdf", "compare-bars-response_mean_s.csv",
              "run-gantt-2-mct.pdf", "summary.tex", "comparison.csv", "manifest.yaml"})
            QVERIFY2(std::filesystem::exists(folder / file), file);
    }

    /// The VM's one PE ends a cloudlet each second, so half of the eight end within 4 s.
    void aVariantThatServesLessIsNotBoldAndWhatDiffersIsShown() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", R"(
vms: [{name: v, mips: 1, sharing: space}]
workload: [{count: 8, length_mi: 1}]
variants: [{name: all}, {name: <b>half, set: {duration_s: 4.5, policies.scheduler: mct}}]
tables: [{name: t, metrics: makespan_s}]
)"));
        driver.trigger("Compare");
        const QAbstractItemModel& table = *driver.find<TextTable>("summary").model();
        const auto textAt = [&](int column) {
            return table.index(1, column).data().toString().trimmed();
        };
        QCOMPARE(textAt(1), "† 4");
        QVERIFY(!table.index(1, 1).data(Qt::FontRole).isValid());
        QCOMPARE(textAt(table.columnCount() - 2), "50");
        QCOMPARE(textAt(table.columnCount() - 1),
                 "50.0% lower, but no win; it served 50%, the baseline 100%");
        VERIFY_CONTAINS(driver.find<QLabel>("study status").text().toStdString(), "† served less");
        VERIFY_CONTAINS(driver.textIn("differences"),
                        "scheduler: round-robin (all), mct (<b>half)");
        VERIFY_CONTAINS(driver.find<QLabel>("other differences").text().toStdString(),
                        "duration_s: unset (all), 4.5 (<b>half)");
    }

    /// In 4.5 s, one VM ends half of the eight cloudlets, and two or four VMs end them all.
    void aPointThatServesLessIsNotBold() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", R"(
duration_s: 4.5
vms: [{name: v, mips: 1, sharing: space}]
workload: [{count: 8, length_mi: 1}]
sweep: {vms.v.count: [1, 2, 4]}
tables: [{name: t, metrics: vm_seconds}]
)"));
        driver.trigger("Compare");
        const QAbstractItemModel& table = *driver.find<TextTable>("summary").model();
        for (int row = 0; row < 3; ++row)
            QCOMPARE(table.index(row, 1).data(Qt::FontRole).isValid(), row == 1);
        QVERIFY(driver.figure("comparison").dots.at(0).dots.at(0).is_masked);
    }

    void aFolderOpensWithoutARerunAndACellOpensItsRun() {
        const Folder folder;
        QCOMPARE(
            runProgram("lotka-cli",
                       {"run",
                        folder.write("s.yaml",
                                     queue + "sweep: {vms.v.count: [4, 5, 6], vms.v.mips: [1, 2]}"),
                        "--out", folder / "out"})
                .status,
            0);
        Driver driver(folder / "out");
        QVERIFY(!driver.window.runner().data()->study());
        auto& map = driver.find<FigureView>("comparison");
        const double value = map.figure().cells.values[5];
        QTest::mouseClick(map.viewport(), Qt::LeftButton, {}, map.frame()({2, 1}).toPoint());
        driver.settle();
        QCOMPARE(driver.find<QComboBox>("point").currentText(), "v.count = 6, mips = 2");
        QCOMPARE(driver.window.session().run()->results.metrics.response_mean_s, value);
    }

    /// Eight cloudlets of 1 s end at 8 s over the number of VMs.
    void aFilterFindsTheSettingsToUse() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", "vms: [{name: v, mips: 1}]\nworkload: [{count: 8, "
                                             "length_mi: 1}]\nsweep: {vms.v.count: [1, 2, 4, 8]}"));
        driver.trigger("Compare");
        driver.type("filter bound", "2");
        auto& table = driver.find<TextTable>("summary");
        QCOMPARE(table.model()->rowCount(), 2);
        QVERIFY(driver.figure("comparison").dots.at(0).dots.at(1).is_masked);
        table.selectRow(0);
        driver.click("use these settings");
        QVERIFY(!driver.tree().has("sweep"));
        QCOMPARE(driver.tree()["vms"]["0"].text("count"), "4"s);
    }

    void onlyAQuickStudyStartsUnasked() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", queue));
        StudyRunner& runner = driver.window.runner();
        runner.quick_s = 0;
        driver.trigger("Compare");
        QVERIFY(!runner.isCurrent(driver.window.document()));
        runner.quick_s = infinity;
        driver.trigger("Figures");
        QVERIFY(runner.isCurrent(driver.window.document()));
    }

    void untickingAVariantKeepsIt() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml",
            queue + "variants: [{name: base}, {name: mine, set: {policies.scheduler: mct}}]"));
        driver.trigger("Compare");
        driver.find<QListWidget>("variants").item(1)->setCheckState(Qt::Unchecked);
        driver.settle();
        QCOMPARE(driver.tree()["variants"]["1"].text("enabled"), "false"s);
        QCOMPARE(driver.window.runner().data()->design().variants, std::vector{"base"s});
    }

    void stopKeepsTheFinishedRuns() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", queue + "replications: 200000"));
        driver.find<QAction>("Run all").trigger();
        Driver::waitFor([&] { return driver.window.findChild<QProgressBar*>()->value() > 0; });
        driver.trigger("Stop");
        const StudyResults& results = driver.window.runner().data()->results();
        QVERIFY(results.stopped && !results.runs.empty());
    }

    void namesStayTextInFigures() {
        const Folder folder;
        const auto file = folder.write(
            "s.yaml",
            queue +
                R"(variants: [{name: '=1+1'}, {name: 'a,"b"'}, {name: '<b>'}, {name: '50%_&'}, {name: '../up'}, {name: "x\x01y"}])");
        QCOMPARE(runProgram("lotka", {"figures", file, "--out", folder / "out", "--format", "svg"})
                     .status,
                 0);
        QXmlStreamReader svg(
            QString::fromStdString(folder.read("out/compare-bars-makespan_s.svg")));
        QStringList texts;
        while (svg.readNext() != QXmlStreamReader::EndDocument && !svg.hasError())
            texts << svg.text().toString();
        QVERIFY(!svg.hasError());
        for (const char* name : {"=1+1", "a,\"b\"", "<b>", "50%_&"})
            QVERIFY2(texts.contains(name), name);
        VERIFY_CONTAINS(folder.read("out/compare-bars-makespan_s.csv"), "\r\n,,'=1+1,");
        QVERIFY(std::filesystem::exists(folder / "out/run-fleet-5-up.svg"));
    }
};

LOTKA_TEST(CompareTest)
#include "compare_test.moc"
