#pragma once

#include "engine/core/containers/thin.hpp"
#include "engine/sim/loop/run_context.hpp"

namespace lotka {

class Brokers;

/// Samples the state at even times. Without a `sample_s`, the gap is a power of two that doubles
/// whenever the timeline is full, so a run of any length gives a bounded number of samples.
class Recorder {
public:
    Recorder(const RunContext& run, const Brokers& brokers);

    double nextEvent() const { return next_s_; }

    /// Call before the events at `time_s`: the state has held since the previous ones.
    void sampleBefore(Books& books, double time_s) {
        if (next_s_ < time_s)
            catchUp(books, time_s);
    }

    /// Call at the end of the run.
    void finish(Books& books);

private:
    void catchUp(Books& books, double time_s);
    LoadSample loadSample(const RunState& state, Results& results) const;

    const Brokers& brokers_;
    Recording recording_;
    Thinner load_thinner_; ///< Thins `Results::loads` if `sample_s` makes the timeline long.
    double gap_s_;
    double next_s_;
};

} // namespace lotka
