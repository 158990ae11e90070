#include "app/document/network_edits.hpp"

#include "app/pages/design/region_map.hpp"
#include "app/pages/live/datacenter_view.hpp"
#include "app/pages/script_page.hpp"
#include "tests/window/driver.hpp"

#include <QApplication>
#include <QCheckBox>
#include <QInputDialog>
#include <QTableWidget>
#include <QToolButton>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Regions and failures in the window. Expected times are sums of the stated latencies and lengths.
class RegionsTest : public QObject {
    Q_OBJECT

    const std::string plain =
        "vms: [{name: v, mips: 1}]\nworkload: [{name: w, count: 1, length_mi: 10}]\n";
    const std::string two_sites =
        "network: {regions: [a, b], latency_ms: [[0, 1000], [1000, 0]]}\n"
        "datacenters: [{name: da, region: a, hosts: [{mips: 1}]}, {name: db, region: b, hosts: "
        "[{mips: 1}]}]\n"
        "vms: [{mips: 1, datacenter: da}, {mips: 1, datacenter: db}]\n"
        "workload: [{name: w, region: a, count: 1, length_mi: 10}]\npolicies: {router: nearest}\n";

    static double responseIn(Driver& driver) {
        driver.settle();
        return driver.window.session().run()->results.metrics.response_mean_s;
    }

