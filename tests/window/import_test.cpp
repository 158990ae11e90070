#include "app/dialogs/import_dialog.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "tests/support/packing.hpp"
#include "tests/window/driver.hpp"
#include "widgets/figure/figure_view.hpp"

#include <QAbstractButton>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QMimeData>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class ImportTest : public QObject {
    Q_OBJECT

    static constexpr const char* scenario =
        "vms: [{mips: 1}]\nworkload: [{count: 1, length_mi: 1}]\n";

    static void awaitText(Driver& driver, const char* label, const char* part) {
        Driver::waitFor(
            [&] { return driver.window.findChild<QLabel*>(label)->text().contains(part); });
    }

    static QString previewed(Driver& driver, int row, int column) {
        return driver.find<TextTable>("preview")
            .model()
            ->index(row, column)
            .data()
            .toString()
            .trimmed();
    }

    static Node add(Driver& driver) {
        Driver::waitFor([&] { return driver.find("import").isEnabled(); });
        driver.click("import");
        Driver::waitFor([&] { return driver.tree()["workload"].children.size() == 2; });
        return driver.tree()["workload"].children[1];
    }

    /// Four days, in which every hour of day N has N requests.
    static std::filesystem::path fourDays(const Folder& folder) {
        std::string text = "time_s,count\n";
        for (int hour = 0; hour < 96; ++hour)
            text += std::to_string(hour * 3600) + "," + std::to_string(hour / 24 + 1) + "\n";
        return folder.write("hits.csv", text);
    }

    static QPoint atDay(FigureView& plot, double days) {
        return QPointF(plot.frame().x()(days), plot.frame().plot().center().y()).toPoint();
    }

