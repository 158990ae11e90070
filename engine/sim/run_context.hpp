#pragma once

#include "engine/sim/heartbeat.hpp"
#include "engine/sim/meters/meters.hpp"
#include "engine/sim/policy_factory.hpp"

namespace lotka {

/// All that the results of a run are worked out from. A copy can be closed and measured while the
/// run goes on.
struct Books {
    Books(RunState at_start, const Recording& recording)
        : state(std::move(at_start)), meters({state, results, recording}) {}
    Books(const Books& other) : state(other.state), results(other.results), meters(other.meters) {
        meters.attachTo(state, results);
    }
    Books& operator=(const Books&) = delete;

    /// Lets time pass, and returns the latest time that counts as the same instant.
    double moveTo(double time_s) {
        const double before_s = state.now;
        state.now = std::max(before_s, time_s);
        meters.note(change::TimePassed{state.now - before_s});
        return state.now * same_instant;
    }

    RunState state;
    Results results;
    Meters meters;
};

/// What every part of one run shares.
struct RunContext : Books {
    RunContext(const Scenario& scenario, Workload workload, RunOptions of_run)
        : Books({scenario, std::move(workload), of_run.pause != nullptr}, of_run.recording),
          options(std::move(of_run)),
          journal(options.recording.samples > 0 ? &results : nullptr, &results.warnings),
          policies(scenario, journal, state.now, options), heartbeat(state, options, results) {}
    RunContext(const RunContext&) = delete;
    RunContext& operator=(const RunContext&) = delete;

    const RunOptions options;
    Journal journal;
    PolicyFactory policies;
    Heartbeat heartbeat;
};

} // namespace lotka
