#pragma once

#include "engine/policies/planners/planner.hpp"

namespace lotka::policies {

/// One search of one batch. It spends the budget, scores schedules, and keeps the best one, the
/// Pareto archive and the record of convergence, so that every search is measured alike.
class Search {
public:
    /// The window, the budget, the weights, the limits and `front_point`. With `weighs_all` the
    /// weights
    /// of makespan, energy and balance are equal by default; otherwise only the makespan counts.
    static Parameters parameters(double evaluations, bool weighs_all = false);
    /// Whether a search starts at random or from HEFT's plan.
    static Parameter startParameter();
    static Parameter weightParameter(const std::string& key, bool on);
    /// Warns where no plan could cost less than another that is as long, and refuses to weigh a
    /// cost that cannot be known.
    static void check(const Scenario& scenario, const Path& path, Reporter& reporter);

    Search(Evaluator& evaluator, const PolicyContext& context, Random& random);

    Evaluator& evaluator() const { return evaluator_; }
    Random& random() const { return random_; }
    const std::stop_token& stop() const { return context_.stop; }
    double spent() const { return spent_; }
    double left() const { return std::max(0.0, budget_ - spent_); }
    bool isOver() const { return left() < 1; }
    /// If not, the cost of plans is not worked out.
    bool mindsCost() const { return minds_cost_; }
    bool weighsMakespanOnly() const {
        return weights_.energy_kwh == 0 && weights_.load_stddev_s == 0 && !minds_cost_;
    }
    /// Charges for work done outside `score`, and throws Cancelled if the run is stopped.
    void spend(double evaluations);
    /// Lowers the budget, for a batch too small to need it all.
    void limitTo(double evaluations) { budget_ = std::min(budget_, evaluations); }
    /// The limit of most searches, and of users' own: 100 for each pair of a task and a machine.
    void limitToBatch() {
        limitTo(100.0 * static_cast<double>(evaluator_.tasks() * evaluator_.machines().size()));
    }

    /// Its score is 1, unless it is past a limit. It costs an evaluation only if it is scored.
    const Schedule& heftPlan() const { return heft_; }
    /// With `start: heft`, the plan that a first population must hold; otherwise null.
    const Schedule* start() const { return starts_from_heft_ ? &heft_ : nullptr; }
    /// The order of tasks for a search that chooses only machines: that of `start`, or by level.
    const std::vector<std::uint32_t>& order() const {
        return starts_from_heft_ ? heft_.order : evaluator_.levelOrder();
    }
    /// Each task on a random machine, in that order.
    Schedule randomSchedule() const { return randomSchedule(random_); }
    /// Scores as many of a first population as the budget allows, and at least one.
    std::vector<double> scoreFirst(const std::vector<Schedule>& population);
    /// Lower is better: the weighted sum of the objectives, each over its value in HEFT's plan, and
    /// scaled so that this plan has 1. A schedule past a limit scores worse than any within them,
    /// and by how far it is past.
    double score(const Schedule& schedule);
    /// The sum of the shares by which the cost and the makespan pass their limits.
    double violationOf(const Objectives& objectives) const;
    /// The objectives whose weights are above 0.
    std::vector<double> goalsOf(const Objectives& objectives) const;
    /// Of as many of the first population as the budget allowed.
    const std::vector<Objectives>& firstObjectives() const { return first_; }

    /// Of the schedule last scored.
    const Objectives& latest() const { return latest_; }
    /// Makes `schedule` the answer, whatever was scored before.
    void settleOn(const Schedule& schedule);
    /// The same, and `front_point` chooses no other.
    void insistOn(const Schedule& schedule);
    const Schedule& best() const { return best_.schedule; }
    bool meetsLimits() const { return violationOf(best_.objectives) == 0; }
    /// The best schedule, or the chosen point of the front.
    const Schedule& chosen() const { return choice().schedule; }
    SearchRecord record() const;
    /// Makes `record` that of an earlier search, which this one stands for.
    void reportAs(SearchRecord record) { earlier_ = std::move(record); }
    /// Writes the record and any warnings, and returns the chosen schedule.
    Schedule finish();

private:
    struct Scored {
        Objectives objectives;
        Schedule schedule;
    };

    Schedule randomSchedule(Random& random) const;
    void scaleWeights();
    /// As it is reported: `absent` past a limit.
    double shownScore(const Objectives& objectives) const;
    /// Those that a front is made of: the makespan, and whatever else has a weight or a budget.
    std::vector<double Objectives::*> objectivesOfFront() const;
    /// The score of the chosen plan, and the hypervolume and the size of the record's front.
    Metrics measure(const SearchRecord& record) const;
    bool noWorse(const Objectives& a, const Objectives& b) const;
    void reportBrokenLimits(const Objectives& chosen) const;
    const Scored& choice() const;
    /// What may make the run differ from the chosen plan; null if nothing can.
    const char* whyEstimate() const;
    /// Warns of that, if the user relies on a limit or on a point of the front.
    void reportEstimate() const;
    double weigh(const Objectives& objectives) const;
    double consider(const Schedule& schedule, const Objectives& objectives);
    void archive(const Schedule& schedule, const Objectives& objectives);

    Evaluator& evaluator_;
    const PolicyContext& context_;
    Random& random_;
    double budget_;
    double spent_ = 0;
    Objectives weights_, latest_;
    double most_cost_, most_makespan_s_;
    double waited_s_ = 0; ///< Since the batch's first arrival. Limits and records count from then.
    bool minds_cost_;
    Schedule heft_;
    bool starts_from_heft_;
    std::vector<Objectives> first_;
    double best_score_ = infinity;
    Scored best_;
    std::vector<Scored> front_;
    std::vector<SearchStep> convergence_;
    std::optional<SearchRecord> earlier_;
};

/// A planner that runs `explore` on a Search of each batch.
class SearchPlanner : public Planner {
public:
    explicit SearchPlanner(const PolicyContext& context)
        : Planner(context), random_(context.random()) {}

protected:
    virtual void explore(Search& search) = 0;

private:
    Schedule schedule(Evaluator& evaluator) final {
        Search search(evaluator, context_, random_);
        explore(search);
        return search.finish();
    }

    Random random_;
};

Parameter populationParameter(std::string help, double fallback);
/// A number from 0 to 1.
Parameter shareParameter(std::string key, std::string help, double fallback);

/// A search with its `own` parameters after those that all have.
template <class Made>
Declared<Scheduler> declareSearch(std::string name, std::string help, const Parameters& own) {
    return {{std::move(name), std::move(help),
             Search::parameters(10'000) + Parameters{Search::startParameter()} + own},
            make<Scheduler, Made>,
            Search::check};
}

/// Spends the rest of the budget on the makespan of independent tasks on machines that run one at a
/// time. There only each machine's load matters, so a move is scored in constant time.
void annealLoads(Search& search);

} // namespace lotka::policies
