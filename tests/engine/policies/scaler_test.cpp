#include "engine/policies/scalers/holt_winters.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;

class ScalerTest : public QObject {
    Q_OBJECT

    struct Batch {
        int count;
        double arrival_s, length_s;
    };

    static std::string tableOf(const std::vector<Batch>& batches) {
        std::string table = "arrival_s,length_mi\n";
        for (const Batch& batch : batches)
            for (int i = 0; i < batch.count; ++i)
                table += fmt::format("{},{}\n", batch.arrival_s, batch.length_s);
        return table;
    }

    /// "TIME:SIZE" for the first decisions that changed the size.
    static QString sizesOf(const Results& results, std::size_t most = 6) {
        std::vector<std::string> steps;
        for (const Decision& made : results.decisions)
            if (made.vms_after != made.vms_before && steps.size() < most)
                steps.push_back(fmt::format("{:.6g}:{}", made.time_s, made.vms_after));
        return QString::fromStdString(joined(steps, " "));
    }

    static Results scale(const std::string& vms, const std::vector<Batch>& batches,
                         const QString& scaler, const std::string& scheduler = "round-robin") {
        return runTable(vms, tableOf(batches),
                        fmt::format("policies: {{scheduler: {}, scaler: {{{}}}}}", scheduler,
                                    scaler.toStdString()));
    }

    static Results scaleByScript(const std::string& script, const std::string& settings = {}) {
        const Folder folder;
        folder.write("rule.lua", script);
        return folder.run("vms: [{name: small, count: 2, pool: 9, mips: 1, price_per_hour: 2},"
                          " {name: big, count: 0, pool: 9, mips: 1, price_per_hour: 1}]\n"
                          "workload: [{count: 1, length_mi: 1, arrival: {kind: at, time_s: 34}}]\n"
                          "policies: {scaler: {kind: script, file: rule.lua, interval_s: 10" +
                          settings + "}}");
    }

private slots:
    // By hand: the schedule asks for 9 VMs at 10 s and for 1 at 50 s, and tries every 10 s.
    void limitsHoldAnyScalerAndTheLogNamesThem_data() {
        QTest::addColumn<QString>("limit");
        QTest::addColumn<QString>("sizes");
        QTest::newRow("max_vms") << "max_vms: 5"
                                 << "10:5 50:1";
        QTest::newRow("min_vms") << "min_vms: 4"
                                 << "0:4 10:9 50:4";
        QTest::newRow("max_add") << "max_add: 3"
                                 << "10:5 20:8 30:9 50:1";
        QTest::newRow("max_remove") << "max_remove: 5"
                                    << "10:9 50:4 60:1";
    }
    void limitsHoldAnyScalerAndTheLogNamesThem() {
        QFETCH(QString, limit);
        QFETCH(QString, sizes);
        const Results results = scale("[{count: 2, pool: 20, mips: 1}]", {{1, 0, 100}},
                                      "kind: scheduled, interval_s: 10, sizes: [{at_s: 10, vms: 9},"
                                      " {at_s: 50, vms: 1}], " +
                                          limit);
        QCOMPARE(sizesOf(results), sizes);
        VERIFY_CONTAINS(results.decisions[limit.contains("remove") ? 1 : 0].reason,
                        QTest::currentDataTag());
    }

    void noScalerPassesItsLimits() {
        for (const char* kind :
             {"step, by: 9", "alvec", "target", "hpa", "bands", "predictive", "ideal", "static"}) {
            const Results results = Folder().run(fmt::format(
                "vms: [{{count: 4, pool: 90, mips: 1, boot_s: 20}}]\n"
                "workload: [{{arrival: {{kind: wave, min_rate_per_s: 0.01, max_rate_per_s: 1, "
                "period_s: 3000, to_s: 6000}}, length_mi: 20}}]\n"
                "policies: {{scheduler: fcfs, scaler: {{kind: {}, min_vms: 3, max_vms: 12, "
                "max_add: 2, max_remove: 1}}}}",
                kind));
            QCOMPARE(results.metrics.peak_vms, 12.0);
            for (const Decision& made : results.decisions)
                QVERIFY2(made.vms_after >= 3 && made.vms_after - made.vms_before <= 2 &&
                             made.vms_before - made.vms_after <= 1,
                         kind);
        }
    }

