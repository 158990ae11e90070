#include "app/document/examples.hpp"
#include "engine/core/files/files.hpp"
#include "engine/io/pack/pack.hpp"
#include "engine/scenario/file_names.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/window/driver.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/figure/report_print.hpp"

#include <QFile>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QRegularExpression>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

/// Packing, reports, and the work that returns when a study is opened again.
class HandoverTest : public QObject {
    Q_OBJECT

    /// Four cloudlets of 1 s: two VMs are the fewest that end within 2 s.
    static fs::path writeStudy(const Folder& folder) {
        folder.write("data/jobs.csv", "length_mi\n1\n1\n1\n1\n");
        return folder.write("work/s.yaml",
                            "vms: [{name: v, mips: 1, sharing: space}]\nworkload: [{name: w, file: "
                            "../data/jobs.csv}]\n"
                            "variants: [{name: a}, {name: b, set: {policies.scheduler: mct}}]\n"
                            "tune: {minimize: peak_vms, at_most: {makespan_s: 2}, runs: 20, vary: "
                            "{vms.v.count: {min: 1, max: 4}}}\n");
    }

private slots:
    void aStudyIsPackedAndOpensElsewhereWithItsResultsAndItsTuning() {
        const Folder there;
        {
            const Folder here;
            Driver driver(writeStudy(here));
            driver.trigger("Run all");
            driver.trigger("Tune");
            driver.settle();
            driver.click("start tuning");
            driver.settle();
            driver.answerNext("With results");
            driver.pickNext(there / "study.zip");
            driver.trigger("Pack");
            driver.settle();
        }
        Driver driver(there / "study.zip");
        driver.settle();
        QCOMPARE(driver.window.document().origin().file, there / "study/s.yaml");
        const StudyRunner& runner = driver.window.runner();
        QVERIFY(runner.isCurrent(driver.window.document()) && !runner.data()->study());
        QCOMPARE(runner.data()->analysis().estimateOf(1, metricNamed("makespan_s")).mean, 4.0);
        QCOMPARE(driver.window.session().run()->results.metrics.makespan_s, 4.0);

        driver.trigger("Tune");
        driver.settle();
        VERIFY_CONTAINS(driver.find<QLabel>("tuning status").text().toStdString(),
                        "The limits hold");
        driver.find<FigureView>("trials").keep();
        driver.settle();
        VERIFY_CONTAINS(driver.find<QLabel>("suggested caption").text().toStdString(),
                        "Makespan against peak VMs");
        driver.trigger("Tune");
        driver.click("apply each best");
        driver.settle();
        QCOMPARE(driver.window.session().run()->results.metrics.makespan_s, 2.0);
    }

    void aTuningOfVersion02OpensOnItsPage() {
        Driver driver(sourcePath("tests/data/v2/tuning"));
        driver.settle();
        VERIFY_CONTAINS(driver.find<QLabel>("tuning status").text().toStdString(),
                        "The limits hold");
        QVERIFY(!driver.figure("trials").isEmpty());
    }

