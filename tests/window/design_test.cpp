#include "app/document/structure.hpp"
#include "app/pages/design/canvas.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "tests/window/driver.hpp"

#include <QApplication>
#include <QPlainTextEdit>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class DesignTest : public QObject {
    Q_OBJECT

    const std::string small =
        "vms: [{name: a, mips: 1}]\nworkload: [{name: w, count: 2, length_mi: 1}]\n";

private slots:
    void aScenarioBuiltWithWidgetsRunsAlikeOnTheCommandLine() {
        const Folder folder;
        Driver driver;
        driver.trigger("New");
        const Node empty = driver.tree();
        driver.trigger("Datacenter with hosts alone");
        driver.type("datacenters.0.name", "east");
        driver.trigger("Duplicate");
        driver.trigger("Hosts: HP ML110 G5");
        driver.trigger("VMs: small");
        driver.type("vms.0.count", "6");
        driver.trigger("VMs: medium");
        auto& canvas = driver.find<Canvas>("canvas");
        Driver::waitFor([&] { return !canvas.boxOf({"vms", "1"}).isEmpty(); });
        Driver::drag(canvas, canvas.boxOf({"vms", "1"}).center(),
                     canvas.boxOf({"datacenters", "1"}).center());
        driver.selectInOutline("east2");
        driver.type("datacenters.1.name", "west");
        QCOMPARE(driver.tree()["vms"]["1"].text("datacenter"), "west"s);
        driver.trigger("Workload: a stream");
        driver.choose("workload.0.length_mi.kind", "lognormal");
        driver.type("workload.0.length_mi.stddev", "900.5");
        driver.selectInOutline("Scheduler");
        driver.choose("policies.scheduler.kind", "mct");
        driver.trigger("Variant");
        driver.trigger("Variant");
        driver.pick("path 0", "small count");
        driver.type("value 0", "3");
        driver.selectInOutline("small");
        driver.type("vms.0.name", "tiny");
        QCOMPARE(driver.tree()["variants"]["1"]["set"].text("vms.tiny.count"), "3"s);
        QCOMPARE(driver.window.session().problems().size(), 0U);

        driver.pickNext(folder / "mine.yaml");
        driver.trigger("Save");
        driver.trigger("Run all");
        driver.window.runner().exportAll(folder / "window", "svg", driver.window.document());
        driver.settle();
        QCOMPARE(
            runProgram("lotka-cli", {"run", folder / "mine.yaml", "--out", folder / "cli"}).status,
            0);
        QCOMPARE(folder.read("window/runs.csv"), folder.read("cli/runs.csv"));
        VERIFY_CONTAINS(folder.read("cli/runs.csv"), "variant2,0,500,500,");
        while (driver.window.document().undoStack().canUndo())
            driver.undo();
        QVERIFY(driver.tree() == empty);
    }

    void listEditsKeepPathsPointingAtTheSameThing() {
        const Folder folder;
        Document document;
        document.open(folder.write("s.yaml",
                                   "vms: [{name: a}, {name: b}, {}]\nvariants: [{set: {vms.0.mips: "
                                   "1, vms.b.pes: 2}}]\nsweep: {vms.2.count: [1]}"));
        moveItem(document, {"vms", "2"}, -1);
        QCOMPARE(writeYamlInline(document.tree()["sweep"]), "{vms.1.count: [1]}"s);
        QCOMPARE(removeItem(document, {"vms", "2"}), std::vector{"vms.b.pes"s});
        QCOMPARE(writeYamlInline(document.tree()["variants"]), "[{set: {vms.a.mips: 1}}]"s);
        QVERIFY(!renameItem(document, {"vms", "1"}, "a"));
    }

    void aProblemLeadsToItsField() {
        const Folder folder;
        Driver driver(
            folder.write("s.yaml", "vms: [{mips: -1}]\nworkload: [{count: 2, length_mi: 1}]\n"));
        driver.find<TextTable>("problems").selectRow(0);
        driver.settle();
        QVERIFY(driver.find("vms.0.mips").isAncestorOf(QApplication::focusWidget()));
        driver.type("vms.0.mips", "2");
        QCOMPARE(driver.window.session().run()->results.metrics.makespan_s, 1.0);
    }

    void theYamlViewKeepsInStep() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small));
        driver.trigger("YAML");
        auto& text = driver.find<QPlainTextEdit>("yaml");
        text.moveCursor(QTextCursor::End);
        QTest::keyClicks(&text, "seed: [7");
        driver.settle();
        QVERIFY(!driver.tree().has("seed") && !driver.window.files().save());
        QTest::keyClick(&text, Qt::Key_Backspace);
        QTest::keyClick(&text, Qt::Key_Backspace);
        QTest::keyClicks(&text, "7");
        driver.settle();
        QCOMPARE(driver.find("seed").findChild<QLineEdit*>()->text(), "7");
        driver.type("seed", "8");
        QVERIFY(text.toPlainText().contains("seed: 8"));
    }

    void savingKeepsCommentsAndKeepsFilesRelative() {
        const Folder folder;
        folder.write("data/jobs.csv", "5\n");
        Driver driver(folder.write(
            "s.yaml", "# mine\nvms: [{mips: 1}]\nworkload: [{file: data/jobs.csv}]\n"));
        driver.type("seed", "2");

        driver.pickNext(folder / "data/moved.yaml");

        QVERIFY(driver.window.files().saveAs());
        VERIFY_CONTAINS(folder.read("data/moved.yaml"),
                        "# mine\nvms: [{mips: 1}]\nworkload: [{file: jobs.csv}]");
        driver.undo();
        QCOMPARE(driver.tree()["workload"]["0"].text("file"), "jobs.csv"s);
        QVERIFY(driver.window.files().save());
    }

    void nothingIsDiscardedUnasked() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small));
        driver.window.files().open(folder.write("new.yaml", "version: 9\n"));
        driver.settle();
        VERIFY_CONTAINS(driver.find("banner").findChild<QLabel*>()->text().toStdString(),
                        "format version 9");
        driver.type("seed", "5");
        driver.answerNext("Cancel");
        QVERIFY(!driver.window.close());
        folder.write("s.yaml", small + "seed: 6");
        Driver::waitFor([&] { return driver.window.findChild<QPushButton*>("Reload") != nullptr; });
        driver.settle();
        QCOMPARE(driver.tree().text("seed"), "5"s);
        driver.answerNext("Discard");
        driver.click("Reload");
        QCOMPARE(driver.tree().text("seed"), "6"s);
    }

    void keepingMineSettlesThatVersion() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small));
        folder.write("s.yaml", small + "seed: 6");
        driver.window.document().lookAtDisk();
        driver.settle();
        driver.click("Keep mine");
        QVERIFY(driver.window.isWindowModified() && !driver.window.document().differsOnDisk());
        folder.write("s.yaml", small + "seed: 7");
        QVERIFY(driver.window.document().differsOnDisk());
    }

    void theMeanLengthIsPerPe() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml", "{vms: [{mips: 1, pes: 4}], workload: [{count: 2, length_mi: 5, pes: 4}]}"));
        driver.trigger("Design");
        driver.click("Offered load view");
        Driver::waitFor([&] { return !driver.figure("lengths").isEmpty(); });
        QCOMPARE(driver.figure("lengths").note, "2 cloudlets, mean 5 MI."s);
    }

    void unsavedWorkIsRecovered() {
        const Folder folder;
        {
            Driver crashed(folder.write("s.yaml", small));
            crashed.type("seed", "41");
            Driver::leaveRecoveryCopy("seed: 41");
        }
        Driver driver;
        driver.window.files().offerRecovery();
        driver.settle();
        driver.click("Recover");
        QCOMPARE(driver.tree().text("seed"), "41"s);
        QVERIFY(driver.window.isWindowModified() &&
                driver.window.document().origin().file == folder / "s.yaml");
    }
};

LOTKA_TEST(DesignTest)
#include "design_test.moc"
