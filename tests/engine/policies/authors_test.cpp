#include "engine/lv/authors_rule.hpp"
#include "engine/lv/orbit.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

#include <random>

using namespace lotka;

/// Values of P at t = 18 come from a separate RK4 program, in 450,000 steps on P and Q themselves.
class AuthorsTest : public QObject {
    Q_OBJECT

    /// At the first tick, at 100 s, `busy` cloudlets are running and `done` have finished. One more
    /// arrives later.
    static Results scaled(int vms, int pool, int busy, int done, const std::string& more = {}) {
        return test::Folder().run(fmt::format(
            "vms: [{{count: {}, pool: {}, mips: 1}}]\n"
            "workload: [{{name: done, count: {}, length_mi: 1}},"
            " {{name: busy, count: {}, length_mi: 200, arrival: {{kind: at, time_s: 50}}}},"
            " {{name: later, count: 1, length_mi: 1, arrival: {{kind: at, time_s: 150}}}}]\n"
            "policies: {{scheduler: fcfs, scaler: {{kind: alvec, pick: authors, signal: occupancy, "
            "{}}}}}",
            vms, pool, done, busy, more));
    }

private slots:
    /// Worked by hand from the authors' code. Only the floor of 1 on γ is ours.
    void theRatesComeFromTheState_data() {
        QTest::addColumn<bool>("grows");
        QTest::addColumn<double>("p");
        QTest::addColumn<double>("q");
        QTest::addColumn<double>("alpha");
        QTest::addColumn<double>("gamma");
        QTest::newRow("grow") << true << 14.0 << 98.0 << 114.0 << 78.0;
        QTest::newRow("grow with few cloudlets") << true << 14.0 << 20.0 << 114.0 << 1.0;
        QTest::newRow("shrink") << false << 21.0 << 30.0 << 1.0 << 50.0;
        QTest::newRow("shrink at 20") << false << 20.0 << 30.0 << 5.0 << 50.0;
        QTest::newRow("shrink below 20") << false << 19.0 << 30.0 << 10.0 << 50.0;
    }

    void theRatesComeFromTheState() {
        QFETCH(bool, grows);
        QFETCH(double, p);
        QFETCH(double, q);
        const lv::System system =
            lv::authorsSystem({p, q}, grows ? lv::Direction::Grow : lv::Direction::Shrink);
        QTEST(system.alpha, "alpha");
        QTEST(system.gamma, "gamma");
    }

    void theFirstDecisionIsThatOfTheAuthorsCode_data() {
        QTest::addColumn<int>("vms");
        QTest::addColumn<int>("pool");
        QTest::addColumn<int>("busy");
        QTest::addColumn<int>("done");
        QTest::addColumn<double>("after");
        // P(18) is 135.93 from (14, 98), and 82.40 from (41, 120).
        QTest::newRow("adds the whole part") << 14 << 500 << 98 << 0 << 14.0 + 135;
        QTest::newRow("counts finished cloudlets") << 14 << 500 << 14 << 84 << 14.0 + 135;
        QTest::newRow("another state") << 41 << 500 << 60 << 60 << 41.0 + 82;
        QTest::newRow("stops at the pool's end") << 41 << 50 << 60 << 60 << 41.0 + 50;
        // P(18) is 57.91 from (60, 30).
        QTest::newRow("shrinks to the whole part") << 60 << 1 << 5 << 25 << 57.0;
        QTest::newRow("spares busy VMs") << 60 << 1 << 59 << 0 << 59.0;
        // P(18) is 19.61 from (15, 30), having risen slowly through 15 at t = 17.97.
        QTest::newRow("looks back for a count in range") << 15 << 1 << 1 << 29 << 14.0;
    }

    void theFirstDecisionIsThatOfTheAuthorsCode() {
        QFETCH(int, vms);
        QFETCH(int, pool);
        QFETCH(int, busy);
        QFETCH(int, done);
        const Results results = scaled(vms, pool, busy, done, "upper: 0.99, lower: 0.99");
        QVERIFY(!results.decisions.empty());
        QCOMPARE(results.decisions[0].time_s, 100.0);
        QTEST(results.decisions[0].vms_after, "after");
    }

    void tenVmsNeverShrink() {
        QCOMPARE(scaled(10, 1, 1, 29).metrics.scaling_actions, 0.0);
        QVERIFY(scaled(11, 1, 1, 29).metrics.scaling_actions > 0);
    }

    /// The count must lie strictly between the fleet and the pool's end.
    void aPoolOfOneIsNeverUsed() { QCOMPARE(scaled(14, 1, 98, 0).metrics.peak_vms, 14.0); }

    /// The conserved quantity bounds P with no solver, also on very wide orbits.
    void aCountLiesOnTheOrbit() {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> digits(0, 5);
        for (int turn = 0; turn < 40; ++turn) {
            const lv::State state{std::round(std::pow(10, digits(random))),
                                  std::round(std::pow(10, digits(random)))};
            const lv::System system = lv::authorsSystem(
                state, turn % 2 == 0 ? lv::Direction::Grow : lv::Direction::Shrink);
            const lv::Extremes reach = lv::extremes(system, state);
            const double count = lv::authorsCount(system, state, 0, infinity).value_or(-1);
            QVERIFY(count >= std::floor(reach.p_min) && count <= reach.p_max * (1 + 1e-6));
        }
    }

    void theGateHasNoSuchRule() {
        VERIFY_CONTAINS(
            test::Folder().errorOf("{vms: [{mips: 1}], workload: [{count: 1, length_mi: 1}], "
                                   "policies: {admission: {kind: lv-gate, pick: authors}}}"),
            "authors");
    }

    /// Queue-PSO's first phase puts 40 equal cloudlets evenly on 8 VMs, for 5 s. A random particle
    /// does that with a chance of 40! / (5!^8 8^40), or 1 in 70,000.
    void algorithm5AsPrintedIgnoresTheFirstPlansVms() {
        const auto makespan = [](const char* start) {
            return test::Folder()
                .run(fmt::format(
                    "{{vms: [{{count: 8, mips: 1}}], workload: [{{count: 40, length_mi: 1}}], "
                    "policies: {{scheduler: {{kind: queue-pso, evaluations: 1, start: {}}}}}}}",
                    start))
                .metrics.makespan_s;
        };
        QCOMPARE(makespan("plan"), 5.0);
        QVERIFY(makespan("random") > 5);
    }
};

LOTKA_TEST(AuthorsTest)
#include "authors_test.moc"
