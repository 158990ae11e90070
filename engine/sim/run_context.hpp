#pragma once

#include "engine/sim/heartbeat.hpp"
#include "engine/sim/meters/meters.hpp"
#include "engine/sim/policy_factory.hpp"

namespace lotka {

/// What every part of one run shares.
struct RunContext {
    RunContext(const Scenario& scenario, Workload workload, RunOptions of_run)
        : options(std::move(of_run)), state(scenario, std::move(workload)),
          meters({state, results, options.recording}),
          journal(options.recording.samples > 0 ? &results : nullptr, &results.warnings),
          policies(scenario, journal, state.now, options), heartbeat(state, options, results) {}
    RunContext(const RunContext&) = delete;
    RunContext& operator=(const RunContext&) = delete;

    const RunOptions options;
    RunState state;
    Results results;
    Meters meters;
    Journal journal;
    PolicyFactory policies;
    Heartbeat heartbeat;
};

} // namespace lotka
