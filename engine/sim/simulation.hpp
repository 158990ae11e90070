#pragma once

#include "engine/sim/policy.hpp"

#include <functional>

namespace lotka {

struct RunOptions {
    std::size_t replication = 0;
    Recording recording;
    std::stop_token stop;
    /// Called now and then on the run's thread, with what is recorded so far and the share of
    /// cloudlets that have completed, or of `duration_s` that has passed.
    std::function<void(const Results& so_far, double done)> observer;
};

/// A pure function of the scenario and the replication. Throws Cancelled when stopped, and
/// InputError if a policy misbehaves or a limit is passed.
Results simulate(const Scenario& scenario, const RunOptions& options = {});

} // namespace lotka
