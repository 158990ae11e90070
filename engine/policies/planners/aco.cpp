#include "engine/policies/planners/search.hpp"

#include <cmath>

namespace lotka::policies {
namespace {

/// The Ant System of Dorigo, Maniezzo and Colorni (1996), with its ant-cycle update and elitist
/// ants. An ant's tour gives each task a machine, and its length is the plan's score.
class Colony {
public:
    Colony(Search& search, const Node& settings)
        : search_(search), evaluator_(search.evaluator()), settings_(settings),
          machines_(evaluator_.machines().size()), beta_(settings.number("beta")),
          trails_(evaluator_.tasks() * machines_, settings.number("population")),
          scents_(trails_.size(), 1) {}

    void run() {
        std::vector<Schedule> tours(settings_.count("population"));
        std::ranges::generate(tours, [&] { return walk(); });
        if (search_.start())
            tours[0] = *search_.start();
        std::vector<double> lengths = search_.scoreFirst(tours);
        double shortest = std::ranges::min(lengths);
        while (!search_.isOver() && shortest > 0) {
            layTrails(tours, lengths, shortest);
            for (std::size_t ant = 0; ant < tours.size() && !search_.isOver(); ++ant) {
                tours[ant] = walk();
                lengths[ant] = search_.score(tours[ant]);
                shortest = std::min(shortest, lengths[ant]);
            }
        }
    }

private:
    /// τ = ρ τ + the sum of Q / L over the ants. Q is the shortest length, so scales do not matter.
    void layTrails(const std::vector<Schedule>& tours, const std::vector<double>& lengths,
                   double shortest) {
        const auto lay = [&](const Schedule& tour, double amount) {
            for (std::size_t task = 0; task < evaluator_.tasks(); ++task)
                trails_[task * machines_ + tour.machine[task]] += amount;
        };
        const double persistence = settings_.number("persistence");
        for (double& trail : trails_)
            trail *= persistence;
        for (std::size_t ant = 0; ant < tours.size(); ++ant)
            lay(tours[ant], shortest / lengths[ant]);
        lay(search_.best(), settings_.number("elitists"));
        std::ranges::transform(
            trails_, scents_.begin(),
            [alpha = settings_.number("alpha")](double trail) { return std::pow(trail, alpha); });
    }

    Schedule walk() {
        throwIfStopped(search_.stop());
        Schedule tour{std::vector<std::uint32_t>(evaluator_.tasks()), search_.order()};
        std::vector<double> finish_s(evaluator_.tasks());
        std::vector<double> free_s;
        for (const Evaluator::Machine& machine : evaluator_.machines())
            free_s.push_back(machine.free_s);
        std::vector<double> start_s(machines_);
        for (const std::uint32_t task : tour.order) {
            for (const std::uint32_t machine : evaluator_.choices(task))
                start_s[machine] = std::max(
                    free_s[machine], evaluator_.dataReady(task, machine, tour.machine, finish_s));
            const std::uint32_t chosen = tour.machine[task] = choose(task, start_s);
            const double seconds = evaluator_.seconds(task, chosen);
            finish_s[task] = start_s[chosen] + seconds;
            free_s[chosen] = start_s[chosen] +
                             seconds * evaluator_.pes(task) / evaluator_.machines()[chosen].pes;
        }
        return tour;
    }

    /// In proportion to τ^α (1 / d)^β. The distance d runs from the task's earliest start on any
    /// machine to its finish on this one.
    std::uint32_t choose(std::size_t task, const std::vector<double>& start_s) {
        const std::vector<std::uint32_t>& choices = evaluator_.choices(task);
        const double earliest_s = start_s[leastBy(choices, [&](auto m) { return start_s[m]; })];
        const auto distance = [&](std::uint32_t machine) {
            return start_s[machine] - earliest_s + evaluator_.seconds(task, machine);
        };
        const double nearest = distance(leastBy(choices, distance));
        appeal_up_to_.clear();
        double total = 0;
        for (const std::uint32_t machine : choices) {
            const double visibility = distance(machine) > nearest ? nearest / distance(machine) : 1;
            total += scents_[task * machines_ + machine] * std::pow(visibility, beta_);
            appeal_up_to_.push_back(total);
        }
        return choices[std::ranges::lower_bound(appeal_up_to_, search_.random().uniform() * total) -
                       appeal_up_to_.begin()];
    }

    Search& search_;
    const Evaluator& evaluator_;
    const Node& settings_;
    std::size_t machines_;
    double beta_;
    std::vector<double> trails_; ///< τ, by task and machine.
    std::vector<double> scents_; ///< τ^α.
    std::vector<double> appeal_up_to_;
};

class Aco : public SearchPlanner {
public:
    using SearchPlanner::SearchPlanner;

private:
    void explore(Search& search) override {
        search.limitToBatch();
        Colony(search, context_.settings).run();
    }
};

} // namespace

Declared<Scheduler> aco() {
    const auto power = [](const char* key, const char* help, double fallback) {
        return declare::number(key, help).atLeast(0).atMost(20).byDefault(fallback).slider(0, 10);
    };
    return declareSearch<Aco>(
        "aco",
        "The Ant System. An ant gives each task, in order of level, a VM chosen by its trail and "
        "by "
        "how soon the task would finish there.",
        {populationParameter("Ants in a cycle.", 30),
         power("alpha", "How much the trail counts.", 1),
         power("beta", "How much an early finish counts.", 5),
         shareParameter("persistence", "The share of a trail that is left after a cycle.", 0.5),
         declare::integer("elitists", "Further ants that mark the best plan so far.")
             .atMost(1000)
             .byDefault(8)
             .slider(0, 30)});
}

} // namespace lotka::policies
