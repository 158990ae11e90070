#include "engine/policies/planners/swarm.hpp"

namespace lotka::policies {

Parameters Swarm::parameters() {
    using namespace declare;
    const auto factor = [](const char* key, const char* help, double fallback) {
        return number(key, help).atLeast(0).atMost(100).byDefault(fallback).slider(0, 4);
    };
    // The four constants of the motion are those of mealpy's OriginalPSO.
    return {Search::startParameter(),
            populationParameter("Particles in the swarm.", 50),
            factor("inertia", "The share of its velocity that a particle keeps.", 0.4),
            factor("cognitive", "The pull of a particle's own best position.", 2.05),
            factor("social", "The pull of the swarm's best position.", 2.05),
            number("max_velocity", "The longest step, as a share of the VMs. With inertia above 1, "
                                   "nothing else bounds it.")
                .above(0)
                .atMost(1)
                .byDefault(0.5)
                .slider(0.01, 1)};
}

Swarm::Swarm(Search& search, const Node& settings, const Schedule* seed, Seeding seeding)
    : search_(search), settings_(settings), particles_(settings.count("population")),
      schedule_(seed ? *seed : search.randomSchedule()) {
    const Evaluator& evaluator = search.evaluator();
    search.limitToBatch();
    for (std::size_t task = 0; task < evaluator.tasks(); ++task)
        extents_.push_back(static_cast<double>(evaluator.choices(task).size()));
    const double pace = settings.number("max_velocity");
    std::vector<Schedule> population;
    for (Particle& particle : particles_) {
        throwIfStopped(search.stop());
        for (std::size_t task = 0; task < evaluator.tasks(); ++task) {
            const bool seeded = seed && seeding == Seeding::OrderAndParticle && population.empty();
            particle.position.push_back(seeded ? evaluator.coordinateOf(task, seed->machine[task])
                                               : search.random().uniform(0, extent(task)));
            particle.velocity.push_back(search.random().uniform(-pace, pace) * extent(task));
        }
        population.push_back(decode(particle));
    }
    const std::vector<double> scores = search.scoreFirst(population);
    for (std::size_t i = 0; i < scores.size(); ++i)
        remember(particles_[i], scores[i]);
}

const Schedule& Swarm::decode(const Particle& particle) {
    for (std::size_t task = 0; task < extents_.size(); ++task)
        schedule_.machine[task] = search_.evaluator().choices(
            task)[static_cast<std::size_t>(std::min(particle.position[task], extent(task) - 1))];
    return schedule_;
}

void Swarm::remember(Particle& particle, double score) {
    particle.score = score;
    if (score > particle.best_score)
        return;
    particle.best_score = score;
    particle.best_position = particle.position;
    if (score < particles_[leader_].best_score)
        leader_ = static_cast<std::size_t>(&particle - particles_.data());
}

void Swarm::settle(Particle& particle) {
    for (std::size_t task = 0; task < extents_.size(); ++task)
        particle.position[task] = std::clamp(particle.position[task], 0.0, extent(task));
    remember(particle, search_.score(decode(particle)));
}

void Swarm::fly() {
    const double inertia = settings_.number("inertia");
    const double cognitive = settings_.number("cognitive");
    const double social = settings_.number("social");
    const double pace = settings_.number("max_velocity");
    Random& random = search_.random();
    for (std::size_t turn = 0; !search_.isOver(); ++turn) {
        Particle& particle = particles_[turn % particles_.size()];
        for (std::size_t task = 0; task < extents_.size(); ++task) {
            const double own = cognitive * random.uniform() *
                               (particle.best_position[task] - particle.position[task]);
            const double shared =
                social * random.uniform() *
                (particles_[leader_].best_position[task] - particle.position[task]);
            particle.velocity[task] = std::clamp(inertia * particle.velocity[task] + own + shared,
                                                 -pace * extent(task), pace * extent(task));
            particle.position[task] += particle.velocity[task];
        }
        settle(particle);
    }
}

} // namespace lotka::policies
