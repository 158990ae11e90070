#include "engine/study/analysis.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;

class ElasticityTest : public QObject {
    Q_OBJECT

    /// Two cloudlets of a minute at 0, and five at 60 s.
    static constexpr const char* two_then_five =
        "arrival_s,length_mi\n0,60\n0,60\n60,60\n60,60\n60,60\n60,60\n60,60";

    static std::string measuresOf(const Metrics& of) {
        return fmt::format("{:.4f} {:.4f} {:.4f} {:.4f} {:.0f}", of.under_accuracy,
                           of.over_accuracy, of.under_time, of.over_time, of.jitter_per_hour);
    }

private slots:
    // By hand from the definitions: under and over accuracy, under and over time, and jitter.
    void supplyIsMeasuredAgainstDemand_data() {
        QTest::addColumn<QString>("vms");
        QTest::addColumn<QString>("more");
        QTest::addColumn<QString>("measures");
        const QString three = "[{count: 3, mips: 1}]";
        QTest::newRow("three VMs") << three << "elasticity: {}"
                                   << "0.2000 0.2500 0.5000 0.5000 -90";
        QTest::newRow("after a warm-up") << three << "elasticity: {}\nwarmup_s: 60"
                                         << "0.4000 0.0000 1.0000 0.0000 0";
        QTest::newRow("half full, so 4 and 10") << three << "elasticity: {utilization: 0.5}"
                                                << "0.4750 0.0000 1.0000 0.0000 -180";
        QTest::newRow("one window, so 3.5 rounded up") << three << "elasticity: {window_s: 120}"
                                                       << "0.2500 0.0000 1.0000 0.0000 0";
        QTest::newRow("a second group counts by its MIPS") << "[{mips: 1}, {mips: 1, pes: 2}]"
                                                           << "elasticity: {}"
                                                           << "0.2000 0.2500 0.5000 0.5000 -90";
        QTest::newRow("booting VMs are no supply") << "[{count: 5, mips: 1, boot_s: 30}]"
                                                   << "elasticity: {}"
                                                   << "0.2500 0.3750 0.2500 0.2500 60";
        QTest::newRow("ideal") << "[{pool: 9, mips: 1}]"
                               << "elasticity: {}\npolicies: {scaler: ideal}"
                               << "0.0000 0.0000 0.0000 0.0000 0";
    }
    void supplyIsMeasuredAgainstDemand() {
        QFETCH(QString, vms);
        QFETCH(QString, more);
        QFETCH(QString, measures);
        QCOMPARE(measuresOf(runTable(vms.toStdString(), two_then_five, more.toStdString()).metrics),
                 measures.toStdString());
    }

    void theMeasuresAreOffUnlessAskedFor() {
        QVERIFY(std::isnan(runTable("[{mips: 1}]", two_then_five).metrics.under_time));
    }

    void theTimelineHasDemandArrivalsAndSupply() {
        const Results results =
            runTable("[{count: 3, mips: 1}]", two_then_five, "elasticity: {}\nsample_s: 60");
        QCOMPARE(results.timeline[0].demand_vms, 2.0);
        QCOMPARE(results.timeline[1].demand_vms, 5.0);
        QCOMPARE(results.timeline[2].demand_vms, 0.0);
        QCOMPARE(results.timeline[1].arrivals_per_s, 5.0 / 60);
        QCOMPARE(results.timeline[1].supply_vms, 3.0);
    }

    // A task of a minute, and then its three children.
    void aTaskIsDemandOnceItsParentsWouldHaveFinished() {
        const Folder folder;
        folder.write("fork.dax", daxOf({60, 60, 60, 60}, {{0, 1, 0}, {0, 2, 0}, {0, 3, 0}}));
        const Results results = folder.run("vms: [{mips: 1000}]\nworkload: [{file: fork.dax}]\n"
                                           "elasticity: {}\nsample_s: 60");
        QCOMPARE(results.timeline[0].demand_vms, 1.0);
        QCOMPARE(results.timeline[1].demand_vms, 3.0);
        QCOMPARE(results.timeline[2].demand_vms, 0.0);
    }

    // By hand, for a demand of 2 and then 6. Three VMs are under by 1/4 and over by 1/4, and five
    // by 1/12 and 3/4; four by 1/6 and 1/2. Each is under and over for half the time.
    void elasticSpeedupIsTheGeometricMeanOfFourRatios() {
        const Folder folder;
        folder.write("load.csv", std::string(two_then_five) + "\n60,60");
        const auto speedupOver = [&](int vms) {
            const StudyResults results =
                runStudy(folder.load(fmt::format(
                             "vms: [{{count: 4, mips: 1}}]\nworkload: [{{file: load.csv}}]"
                             "\nelasticity: {{}}\nvariants: [{{set: {{vms.0.count: {}}}}},"
                             " {{name: four}}]",
                             vms)),
                         {});
            return Analysis(results).elasticSpeedup(0, 1);
        };
        QCOMPARE(speedupOver(3), std::pow(1.5 * 0.5, 0.25));
        QCOMPARE(speedupOver(5), std::pow(0.5 * 1.5, 0.25));
        QVERIFY(std::isnan(speedupOver(6))); // Six are never under, so a ratio is 0.
    }

    void noPolicyChangesTheDemandAndIdealIsNeverShortOfIt() {
        for (int seed = 1; seed <= 10; ++seed) {
            const std::string scenario = fmt::format(
                "seed: {}\nwarmup_s: 200\nsample_s: 30\nelasticity: {{window_s: 30}}\n"
                "vms: [{{pool: 200, mips: 1, pes: 2, boot_s: {}}}]\n"
                "workload: [{{arrival: {{kind: wave, min_rate_per_s: 0.1, max_rate_per_s: 2, "
                "period_s: 600, to_s: 900}}, length_mi: {{kind: exponential, mean: 20}}}}]\n",
                seed, 17 * (seed - 1));
            const Results ideal = Folder().run(scenario + "policies: {scaler: ideal}");
            const Results starved = Folder().run(scenario + "policies: {scaler: none}");
            QCOMPARE(ideal.metrics.under_time, 0.0);
            QVERIFY(starved.metrics.under_time > 0.5);
            for (std::size_t i = 0; i < 30; ++i)
                QCOMPARE(ideal.timeline[i].demand_vms, starved.timeline[i].demand_vms);
        }
    }
};

LOTKA_TEST(ElasticityTest)
#include "elasticity_test.moc"
