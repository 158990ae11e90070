#pragma once

#include "engine/policies/planners/search.hpp"

namespace lotka::policies {

/// Particles with a coordinate for each task, whose whole part picks among the task's machines.
class Swarm {
public:
    static Parameters parameters();

    struct Particle {
        std::vector<double> position, velocity, best_position;
        double score = infinity;
        double best_score = infinity;
    };

    /// What a swarm takes from its seed.
    enum class Seeding { OrderAndParticle, Order };

    /// A random swarm. With a `seed`, all particles use its order of tasks, and the first may start
    /// at its machines.
    Swarm(Search& search, const Node& settings, const Schedule* seed,
          Seeding seeding = Seeding::OrderAndParticle);

    std::vector<Particle>& particles() { return particles_; }
    /// The size of a task's coordinate range.
    double extent(std::size_t task) const { return extents_[task]; }
    /// Brings a particle that has moved back into range, and scores it.
    void settle(Particle& particle);
    /// Moves the particles by the workflow paper's eq. 12 and 13 until the budget is spent.
    void fly();

private:
    const Schedule& decode(const Particle& particle);
    void remember(Particle& particle, double score);

    Search& search_;
    const Node& settings_;
    std::vector<double> extents_;
    std::vector<Particle> particles_;
    std::size_t leader_ = 0;
    Schedule schedule_;
};

} // namespace lotka::policies
