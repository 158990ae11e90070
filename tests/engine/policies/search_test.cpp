#include "engine/figures/run/search_figures.hpp"
#include "engine/policies/planners/continuous/landscape.hpp"
#include "engine/workload/workflow_shapes.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

#include <numbers>
#include <numeric>

using namespace lotka;
using namespace lotka::policies;
using namespace lotka::test;
using namespace std::string_literals;

namespace {

using TestFunction = std::vector<double> (*)(const Position&);

/// A test function on a cube. The search ends with its budget, or below `goal`.
class FunctionLandscape final : public Landscape {
public:
    FunctionLandscape(TestFunction function, std::size_t dimensions, Range range, double budget,
                      std::size_t seed, double goal = -infinity)
        : function_(function), box_(dimensions, range), budget_(budget), goal_(goal),
          random_(seed, 0, "test function") {}

    const std::vector<Range>& box() const override { return box_; }
    Random& random() override { return random_; }
    double progress() const override { return spent / budget_; }
    bool isOver() const override { return spent >= budget_ || best < goal_; }
    Agent evaluate(Position position) override {
        confine(position);
        const std::vector<double> goals = function_(position);
        ++spent;
        best = std::min(best, goals[0]);
        return {std::move(position), goals[0], goals};
    }
    std::vector<Agent> populate(std::size_t size) override {
        std::vector<Agent> agents(size);
        std::ranges::generate(agents, [&] { return evaluate(randomPosition()); });
        return agents;
    }

    double spent = 0;
    double best = infinity;

private:
    TestFunction function_;
    std::vector<Range> box_;
    double budget_, goal_;
    Random random_;
};

std::vector<double> sphere(const Position& x) {
    return {std::inner_product(x.begin(), x.end(), x.begin(), 0.0)};
}

std::vector<double> rosenbrock(const Position& x) {
    double sum = 0;
    for (std::size_t i = 0; i + 1 < x.size(); ++i)
        sum += 100 * std::pow(x[i + 1] - x[i] * x[i], 2) + std::pow(x[i] - 1, 2);
    return {sum};
}

std::vector<double> rastrigin(const Position& x) {
    double sum = 0;
    for (const double value : x)
        sum += value * value + 10 - 10 * std::cos(2 * std::numbers::pi * value);
    return {sum};
}

/// Its front is f2 = 1 - √f1.
std::vector<double> zdt1(const Position& x) {
    const double g =
        1 + 9 * std::accumulate(x.begin() + 1, x.end(), 0.0) / static_cast<double>(x.size() - 1);
    return {x[0], g - std::sqrt(x[0] * g)};
}

template <class Trial>
double medianOver(std::size_t seeds, const Trial& trial) {
    std::vector<double> values(seeds);
    for (std::size_t seed = 0; seed < seeds; ++seed)
        values[seed] = trial(seed);
    std::ranges::sort(values);
    return values[seeds / 2];
}

constexpr std::array every_search{"ga",  "pso", "fimpso", "queue-pso", "anneal", "aco",
                                  "abc", "de",  "gwo",    "woa",       "nsga2"};

} // namespace

class SearchTest : public QObject {
    Q_OBJECT

    /// Three cloudlets of 20 MI. Each takes 20 s and costs 20 on the slow VM, or 10 s and 50 on the
    /// fast one. With 0 to 3 on the fast one, the makespan is 60, 40, 20 or 30, and the cost 60,
    /// 90, 120 or 150.
    static std::string threeCloudlets(const std::string& scheduler) {
        return "vms: [{mips: 1, price_per_hour: 3600, billed: used}, {mips: 2, price_per_hour: "
               "18000, billed: used}]\nworkload: [{count: 3, length_mi: 20}]\npolicies: "
               "{scheduler: {" +
               scheduler + "}}";
    }

