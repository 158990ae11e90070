#include "engine/policies/planners/swarm.hpp"

namespace lotka::policies {
namespace {

class Pso : public SearchPlanner {
public:
    using SearchPlanner::SearchPlanner;

private:
    void explore(Search& search) override {
        Swarm(search, context_.settings, search.start()).fly();
    }
};

} // namespace

Declared<Scheduler> pso() {
    return {{"pso",
             "Particle swarm optimisation of each task's VM, from a random swarm, with tasks in "
             "order of level.",
             Search::parameters(10'000) + Swarm::parameters()},
            make<Scheduler, Pso>,
            Search::check};
}

} // namespace lotka::policies