    // Seeing a load 25% higher is the same as aiming 20% lower.
    void headroomMeansTheSameToEveryScaler_data() {
        QTest::addColumn<QString>("with");
        QTest::addColumn<QString>("without");
        for (const QString kind : {"target", "predictive", "ideal", "static"})
            QTest::newRow(qPrintable(kind)) << kind + ", target: 0.5" << kind + ", target: 0.4";
        for (const QString kind : {"step", "alvec"})
            QTest::newRow(qPrintable(kind))
                << kind + ", upper: 0.9, lower: 0.5" << kind + ", upper: 0.72, lower: 0.4";
        QTest::newRow("hpa") << "hpa, target: 0.5"
                             << "hpa, target: 0.4";
    }
    void headroomMeansTheSameToEveryScaler() {
        QFETCH(QString, with);
        QFETCH(QString, without);
        const auto sizes = [](const QString& scaler) {
            return sizesOf(scale("[{count: 10, pool: 90, mips: 1, pes: 10}]", {{80, 0, 250}},
                                 "kind: " + scaler),
                           1);
        };
        QCOMPARE(sizes(with + ", headroom: 0.25"), sizes(without));
        QVERIFY(sizes(with) != sizes(without));
    }

    // The script wants 5 of the 2 small VMs, or says which. Small and big VMs at their peaks.
    void aScriptChoosesPools_data() {
        QTest::addColumn<QString>("answer");
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("peaks");
        QTest::newRow("in order") << "5"
                                  << ""
                                  << "5 0";
        QTest::newRow("cheapest") << "5"
                                  << ", grow: cheapest"
                                  << "2 3";
        QTest::newRow("one group") << "{big = 4}"
                                   << ""
                                   << "2 4";
        QTest::newRow("from what it has") << "{big = cloud.groups.big.vms + 1}"
                                          << ""
                                          << "2 3";
        QTest::newRow("the sum is limited") << "{small = 3, big = 9}"
                                            << ", max_vms: 5"
                                            << "3 2";
        QTest::newRow("so is each step") << "{big = 9}"
                                         << ", max_add: 2"
                                         << "2 6";
    }
    void aScriptChoosesPools() {
        QFETCH(QString, answer);
        QFETCH(QString, settings);
        QFETCH(QString, peaks);
        const Results results =
            scaleByScript("function scale(cloud) return " + answer.toStdString() + " end",
                          settings.toStdString());
        QCOMPARE(fmt::format("{} {}", results.groups[0].metrics.peak_vms,
                             results.groups[1].metrics.peak_vms),
                 peaks.toStdString());
    }

    // Two small VMs for 10 s, then two big ones until 35 s.
    void aScriptSwapsOneGroupForAnother() {
        const Results results = scaleByScript("function scale() return {small = 0, big = 2} end");
        QCOMPARE(results.groups[0].metrics.vm_seconds, 20.0);
        QCOMPARE(results.groups[1].metrics.vm_seconds, 50.0);
        QCOMPARE(results.metrics.scaling_actions, 1.0);
    }

    void aScriptsOwnParameterIsNoLimit() {
        const Results results = scaleByScript(
            "parameters = {max_vms = 2} function scale() return 3 * params.max_vms end");
        QCOMPARE(results.metrics.peak_vms, 6.0);
    }

    void aScriptIsToldOfAnUnknownGroup() {
        try {
            scaleByScript("function scale() return {smal = 1} end");
            QFAIL("it ran");
        } catch (const InputError& error) {
            VERIFY_CONTAINS(error.what(), "did you mean 'small'");
        }
    }

    // By hand from Kubernetes' replica calculator. Each VM has 10 PEs, and the target is 0.5.
    void hpaFollowsKubernetes_data() {
        QTest::addColumn<int>("vms");
        QTest::addColumn<int>("busy_pes");
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("sizes");
        QTest::newRow("twice the target doubles") << 10 << 100 << ""
                                                  << "15:20";
        QTest::newRow("a tenth over is tolerated") << 10 << 55 << ""
                                                   << "";
        QTest::newRow("more is not") << 10 << 56 << ""
                                     << "15:12";
        QTest::newRow("55.5% counts as 55%") << 20 << 111 << ""
                                             << "";
        QTest::newRow("down waits for the window") << 10 << 20 << ""
                                                   << "300:4";
        QTest::newRow("up by four, or by all") << 2 << 20 << ", target: 0.05"
                                               << "15:6 30:12 45:24 60:39";
        QTest::newRow("the period outlasts a decision")
            << 2 << 20 << ", target: 0.05, interval_s: 5"
            << "5:6 20:12 35:24 50:39";
    }
    void hpaFollowsKubernetes() {
        QFETCH(int, vms);
        QFETCH(int, busy_pes);
        QFETCH(QString, settings);
        QFETCH(QString, sizes);
        const Results results = scale(
            fmt::format("[{{count: {}, pool: 90, mips: 1, pes: 10}}]", vms), {{busy_pes, 0, 310}},
            "kind: hpa" + (settings.isEmpty() ? ", target: 0.5" : settings));
        QCOMPARE(sizesOf(results, 4), sizes);
    }

    // Ten full VMs ask for 20. While those boot they count as idle, so 50% is on target.
    void hpaCountsBootingVmsAsIdle() {
        const Results results = scale("[{count: 10, pool: 90, mips: 1, pes: 10, boot_s: 100}]",
                                      {{100, 0, 300}}, "kind: hpa, target: 0.5");
        QCOMPARE(sizesOf(results), "120:20");
    }