    static void addSearches() {
        QTest::addColumn<QString>("kind");
        for (const char* kind : every_search)
            QTest::newRow(kind) << kind;
    }

private slots:
    /// Storn and Price's counts of evaluations: 654 for Rosenbrock's saddle and 12,971 for
    /// Rastrigin.
    void deNeedsAsManyEvaluationsAsInItsPaper() {
        const double saddle = medianOver(21, [](std::size_t seed) {
            FunctionLandscape landscape(rosenbrock, 2, {-2.048, 2.048}, 5000, seed, 1e-6);
            evolveDifferentially(landscape, 10, 0.9, 0.9);
            return landscape.spent;
        });
        const double rugged = medianOver(3, [](std::size_t seed) {
            FunctionLandscape landscape(rastrigin, 20, {-600, 600}, 30'000, seed, 0.9);
            evolveDifferentially(landscape, 25, 0.5, 0);
            return landscape.spent;
        });
        COMPARE_NEAR(saddle, 654, 0.25);
        COMPARE_NEAR(rugged, 12'971, 0.1);
    }

    /// The papers' means with 30 agents, 500 iterations and 30 dimensions. On the sphere they are
    /// 6.59e-28 for the wolves and 1.41e-30 for the whales. The wolves stall at 26.81 on
    /// Rosenbrock, and the whales reach 0 on Rastrigin.
    void wolvesAndWhalesEndAsInTheirPapers() {
        const auto best = [](TestFunction function, double extent, bool wolves) {
            return medianOver(3, [&](std::size_t seed) {
                FunctionLandscape landscape(function, 30, {-extent, extent}, 15'000, seed);
                wolves ? huntAsWolves(landscape, 30) : huntAsWhales(landscape, 30, 1);
                return landscape.best;
            });
        };
        QVERIFY(best(sphere, 100, true) < 6.59e-28);
        COMPARE_NEAR(best(rosenbrock, 30, true), 26.81, 0.05);
        QVERIFY(best(sphere, 100, false) < 1.41e-30);
        QVERIFY(best(rastrigin, 5.12, false) < 1e-12);
    }

    /// Rastrigin's minimum is 0, and its next best hollows are at 0.99.
    void beesFindTheDeepestOfManyHollows() {
        FunctionLandscape landscape(rastrigin, 10, {-15, 15}, 62'500, 0);
        forageAsBees(landscape, 125, 620);
        QVERIFY(landscape.best < 1e-10);
    }

    /// With the paper's settings: 100 for 250 generations.
    void nsga2SpreadsAlongTheTrueFrontOfZdt1() {
        FunctionLandscape landscape(zdt1, 30, {0, 1}, 25'000, 0);
        std::vector<double> along{0, 1};
        double farthest = 0;
        for (const Landscape::Agent& agent : evolveByDominance(landscape, {100, 0.9, 20, 20})) {
            farthest = std::max(farthest, agent.goals[1] - (1 - std::sqrt(agent.goals[0])));
            along.push_back(agent.goals[0]);
        }
        std::ranges::sort(along);
        std::adjacent_difference(along.begin(), along.end(), along.begin());
        QVERIFY(farthest < 0.03);
        QVERIFY(std::ranges::max(along) < 0.06);
    }

    /// On even trails with β = 2, distances of 1 and 2 s are chosen as 1 to 1/4.
    void theFirstAntChoosesByVisibility() {
        const Folder folder;
        const Study study =
            folder.load("{vms: [{mips: 2}, {mips: 1}], workload: [{count: 1, length_mi: 2}], "
                        "policies: {scheduler: {kind: aco, beta: 2, evaluations: 1}}}");
        double fast = 0;
        for (std::size_t replication = 0; replication < 1000; ++replication)
            fast += simulate(study.cases[0], {replication}).metrics.makespan_s == 1 ? 1 : 0;
        COMPARE_NEAR(fast / 1000, 0.8, 0.04);
    }

    /// Each of 24 cloudlets takes 1 s on its own VM of four, and 9 s on any other, so the optimum
    /// is 6 s. Blind ants without trails are a random search.
    void trailsHelpBlindAntsAndSightFindsTheOptimum() {
        const Folder folder;
        std::string matrix = "24 4 0\n";
        for (int cell = 0; cell < 96; ++cell)
            matrix += cell % 4 == cell / 4 % 4 ? "1\n" : "9\n";
        folder.write("m.etc", matrix);
        const auto makespan = [&](int alpha, int beta) {
            return folder
                .run(fmt::format("{{vms: [{{count: 4, mips: 1}}], workload: [{{file: m.etc}}], "
                                 "policies: {{scheduler: {{kind: aco, beta: {}, alpha: {}}}}}}}",
                                 beta, alpha))
                .metrics.makespan_s;
        };
        QVERIFY(makespan(1, 0) < makespan(0, 0));
        QCOMPARE(makespan(1, 5), 6.0);
    }

    void everySearchKeepsToItsLimits_data() { addSearches(); }
    void everySearchKeepsToItsLimits() {
        QFETCH(QString, kind);
        const auto outcome = [&](const char* settings) {
            const Results results = Folder().run(
                threeCloudlets(fmt::format("kind: {}, balance_weight: 0, {}{}", kind.toStdString(),
                                           kind == "aco" ? "beta: 0, " : "", settings)));
            return QString("%1 s for %2%3")
                .arg(results.metrics.makespan_s)
                .arg(results.metrics.cost)
                .arg(results.warnings.empty() ? "" : ", warned");
        };
        QCOMPARE(outcome("cost_weight: 0"), "20 s for 120");
        QCOMPARE(outcome("cost_weight: 1, makespan_weight: 0"), "60 s for 60");
        QCOMPARE(outcome("cost_weight: 0, budget: 90"), "40 s for 90");
        QCOMPARE(outcome("cost_weight: 1, makespan_weight: 0, deadline_s: 45"), "40 s for 90");
        QCOMPARE(outcome("budget: 10"), "60 s for 60, warned");
        QCOMPARE(outcome("deadline_s: 5"), "20 s for 120, warned");
    }

    /// Both VMs boot for 10 s, which leaves 35 s of the deadline: too little for the plan of 40 s.
    void aDeadlineCountsTheWaitForVms() {
        const Results results = Folder().run(
            threeCloudlets("kind: de, cost_weight: 1, makespan_weight: 0, deadline_s: 45"),
            {"vms.0.boot_s=10", "vms.1.boot_s=10"});
        QCOMPARE(results.metrics.makespan_s, 30.0);
    }

    void theFrontOfCostAndMakespanIsWhole() {
        std::string front;
        for (const Objectives& point : Folder().run(threeCloudlets("kind: nsga2")).search.front)
            front += fmt::format("{} s for {}; ", point.makespan_s, point.cost);
        QCOMPARE(front, "20 s for 120; 40 s for 90; 60 s for 60; "s);
    }

    void theParetoFigureShowsCostAgainstMakespan() {
        const Results searched = Folder().run(threeCloudlets("kind: nsga2"));
        const Results listed = Folder().run(threeCloudlets("kind: heft"));
        const Figure figure = paretoFigure({{"nsga2", 0, {&searched}}, {"heft", 1, {&listed}}});
        QCOMPARE(figure.y.title, "Cost"s);
        QCOMPARE(figure.dots.at(0).dots.at(1).at, (Point{40, 90}));
        QCOMPARE(figure.dots.at(1).dots.at(0).at, (Point{20, 120}));
    }

    void aLimitThatNoPlanMeetsIsInTheSummary() {
        const Folder folder;
        const std::string file =
            folder.write("s.yaml", "replications: 3\n" + threeCloudlets("kind: de, budget: 10"));
        const Outcome outcome = runProgram("lotka-cli", {"run", file});
        VERIFY_CONTAINS(outcome.out + outcome.error,
                        "de found no plan within the budget of 10, and ran the nearest, which "
                        "takes 60 s and costs 60");
    }

    void everySearchSpendsExactlyItsEvaluations_data() { addSearches(); }
    void everySearchSpendsExactlyItsEvaluations() {
        QFETCH(QString, kind);
        for (const double evaluations : {1, 7, 333})
            QCOMPARE(Folder()
                         .run(fmt::format("{{vms: [{{count: 3, mips: 9}}], workload: [{{workflow: "
                                          "ligo, tasks: 20}}], policies: {{scheduler: {{kind: {}, "
                                          "evaluations: {}}}}}}}",
                                          kind.toStdString(), evaluations))
                         .search.convergence.back()
                         .evaluations,
                     evaluations);
    }

    void thePlannedCostIsTheSimulatedCost() {
        const Folder folder;
        for (std::size_t seed = 0; seed < 220; ++seed) {
            Random random(seed, 0, "bills");
            const auto group = [&](int mips) {
                return fmt::format(
                    "{{count: 2, mips: {}, pes: {}, bandwidth_mbps: 4, price_per_hour: {}, billed: "
                    "{}, billing_s: {}, billing_min_s: {}, boot_s: {}}}",
                    mips, 1 + random.below(2), 1 + random.below(9),
                    random.pick(std::array{"used", "used", "leased"}),
                    random.pick(std::array{1, 60, 3600}), random.pick(std::array{0, 600}),
                    random.pick(std::array{0, 9}));
            };
            const std::string slow = group(2);
            const std::string fast = group(5);
            const Results results = folder.run(fmt::format(
                "vms: [{}, {}, {{mips: 1, price_per_hour: 1, start_s: {}}}]\nworkload: "
                "[{{workflow: "
                "{}, tasks: 14, reference_mips: 3}}, {{count: 3, length_mi: 30}}]\npolicies: "
                "{{scheduler: {{kind: {}, evaluations: 110, cost_weight: 1}}}}",
                slow, fast, seed % 3 == 0 ? "50" : "1e9", workflowShapes()[seed % 5],
                every_search[seed % every_search.size()]));
            QCOMPARE(results.metrics.completed, results.metrics.arrived);
            COMPARE_NEAR(results.search.chosen.makespan_s, results.metrics.makespan_s, 1e-9);
            COMPARE_NEAR(results.search.chosen.cost, results.metrics.cost, 1e-9);
        }
    }

    /// The first batch pays for an hour of one VM, which then has room for the second at no cost.
    /// An admission policy that admits all changes nothing, except that no search is left out.
    void leavingOutSearchesOfOneCloudletChangesNothing() {
        const std::string yaml =
            "vms: [{count: 2, mips: 3, sharing: space}, {count: 2, mips: 5, sharing: space}]\n"
            "policies: {scheduler: {kind: anneal, evaluations: 20}}\nworkload:\n"
            "  - {count: 20, length_mi: {kind: exponential, mean: 9}, arrival: {kind: poisson, "
            "rate_per_s: 1}}\n"
            "  - {count: 40, length_mi: {kind: exponential, mean: 9}, arrival: {kind: at, time_s: "
            "10}}";
        const Folder folder;
        QCOMPARE(
            finishes(folder.run(yaml)),
            finishes(folder.run(yaml, {"policies.admission={kind: bounded, capacity: 1000}"})));
    }

    void aLaterBatchPaysOnlyForWhatItAdds() {
        const Results results = Folder().run(
            "{vms: [{count: 3, mips: 1, price_per_hour: 1, billed: used, billing_s: 3600}], "
            "workload: [{count: 4, length_mi: 10, arrival: {kind: periodic, every_s: 100, size: "
            "2}}], policies: {scheduler: {kind: de, budget: 1, cost_weight: 9}}}");
        QCOMPARE(results.metrics.cost, 1.0);
        QVERIFY(results.warnings.empty());
    }
};

LOTKA_TEST(SearchTest)
#include "search_test.moc"
