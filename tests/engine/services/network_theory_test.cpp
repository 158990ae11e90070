#include "tests/engine/services/support.hpp"

using namespace lotka;
using namespace lotka::test;

/// Time-shared VMs, one for each service, form a product-form network whatever their lengths.
class NetworkTheoryTest : public QObject {
    Q_OBJECT

    /// A request asks 0.2 s of the front, 0.3 x 0.5 s of the cart, and (2 + 0.3 x 2) x 0.1 s of db.
    static constexpr std::array demands_s{0.2, 0.15, 0.26};

    static Results shop(const std::string& source) {
        return simulate(Folder()
                            .load(R"(
duration_s: 150000
warmup_s: 500
vms: [{name: front, mips: 10}, {name: cart, mips: 10}, {name: db, mips: 10}]
services:
  - {name: front, length_mi: {kind: lognormal, mean: 2, stddev: 3}, calls: [{to: cart, share: 0.3}, {to: db, times: 2}]}
  - {name: cart, length_mi: 5, calls: [{to: db, times: 2}]}
  - {name: db, length_mi: {kind: uniform, min: 0, max: 2}}
workload: [{service: front, )" + source +
                                  "}]")
                            .cases[0]);
    }

private slots:
    void poissonRequestsTakeTheSumOfTheirVisits() {
        constexpr double rate = 2.5;
        const Results results = shop("arrival: {kind: poisson, rate_per_s: 2.5}");
        double expected_s = 0;
        for (std::size_t i = 0; i < demands_s.size(); ++i) {
            expected_s += demands_s[i] / (1 - rate * demands_s[i]);
            COMPARE_NEAR(results.services[i].metrics.utilization, rate * demands_s[i], 0.01);
        }
        COMPARE_NEAR(results.metrics.response_mean_s / expected_s, 1, 0.02);
        COMPARE_NEAR(ofService(results, "db").response_mean_s / (0.1 / (1 - rate * 0.26)), 1, 0.02);
    }

    void usersAgreeWithMeanValueAnalysis_data() {
        QTest::addColumn<int>("users");
        QTest::addColumn<QString>("think_s");
        QTest::newRow("light") << 3 << "{kind: exponential, mean: 2}";
        QTest::newRow("at the knee") << 10 << "{kind: uniform, min: 1, max: 3}";
        QTest::newRow("saturated") << 25 << "{kind: exponential, mean: 2}";
    }
    void usersAgreeWithMeanValueAnalysis() {
        QFETCH(int, users);
        QFETCH(QString, think_s);
        std::array<double, 3> queues{};
        double response_s = 0, throughput = 0;
        for (int n = 1; n <= users; ++n) {
            response_s = 0;
            for (std::size_t i = 0; i < queues.size(); ++i)
                response_s += queues[i] = demands_s[i] * (1 + queues[i]);
            throughput = n / (2 + response_s);
            for (double& queue : queues)
                queue *= throughput;
        }
        const Metrics metrics =
            shop(fmt::format("users: {}, think_s: {}", users, think_s.toStdString())).metrics;
        COMPARE_NEAR(metrics.response_mean_s / response_s, 1, 0.01);
        COMPARE_NEAR(metrics.throughput_per_s / throughput, 1, 0.01);
    }

    /// M/M/1 in order has exponential responses, of which 5% pass ln(20) times the mean.
    void aServicesPercentilesAreCloseToTheExactOnes() {
        const Results results = simulate(Folder()
                                             .load(R"(
vms: [{name: a, mips: 1, sharing: space}]
services: [{name: a, length_mi: {kind: exponential, mean: 1}}]
workload: [{service: a, count: 200000, arrival: {kind: poisson, rate_per_s: 0.5}}])")
                                             .cases[0]);
        COMPARE_NEAR(results.metrics.response_p95_s, 2 * std::log(20), 0.03);
        for (const auto percentile : {&Metrics::response_p95_s, &Metrics::response_p99_s}) {
            const double ratio = ofService(results, "a").*percentile / results.metrics.*percentile;
            QVERIFY(ratio >= 1 && ratio <= 1.008);
        }
    }
};

LOTKA_TEST(NetworkTheoryTest)
#include "network_theory_test.moc"
