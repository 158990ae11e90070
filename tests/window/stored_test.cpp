#include "tests/window/driver.hpp"

using namespace lotka;
using namespace lotka::test;
namespace fs = std::filesystem;

/// Folders of results that are drawn again, or written to again, by the `lotka` program.
class StoredTest : public QObject {
    Q_OBJECT

private slots:
    void theResultsOfEachReleaseOpenAndDraw() {
        for (const std::string release : {"v1", "v2"}) {
            const Folder folder;
            const fs::path results = sourcePath("tests/data/" + release + "/results");
            Driver driver(results);
            QCOMPARE(driver.window.runner().data()->results().runs.size(), 4U);
            QCOMPARE(
                runProgram("lotka", {"figures", results, "--all", "--out", folder / "out"}).status,
                0);
            QVERIFY(fs::exists(folder / "out/compare-bars-makespan_s.pdf"));
        }
    }

    void figuresReplaceNoneOfOtherOrBetterResults() {
        const Folder folder;
        folder.write("bad.lua", "function schedule() error('typo') end");
        const std::string file = folder.write("s.yaml", R"(
vms: [{mips: 1}]
workload: [{count: 2, length_mi: 1}]
variants: [{name: a}, {name: b}]
figures: [{name: span, kind: bars, y: makespan_s}])");
        const auto draw = [&](std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(), {"figures", "--out", folder / "out"});
            return runProgram("lotka", arguments);
        };
        QCOMPARE(draw({file}).status, 0);
        const std::string data = folder.read("out/span.csv");
        VERIFY_CONTAINS(draw({file, "--set",
                              "variants.1.set={policies.scheduler: {kind: script, file: bad.lua}}"})
                            .error,
                        "are more complete, so they stay");
        const std::string other = sourcePath("tests/data/v2/results");
        VERIFY_CONTAINS(draw({other}).error, "holds the results of another study");
        QCOMPARE(folder.read("out/span.csv"), data);
        QCOMPARE(draw({other, "--replace"}).status, 0);
    }
};

LOTKA_TEST(StoredTest)
#include "stored_test.moc"
