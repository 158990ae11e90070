#include "tests/window/driver.hpp"

#include <QListWidget>

using namespace lotka;
using namespace lotka::test;

/// tests/data/python was written by the package. Its policy sends cloudlets of 4, 2 and 6 MI, which
/// arrive at 0, 1 and 2 s, to the VM that finishes each first, and records their responses.
class PythonResultsTest : public QObject {
    Q_OBJECT

    const std::filesystem::path results = sourcePath("tests/data/python");

private slots:
    void theWindowReplaysThemAndShowsWhatWasRecorded() {
        Driver driver(results);
        auto& metrics = driver.find<QListWidget>("chosen metrics");
        metrics.findItems("took_s", Qt::MatchExactly).at(0)->setCheckState(Qt::Checked);
        driver.settle();
        driver.trigger("Run all");
        driver.settle();
        QCOMPARE(metrics.findItems("took_s", Qt::MatchExactly).at(0)->checkState(), Qt::Checked);

        const Results& run = driver.window.session().run()->results;
        QCOMPARE(finishes(run), std::string("2 3 5"));
        COMPARE_NEAR(run.metrics.recorded.valueOf("took_s"), 7.0 / 3, 1e-12);
    }

    void anEditIsNotAnsweredWithOldDecisions() {
        Driver driver(results);
        driver.window.session().edit({"vms", "1", "mips"}, Node::scalar(3));
        driver.settle();
        const Problems& problems = driver.window.session().problems();
        QVERIFY(hasErrors(problems));
        VERIFY_CONTAINS(problems[0].message, "vms.fast.mips was '2'; undo that");
        driver.undo();
        driver.settle();
        QVERIFY(!hasErrors(driver.window.session().problems()));
    }

    void figuresAreDrawnWithoutPython() {
        const Folder folder;
        const Outcome drawn = runProgram("lotka", {"figures", results, "--out", folder / "out"});
        QCOMPARE(drawn.error, std::string());
        VERIFY_CONTAINS(folder.read("out/took.csv"), "2.333333");
        VERIFY_CONTAINS(folder.read("out/over-time.csv"), ",5,3");
        VERIFY_CONTAINS(folder.read("out/gantt.csv"), "cloudlet,2,1,,,5");
    }
};

LOTKA_TEST(PythonResultsTest)
#include "python_results_test.moc"
