#include "engine/core/files/files.hpp"
#include "engine/core/files/sheet.hpp"
#include "engine/lv/advisor.hpp"
#include "engine/lv/ellipse.hpp"
#include "engine/lv/orbit.hpp"
#include "tests/support/harness.hpp"

#include <numbers>

using namespace lotka;
using namespace lotka::lv;

class LvTest : public QObject {
    Q_OBJECT

    static Advisor advisor(const char* pick) {
        return {withDefaults(Advisor::parameters(), Node::map({{"pick", Node::scalar(pick)}})), {}};
    }

private slots:
    /// The paper's three cases, solved independently at a tolerance of 1e-13.
    void trajectories() {
        const Sheet sheet(readText(test::sourcePath("tests/data/lv-trajectories.csv"), 1 << 20),
                          ',', "");
        QCOMPARE(sheet.rows(), 64U);
        for (const Method method : {Method::DormandPrince, Method::Rkf45, Method::Rk4}) {
            for (std::size_t first = 1; first < sheet.rows(); first += 21) {
                const auto cell = [&](std::size_t row, std::size_t column) {
                    return *parseNumber(sheet.cell(first + row, column));
                };
                const std::vector<State> path = trajectory(
                    {cell(0, 0), cell(0, 1)}, {cell(0, 2), cell(0, 3)}, 2, 0.1, {method});
                QCOMPARE(path.size(), 21U);
                for (std::size_t row = 0; row < path.size(); ++row) {
                    COMPARE_NEAR(path[row].p, cell(row, 5), 1e-6);
                    COMPARE_NEAR(path[row].q, cell(row, 6), 1e-6);
                }
            }
        }
    }

    void orbits() {
        COMPARE_NEAR(period({30, 50}, {30, 50}), 0.16967793, 1e-8);
        COMPARE_NEAR(period({120, 30}, {60, 80}), 0.11130523, 1e-8);
        COMPARE_NEAR(period({4, 9}, {9, 4}), 2 * std::numbers::pi / 6, 1e-12);
        const Extremes reach = extremes({120, 30}, {60, 80});
        COMPARE_NEAR(reach.p_min, 7.924589, 1e-7);
        COMPARE_NEAR(reach.p_max, 75.582035, 1e-7);
        COMPARE_NEAR(reach.q_min, 65.852530, 1e-7);
        COMPARE_NEAR(reach.q_max, 197.884276, 1e-7);
        for (const System system : {System{30, 50}, System{1, 200, 2, 0.5}, System{200, 1}})
            for (const State at : orbit(system, {30, 50}))
                if (at.p > 1e-300 && at.q > 1e-300)
                    COMPARE_NEAR(energy(system, at), energy(system, {30, 50}), 1e-9);
    }

    void aLooseToleranceDriftsAndAnEndlessSolutionIsRefused() {
        const System system{120, 30};
        QVERIFY(drift(system, trajectory(system, {60, 80}, 2, 0.1, {.tolerance = 1e-3})) > 1e-4);
        QVERIFY(drift(system, trajectory(system, {60, 80}, 2, 0.1)) < 1e-8);
        QVERIFY_THROWS_EXCEPTION(InputError, trajectory(system, {60, 80}, 1e6, 1e-6));
    }

    void tuningAndChoosing() {
        QCOMPARE(tuned({30, 50}, {100, 20}, Direction::Grow, 0.1).gamma, 110.0);
        QCOMPARE(tuned({30, 50}, {100, 20}, Direction::Grow, 0.1).alpha, 18.0);
        QCOMPARE(tuned({30, 50}, {40, 60}, Direction::Shrink, 0.1).gamma, 36.0);
        QCOMPARE(tuned({30, 50}, {40, 60}, Direction::Shrink, 0.1).alpha, 66.0);
        // From (30, 50) the samples of P are 73.8, 25.1, 84.1, 36.8, and the orbit reaches 89.1.
        QCOMPARE(advisor("first").vms({30, 50}, Direction::Grow, 31, 130).count, 74.0);
        QCOMPARE(advisor("first").vms({30, 50}, Direction::Grow, 31, 60).count, 37.0);
        QCOMPARE(advisor("extreme").vms({30, 50}, Direction::Grow, 31, 130).count, 89.0);
        QCOMPARE(advisor("extreme").vms({30, 50}, Direction::Grow, 31, 60).count, 60.0);
        QCOMPARE(advisor("mean").vms({30, 50}, Direction::Grow, 31, 130).count, 50.0);
    }

    void ellipses() {
        const Ellipse eq15{{55.116337, 29.98445}, {35, 20}};
        COMPARE_NEAR(eq15.predict(38.34)->lower, 23.317109, 1e-7);
        COMPARE_NEAR((Ellipse{{31.59861, 118.21488}, {25, 90}}.predict(150.29)->lower), 8.240180,
                     1e-7);
        QVERIFY(!eq15.predict(60));
        std::vector<State> arc = eq15.outline();
        arc.resize(80);
        const Ellipse fitted = fitEllipse(arc).value();
        COMPARE_NEAR(fitted.centre.q, 29.98445, 1e-9);
        COMPARE_NEAR(fitted.radius.p, 35, 1e-9);
        COMPARE_NEAR(errorOf(fitted, std::vector<State>{{55.116337 + 38, 29.98445}}).rms, 3, 1e-9);
        QVERIFY(!fitEllipse(std::vector<State>(9, {80, 150})));
        // These have a standard deviation of sqrt(2 / 3) in P, and the 95% ellipse reaches 2.4477
        // of them.
        COMPARE_NEAR(covarianceEllipse(std::vector<State>{{9, 5}, {11, 5}, {10, 4}, {10, 6}})[0].p,
                     10 + 2.447747 * std::sqrt(2.0 / 3), 1e-6);
    }
};

LOTKA_TEST(LvTest)
#include "lv_test.moc"
