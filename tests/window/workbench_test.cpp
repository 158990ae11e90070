#include "app/document/examples.hpp"
#include "app/pages/live/datacenter_view.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "tests/window/driver.hpp"
#include "widgets/controls.hpp"
#include "widgets/detail_delegate.hpp"

#include <QAccessible>
#include <QComboBox>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolButton>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// The parts of the window around the pages, and what they do together.
class WorkbenchTest : public QObject {
    Q_OBJECT

    /// Eight cloudlets of 1 s end at 8 s over the number of VMs.
    const std::string two =
        "vms: [{name: v, count: 2, mips: 1}]\nworkload: [{name: w, count: 8, length_mi: 1}]\n";
    const std::string varied =
        two + "variants: [{name: a}, {name: b}, {name: c, set: {vms.v.count: 8}}]\n";

    static double makespanOf(Driver& driver, std::size_t variant) {
        driver.window.session().chooseVariant(variant);
        driver.settle();
        return driver.window.session().run()->results.metrics.makespan_s;
    }

    static std::vector<std::string> legendOf(Driver& driver, const char* view) {
        return driver.find<FigureView>(view).arrangement().legend().names();
    }

private slots:
    void theHistoryReturnsPinsAndKeeps() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two));
        driver.selectInOutline("v");
        driver.type("vms.0.count", "4");
        driver.type("vms.0.count", "1");
        auto& list = driver.find<QListWidget>("history");
        QCOMPARE(list.count(), 3);
        QCOMPARE(list.item(1)->text(), "#2  v 2 → 4");
        VERIFY_CONTAINS(driver.find("metrics").accessibleDescription().toStdString(),
                        "Makespan 8 s ↑300%");

        list.setCurrentRow(1);
        driver.settle();
        QCOMPARE(driver.tree()["vms"]["0"].text("count"), "4"s);
        QCOMPARE(list.count(), 3);
        driver.click("pin");
        driver.click("keep as a variant");
        driver.type("vms.0.mips", "2");
        QCOMPARE(legendOf(driver, "response"), (std::vector{"as it is"s, "#2"s}));
        list.setCurrentRow(list.count() - 1);
        driver.settle();
        QCOMPARE(makespanOf(driver, 0), 4.0);
    }

    void settingsKeptAsAVariantStayAsTheyWere() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", varied));
        driver.selectInOutline("v");
        driver.type("vms.0.count", "4");
        driver.click("keep as a variant");
        driver.choose("reach", "Only a");
        driver.type("vms.0.count", "1");
        QCOMPARE(driver.window.session().design().variants.back(), "a 2"s);
        QCOMPARE(makespanOf(driver, 3), 2.0);
    }

    void variantsAreOverlaidOrSideBySide() {
        Driver driver;
        driver.choose("company", "Overlaid");
        QCOMPARE(legendOf(driver, "fleet"),
                 (std::vector{"cloudlets"s, "ALVEC"s, "step"s, "target"s, "fixed fleet"s}));
        const std::vector<Figure::Line> before = driver.figure("fleet").lines;
        driver.dragSlider("policies.scaler.gamma", 25);
        QVERIFY(driver.figure("fleet").lines[1].points != before[1].points);
        QVERIFY(driver.figure("fleet").lines[2].points == before[2].points);
        driver.choose("company", "Side by side");
        QCOMPARE(driver.figure("fleet").panels.at(3).title, "fixed fleet"s);
    }

    void aThresholdIsDraggedOnItsPlot() {
        Driver driver;
        auto& plot = driver.find<FigureView>("signal");
        const double top = plot.frame().y().range.to;
        Driver::drag(*plot.viewport(), plot.frame()({5000, 0.8}).toPoint(),
                     plot.frame()({5000, 0.6 * top}).toPoint());
        driver.settle();
        COMPARE_NEAR(driver.window.session().run()->scenario->scaler.settings.number("upper"),
                     0.6 * top, 0.04);
        driver.undo();
        QVERIFY(!driver.window.isWindowModified());
    }

    void theHintsAdvanceAsTheyAreDone() {
        Driver driver;
        driver.trigger("Take the tour");
        const auto hint = [&] { return driver.find<QLabel>("hint").text().toStdString(); };
        VERIFY_CONTAINS(hint(), "drag α");
        driver.dragSlider("policies.scaler.alpha", 20);
        VERIFY_CONTAINS(hint(), "History");
        driver.find<QListWidget>("history").setCurrentRow(1);
        driver.settle();
        driver.choose("company", "Overlaid");
        VERIFY_CONTAINS(hint(), "Open Compare");
        driver.trigger("Compare");
        driver.click("keep");
        VERIFY_CONTAINS(hint(), "the whole loop");
        driver.click("hide hints");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, driver.find("hint"));
    }

    /// The VM is leased at 10 s and boots until 15 s; its cloudlet then runs until 19 s.
    void theDatacenterIsSeenThroughTime() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml",
            "datacenters: [{hosts: [{count: 10000, pes: 2, mips: 1, sleep_when_empty: true}]}]\n"
            "vms: [{mips: 1, start_s: 10, boot_s: 5}]\nworkload: [{count: 1, length_mi: "
            "4}]\nduration_s: 20"));
        driver.choose("view", "Datacenter");
        auto& view = driver.find<DatacenterView>("datacenter view");
        const auto hostAt = [&](int time_s) {
            driver.find<QSlider>("scrubber").setValue(100 * time_s);
            return view.state().hosts.at(0);
        };
        QVERIFY(hostAt(5).is_asleep);
        QVERIFY(hostAt(12).is_booting);
        QCOMPARE(hostAt(17).load, 0.5F);
        QVERIFY(view.rect().contains(view.boxOf(9999).toRect()) && view.boxOf(9999).width() >= 2);
    }

    void aSliderBecomesAnAxisAndTheSweepWorksByKeyboard() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two));
        driver.selectInOutline("v");
        driver.click("sweep vms.0.count");
        QCOMPARE(driver.window.session().design().axes.at(0).labels,
                 (std::vector{"1"s, "2"s, "3"s, "4"s}));

        driver.find("path 1").setFocus();
        const auto press = [&](const char* text, Qt::Key key) {
            QTest::keyClicks(driver.window.focusWidget(), text);
            driver.settle();
            driver.window.activateWindow(); // Offscreen, the list of choices keeps the focus.
            Driver::waitFor([&] { return driver.window.isActiveWindow(); });
            QTest::keyClick(driver.window.focusWidget(), key);
            driver.settle();
        };
        QTest::keyClick(driver.window.focusWidget(), Qt::Key_Space);
        QTest::keyClicks(&driver.find("picker search"), "v speed");
        QTest::keyClick(&driver.find("picker search"), Qt::Key_Return);
        press("", Qt::Key_Backtab);
        press("", Qt::Key_Down);
        press("", Qt::Key_Tab);
        for (const char* number : {"1", "5", "2"})
            press(number, Qt::Key_Tab);
        QCOMPARE(writeYamlInline(driver.tree()["sweep"]["vms.v.mips"]),
                 "{from: 1, to: 5, step: 2}"s);
    }

    /// With room for two, six of the eight cloudlets are rejected.
    void aRunThatServesLessIsNoGainOnLive() {
        const Folder folder;
        Driver driver(
            folder.write("s.yaml", two + "policies: {admission: {kind: bounded, capacity: 8}}"));
        driver.selectInOutline("Admission");
        driver.type("policies.admission.capacity", "2");
        const std::string tiles = driver.find("metrics").accessibleDescription().toStdString();
        VERIFY_CONTAINS(tiles, "Served share 25% ↓75 pt,");
        VERIFY_CONTAINS(tiles, "Makespan 1 s ↓75%, no win");
        const QListWidgetItem& latest = *driver.find<QListWidget>("history").item(0);
        QVERIFY(latest.text().contains("†"));
        QCOMPARE(latest.data(DetailDelegate::Emphasis).toInt(), 0);
    }

    void aTypedNumberIsUndoneByKeyboard() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two));
        driver.selectInOutline("v");
        driver.type("vms.0.mips", "1500");
        QTest::keySequence(driver.find("vms.0.mips").focusProxy(), QKeySequence::Undo);
        QCOMPARE(driver.tree()["vms"]["0"].text("mips"), "1"s);
        QCOMPARE(driver.find("vms.0.boot_s.kind").findChild<QComboBox*>()->currentText(),
                 "fixed value");
    }

    void returnConfirmsNoLoss() {
        QTimer::singleShot(
            0, [] { QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Return); });
        QVERIFY(!confirm(nullptr, "Replace them?", "Replace"));
    }

    void theManualOpensOnTheFocusedSetting() {
        Driver driver;
        driver.find("policies.scaler.gamma").setFocus();
        driver.trigger("Manual");
        const QTextCursor found = driver.find<QTextBrowser>("manual text").textCursor();
        QCOMPARE(found.selectedText(), "gamma");
        QTextBlock heading = found.block();
        while (heading.blockFormat().headingLevel() == 0)
            heading = heading.previous();
        QCOMPARE(heading.text(), "scaler: alvec");
    }

    void theLabTakesTheScenariosRatesAndSendsItsOwn() {
        Driver driver;
        driver.trigger("LV lab");
        QCOMPARE(driver.find("gamma").findChild<QLineEdit*>()->text().toStdString(),
                 driver.tree()["policies"]["scaler"].text("gamma"));
        driver.type("gamma", "33");
        driver.click("send rates");
        QCOMPARE(driver.window.session().run()->scenario->scaler.settings.number("gamma"), 33.0);
    }

    void savingAfterOneEditChangesOneLine() {
        const Folder folder;
        const std::string head = "# Mine.\nvms:\n  - name: v   # the fleet\n    mips: ";
        const std::string tail = "  # slow\n\nworkload: [{count: 8, length_mi: 1}]\n";
        Driver driver(folder.write("s.yaml", head + "1" + tail));
        driver.selectInOutline("v");
        driver.type("vms.0.mips", "25");
        driver.trigger("Save");
        QCOMPARE(folder.read("s.yaml"), head + "25" + tail);
    }

    void aLongComparisonIsNotDroppedUnasked() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", varied + "replications: 300"));
        driver.window.runner().patience_s = 0;
        driver.trigger("Run all");
        driver.answerNext("Cancel");
        QVERIFY(!driver.window.close());
        driver.window.runner().exportAll(folder / "out", "svg", driver.window.document());
        driver.settle();
        QVERIFY(driver.window.close());
    }

    void everyExampleAndTemplateOpensFromStart() {
        Driver driver;
        for (const char* name : {"examples", "templates"}) {
            for (int i = 0; i < driver.window.findChild<QListWidget*>(name)->count(); ++i) {
                driver.window.findChild<QAction*>("Start")->trigger();
                auto& list = driver.find<QListWidget>(name);
                const QString title = list.item(i)->text();
                if (title.contains("your own") || title.contains("nothing") ||
                    !list.item(i)->flags())
                    continue;
                emit list.itemActivated(list.item(i));
                driver.settle();
                QCOMPARE(driver.tree().text("name"), title.toStdString());
                QVERIFY2(driver.window.session().isCurrent() &&
                             !hasErrors(driver.window.session().problems()),
                         qPrintable(title));
            }
        }
    }

    void everyControlHasANameAndIsReachedByTab() {
        Driver driver;
        driver.dragSlider("policies.scaler.alpha", 20);
        for (const Page* page : driver.window.findChildren<Page*>()) {
            driver.trigger(page->traits().title);
            for (QWidget* control : driver.window.findChildren<QWidget*>()) {
                const bool is_control =
                    control->inherits("QAbstractButton") || control->inherits("QComboBox") ||
                    control->inherits("QSlider") || control->inherits("QAbstractSpinBox") ||
                    (control->inherits("QAbstractItemView") && !control->inherits("QHeaderView"));
                if (!is_control || !control->isVisible() ||
                    control->parentWidget()->inherits("QLineEdit"))
                    continue;
                const QString what = page->traits().title + ": " +
                                     control->metaObject()->className() + " " +
                                     control->objectName();
                QVERIFY2(!control->accessibleName().isEmpty() ||
                             (control->inherits("QAbstractButton") &&
                              !static_cast<QAbstractButton*>(control)->text().isEmpty()),
                         qPrintable(what));
                QVERIFY2((control->focusPolicy() & Qt::TabFocus) != 0, qPrintable(what));
            }
            QVERIFY2(driver.window.minimumSizeHint().width() <= 1280 &&
                         driver.window.minimumSizeHint().height() <= 720,
                     qPrintable(page->traits().title));
        }
    }
};

LOTKA_TEST(WorkbenchTest)
#include "workbench_test.moc"
