#pragma once

#include "engine/sim/cloudlets/deliveries.hpp"

namespace lotka {

/// The ends of running cloudlets, which may free their children.
class Completions {
public:
    static constexpr EventKind event_kind{.is_stated = false, .is_work = true};

    Completions(Executor& executor, Deliveries& deliveries, Heartbeat& heartbeat)
        : executor_(executor), deliveries_(deliveries), heartbeat_(heartbeat) {}

    Pace pace() const { return executor_.pace(); }
    double nextEvent() const { return executor_.nextFinish(); }

    void advance(double until_s) {
        executor_.finishUntil(until_s, [&](CloudletId cloudlet) {
            heartbeat_();
            deliveries_.completed(cloudlet);
        });
    }

private:
    Executor& executor_;
    Deliveries& deliveries_;
    Heartbeat& heartbeat_;
};

} // namespace lotka
