#include "engine/policies/planners/search.hpp"

namespace lotka::policies {
namespace {

/// A gene is a task's machine. Parents win tournaments of two, and the best plan always survives.
class Ga : public SearchPlanner {
public:
    using SearchPlanner::SearchPlanner;

private:
    void explore(Search& search) override {
        const Node& settings = context_.settings;
        const double crossover = settings.number("crossover");
        const double mutation = settings.number("mutation");
        const Evaluator& evaluator = search.evaluator();
        Random& random = search.random();
        search.limitToBatch();

        std::vector<Schedule> population(settings.count("population"));
        std::ranges::generate(population, [&] { return search.randomSchedule(); });
        if (search.start())
            population[0] = *search.start();
        std::vector<double> scores = search.scoreFirst(population);
        const auto winner = [&]() -> const Schedule& {
            const std::size_t a = random.below(scores.size());
            const std::size_t b = random.below(scores.size());
            return population[scores[a] <= scores[b] ? a : b];
        };
        while (!search.isOver()) {
            std::vector<Schedule> children{search.best()};
            std::vector<double> child_scores{std::ranges::min(scores)};
            while (children.size() < population.size() && !search.isOver()) {
                Schedule child = winner();
                if (random.uniform() < crossover) {
                    const auto cut = static_cast<std::ptrdiff_t>(random.below(evaluator.tasks()));
                    std::copy_n(winner().machine.begin(), cut, child.machine.begin());
                }
                if (random.uniform() < mutation) {
                    const std::size_t task = random.below(evaluator.tasks());
                    child.machine[task] = random.pick(evaluator.choices(task));
                }
                child_scores.push_back(search.score(child));
                children.push_back(std::move(child));
            }
            population = std::move(children);
            scores = std::move(child_scores);
        }
    }
};

} // namespace

Declared<Scheduler> ga() {
    return {
        {"ga",
         "A genetic algorithm over each task's VM, with tasks in order of level: tournaments "
         "of two, one-point crossover, and one survivor.",
         Search::parameters(10'000) +
             Parameters{
                 Search::startParameter(), populationParameter("Plans in a generation.", 50),
                 shareParameter("crossover", "The chance that a child has two parents.", 0.95),
                 shareParameter("mutation", "The chance that one task of a child moves.", 0.8)}},
        make<Scheduler, Ga>,
        Search::check};
}

} // namespace lotka::policies