    /// Each text is 80 lines, and a page holds about 60. Lines that only wrap cannot be parted
    /// beforehand, so they begin on a fresh page. Their heading takes none of its own.
    void aLongTextLeavesNoPageEmpty_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("pages");
        QTest::newRow("broken") << "line\n" << 2;
        QTest::newRow("wrapped") << QString(40, 'm') + " " << 3;
    }

    void aLongTextLeavesNoPageEmpty() {
        QFETCH(QString, line);
        QFETCH(int, pages);
        const Folder folder;
        const Report::Paragraph lines{line.repeated(80).toStdString()};
        ReportPrint({.title = "t", .sections = {{"heading", {lines}}}}).write(folder / "r.pdf");
        QFile pdf(folder / "r.pdf");
        QVERIFY(pdf.open(QIODevice::ReadOnly));
        QCOMPARE(pdf.readAll().count("/Type /Page\n"), pages);
    }

    void savingAnExampleCopiesItsFiles() {
        const Folder folder;
        folder.write("script-planner.lua", "-- the user's own");
        Driver driver;
        driver.window.files().open(exampleFile("script-planner.yaml"), false);
        driver.settle();
        driver.window.document().edit({"seed"}, Node::scalar(7));
        driver.pickNext(folder / "mine.yaml");
        QVERIFY(driver.window.files().saveAs());
        QCOMPARE(filesNamedIn(driver.tree()), std::vector{"script-planner-2.lua"s});
        QCOMPARE(folder.read("script-planner-2.lua"),
                 readText(exampleFile("script-planner.lua"), SIZE_MAX));
        QCOMPARE(folder.read("script-planner.lua"), "-- the user's own"s);
        driver.undo();
        QCOMPARE(filesNamedIn(driver.tree()), std::vector{"script-planner-2.lua"s});
    }

    void historyReturnsWithItsScenario() {
        const Folder folder;
        const fs::path file = folder.write(
            "s.yaml", "vms: [{name: v, mips: 1}]\nworkload: [{count: 1, length_mi: 6}]");
        {
            Driver driver(file);
            driver.selectInOutline("v");
            driver.type("vms.0.mips", "2");
            driver.settle();
            driver.click("pin");
            driver.type("vms.0.mips", "3");
            driver.settle();
            QVERIFY(driver.window.files().save());
        }
        Driver driver(file);
        driver.settle();
        auto& list = driver.find<QListWidget>("history");
        QCOMPARE(list.count(), 3);
        QCOMPARE(list.currentRow(), 0);
        QVERIFY(!list.item(1)->icon().isNull());
        VERIFY_CONTAINS(list.item(2)->toolTip().toStdString(), "6 s");
        list.setCurrentRow(2);
        driver.settle();
        QCOMPARE(driver.window.session().run()->results.metrics.makespan_s, 6.0);
        QCOMPARE(list.count(), 3);
        QCOMPARE(Driver(folder.write("other.yaml", folder.read("s.yaml")))
                     .window.findChild<QListWidget*>("history")
                     ->count(),
                 0);
    }

    void historyNamesTheFirstSettingOfAPolicy() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", "vms: [{mips: 1, pool: 2}]\nworkload: [{count: 1, "
                                             "length_mi: 6}]\npolicies: {scaler: hpa}"));
        driver.window.session().edit({"policies", "scaler", "target"}, Node::scalar("0.5"));
        driver.settle();
        VERIFY_CONTAINS(driver.find<QListWidget>("history").item(0)->text().toStdString(),
                        "Target 0.8 → 0.5");
    }

    void aKeptFigureIgnoresALaterSweep() {
        const Folder folder;
        Driver driver(writeStudy(folder));
        driver.trigger("Run all");
        driver.settle();
        driver.click("keep");
        driver.settle();
        const QString before = driver.find<QLabel>("suggested caption").text().section('.', 0, 0);
        driver.window.document().edit({"sweep", "vms.v.mips"},
                                      Node::list({Node::scalar(2), Node::scalar(1)}));
        driver.click("run all");
        driver.settle();
        const QString after = driver.find<QLabel>("suggested caption").text();
        QCOMPARE(after.section('.', 0, 0), before);
        VERIFY_CONTAINS(after.toStdString(), "= 1 MIPS.");
    }

    void aReportIsOneFileInWhichTextStaysText() {
        const Folder folder;
        folder.write("secret/jobs.csv", "length_mi\n4\n");
        Driver driver(folder.write(
            "s.yaml",
            "name: </title><script>alert(1)</script>\ndescription: <img src='http://x/'> & so on\n"
            "vms: [{name: <b>v, mips: 1}]\nworkload: [{file: secret/jobs.csv}]\n"
            "variants: [{name: <i>a}, {name: '<a href=x>', set: {vms.0.mips: 2}}]"));
        driver.pickNext(folder / "r.html");
        driver.trigger("Report"); // It runs the study first.
        driver.settle();
        const QString html = QString::fromStdString(folder.read("r.html"));
        QVERIFY(html.contains("&lt;/title&gt;&lt;script&gt;") &&
                html.contains("&lt;a href=x&gt;: 50.0% lower"));
        QVERIFY(!html.contains(
            QRegularExpression("<(script|a|i|link)[ >]|<img(?![^>]*src='data:)|secret")));
        for (const char* part : {"The system", "Figure 1.", "Table 1.", "Verdicts", "Caveats",
                                 "lotka-cli run study.yaml"})
            QVERIFY2(html.contains(part), part);
    }

    void aReportIsWrittenFromAScenarioAFolderOrAZip() {
        const Folder folder;
        const std::string scenario = writeStudy(folder);
        for (const char* command : {"run", "tune"})
            QCOMPARE(runProgram("lotka-cli", {command, scenario, "--out", folder / "out"}).status,
                     0);
        QCOMPARE(
            runProgram("lotka-cli", {"pack", folder / "out", "--out", folder / "s.zip"}).status, 0);
        for (const std::string& source :
             {scenario, (folder / "out").string(), (folder / "s.zip").string()}) {
            const Outcome written =
                runProgram("lotka", {"report", source, "--out", folder / "r.html"});
            QVERIFY2(written.status == 0, written.error.c_str());
            QCOMPARE(folder.read("r.html").find("The limits hold") != std::string::npos,
                     source != scenario);
        }
        QCOMPARE(runProgram("lotka", {"report", scenario, "--out", folder / "r.pdf"}).status, 0);
        QCOMPARE(firstLineOf(folder / "r.pdf").substr(0, 5), "%PDF-"s);
        VERIFY_CONTAINS(runProgram("lotka", {"report", scenario, "--out", folder / "r.doc"}).error,
                        ".pdf or .html");
        QCOMPARE(
            runProgram("lotka", {"figures", folder / "s.zip", "--out", folder / "drawn"}).status,
            0);
        VERIFY_CONTAINS(folder.read("drawn/tuning-front.csv"), ",a,2,2,");
    }

    void aReportPromisesOnlyTheNumbersThatWillCome() {
        const Folder folder;
        const std::string scenario = writeStudy(folder), out = folder / "out";
        runProgram("lotka-cli", {"tune", scenario, "--out", out});
        runProgram("lotka-cli", {"run", scenario, "--set", "vms.v.mips=2", "--out", out});
        folder.write("data/jobs.csv", "length_mi\n5\n");
        const auto reportOf = [&](const std::string& source) {
            runProgram("lotka", {"report", source, "--out", folder / "r.html"});
            return folder.read("r.html");
        };
        const std::string stale = reportOf(out);
        VERIFY_CONTAINS(stale, "A new run on it gives other numbers.");
        VERIFY_CONTAINS(stale, "The tuning is of an earlier scenario");
        QVERIFY(stale.find("lotka-cli tune") == std::string::npos);
        const std::string old = reportOf(sourcePath("tests/data/v2/tuning"));
        VERIFY_CONTAINS(old, "Simulated with Lotka.");
        QVERIFY(old.find("the same numbers") == std::string::npos);
    }

    void resultsArePackedWithAFigureOfOneSweptFile() {
        const Folder folder;
        const fs::path scenario = writeStudy(folder);
        folder.write("data/more.csv", "length_mi\n7\n");
        folder.write("work/s.yaml",
                     folder.read("work/s.yaml") +
                         "sweep: {workload.w.file: [../data/jobs.csv, ../data/more.csv]}\n"
                         "figures: [{name: f, kind: bars, y: makespan_s, where: {workload.w.file: "
                         "../data/more.csv}}]");
        Driver driver(scenario);
        driver.trigger("Run all");
        driver.settle();
        driver.answerNext("With results");
        driver.pickNext(folder / "study.zip");
        driver.trigger("Pack");
        driver.settle();
        QCOMPARE(
            runProgram("lotka", {"figures", folder / "study.zip", "--out", folder / "f"}).status,
            0);
        VERIFY_CONTAINS(folder.read("f/f.csv"), ",a,7,");
    }

    void everyFeatureHasAReport() {
        const Folder folder;
        RandomScenario::writeFiles(folder);
        for (std::size_t seed = 0; seed < 25; ++seed) {
            const std::string yaml = RandomScenario(seed).yaml();
            Study study = folder.load(
                yaml, {"replications=2", "variants=[{name: a}, {name: b, set: {seed: 999}}]"});
            StudyResults results = runStudy(study, {});
            const StudyData data(std::move(study), std::move(results));
            const ReportPrint print(makeReport({data.tree(), data.origin(), &data}));
            print.write(folder / "r.html");
            const QString html =
                QString::fromStdString(folder.read("r.html")).remove(QRegularExpression("<[^>]*>"));
            QVERIFY2(html.contains("Figure 1.") && !html.contains(QRegularExpression(
                                                       "\\b(nan|inf|left out\\. Not drawn)\\b")),
                     qPrintable(html));
        }
    }
};

LOTKA_TEST(HandoverTest)
#include "handover_test.moc"