    static void enterLatency(Driver& driver, int from, int to, const QString& text) {
        auto& table = driver.find<QTableWidget>("latencies");
        table.setFocus();
        table.setCurrentCell(from, to);
        QTest::keyClick(&table, Qt::Key_F2);
        auto* editor = qobject_cast<QLineEdit*>(table.indexWidget(table.currentIndex()));
        QVERIFY(editor);
        editor->selectAll();
        QTest::keyClicks(editor, text);
        QTest::keyClick(editor, Qt::Key_Return);
        QCoreApplication::processEvents();
        driver.settle();
    }

private slots:
    void aNetworkIsAddedAndRemovedWithoutYaml() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", plain));
        driver.trigger("Design");
        QVERIFY(!driver.window.findChild<RegionMap*>()->isVisible());
        QVERIFY(!driver.window.findChild<QToolButton*>("Map view")->isVisible());
        driver.click("add network");
        driver.chooseInMenu("additions", "add the world");
        QCOMPARE(driver.tree().text("network"), "world"s);
        QCOMPARE(driver.window.session().problems().size(), 0U);
        QCOMPARE(responseIn(driver), 10.05);
        driver.click("show latencies");
        QCOMPARE(driver.find<QTableWidget>("latencies").item(0, 3)->text(), "250");
        driver.click("remove network");
        QCOMPARE(driver.window.session().problems().size(), 0U);
        QCOMPARE(responseIn(driver), 10.0);
        QVERIFY(driver.find("canvas").isVisible());
    }

    void aChipMovesByDraggingAndByKeys() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", plain));
        driver.trigger("Design");
        driver.click("add network");
        driver.chooseInMenu("additions", "add the world");
        auto& map = driver.find<RegionMap>("region map");
        auto& chip = driver.find<QToolButton>("source w");
        QVERIFY(map.boxOf(0).contains(chip.geometry()));
        // The chip follows the pointer, so each position is given in its own terms of the moment.
        QTest::mousePress(&chip, Qt::LeftButton);
        const QPoint asia = map.boxOf(3).center();
        QMouseEvent move(QEvent::MouseMove, chip.mapFromParent(asia), map.mapToGlobal(asia),
                         Qt::NoButton, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&chip, &move);
        QTest::mouseRelease(&chip, Qt::LeftButton, {}, chip.mapFromParent(asia));
        QCOMPARE(responseIn(driver), 10.5);
        QVERIFY(map.boxOf(3).contains(chip.geometry()));
        QCOMPARE(chip.accessibleName(), "Source w, in asia");
        QTest::keyClick(&chip, Qt::Key_Left);
        QCOMPARE(responseIn(driver), 10.3);
        QTest::keyClick(&driver.find("datacenter datacenter"), Qt::Key_Left);
        QCOMPARE(driver.tree()["datacenters"]["0"].text("region"), "oceania"s);
        driver.undo();
        driver.undo();
        QCOMPARE(responseIn(driver), 10.5);
    }

    void latenciesAreEditedAsATable() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", plain));
        driver.trigger("Design");
        driver.click("add network");
        driver.chooseInMenu("additions", "add the world");
        QTest::keyClick(&driver.find("source w"), Qt::Key_Right);
        driver.click("show latencies");
        enterLatency(driver, 1, 0, "2000");
        QCOMPARE(responseIn(driver), 14.0);
        QVERIFY(networkIn(driver.tree()["network"]).is_world);
        driver.find<QCheckBox>("both ways").click();
        enterLatency(driver, 0, 1, "500");
        QCOMPARE(responseIn(driver), 12.5);
        enterLatency(driver, 0, 1, "far");
        QCOMPARE(responseIn(driver), 12.5);
        QCOMPARE(driver.find<QTableWidget>("latencies").item(0, 1)->text(), "500");
    }

    void regionsOfOnesOwnAreAddedRenamedAndRemoved() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml", two_sites + "variants: [{name: x}, {name: y, set: {workload.w.region: b}}]"));
        driver.trigger("Design");
        driver.click("add region");
        auto& table = driver.find<QTableWidget>("latencies");
        QCOMPARE(table.rowCount(), 3);
        table.setCurrentCell(1, 1);
        QTimer::singleShot(0, &table, [] {
            auto* dialog = qobject_cast<QInputDialog*>(QApplication::activeModalWidget());
            dialog->setTextValue("edge");
            dialog->accept();
        });
        driver.find<QAbstractButton>("rename region").click();
        driver.settle();
        QCOMPARE(driver.tree()["datacenters"]["1"].text("region"), "edge"s);
        QCOMPARE(driver.tree()["variants"]["1"]["set"].text("workload.w.region"), "edge"s);
        driver.click("remove region");
        QCOMPARE(networkIn(driver.tree()["network"]).regions, (std::vector{"a"s, "region-3"s}));
        QCOMPARE(driver.tree()["datacenters"]["1"].text("region"), "a"s);
        QCOMPARE(driver.window.session().problems().size(), 0U);
    }

    void liveShowsFlowsAndLostAttempts() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two_sites));
        driver.window.document().edit(
            {"datacenters", "0", "outages"},
            Node::list({Node::map({{"from_s", Node::scalar(4)}, {"to_s", Node::scalar(9)}})}));
        driver.trigger("Live");
        driver.choose("view", "Regions");
        Driver::waitFor([&] { return driver.figure("flows").bars.size() == 2; });
        QCOMPARE(driver.figure("flows").bars[1].slot.series, "db"s);
        QCOMPARE(driver.figure("flows").bars[1].value, 1.0);
        driver.choose("view", "Schedule");
        Driver::waitFor([&] { return driver.figure("gantt").spans != nullptr; });
        const Figure& gantt = driver.figure("gantt");
        QCOMPARE(gantt.span_names.back().first, "lost attempt"s);
        QCOMPARE(gantt.spans->at(0).to, 4.0);
        QCOMPARE(gantt.spans->at(0).colour, gantt.span_names.back().second);
        QVERIFY(gantt.spans->at(1).colour != gantt.span_names.back().second);
    }

    void theDatacenterViewShowsWhatIsDown() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml",
            plain + "datacenters: [{outages: [{from_s: 4, to_s: 9}], hosts: [{mips: 1}]}]"));
        driver.trigger("Live");
        driver.choose("view", "Datacenter");
        auto& view = driver.find<DatacenterView>("datacenter view");
        Driver::waitFor([&] { return !view.state().hosts.empty(); });
        view.showTime(5);
        QVERIFY(view.state().hosts[0].is_down);
        VERIFY_CONTAINS(view.accessibleDescription().toStdString(), "1 down");
        view.showTime(9);
        QVERIFY(!view.state().hosts[0].is_down);
    }

    /// The second cloudlet finds the near datacenter full, which the template counts as 200 ms.
    void theRouterTemplateRuns() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two_sites));
        driver.window.document().edit({"workload", "0", "count"}, Node::scalar(2));
        driver.trigger("Design");
        enterLatency(driver, 0, 1, "100");
        driver.trigger("Script");
        driver.pickNext(folder / "mine");
        driver.trigger("Router…");
        QCOMPARE(driver.window.session().run()->scenario->router.kind(), "script"s);
        QCOMPARE(responseIn(driver), 10.1);
    }
};

LOTKA_TEST(RegionsTest)
#include "regions_test.moc"
