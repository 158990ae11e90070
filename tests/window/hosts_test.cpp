#include "app/pages/live/datacenter_view.hpp"
#include "tests/window/driver.hpp"

#include <QMimeData>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

namespace {

/// At 300 s VM 0, at 10%, starts for host 1, where VM 1 is at 30%. It arrives 16 s later.
constexpr const char* two_tenants =
    "duration_s: 900\ndatacenters: [{hosts: [{count: 2, mips: 1000, bandwidth_mbps: 1000, "
    "sleep_when_empty: true, power: {idle_w: 100, max_w: 200}, overcommit: {cpu: 2, bandwidth: "
    "2}}]}]\nvms: [{name: a, mips: 1000, ram_mb: 1000, load: 0.1}, {name: b, mips: 1000, ram_mb: "
    "1000, load: 0.3}]\n";
constexpr const char* by_threshold = "policies: {consolidator: threshold}\n";

void dropFolder(Driver& driver, const std::filesystem::path& folder) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(QString::fromStdString(folder.string()))});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&driver.window, &enter);
    QCoreApplication::sendEvent(&driver.window, &drop);
}

std::filesystem::path folderOfTraces(const Folder& folder, const char* second = "50\n70\n") {
    std::filesystem::create_directory(folder / "day");
    folder.write("day/a", "10\n30\n");
    folder.write("day/b", second);
    return folder / "day";
}

} // namespace

/// Consolidation in the window.
class HostsTest : public QObject {
    Q_OBJECT

private slots:
    void theViewShowsTheLoadsThatTheRunHad() {
        const Study study = Folder().load(
            "duration_s: 1000\ndatacenters: [{outages: [{from_s: 100, to_s: 200}], hosts: "
            "[{pes: 8, mips: 1000}]}]\nvms: [{mips: 1000, load: 0.5}, {mips: 1000, pes: "
            "4}]\nworkload: [{count: 1, pes: 3, length_mi: 300000}]");
        const FleetHistory history(liveRun(std::make_shared<Scenario>(study.cases[0])));
        for (const double time_s : {50, 250}) {
            const FleetState state = history.stateAt(time_s);
            QCOMPARE(state.vms.size(), 2U);
            QCOMPARE(state.vms[0].load + state.vms[1].load, 0.5F + 0.75F);
            QCOMPARE(state.hosts[0].load, 3.5F / 8);
        }
        QVERIFY(history.stateAt(150).vms.empty());
        QCOMPARE(history.stateAt(600).hosts[0].load, 0.5F / 8);
    }

    void playbackShowsAVmMovingAndItsHostGoingToSleep() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two_tenants + std::string(by_threshold)));
        driver.trigger("Live");
        auto& view = driver.find<DatacenterView>("datacenter view");
        view.showTime(100);
        QCOMPARE(view.state().hosts[0].load, 0.1F);
        QVERIFY(view.state().moves.empty());
        view.showTime(308);
        QCOMPARE(view.state().moves.size(), 1U);
        QVERIFY(view.state().vms[0].is_moving && !view.state().hosts[0].is_asleep);
        VERIFY_CONTAINS(view.accessibleDescription().toStdString(), "1 moving");
        view.showTime(400);
        QVERIFY(view.state().hosts[0].is_asleep);
        QCOMPARE(view.state().hosts[1].vms, 2U);
        QCOMPARE(view.state().hosts[1].load, 0.4F);

        const Figure::Cells& cells = driver.figure("host-load").cells;
        QVERIFY(std::isnan(cells.values[cells.columns - 1]));
        COMPARE_NEAR(cells.values.back(), 40, 1e-6);
        QCOMPARE(driver.figure("active-hosts").lines.back().points.back().y, 1.0);
    }

    /// The view draws the loads again, and must get those of the run's own replication.
    void drawnLoadsArePlayedBackAsTheyWereSimulated() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml",
            "replications: 2\nduration_s: 3000\ndatacenters: [{hosts: [{count: 2, pes: 3, "
            "mips: 1000}]}]\nvms: [{count: 5, mips: 1000, load: {kind: wander}}]"));
        driver.trigger("Live");
        driver.window.session().choose(0, 1);
        driver.settle();
        auto& view = driver.find<DatacenterView>("datacenter view");
        const LoadSample& sample = driver.window.session().run()->results.loads.at(400);
        view.showTime(sample.time_s);
        COMPARE_NEAR(view.state().hosts[1].load, sample.hosts[1], 1e-6);
    }

    void compareOffersEnergyAgainstSlav() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two_tenants +
                                                 "variants: [{name: still}, {name: packed, set: "
                                                 "{policies.consolidator: pack}}]"s));
        driver.trigger("Compare");
        driver.click("run all");
        driver.choose("figure", "Energy against SLAV");
        const Figure& figure = driver.figure("comparison");
        QCOMPARE(figure.x.key + " " + figure.y.key, "energy_kwh slav"s);
        QCOMPARE(figure.dots.size(), 2U);
    }

    /// The traces average 20 and 60%.
    void aDroppedFolderOfTracesBecomesAScenarioThatRuns() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", "name: empty"));
        dropFolder(driver, folderOfTraces(folder));
        Driver::waitFor([&] { return driver.find("import").isEnabled(); });
        QCOMPARE(driver.find<TextTable>("preview").model()->index(1, 3).data().toString().trimmed(),
                 "60.0");
        driver.click("import");
        QCOMPARE(driver.tree()["vms"]["0"]["load"].text("file"), "day"s);
        const Results& results = driver.window.session().run()->results;
        QCOMPARE(results.horizon_s, 600.0);
        COMPARE_NEAR(results.metrics.utilization, 0.4, 1e-12);
        driver.undo();
        QVERIFY(!driver.tree().has("vms") && !driver.tree().has("datacenters"));
    }

    void importedTracesCanGoToAGroupThatIsThere() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two_tenants));
        driver.pickNext(folder.write("t.csv", "web\n80\n"));
        driver.trigger("Import VM loads");
        Driver::waitFor([&] { return driver.find("import").isEnabled(); });
        driver.choose("destination", "b");
        driver.click("import");
        COMPARE_NEAR(driver.window.session().run()->results.metrics.utilization, 0.45, 1e-12);
    }

    void aBadTraceIsNamedAndCannotBeImported() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two_tenants));
        dropFolder(driver, folderOfTraces(folder, "50\nhigh\n"));
        const auto* error = driver.window.findChild<QLabel*>("import error");
        Driver::waitFor([&] { return error->text().contains("b: Row 2"); });
        QVERIFY(!driver.find("import").isEnabled());
    }

    void theLuaTemplateEmptiesAHost() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", two_tenants));
        driver.trigger("Script");
        driver.pickNext(folder / "mine");
        driver.trigger("Consolidator…");
        const Results& results = driver.window.session().run()->results;
        QCOMPARE(results.metrics.vm_migrations, 1.0);
        QCOMPARE(results.last_sample.active_hosts, 1.0);
        VERIFY_CONTAINS(driver.find<QLabel>("script result").text().toStdString(), "1 migration");
    }
};

LOTKA_TEST(HostsTest)
#include "hosts_test.moc"
