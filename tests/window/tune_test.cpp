#include "tests/window/driver.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/text_table.hpp"

#include <QCheckBox>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>
#include <QTimer>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class TuneTest : public QObject {
    Q_OBJECT

    const std::string wave =
        "elasticity: {}\n"
        "vms: [{name: web, count: 4, pool: 40, mips: 1, boot_s: 10, price_per_hour: 1}]\n"
        "workload: [{arrival: {kind: wave, min_rate_per_s: 0.1, max_rate_per_s: 0.6, period_s: 600,"
        " to_s: 600}, length_mi: 20, deadline_s: 40}]\n"
        "policies: {scheduler: fcfs, scaler: step}\n"
        "variants: [{name: step}, {name: hpa, set: {policies.scaler: hpa}}]\n";

    static void open(Driver& driver, int runs) {
        driver.trigger("Tune");
        driver.settle();
        driver.find<QSpinBox>("tuning runs").setValue(runs);
        driver.settle();
    }

    static std::string statusOf(Driver& driver) {
        return driver.find<QLabel>("tuning status").text().toStdString();
    }

private slots:
    void aScenarioIsTunedAndAppliedWithoutYaml() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", wave));
        open(driver, 200);
        driver.type("limit 1", "10%");
        driver.type("from policies.scaler.upper", "0.5");
        driver.click("vary policies.scaler.cooldown_s");
        const Node settings = driver.tree()["tune"];
        QCOMPARE(settings.text("minimize"), "cost"s);
        QCOMPARE(settings["at_most"].text("sla_violation_rate"), "0.1"s);
        QCOMPARE(settings["vary"]["policies.scaler.upper"].text("min"), "0.5"s);
        QVERIFY(settings["vary"].has("policies.scaler.target"));
        QVERIFY(!settings["vary"].has("policies.scaler.cooldown_s"));

        driver.click("start tuning");
        const QAbstractItemModel& table = *driver.find<TextTable>("tuned").model();
        QCOMPARE(table.index(1, 0).data().toString().trimmed(), "hpa");
        QCOMPARE(table.index(1, 1).data().toString().trimmed(), "Best");
        VERIFY_CONTAINS(statusOf(driver), "step: The limits hold on 28 fresh replications");

        const Node before = driver.tree();
        driver.click("apply each best");
        QVERIFY(driver.tree().at({"variants", "0", "set"}).number("policies.scaler.upper") >= 0.5);
        VERIFY_CONTAINS(
            table.index(1, 5).data().toString().toStdString(),
            "target = " +
                driver.tree().at({"variants", "1", "set"}).text("policies.scaler.target"));
        driver.undo();
        QVERIFY(driver.tree() == before);

        driver.pickNext(folder / "");
        driver.click("export tuning");
        QVERIFY(folder.read("tuned.csv").starts_with("variant,metric,mean"));
    }

    void aTuningIsNotDroppedUnasked() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", wave));
        open(driver, 40);
        driver.click("start tuning");
        driver.click("apply each best");
        driver.trigger("Save");
        const QAbstractItemModel& table = *driver.find<TextTable>("tuned").model();
        const int rows = table.rowCount();
        QVERIFY(rows > 0);
        const std::vector<std::function<void()>> ways{
            [&] { driver.window.close(); }, [&] { driver.trigger("New"); },
            [&] { driver.window.files().open(folder / "s.yaml"); },
            [&] { driver.click("start tuning"); }};
        for (const std::function<void()>& leave : ways) {
            QString question;
            QTimer answer;
            answer.callOnTimeout([&] {
                if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                    question = box->text();
                    box->button(QMessageBox::Cancel)->click();
                }
            });
            answer.start(5);
            leave();
            VERIFY_CONTAINS(question.toStdString(), "a tuning that has not been exported");
            QCOMPARE(table.rowCount(), rows);
        }
        driver.pickNext(folder / "");
        driver.click("export tuning");
        QVERIFY(driver.window.close());
    }

    /// The load is 10 fast VMs, which 20 slow ones cannot carry.
    void theShareAndTheSpreadOfSearchesAreShown() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", R"(
duration_s: 500
vms: [{name: v, mips: 1, count: 10, price_per_hour: 1}]
workload: [{length_mi: {kind: exponential, mean: 5}, arrival: {kind: poisson, rate_per_s: 2}}]
policies: {scheduler: sjf}
variants: [{name: fast}, {name: slow, set: {vms.v.mips: 0.3, vms.v.price_per_hour: 0.2}}]
tune: {minimize: cost, at_most: {response_mean_s: 60}, vary: {vms.v.count: {min: 1, max: 20}}}
)"));
        open(driver, 200);
        driver.find<QSpinBox>("tuning searches").setValue(3);
        driver.click("start tuning");
        QCOMPARE(driver.tree()["tune"].text("searches"), "3"s);
        const QAbstractItemModel& table = *driver.find<TextTable>("tuned").model();
        QCOMPARE(table.headerData(3, Qt::Horizontal).toString().trimmed(), "Range of 3 searches");
        QCOMPARE(table.headerData(5, Qt::Horizontal).toString().trimmed(), "Served share (%)");
        QCOMPARE(table.index(0, 1).data().toString().trimmed(), "Best");
        QCOMPARE(table.index(1, 1).data().toString().trimmed(), "Serves less than fast");
        VERIFY_CONTAINS(statusOf(driver), "3 searches gave");
        VERIFY_CONTAINS(driver.find<QLabel>("tuning caveat").text().toStdString(),
                        "not the luck of the search");
        driver.click("apply each best");
        VERIFY_CONTAINS(driver.tree().text("description"), "not the luck of the search");
    }

    void aDotOrARowShowsItsRun() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", wave));
        open(driver, 100);
        driver.click("start tuning");
        auto& trials = driver.find<FigureView>("trials");
        const std::vector<Figure::Dot> dots = trials.figure().dots.at(1).dots;
        const Figure::Dot& dearest =
            *std::ranges::max_element(dots, {}, [](const Figure::Dot& dot) { return dot.at.x; });
        QTest::mouseClick(trials.viewport(), Qt::LeftButton, {},
                          trials.frame()(dearest.at).toPoint());
        driver.settle();
        QCOMPARE(driver.figure("trial").title, "hpa, " + dearest.name);
        QCOMPARE(driver.figure("trial").lines.back().name, "supply"s);
    }

    void trialsAreDrawnAsTheyArriveAndAStopKeepsThem() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", wave));
        open(driver, 100'000);
        auto& start = driver.find<QPushButton>("start tuning");
        QTest::keyClick(&start, Qt::Key_Space);
        Driver::waitFor([&] { return !driver.figure("trials").dots.empty(); });
        QCOMPARE(start.text(), "Stop");
        driver.click("start tuning");
        QVERIFY(!driver.figure("trials").dots.at(0).dots.empty());
        VERIFY_CONTAINS(statusOf(driver), "Stopped before a result was checked");
        QVERIFY(!driver.find<QPushButton>("apply each best").isEnabled());
    }

    void resultsOfAnEarlierScenarioAreNotApplied() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", wave));
        open(driver, 40);
        driver.click("start tuning");
        QVERIFY(driver.find<QPushButton>("apply").isEnabled());
        driver.window.document().edit({"tune", "at_most", "response_mean_s"}, Node::scalar(1));
        VERIFY_CONTAINS(statusOf(driver), "the limits have changed");
        driver.window.document().edit({"vms", "0", "boot_s"}, Node::scalar(99));
        QVERIFY(!driver.find<QPushButton>("apply").isEnabled());
        VERIFY_CONTAINS(statusOf(driver), "The scenario has changed");
    }

    void faultsAreShownBesideTheSetup() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", wave + "tune: {minimize: energy_kwh}"));
        open(driver, 40);
        driver.click("start tuning");
        VERIFY_CONTAINS(statusOf(driver), "energy_kwh is empty in every run");
        driver.type("from policies.scaler.upper", "2");
        VERIFY_CONTAINS(driver.find<QLabel>("tuning problems").text().toStdString(),
                        "min (2) is above max (1)");
    }

    void limitsComeAndGo() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", wave));
        open(driver, 40);
        driver.click("add a limit");
        driver.choose("limit 2 metric", "Utilization");
        driver.choose("limit 2 side", "≥");
        driver.type("limit 2", "0.5");
        driver.click("remove limit 1");
        QVERIFY(!driver.tree()["tune"].has("at_most"));
        QCOMPARE(driver.tree()["tune"]["at_least"].text("utilization"), "0.5"s);
    }
};

LOTKA_TEST(TuneTest)
#include "tune_test.moc"
