#include "engine/io/yaml/yaml.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Which runs a scenario asks for.
class DesignTest : public QObject {
    Q_OBJECT

    const std::string base =
        "vms: [{name: v, pool: 2, mips: 1}]\nworkload: [{count: 4, length_mi: 1}]\n";

private slots:
    void aRangeIsWrittenOut_data() {
        QTest::addColumn<QString>("axis");
        QTest::addColumn<QString>("values");
        QTest::newRow("tenths") << "vms.v.mips: {from: 0.1, to: 0.4, step: 0.1}"
                                << "0.1, 0.2, 0.3, 0.4";
        QTest::newRow("short of the end") << "vms.v.mips: {from: 1, to: 6, step: 2}"
                                          << "1, 3, 5";
        QTest::newRow("falling") << "vms.v.mips: {from: 3, to: 1, step: 1}"
                                 << "3, 2, 1";
        QTest::newRow("a count") << "vms.v.mips: {from: 1, to: 2, count: 3}"
                                 << "1, 1.5, 2";
        QTest::newRow("log") << "vms.v.mips: {from: 1, to: 1000, count: 4, log: true}"
                             << "1, 10, 100, 1000";
        QTest::newRow("whole") << "vms.v.count: {from: 1, to: 4, count: 5, log: true}"
                               << "1, 2, 3, 4";
    }

    void aRangeIsWrittenOut() {
        QFETCH(QString, axis);
        QFETCH(QString, values);
        QCOMPARE(
            joined(
                Folder().load(base + "sweep: {" + axis.toStdString() + "}").design.axes[0].labels),
            values.toStdString());
    }

    void aFaultyRangeSaysWhy_data() {
        QTest::addColumn<QString>("range");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no step") << "{from: 1, to: 2}"
                                 << "needs a step or a count";
        QTest::newRow("no end") << "{from: 1, step: 2}"
                                << "to: it is missing";
        QTest::newRow("log of 0") << "{from: 0, to: 2, count: 3, log: true}"
                                  << "stay above 0";
        QTest::newRow("too many") << "{from: 1, to: 2, step: 1e-12}"
                                  << "past the limit";
        QTest::newRow("misspelt") << "{from: 1, to: 2, stpe: 1}"
                                  << "did you mean 'step'";
    }

    void aFaultyRangeSaysWhy() {
        QFETCH(QString, range);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(Folder().errorOf(base + "sweep: {vms.v.mips: " + range.toStdString() + "}"),
                        cause.toStdString());
    }

    void aVariantThatIsNotEnabledDoesNotRun() {
        const Study study = Folder().load(
            base + "variants: [{name: a, enabled: false}, {name: b, set: {vms.v.mips: 2}}]");
        QCOMPARE(study.design.variants, std::vector{"b"s});
        QCOMPARE(simulate(study.cases.at(0)).metrics.makespan_s, 2.0); // 4 MI at 2 MIPS
        VERIFY_CONTAINS(Folder().errorOf(base + "variants: [{enabled: no}]"), "none is enabled");
    }

    void casesThatAreTheSameRunOnce() {
        const Study study = Folder().load(base + R"(
policies: {scaler: alvec}
variants: [{name: lv}, {name: step, set: {policies.scaler.kind: step}}]
sweep: {policies.scaler.alpha: [10, 20, 30]})");
        QCOMPARE(study.originals, (std::vector<std::size_t>{0, 1, 2, 3, 3, 3}));
        const std::vector<Run> runs = runStudy(study, {}).runs;
        QCOMPARE(runs.at(5).case_index, 5U);
        QCOMPARE(runs[5].results.metrics.completed, 4.0);
        QVERIFY(runs[5].results.metrics.wall_s == runs[3].results.metrics.wall_s);
    }

    void anUnclosedQuoteIsNoticedAtAnyEnding() {
        for (const char* ending : {"", "\n", "\r\n", "\n\n  "})
            VERIFY_CONTAINS(Folder().errorOf(base + "name: 'open" + ending), "inside a quote");
        QCOMPARE(parseYaml("a: |\n  it's\n", "").text("a"), "it's\n"s);
    }
};

LOTKA_TEST(DesignTest)
#include "design_test.moc"
