#pragma once

#include "engine/core/cancel.hpp"
#include "engine/sim/loop/policy_factory.hpp"
#include "engine/sim/meters/meters.hpp"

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
        : Books({scenario, std::move(workload), of_run.replication, of_run.pause != nullptr,
                 of_run.recording.accounts},
                of_run.recording),
          options(std::move(of_run)), journal(results, options.recording.samples > 0),
          policies(scenario, journal, state.now, options) {}
    RunContext(const RunContext&) = delete;
    RunContext& operator=(const RunContext&) = delete;

    /// Call at each event. Now and then it looks for a Stop, and shows the observer the run so far.
    void heartbeat() {
        if (--events_to_report_ == 0)
            report();
    }

    const RunOptions options;
    Journal journal;
    PolicyFactory policies;

private:
    [[gnu::noinline, gnu::cold]] void report() {
        events_to_report_ = 256;
        throwIfStopped(options.stop);
        if (options.observer)
            options.observer(results, state.cut_s ? state.now / *state.cut_s : shareCompleted());
    }
    double shareCompleted() const {
        auto all =
            static_cast<double>(state.has_calls ? state.workload.drawn : state.workload.size());
        for (const Source& source : state.scenario.workload)
            all += source.isClosedLoop() ? source.settings.numberOr("count", infinity) : 0;
        return std::min(static_cast<double>(state.completed()) / all, 1.0);
    }

    int events_to_report_ = 256;
};

} // namespace lotka
