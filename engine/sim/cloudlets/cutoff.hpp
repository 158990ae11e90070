#pragma once

#include "engine/sim/cloudlets/deliveries.hpp"

namespace lotka {

/// The end of a run at `duration_s`.
class Cutoff {
public:
    static constexpr EventKind event_kind{.is_stated = true, .is_work = false};

    Cutoff(RunState& state, Lifecycle lifecycle, Deliveries& deliveries)
        : state_(state), lifecycle_(lifecycle), deliveries_(deliveries),
          time_s_(state.scenario.duration_s.value_or(infinity)) {}

    static Pace pace() { return Pace::Plain; }
    double nextEvent() const { return time_s_; }
    /// It only makes an instant. The cut comes once nothing more is due at that.
    void advance(double /*until_s*/) {}

    /// Ends every cloudlet that has arrived and is not done as unfinished.
    void cut();

private:
    RunState& state_;
    Lifecycle lifecycle_;
    Deliveries& deliveries_;
    double time_s_;
};

} // namespace lotka
