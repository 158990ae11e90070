#include "engine/study/analysis.hpp"
#include "engine/workload/workload.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;

/// Random workloads against queueing theory, the moments of distributions, and ALVEC's baselines.
class TheoryTest : public QObject {
    Q_OBJECT

    static Metrics queue(const std::string& vms, double rate, const std::string& length,
                         const std::string& policies = "{}") {
        return simulate(Folder()
                            .load(fmt::format(
                                "{{vms: [{}], policies: {}, workload: [{{count: 200000, arrival: "
                                "{{kind: poisson, rate_per_s: {}}}, length_mi: {}}}]}}",
                                vms, policies, rate, length))
                            .cases[0])
            .metrics;
    }

    static Workload draw(const std::string& source) {
        return drawWorkload(
            Folder().load("{vms: [{mips: 1}], workload: [{name: w, " + source + "}]}").cases[0], 0);
    }

private slots:
    void queues() {
        const std::string exponential = "{kind: exponential, mean: 1}";
        COMPARE_NEAR(queue("{mips: 1, sharing: space}", 0.5, exponential).response_mean_s, 2,
                     0.02); // S / (1 - ρ)
        COMPARE_NEAR(queue("{mips: 1}", 0.6, "{kind: uniform, min: 0, max: 2}").response_mean_s,
                     2.5, 0.02); // the same for any lengths
        COMPARE_NEAR(queue("{mips: 1, sharing: space}", 0.6, "1").wait_mean_s, 0.75,
                     0.02); // Pollaczek-Khinchine: λE[S²] / 2(1 - ρ)
        COMPARE_NEAR(queue("{count: 3, mips: 1}", 2, exponential, "{scheduler: fcfs}").wait_mean_s,
                     4.0 / 9, 0.02); // Erlang C
        const Metrics full = queue("{mips: 1, sharing: space}", 1, exponential,
                                   "{admission: {kind: bounded, capacity: 4}}");
        COMPARE_NEAR(full.rejected / full.arrived, 0.2, 0.005); // M/M/1/N at ρ = 1: 1 / (N + 1)
    }

    void intervalsCoverAKnownMean() {
        const Study study =
            Folder().load("{replications: 2000, warmup_s: 100, vms: [{mips: 1, sharing: space}],"
                          " workload: [{count: 600, arrival: {kind: poisson, rate_per_s: 0.4}, "
                          "length_mi: {kind: exponential, mean: 1}}]}");
        const StudyResults results = runStudy(study, {2});
        const std::vector<double> means =
            Analysis(results).values(0, metricNamed("response_mean_s"));
        int covered = 0;
        for (std::size_t first = 0; first < means.size(); first += 5) {
            const Estimate interval = estimate(std::span(means).subspan(first, 5));
            covered += interval.ci_low <= 1 / 0.6 && 1 / 0.6 <= interval.ci_high ? 1 : 0;
        }
        COMPARE_NEAR(covered / 400.0, 0.95,
                     0.03); // under three standard errors; a normal interval would cover 88%
    }

    void distributionsHaveTheirMeans() {
        for (const auto& [distribution, mean] :
             std::initializer_list<std::pair<const char*, double>>{
                 {"uniform, min: 2, max: 6", 4},
                 {"exponential, mean: 3", 3},
                 {"normal, mean: 10, stddev: 1", 10},
                 {"lognormal, mean: 5, stddev: 4", 5},
                 {"normal, mean: 1, stddev: 1", 1.2876}, // cut at 0: 1 + φ(1) / Φ(1)
                 {"pareto, min: 2, shape: 3", 3},
                 {"weibull, scale: 2, shape: 2", 1.7725},
                 {"choice, values: [1, 5], weights: [3, 1]", 2}}) {
            const Workload workload =
                draw(fmt::format("count: 50000, length_mi: {{kind: {}}}", distribution));
            double sum = 0;
            for (CloudletId i = 0; i < workload.size(); ++i)
                sum += workload.length_mi[i];
            COMPARE_NEAR(sum / 50000, mean, 0.015);
        }
    }

    void arrivalProcesses() {
        const Workload periodic = draw(
            "length_mi: 1, count: 5, arrival: {kind: periodic, every_s: 10, size: 2, from_s: 3}");
        QCOMPARE(periodic.arrival_s[1], 3.0);
        QCOMPARE(periodic.arrival_s[4], 23.0);
        // Over the first quarter of its period, a wave from 0 to 100 averages 50 (1 - 2 / π).
        COMPARE_NEAR(draw("length_mi: 1, arrival: {kind: wave, min_rate_per_s: 0, max_rate_per_s: "
                          "100, period_s: 4000, to_s: 1000}")
                         .size(),
                     18169, 0.03);
        COMPARE_NEAR(draw("length_mi: 1, arrival: {kind: bursts, calm_rate_per_s: 1, "
                          "burst_rate_per_s: 9, calm_mean_s: 3, burst_mean_s: 1, to_s: 20000}")
                         .size(),
                     60000, 0.03);
    }

    void lengthsLeaveArrivalsAlone() {
        const std::string arrivals = "count: 50, arrival: {kind: uniform, to_s: 9}, length_mi: ";
        const Workload fixed = draw(arrivals + "1");
        const Workload drawn = draw(arrivals + "{kind: exponential, mean: 2}");
        QCOMPARE(fixed.numbers, drawn.numbers);
        QCOMPARE(fixed.arrival_s[49], drawn.arrival_s[49]);
    }

    /// The paper's Tables 9 to 11 without LV, as an independent model gives them over 400
    /// replications.
    void alvecBaselines() {
        const StudyResults results =
            runStudy(loadStudy(sourcePath("scenarios/alvec-timeshared.yaml"), {"sweep=null"}), {2});
        const Analysis analysis(results);
        std::size_t variant = 0;
        for (const auto& [response, late] :
             {std::pair{470.0, 0.29}, {1090, 0.65}, {2630, 0.16}, {1078, 0.64}}) {
            COMPARE_NEAR(analysis.estimateOf(variant, metricNamed("response_mean_s")).mean,
                         response, 0.01);
            COMPARE_NEAR(analysis.estimateOf(variant, metricNamed("sla_violation_rate")).mean, late,
                         0.02);
            ++variant;
        }
    }
};

LOTKA_TEST(TheoryTest)
#include "theory_test.moc"
