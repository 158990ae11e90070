#pragma once

#include "engine/sim/cloudlets/deliveries.hpp"

namespace lotka {

/// The ends of running cloudlets, which may free their children.
class Completions {
public:
    static constexpr EventKind event_kind{.is_stated = false, .is_work = true};

    Completions(RunContext& run, Executor& executor, Deliveries& deliveries)
        : run_(run), executor_(executor), deliveries_(deliveries) {}

    Pace pace() const { return executor_.pace(); }
    double nextEvent() const { return executor_.nextFinish(); }

    void advance(double until_s) {
        executor_.finishUntil(until_s, [&](CloudletId cloudlet) {
            run_.heartbeat();
            deliveries_.completed(cloudlet);
        });
    }

private:
    RunContext& run_;
    Executor& executor_;
    Deliveries& deliveries_;
};

} // namespace lotka