    // The worked example of the EC2 Auto Scaling guide: at 60%, 70%, 40% and 30%, ten instances
    // become 11, 14, 13 and 10.
    void bandsFollowAwssExample() {
        const Results results = scale("[{count: 10, pool: 90, mips: 1, pes: 10}]",
                                      {{39, 0, 999}, {17, 0, 300}, {4, 0, 200}, {17, 100, 100}},
                                      "kind: bands, interval_s: 10, warmup_s: 0");
        QCOMPARE(sizesOf(results, 4), "10:11 110:14 210:13 310:10");
    }

    // The guide again: while the first new instance warms up, 62% adds none and 70% only two more.
    void bandsCountWarmingVmsAsPartOfTheNextStep_data() {
        QTest::addColumn<QString>("wait");
        QTest::newRow("a warm-up") << "warmup_s: 500";
        QTest::newRow("a cooldown") << "warmup_s: 0, up_cooldown_s: 500";
    }
    void bandsCountWarmingVmsAsPartOfTheNextStep() {
        QFETCH(QString, wait);
        const Results results = scale("[{count: 10, pool: 90, mips: 1, pes: 10}]",
                                      {{60, 0, 300}, {9, 50, 250}, {8, 100, 200}},
                                      "kind: bands, interval_s: 10, " + wait);
        QCOMPARE(sizesOf(results), "10:11 110:13");
    }

    void bandsWaitBetweenRemovals() {
        const Results results =
            scale("[{count: 10, pool: 1, mips: 1}]", {{1, 0, 100}},
                  "kind: bands, interval_s: 10, adjust: vms, down: [{past: 0, by: 2}], periods: 2,"
                  " down_cooldown_s: 30");
        QCOMPARE(sizesOf(results), "20:8 50:6 80:4");
    }

    // By hand: level 10, then 0.5 * 20 + 0.5 * 10 = 15 with trend 0.2 * 5 = 1.
    void holtSmoothsLevelAndTrend() {
        policies::HoltWinters model({0.5, 0.2, 0}, 0);
        model.observe(10);
        model.observe(20);
        QCOMPARE(model.forecast(3), 18.0);
    }

    void aSeasonThatRepeatsIsForecastExactly() {
        const std::array season{3.0, 9.0, 4.0, 0.0};
        policies::HoltWinters model({0.3, 0.1, 0.4}, season.size());
        for (std::size_t step = 0; step < 9; ++step)
            model.observe(season[step % season.size()]);
        COMPARE_NEAR(model.forecast(1), 9, 1e-12);
        COMPARE_NEAR(model.forecast(1.5), 6.5, 1e-12);
        COMPARE_NEAR(model.forecast(4), 3, 1e-12);
    }

    // The work of 1, 2 and 3 VMs arrives in three intervals. With a boot of two intervals, the
    // trend is followed for three: 2 + 3 and 3 + 3.
    void predictiveLooksOneBootAhead() {
        const Results results =
            scale("[{pool: 20, mips: 1, boot_s: 20}]", {{1, 5, 10}, {2, 15, 10}, {3, 25, 10}},
                  "kind: predictive, interval_s: 10, target: 1, level_weight: 1, trend_weight: 1");
        QCOMPARE(sizesOf(results, 2), "20:5 30:6");
    }

    // The demand is 2, 5, 1 and 3 VMs for a minute each, and VMs boot in 20 s.
    void timetablesAreKeptToTheSecond_data() {
        QTest::addColumn<QString>("scaler");
        QTest::addColumn<QString>("sizes");
        QTest::newRow("ideal") << "kind: ideal"
                               << "0:2 40:5 120:1 160:3";
        QTest::newRow("with headroom") << "kind: ideal, headroom: 0.5"
                                       << "0:3 40:8 120:2 160:5";
        QTest::newRow("static") << "kind: static"
                                << "0:5";
        QTest::newRow("the median") << "kind: static, percentile: 50"
                                    << "0:2";
        QTest::newRow("a schedule that repeats")
            << "kind: scheduled, repeat_s: 100, sizes: [{at_s: 77, vms: 9}, {at_s: 7, vms: 6}]"
            << "7:6 77:9 107:6 177:9 207:6";
    }
    void timetablesAreKeptToTheSecond() {
        QFETCH(QString, scaler);
        QFETCH(QString, sizes);
        QCOMPARE(
            sizesOf(scale("[{pool: 20, mips: 1, boot_s: 20}]",
                          {{2, 0, 60}, {5, 60, 60}, {1, 120, 60}, {3, 180, 60}}, scaler, "fcfs")),
            sizes);
    }
};

LOTKA_TEST(ScalerTest)
#include "scaler_test.moc"
