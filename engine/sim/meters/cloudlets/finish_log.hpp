#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Adds each plain cloudlet or call that completes to `RunState::untold`. FinishNotices switches it
/// on.
class FinishLog : public Meter {
public:
    using Meter::Meter;

    static bool isOn() { return false; }

    void on(const change::Transition& passed) {
        if (passed.is_first_start)
            stays_[passed.demand.cloudlet].start_s = state_->now;
        else if (passed.finishes())
            stays_[passed.demand.cloudlet].vm = passed.vm->id;
    }

    void on(const change::Ended& ended) {
        if (const Stay stay = stays_[ended.cloudlet];
            ended.completed() && !state_->workload.isRequest(ended.cloudlet))
            state_->untold.push_back({ended.cloudlet, stay.vm, ended.datacenter, stay.start_s});
    }
    void on(const change::CallEnded& call) { on(call.ended); }

private:
    struct Stay {
        double start_s = absent;
        VmId vm = no_vm;
    };

    ById<Stay> stays_; ///< By cloudlet.
};

} // namespace lotka