private slots:
    void aRateSeriesIsFittedToTheVms() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml", "vms: [{mips: 1000, pool: 9}]\nworkload: [{count: 1, length_mi: 1}]\n"));
        driver.window.import(folder.write("hits.csv", "time_s,count\n0,50000\n100,150000\n"));
        awaitText(driver, "report", "200,000 cloudlets");
        driver.click("fit");
        awaitText(driver, "report", "20,000 cloudlets");
        const Node source = add(driver);
        QCOMPARE(source["arrival"].number("scale"), 0.1);
        QCOMPARE(source.number("length_mi"), 0.2 * 10'000 * 200 / 20'000);
    }

    void aDroppedTableIsMappedAndImported() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(QString::fromStdString(
            folder.write("log.csv", "Week 3\nWhen;Size;Note\n1,5;4;x\n9;2,5;y\n")))});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&driver.window, &enter);
        QCoreApplication::sendEvent(&driver.window, &drop);
        awaitText(driver, "import error", "No column holds the lengths yet");
        driver.choose("column 2", "Length (MI)");
        driver.choose("column 1", "Arrival time");
        awaitText(driver, "summary", "2 jobs over 7.5 s, 3.25 MI each on average.");
        QCOMPARE(driver.find<QLabel>("layout").text(),
                 "3 columns, separated by semicolons, with decimal commas. Line 2 is the header. "
                 "Click a cell to filter the rows by it.");
        QCOMPARE(previewed(driver, 1, 1), "2.5");
        QCOMPARE(add(driver)["columns"].text("length_mi"), "Size"s);
        driver.settle();
        QCOMPARE(driver.window.session().run()->results.metrics.makespan_s, 11.5);
    }

    void aDoubtIsAskedAndWhatWasGuessedIsStated() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        driver.window.import(folder.write(
            "t.csv", "Load test\nTimestamp,Duration\n1714550400000,250\n1714550402000,750\n"));
        awaitText(driver, "import error",
                  "'Duration' has no unit, and 'Timestamp' is not in seconds.");
        QCOMPARE(driver.find<QPushButton>("answer 1").text(), "Milliseconds");
        driver.click("answer 1");
        awaitText(driver, "summary", "2 jobs over 2 s, 0.5 s each on average.");
        QCOMPARE(add(driver)["units"].text("Duration"), "ms"s);
        driver.settle();
        QVERIFY(driver.window.session().problems().empty());
    }

    void aClickOnACellFiltersTheRows() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        driver.window.import(
            folder.write("t.csv", "State,length_mi\nR&D,1\nFailed,2\nDone,4\nDone,8\n"));
        const auto filter = [&](int row, int column, const QString& choice) {
            auto& cells = driver.find<QTableWidget>("cells");
            QTest::mouseClick(cells.viewport(), Qt::LeftButton, {},
                              cells.visualItemRect(cells.item(row, column)).center());
            auto& menu = driver.find<QMenu>("filter menu");
            const QList<QAction*> actions = menu.actions();
            const auto action = std::ranges::find(actions, choice, &QAction::text);
            QVERIFY2(action != actions.end(), qPrintable(choice));
            QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(*action).center());
        };
        awaitText(driver, "summary", "4 jobs");
        filter(3, 0, "Keep only Done");
        awaitText(driver, "report", "Kept 2 of 4 rows");
        filter(1, 0, "Also keep R&&D");
        awaitText(driver, "report", "Kept 3 of 4 rows");
        filter(3, 1, "Keep 4 and below");
        awaitText(driver, "summary", "2 jobs, 2.5 MI each");
        QCOMPARE(driver.find<QPushButton>("filter 1").text(), "State is Done or R&&D  ×");
        driver.click("filter 2");
        awaitText(driver, "report", "Kept 3 of 4 rows");
        filter(1, 0, "Leave out R&&D");
        awaitText(driver, "report", "Kept 2 of 4 rows");
        QCOMPARE(writeYamlInline(add(driver)["where"]), "{State: [Done]}"s);
    }

    /// A host of 1 kW for two hours.
    void carbonAndPricesGoToADatacenter() {
        const Folder folder;
        const std::string hosts = "hosts: [{mips: 1, power: {idle_w: 1000, max_w: 1000}}]";
        Driver driver(folder.write(
            "s.yaml", "duration_s: 7200\nvms: [{mips: 1, load: 1}]\ndatacenters: [{name: "
                      "a, carbon_g_per_kwh: 0, prices: {kwh: 0}, " +
                          hosts + "}, {name: b, carbon_g_per_kwh: 0, prices: {kwh: 0}, " + hosts +
                          "}]"));
        driver.window.import(folder.write("c.csv",
                                          "Datetime (UTC),gCO2/kWh (direct),gCO2/kWh (LCA)\n"
                                          "2024-05-01 00:00,100,150\n2024-05-01 01:00,200,250\n"));
        awaitText(driver, "import error",
                  "It is not clear which column holds the carbon intensity.");
        driver.click("answer 2");
        awaitText(driver, "summary", "2 values over 2 h, from 150 to 250 g a kWh.");
        driver.choose("destination", "b");
        driver.click("import");
        QCOMPARE(driver.tree()["datacenters"]["1"]["carbon_g_per_kwh"].text("column"),
                 "gCO2/kWh (LCA)"s);
        driver.window.import(folder.write(
            "p.csv", "Time,Price [EUR/MWh]\n2024-05-01 00:00,80\n2024-05-01 01:00,120\n"));
        Driver::waitFor([&] { return driver.find("import").isEnabled(); });
        driver.click("import");
        const Metrics& metrics = driver.window.session().run()->results.metrics;
        COMPARE_NEAR(metrics.carbon_kg, 0.4, 1e-12);
        COMPARE_NEAR(metrics.energy_cost, 0.2, 1e-12);
    }

    void theColumnsOfLoadsAreChosenAboveThem() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", "name: empty"));
        driver.window.import(folder.write("l.csv", "Time,a,b,c\n0,10%,20%,90%\n60,10%,20%,90%\n"));
        awaitText(driver, "summary", "3 VMs over 60 s, at 40% on average.");
        driver.choose("column 4", "Not used");
        awaitText(driver, "summary", "2 VMs over 60 s, at 15% on average.");
        driver.click("import");
        QCOMPARE(writeYamlInline(driver.tree()["vms"]["0"]["load"]["columns"]), "[a, b]"s);
    }

    void anArchiveOfLoadsGivesAllItsFiles() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", "name: empty"));
        driver.window.import(
            pack(folder, "a.zip", {{"a.csv", "cpu %\n10\n"}, {"b.csv", "cpu %\n30\n"}}));
        awaitText(driver, "summary", "2 VMs with 1 reading, at 20% on average.");
    }

    void aSheetIsChosenFromAList() {
        const Folder folder;
        const auto sheet = [](const char* cell) {
            return "<w><sheetData><row><c><v>"s + cell + "</v></c></row></sheetData></w>";
        };
        Driver driver(folder.write("s.yaml", scenario));
        driver.window.import(pack(
            folder, "b.xlsx",
            {{"xl/workbook.xml",
              R"(<w><sheets><sheet name="May" r:id="a"/><sheet name="June" r:id="b"/></sheets></w>)"},
             {"xl/_rels/workbook.xml.rels",
              R"(<r><l Id="a" Target="a.xml"/><l Id="b" Target="b.xml"/></r>)"},
             {"xl/a.xml", sheet("5")},
             {"xl/b.xml", sheet("7")}}));
        awaitText(driver, "summary", "5 MI");
        driver.choose("sheet", "June");
        awaitText(driver, "summary", "7 MI");
        QCOMPARE(add(driver).text("sheet"), "June"s);
    }

    void aGuessCanBeTakenBack() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        driver.window.import(folder.write("t.csv", "Duration,Cores\n5,4\n"));
        awaitText(driver, "report", "1 cloudlet will be rejected");
        QCOMPARE(driver.find<QComboBox>("column 2").currentText(), "PEs");
        driver.choose("column 2", "Not used");
        awaitText(driver, "report", "Nothing was skipped");
        QCOMPARE(add(driver)["columns"].text("pes"), "none"s);
    }

    void anImportShowsItsCellsAndFollowsItsFile() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        driver.pickNext(folder.write("t.csv", "length_mi,pes\nten,1\n"));
        driver.find<QAction>("Import a trace").trigger();
        awaitText(driver, "import error", "'ten' is not a number");
        QCOMPARE(driver.find<QTableWidget>("cells").item(1, 0)->text(), "ten");
        std::filesystem::remove(folder / "t.csv");
        awaitText(driver, "import error", "no such file");
        folder.write("t.csv", "length_mi,pes\n10,4\n");
        awaitText(driver, "report", "1 cloudlet will be rejected");
    }

    void aMatrixIsImportedBeforeItsVmsExist() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        driver.window.import(folder.write("m.etc", "1 3\n1 2 3\n"));
        add(driver);
        driver.settle();
        VERIFY_CONTAINS(driver.window.session().problems().at(0).message, "has times for 3 VMs");
    }

    void aMemberOfAnArchiveIsChosenFromAList() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        driver.window.import(pack(folder, "a.zip", {{"a.csv", "5\n"}, {"b.csv", "7\n8\n"}}));
        awaitText(driver, "summary", "1 job");
        driver.choose("member", "b.csv");
        awaitText(driver, "summary", "2 jobs");
        QCOMPARE(add(driver).text("member"), "b.csv"s);
    }

    void aClickPicksADayAndThePreviewObeys() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        driver.window.import(fourDays(folder));
        awaitText(driver, "report", "about 240 cloudlets");
        auto& plot = driver.find<FigureView>("cut plot");
        QCOMPARE(plot.figure().x.title, "Time in the trace (days)"s);
        QTest::mouseClick(plot.viewport(), Qt::LeftButton, {}, atDay(plot, 2.4));
        awaitText(driver, "report", "about 72 cloudlets");
        QCOMPARE(driver.find<QComboBox>("cut").currentText(), "Day 3: 72 arrivals");
        QCOMPARE(driver.find<TextTable>("preview").model()->rowCount(), 24);
        QCOMPARE(previewed(driver, 0, 0), "2 d 00:00:00");
        const Node arrival = add(driver)["arrival"];
        QCOMPARE(arrival.number("cut_from_s"), 2 * 86'400.0);
        QCOMPARE(arrival.number("cut_to_s"), 3 * 86'400.0);
    }

    void theCutFollowsADragTheKeysAndTypedTimes() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        driver.window.import(fourDays(folder));
        awaitText(driver, "report", "about 240 cloudlets");
        auto& plot = driver.find<FigureView>("cut plot");
        Driver::drag(*plot.viewport(), atDay(plot, 1.01), atDay(plot, 2.99));
        awaitText(driver, "report", "about 120 cloudlets");
        QTest::keyClick(&plot, Qt::Key_Right);
        awaitText(driver, "report", "about 168 cloudlets");
        QTest::keyClick(&plot, Qt::Key_Home);
        QTest::keyClick(&plot, Qt::Key_Right);
        awaitText(driver, "report", "about 24 cloudlets");
        auto& end = driver.find<QDoubleSpinBox>("cut to");
        end.selectAll();
        QTest::keyClicks(&end, "1 d 6:00\r");
        awaitText(driver, "report", "about 36 cloudlets");
        QCOMPARE(driver.tree()["workload"].children.size(), 1U);
        // The dialog closes with an edit unfinished.
        end.selectAll();
        QTest::keyClicks(&end, "2 d");
    }

    void everyControlHasAnAccessibleName() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", scenario));
        driver.window.import(fourDays(folder));
        awaitText(driver, "report", "about 240 cloudlets");
        int controls = 0;
        for (QWidget* widget : driver.window.findChild<ImportDialog*>()->findChildren<QWidget*>()) {
            if (!widget->isVisible() || (widget->focusPolicy() & Qt::TabFocus) == 0 ||
                widget->focusProxy())
                continue;
            const auto* pressed = qobject_cast<QAbstractButton*>(widget);
            QVERIFY2(!widget->accessibleName().isEmpty() || (pressed && !pressed->text().isEmpty()),
                     qPrintable(widget->objectName() + widget->metaObject()->className()));
            ++controls;
        }
        QVERIFY(controls >= 10);
    }
};

LOTKA_TEST(ImportTest)
#include "import_test.moc"
