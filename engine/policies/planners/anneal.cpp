#include "engine/policies/planners/search.hpp"
#include "engine/sim/loop/calendar.hpp"

#include <cmath>

namespace lotka::policies {
namespace {

class Anneal : public SearchPlanner {
public:
    using SearchPlanner::SearchPlanner;

private:
    void explore(Search& search) override {
        const Evaluator& evaluator = search.evaluator();
        const auto pairs = static_cast<double>(evaluator.tasks() * evaluator.machines().size());
        std::vector<Schedule> first{search.heftPlan()};
        while (first.size() < 10) // One of these may be within a limit that HEFT ignores.
            first.push_back(search.randomSchedule());
        const double start_score = std::ranges::min(search.scoreFirst(first));

        const bool one_at_a_time = std::ranges::all_of(
            evaluator.machines(), [](const auto& machine) { return machine.most_at_once == 1; });
        if (one_at_a_time && !evaluator.hasDependencies() && !evaluator.hasTrips() &&
            search.weighsMakespanOnly()) {
            search.limitTo(20 * pairs);
            if (evaluator.tasks() > 1 || drawsMatter(evaluator))
                annealLoads(search);
        } else {
            search.limitTo(200 * pairs);
            annealSchedules(search, start_score);
        }
    }

    /// For a batch of one, heft's plan is the best. Annealing it still takes draws from the stream
    /// that later batches share, so it is left out only if they will all be of one too. The first
    /// search is made whole, as the run records it.
    bool drawsMatter(const Evaluator& evaluator) {
        const Cloud& cloud = evaluator.cloud();
        if (alone_from_)
            return evaluator.batch().front() < *alone_from_ || cloud.totals().booting > 0;
        alone_from_ = firstAlone(cloud);
        return true;
    }

    /// From this cloudlet on, each reaches the scheduler by itself, once the VMs have booted.
    CloudletId firstAlone(const Cloud& cloud) const {
        const Scenario& scenario = cloud.scenario();
        const Workload& workload = cloud.workload();
        if (window() > 0 || context_.settings.has("front_point") || !workload.runs.empty() ||
            scenario.admission.kind() != "none" || scenario.scaler.kind() != "none" ||
            scenario.hasFailures() || scenario.hasTrips() || scenario.hasRequests() ||
            std::ranges::any_of(scenario.vms, &VmGroup::waits_for_host))
            return no_cloudlet;
        auto first = static_cast<CloudletId>(workload.drawn - 1);
        while (first > 0 &&
               workload.arrival_s[first] > workload.arrival_s[first - 1] * same_instant)
            --first;
        return first;
    }

    static void annealSchedules(Search& search, double score) {
        Schedule current = search.best();
        Schedule candidate;
        const auto tasks = static_cast<double>(search.evaluator().tasks());
        double hottest = 0.2 * score / tasks;
        bool met_limits = search.meetsLimits();
        for (const double budget = search.left(); !search.isOver();) {
            const double temperature = hottest * std::pow(0.003, 1 - search.left() / budget);
            candidate = current;
            perturb(candidate, search.evaluator(), search.random());
            if (const double tried = search.score(candidate);
                tried - score <= search.random().exponential(temperature)) {
                std::swap(current, candidate);
                score = tried;
            }
            // Within the limits, scores are on another scale.
            if (search.meetsLimits() && !std::exchange(met_limits, true))
                hottest = 0.2 * score / tasks;
        }
    }

    /// Moves a task to another machine, trades machines with a task near it, or moves it in the
    /// order.
    static void perturb(Schedule& schedule, const Evaluator& evaluator, Random& random) {
        const std::size_t position = random.below(evaluator.tasks());
        const std::uint32_t task = schedule.order[position];
        const double kind = random.uniform();
        if (kind < 0.35) {
            schedule.machine[task] = random.pick(evaluator.choices(task));
        } else if (kind < 0.75) {
            const std::uint32_t other =
                schedule.order[(position + 1 + random.below(3 * evaluator.machines().size())) %
                               evaluator.tasks()];
            if (evaluator.seconds(task, schedule.machine[other]) +
                    evaluator.seconds(other, schedule.machine[task]) <
                infinity)
                std::swap(schedule.machine[task], schedule.machine[other]);
        } else {
            slide(schedule.order, position, random.below(evaluator.tasks()), evaluator);
        }
    }

    /// Slides a task towards `goal`, stopping at a parent or a child.
    static void slide(std::vector<std::uint32_t>& order, std::size_t position, std::size_t goal,
                      const Evaluator& evaluator) {
        while (position != goal) {
            const std::size_t earlier = goal < position ? --position : position++;
            if (std::ranges::count(evaluator.parents(order[earlier + 1]), order[earlier],
                                   &Link::task) > 0)
                return;
            std::swap(order[earlier], order[earlier + 1]);
        }
    }

    std::optional<CloudletId> alone_from_;
};

} // namespace

Declared<Scheduler> anneal() {
    return {{"anneal",
             "Simulated annealing from heft's plan, as a yardstick: its score is never worse than "
             "that plan's. For the makespan of independent cloudlets, moves are scored "
             "incrementally, and 500 count as one evaluation.",
             Search::parameters(60'000)},
            make<Scheduler, Anneal>,
            Search::check};
}

} // namespace lotka::policies
