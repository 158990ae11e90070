#include "tests/window/driver.hpp"

#include <QCheckBox>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// From a result to its reasons.
class WhyTest : public QObject {
    Q_OBJECT

    /// Three cloudlets of 10 s end at 10, 20 and 30 s on one VM, and at 10, 10 and 20 s on two.
    static constexpr const char* queue = R"(
vms: [{name: v, mips: 1, sharing: space, price_per_hour: 3600}]
workload: [{name: w, count: 3, length_mi: 10, deadline_s: 15}]
variants: [{name: one}, {name: two, set: {vms.v.count: 2}}]
)";

    static void compare(Driver& driver) {
        driver.trigger("Compare");
        driver.click("run all");
        driver.settle();
    }
    static void clickAt(Driver& driver, const char* figure, Point at) {
        auto& view = driver.find<FigureView>(figure);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.frame()(at).toPoint());
        driver.settle();
    }

private slots:
    void aBarLeadsToTheStoryOfALateCloudletInTwoClicks() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", queue));
        compare(driver);
        clickAt(driver, "comparison", {0, 5});
        QVERIFY(driver.window.session().run()->results.times.empty());
        driver.click("why late");
        driver.settle();
        VERIFY_CONTAINS(driver.textIn("story"),
                        "Cloudlet 2 arrived at 0 s and took 30 s, which is 15 s past");
        VERIFY_CONTAINS(driver.textIn("story"), "waited 20 s behind other work");
        QCOMPARE(driver.figure("waterfall").y.categories, (std::vector{"queued"s, "working"s}));
        QCOMPARE(driver.find<TextTable>("cloudlets").model()->rowCount(), 2);

        driver.click("close story");
        driver.window.document().edit({"seed"}, Node::scalar(2));
        driver.settle();
        QVERIFY(driver.window.session().run()->results.times.empty());
    }

    void aBarOfTheScheduleOrAPlaceOnACurveTellsItsStory() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", queue));
        driver.settle();
        driver.choose("view", "Schedule");
        clickAt(driver, "gantt", {15, 0});
        VERIFY_CONTAINS(driver.textIn("story"), "Cloudlet 1 ");
        clickAt(driver, "response", {10, 5});
        VERIFY_CONTAINS(driver.textIn("story"), "Cloudlet 0 ");
    }

    void aLongTableSortsAndFilters() {
        const Folder folder;
        Driver driver(folder.write("s.yaml",
                                   "vms: [{mips: 1, sharing: space}]\n"
                                   "workload: [{count: 30000, length_mi: 1, deadline_s: 100}]"));
        driver.settle();
        driver.click("show cloudlets");
        auto& table = driver.find<TextTable>("cloudlets");
        table.sortByColumn(1, Qt::DescendingOrder);
        driver.find<QCheckBox>("late only").setChecked(true);
        driver.settle();
        QCOMPARE(table.model()->rowCount(), 29900);
        QCOMPARE(table.model()->index(0, 0).data().toString().trimmed(), "29999");
        driver.type("cloudlet search", "123");
        driver.settle();
        QCOMPARE(table.model()->rowCount(), 1);
        table.selectRow(0);
        driver.settle();
        VERIFY_CONTAINS(driver.textIn("story"), "waited 123 s behind other work");
    }

    void theGapIsOneClickAway() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", queue));
        compare(driver);
        driver.click("why the gap");
        driver.settle();
        VERIFY_CONTAINS(driver.textIn("gap"), "two spends $10.00 more on idle VMs.");
        VERIFY_CONTAINS(driver.textIn("gap"), "vms.v.count is 2 against 1");
        VERIFY_CONTAINS(driver.textIn("gap"), "two begins with 2 VMs, and one with 1");
        driver.choose("gap account", "Mean response");
        driver.settle();
        VERIFY_CONTAINS(driver.textIn("gap"), "two spends 6.67 s less queued.");
        driver.click("back to all");
        QVERIFY(!driver.figure("comparison").isEmpty());
    }

    void doesItHoldProposesRunsAndTakesEdits() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", queue + "sensitivity: {runs: 120}"s));
        compare(driver);
        driver.click("does it hold");
        driver.settle();
        VERIFY_CONTAINS(driver.textIn("hold"), "one is cheapest in ");
        QCOMPARE(driver.figure("what matters").y.categories.front(), "w: Count"s);
        QVERIFY(!driver.tree()["sensitivity"].has("vary"));

        driver.type("to workload.w.length_mi", "40");
        driver.settle();
        QCOMPARE(driver.tree()["sensitivity"]["vary"]["workload.w.length_mi"].number("max"), 40);
        VERIFY_CONTAINS(driver.textIn("hold"), "Press Run again");
        driver.click("run worlds");
        driver.settle();
        driver.pickNext(folder / "");
        driver.click("export worlds");
        driver.settle();
        VERIFY_CONTAINS(folder.read("wins.csv"), "one,cost,0");
        QCOMPARE(runProgram("lotka", {"figures", (folder / "").string()}).status, 0);
        QVERIFY(std::filesystem::exists(folder / "winners-cost.pdf"));

        driver.type("filter bound", "0");
        driver.click("run worlds");
        driver.settle();
        VERIFY_CONTAINS(driver.textIn("hold"),
                        "cannot win where its SLA violation rate is above 0%");
    }
};

LOTKA_TEST(WhyTest)
#include "why_test.moc"
