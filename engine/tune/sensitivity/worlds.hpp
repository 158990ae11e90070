#pragma once

#include "engine/tune/sensitivity/plan.hpp"

namespace lotka::sensitivity {

/// Values for the knobs, and the draws to meet with them.
struct World {
    tune::Position position;
    std::size_t replication;
};

/// Saltelli's design on scrambled Sobol points, `Plan::worldsPerSample` for each sample in turn.
/// It depends only on the number of knobs and the seed, and a plan with fewer samples has the first
/// of one with more.
std::vector<World> worldsOf(const Plan& plan);

tune::Setting settingOf(const Plan& plan, const World& world);

} // namespace lotka::sensitivity
