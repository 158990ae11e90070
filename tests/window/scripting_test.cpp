#include "app/pages/script_page.hpp"
#include "tests/window/driver.hpp"

#include <QListWidget>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class ScriptingTest : public QObject {
    Q_OBJECT

    /// Four cloudlets of 1 s on two VMs end at 2 if they are spread, and at 4 if not.
    const std::string pair = "vms: [{count: 2, mips: 1}]\nworkload: [{count: 4, length_mi: 1}]\n";
    const std::string scripted = pair + "policies: {scheduler: {kind: script, file: p.lua}}";
    const std::string spreads = "function schedule(c, vms) return vms[c.number % 2 + 1] end";
    const std::string crowds = "function schedule(c, vms) return vms[1] end";

    static std::string textOf(Driver& driver, const char* label) {
        return driver.find<QLabel>(label).text().toStdString();
    }

    static void retype(Driver& driver, const std::string& text) {
        driver.trigger("Script");
        auto& editor = driver.find<QPlainTextEdit>("script");
        editor.selectAll();
        editor.insertPlainText(QString::fromStdString(text));
    }

private slots:
    void aScriptFromATemplateRerunsWhenSaved() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", "{vms: [{count: 2, mips: 1}], workload: [{count: 4, "
                                             "length_mi: 1}], policies: {scheduler: met}}"));
        const auto makespan = [&] {
            return driver.window.session().run()->results.metrics.makespan_s;
        };
        driver.trigger("Script");
        driver.window.findChild<ScriptPage*>()->create("scheduler",
                                                       QString::fromStdString(folder / "p.lua"));
        driver.settle();
        QCOMPARE(makespan(), 2.0);
        driver.type("policies.scheduler.patience", "0");
        QCOMPARE(makespan(), 4.0);

        auto& editor = driver.find<QPlainTextEdit>("script");
        editor.appendPlainText("function schedule() error('mine') end");
        driver.click("save script");
        Driver::waitFor([&] { return hasErrors(driver.window.session().problems()); });
        VERIFY_CONTAINS(driver.find<QLabel>("script error").text().toStdString(),
                        "Line " + std::to_string(editor.blockCount()) + ": mine");
        folder.write("p.lua", "parameters = {patience = 1} function schedule(c, vms) return "
                              "vms[c.number % 2 + 1] end");
        Driver::waitFor([&] { return makespan() == 2; });
        QVERIFY(editor.toPlainText().startsWith("parameters = {patience"));
    }

    void aNewScriptJoinsTheVariantsAndCanBeUndone() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml",
            pair + "variants: [{name: round-robin}, {name: met, set: {policies.scheduler: met}}]"));
        const Node before = driver.tree();
        driver.trigger("Script");
        driver.pickNext(folder / "mine");
        driver.trigger("Scheduler, on arrival…");
        QCOMPARE(driver.window.session().design().variants,
                 (std::vector{"round-robin"s, "met"s, "mine"s}));
        QVERIFY(driver.window.session().run()->scenario->scheduler.script_file ==
                folder / "mine.lua");

        driver.window.session().choose(0, 0);
        retype(driver, crowds);
        driver.click("save script");
        VERIFY_CONTAINS(textOf(driver, "script result"),
                        "4 of 4 cloudlets completed, with a mean response of 4 s");

        driver.window.document().undoStack().undo();
        QVERIFY(driver.tree() == before && driver.find("new script").isEnabled());
    }

    void aScriptsVariantKeepsTheSettingsThatItShares() {
        const Folder folder;
        Driver driver;
        driver.trigger("Script");
        driver.pickNext(folder / "mine");
        driver.trigger("Scaler…");
        QCOMPARE(driver.window.session().run()->scenario->scaler.kind(), "script"s);
        QCOMPARE(driver.window.session().run()->scenario->scaler.settings["interval_s"],
                 driver.tree()["policies"]["scaler"]["interval_s"]);
    }

    void compareNeverPassesOffAnOldScriptAsTheNewOne() {
        const Folder folder;
        folder.write("p.lua", spreads);
        Driver driver(folder.write("s.yaml", scripted));
        retype(driver, crowds);
        QVERIFY(driver.window.isWindowModified());
        driver.trigger("Compare");
        driver.addVariantWith("scheduler mct");
        driver.click("run all");
        QCOMPARE(driver.figure("comparison").plots()[0].x.categories, (std::vector{"p"s, "mct"s}));
        QCOMPARE(driver.window.runner().data()->results().runs[0].results.metrics.makespan_s, 4.0);
        VERIFY_CONTAINS(textOf(driver, "study status"), "Click a bar");
        folder.write("p.lua", spreads);
        Driver::waitFor([&] {
            return driver.window.runner().data()->results().runs[0].results.metrics.makespan_s == 2;
        });
    }

    void aChangeToAScriptThatIsOutOfUseIsNoticedToo() {
        const Folder folder;
        folder.write("p.lua", spreads);
        Driver driver(folder.write("s.yaml", scripted));
        driver.trigger("Run all");
        driver.trigger("Live");
        driver.choose("policies.scheduler.kind", "mct");
        folder.write("p.lua", crowds);
        driver.undo();
        QVERIFY(!driver.window.runner().isCurrent(driver.window.document()));
    }

    void neitherAnOutsideEditNorDiscardedTextIsSavedUnasked() {
        const Folder folder;
        folder.write("p.lua", "-- mine\n" + spreads);
        const auto file = folder.write("s.yaml", scripted);
        Driver driver(file);
        retype(driver, spreads);
        folder.write("p.lua", crowds);
        driver.answerNext("Cancel");
        driver.trigger("Run");
        QCOMPARE(folder.read("p.lua"), crowds);
        driver.answerNext("Discard");
        driver.window.files().open(file);
        QCOMPARE(driver.find<QPlainTextEdit>("script").toPlainText().toStdString(), crowds);
    }

    void aSlowTopLevelRunsOnTheWorkerOnly() {
        const Folder folder;
        folder.write("p.lua", "for i = 1, 2e6 do end parameters = {knob = 1}\n" + spreads);
        const auto file = folder.write("s.yaml", scripted);
        Document document;
        document.open(file);
        QVERIFY_THROWS_EXCEPTION(
            InputError, document.origin().ownParameters(document.tree()["policies"]["scheduler"]));
        Driver driver(file);
        driver.type("policies.scheduler.knob", "3");
        QCOMPARE(driver.window.session().run()->scenario->scheduler.settings.number("knob"), 3.0);
    }

    void typingThatIsInNoFileSurvivesACrash() {
        const Folder folder;
        folder.write("p.lua", spreads);
        {
            Driver crashed(folder.write("s.yaml", scripted));
            crashed.trigger("YAML");
            crashed.find<QPlainTextEdit>("yaml").appendPlainText("seed: [7");
            retype(crashed, "-- half\n" + crowds);
            Driver::leaveRecoveryCopy("half");
        }
        Driver driver;
        driver.window.files().offerRecovery();
        driver.settle();
        driver.click("Recover");
        QCOMPARE(folder.read("p.lua"), spreads);
        driver.click("save script");
        QCOMPARE(folder.read("p.lua"), "-- half\n" + crowds);
        driver.trigger("YAML");
        QVERIFY(driver.find<QPlainTextEdit>("yaml").toPlainText().endsWith("seed: [7"));
    }
};

LOTKA_TEST(ScriptingTest)
#include "scripting_test.moc"
