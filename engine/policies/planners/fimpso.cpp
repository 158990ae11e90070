#include "engine/policies/planners/swarm.hpp"

#include <cmath>

namespace lotka::policies {
namespace {

class Fimpso : public SearchPlanner {
public:
    using SearchPlanner::SearchPlanner;

private:
    void explore(Search& search) override {
        Swarm swarm(search, context_.settings, search.start());
        const double kept_for_swarm =
            search.left() * (1 - context_.settings.number("firefly_share"));
        std::vector<Swarm::Particle>& flies = swarm.particles();
        for (std::size_t turn = 0; search.left() >= kept_for_swarm + 1; ++turn) {
            Swarm::Particle& fly = flies[turn % flies.size()];
            const Swarm::Particle& other = search.random().pick(flies);
            moveTowards(swarm, fly, other.score < fly.score ? other : fly, search.random());
            swarm.settle(fly);
        }
        swarm.fly();
    }

    /// x += exp(-r²) (brighter - x) + noise, with r the root mean square of the scaled distances.
    static void moveTowards(const Swarm& swarm, Swarm::Particle& fly,
                            const Swarm::Particle& brighter, Random& random) {
        constexpr double noise = 0.02;
        const std::size_t tasks = fly.position.size();
        double squares = 0;
        for (std::size_t task = 0; task < tasks; ++task)
            squares +=
                std::pow((brighter.position[task] - fly.position[task]) / swarm.extent(task), 2);
        const double attraction = std::exp(-squares / static_cast<double>(tasks));
        for (std::size_t task = 0; task < tasks; ++task)
            fly.position[task] += attraction * (brighter.position[task] - fly.position[task]) +
                                  random.uniform(-noise, noise) * swarm.extent(task);
    }
};

} // namespace

Declared<Scheduler> fimpso() {
    return {{"fimpso",
             "A firefly phase that seeds the swarm of pso. Rebuilt from one paragraph of the "
             "workflow paper, so it may differ from its authors' FIMPSO.",
             Search::parameters(10'000) + Swarm::parameters() +
                 Parameters{declare::number("firefly_share",
                                            "The share of the budget that the fireflies get.")
                                .atLeast(0)
                                .atMost(1)
                                .byDefault(0.3)
                                .slider(0, 1)}},
            make<Scheduler, Fimpso>,
            Search::check};
}

} // namespace lotka::policies
