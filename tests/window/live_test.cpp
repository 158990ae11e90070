#include "engine/core/files/files.hpp"
#include "engine/policies/lv_choice.hpp"
#include "tests/window/driver.hpp"
#include "widgets/figure/export.hpp"

#include <QAbstractItemModelTester>
#include <QChart>
#include <QLineSeries>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class LiveTest : public QObject {
    Q_OBJECT

    /// What Qt Charts was given to draw, the last line last.
    static QList<QList<QPointF>> plotted(Driver& driver, const char* view) {
        QList<QList<QPointF>> lines;
        for (QGraphicsItem* item : driver.find<FigureView>(view).scene()->items())
            if (const auto* chart = qobject_cast<QChart*>(item->toGraphicsObject()))
                for (QAbstractSeries* series : chart->series())
                    if (const QList<QPointF> points = static_cast<QLineSeries*>(series)->points();
                        !points.empty())
                        lines << points;
        return lines;
    }

private slots:
    void movingGammaChangesThePlotAndUndoRestoresIt() {
        Driver driver;
        const Node before = driver.tree();
        const QList<QPointF> vms = plotted(driver, "fleet").back();
        const std::vector<Point> points = driver.figure("fleet").lines.back().points;
        driver.dragSlider("policies.scaler.gamma", 30);
        QVERIFY(driver.window.session().caseTree()["policies"]["scaler"].number("gamma") >
                before["policies"]["scaler"].number("gamma"));
        QVERIFY(plotted(driver, "fleet").back() != vms);
        QVERIFY(driver.figure("fleet").lines[1].style == Figure::Line::Style::Ghost &&
                driver.figure("fleet").lines[1].points == points);
        QVERIFY(driver.window.isWindowModified());
        driver.undo();
        QVERIFY(driver.tree() == before);
        QCOMPARE(plotted(driver, "fleet").back(), vms);
    }

    /// Visible means that the VM curve moves by 5% of its area from one tenth of the slider to the
    /// next.
    void everyTourSliderMattersOverMostOfItsRange() {
        const std::filesystem::path tour = sourcePath("scenarios/alvec-tour.yaml");
        for (const auto& [key, most] :
             {std::pair{"alpha", 200.0}, {"gamma", 200.0}, {"upper", 1.0}, {"lower", 1.0}}) {
            std::vector<Sample> before;
            int visible = 0;
            for (int tenth = 0; tenth <= 10; ++tenth) {
                try {
                    const Study study =
                        loadStudy(tour, {"sample_s=40",
                                         "policies.scaler."s + key + "=" +
                                             exactText(std::max(most * tenth / 10, most / 200))});
                    const std::vector<Sample> now =
                        simulate(study.cases[0], {.recording = {1000}}).timeline;
                    double change = 0, area = 0;
                    for (std::size_t i = 0; i < std::min(now.size(), before.size()); ++i) {
                        change += std::abs(now[i].vms - before[i].vms);
                        area += before[i].vms;
                    }
                    visible += change > 0.05 * area ? 1 : 0;
                    before = now;
                } catch (const InputError&) { // The thresholds have crossed.
                }
            }
            qInfo("%s: %d of 10 steps", key, visible);
            QVERIFY(visible >= 6);
        }
    }

    void exportWritesTheFigureAndItsData() {
        Driver driver;
        const Folder folder;
        for (const auto& [name, start] :
             {std::pair{"a.pdf", "%PDF"}, {"b.svg", "<?xml"}, {"c.png", "\x89PNG"}}) {
            driver.find<FigureView>("fleet").openExportDialog();
            driver.find<QLineEdit>("file").setText(QString::fromStdString(folder / name));
            driver.click("export");
            Driver::waitFor([&] { return !driver.window.findChild<QDialog*>(); });
            QFile file(folder / name);
            QVERIFY(file.open(QIODevice::ReadOnly) && file.readAll().startsWith(start));
        }
        QCOMPARE(QImage(QString::fromStdString(folder / "c.png")).width(), 2100);
        VERIFY_CONTAINS(folder.read("a.csv"),
                        "\r\n,VMs,0," + driver.tree()["vms"]["0"].text("count") + ",");
    }

    /// The exported line must lie where the exported frame puts its value.
    void anExportedLineMeetsItsAxes() {
        const Print print({.x = {.range = Range{0, 10}},
                           .y = {.range = Range{0, 10}},
                           .lines = {{"", {{0, 0}, {10, 10}}, 0}},
                           .dots = {{"", {{{7, 7}}}, 1, 1}}});
        for (const double dpi : {150, 600}) {
            const QImage image = print.image(dpi);
            QPoint dot;
            for (int y = 0; y < image.height(); ++y)
                for (int x = 0; x < image.width(); ++x)
                    if (const QColor colour = image.pixelColor(x, y);
                        colour.red() > colour.blue() + 100)
                        dot = {x, y};
            const QColor beyond =
                image.pixelColor(dot + QPoint(qRound(dpi * 0.075), qRound(-dpi * 0.055)));
            QVERIFY(beyond.blue() > beyond.red() + 60);
        }
    }

    void aDenseTimelineIsThinnedOverTheWholeRun() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml", "{sample_s: 0.001, vms: [{mips: 1, sharing: space}], workload: [{count: 100, "
                      "length_mi: 1}], policies: {scaler: {kind: step, interval_s: 0.002}}}"));
        const auto spansTheRun = [&](const char* name) {
            const std::vector<Point>& points = driver.figure(name).lines.at(0).points;
            return points.size() <= 10'001 && points.back().x > 99.9;
        };
        QVERIFY(spansTheRun("fleet") && spansTheRun("signal"));
        driver.choose("view", "Schedule");
        QVERIFY(spansTheRun("queues"));
    }

    void playbackTheCursorAndDecisions() {
        Driver driver;
        const auto end = [&] {
            return driver.find<FigureView>("fleet").frame().x().valueAt(
                plotted(driver, "fleet").back().back().x());
        };
        const double end_s = end();
        driver.find<QSlider>("scrubber").setValue(500);
        COMPARE_NEAR(end(), end_s / 4, 0.01);
        driver.click("play");
        Driver::waitFor([&] { return driver.find<QSlider>("scrubber").value() > 510; });
        driver.click("play");

        const QImage plain = driver.find("signal").grab().toImage();
        emit driver.find<FigureView>("fleet").hovered(100.0);
        QVERIFY(driver.find("signal").grab().toImage() != plain);

        driver.click("show decisions");
        auto& decisions = driver.find<TextTable>("decisions");
        const QAbstractItemModelTester tester(decisions.model());
        decisions.selectRow(2);
        const Decision& made = driver.window.session().run()->results.decisions[2];
        QCOMPARE(driver.figure("phase-plane").dots[0].dots[0].at,
                 (Point{lvOf(made)->gamma, lvOf(made)->alpha}));
        QCOMPARE(driver.find<QLabel>("status").text().toStdString(), made.reason);
    }

    void aFormShowsTheChosenVariantsPolicy() {
        Driver driver(sourcePath("scenarios/alvec-proactive.yaml"));
        driver.choose("variant", "target");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, driver.find("policies.scaler.target"));
        driver.type("policies.scaler.target_s", "300");
        driver.type("policies.scaler.interval_s", "50");
        QCOMPARE(driver.tree()["variants"]["2"]["set"].text("policies.scaler.target_s"), "300"s);
        QCOMPARE(driver.tree()["policies"]["scaler"].text("interval_s"), "100"s);
    }

    void aLongRunDrawsAsItGoesAndAnEditOrStopEndsIt() {
        const Folder folder;
        folder.write("slow.lua",
                     "function schedule(c, vms) for i = 1, 3000 do end return vms[1] end");
        Driver driver(folder.write(
            "s.yaml",
            "{vms: [{mips: 9}], workload: [{count: 5, length_mi: 1, arrival: {kind: periodic, "
            "every_s: 1}}], policies: {scheduler: {kind: script, file: slow.lua}}}"));
        Session& session = driver.window.session();
        for (const bool by_edit : {true, false}) {
            session.edit({"workload", "0", "count"}, Node::scalar(1e7));
            Driver::waitFor([&] { return session.run()->isPartial(); });
            if (by_edit)
                session.edit({"workload", "0", "count"}, Node::scalar(7));
            else
                driver.trigger("Stop");
            driver.settle();
            QCOMPARE(session.isCurrent(), by_edit);
            QCOMPARE(session.run()->results.metrics.completed == 7, by_edit);
        }
    }

    void aClickOnTheFrontRunsThatPlan() {
        Driver driver(sourcePath("scenarios/workflows.yaml"));
        QVERIFY(driver.figure("workflow").title.find("generated, 100 tasks") != std::string::npos);
        auto& front = driver.find<FigureView>("pareto");
        const Point last = front.figure().dots.back().dots.back().at;
        QTest::mouseClick(front.viewport(), Qt::LeftButton, {}, front.frame()(last).toPoint());
        driver.settle();
        COMPARE_NEAR(driver.window.session().run()->results.metrics.makespan_s, last.x, 1e-9);
    }

    void theLabFollowsItsPresetsAndADraggedStart() {
        Driver driver;
        driver.trigger("LV lab");
        driver.choose("lab source", "The paper's case 3: VMs shrink");
        Driver::waitFor([&] {
            return driver.find<QLabel>("lab facts").text().startsWith("One turn takes 0.11131");
        });
        auto& plane = driver.find<FigureView>("lab plane");
        Driver::drag(*plane.viewport(), plane.frame()({60, 80}).toPoint(),
                     plane.frame()({40, 150}).toPoint());
        Driver::waitFor([&] { return isNear(plane.figure().dots[1].dots[0].at.x, 40, 0.02); });
        COMPARE_NEAR(plane.figure().dots[1].dots[0].at.y, 150, 0.02);
    }
};

LOTKA_TEST(LiveTest)
#include "live_test.moc"
