#pragma once

#include "engine/sim/cloudlets/deliveries.hpp"

namespace lotka {

/// Gives calls, and the requests of closed loops, their positions, and takes those back for others.
/// One is forgotten once it is over and all its callees are forgotten, so a call can always reach
/// its caller and its request.
class CallTree {
public:
    CallTree(RunContext& run, Deliveries& deliveries)
        : state_(run.state), lifecycle_(run), deliveries_(deliveries) {}

    /// Adds a cloudlet that will arrive at `time_s`, as the first callee of `call.caller` if it has
    /// one. References to calls do not survive this.
    CloudletId add(const Call& call, const NewCloudlet& born, double time_s) {
        const CloudletId cloudlet = takePosition();
        Call& added = state_.callOf(cloudlet) = call;
        state_.calls.made += isCall(born.kind) ? 1 : 0;
        state_.calls.open += isCall(born.kind) ? 1 : 0;
        if (hasRecord(call.caller)) {
            added.next = std::exchange(state_.callOf(call.caller).first_callee, cloudlet);
            if (added.next != no_cloudlet)
                state_.callOf(added.next).previous = cloudlet;
        }
        lifecycle_.add(cloudlet, born, time_s);
        return cloudlet;
    }

    /// Nothing more will happen to this call or request.
    void close(CloudletId cloudlet) {
        if (!hasRecord(cloudlet))
            return;
        Call& closed = state_.callOf(cloudlet);
        closed.stage = Call::Stage::Over;
        state_.calls.open -= closed.caller != no_cloudlet ? 1 : 0;
        while (hasRecord(cloudlet) && isForgettable(cloudlet))
            cloudlet = forget(cloudlet);
    }

    /// Calls `visit` with each callee. It may close them.
    void forEachCallee(CloudletId caller, const auto& visit) {
        for (CloudletId callee = state_.callOf(caller).first_callee; callee != no_cloudlet;)
            visit(std::exchange(callee, state_.callOf(callee).next));
    }

    /// Makes the forgotten positions free. Call it only when no other part still has to speak of
    /// their cloudlets, as FinishNotices has until the end of an instant.
    void recycle() {
        const Trips& trips = deliveries_.trips();
        while (!forgotten_.empty() && !(trips.areOn() && trips.isUnderWay(forgotten_.front())))
            free_.push_back(forgotten_.take());
    }

private:
    bool hasRecord(CloudletId cloudlet) const {
        return cloudlet >= state_.workload.drawn && cloudlet != no_cloudlet;
    }

    /// A request that the caller of a Simulation added keeps its position.
    bool isForgettable(CloudletId cloudlet) const {
        const Call& call = state_.callOf(cloudlet);
        return call.stage == Call::Stage::Over && call.first_callee == no_cloudlet &&
               (call.caller != no_cloudlet || call.user != no_user);
    }

    /// Returns its caller.
    CloudletId forget(CloudletId cloudlet) {
        const Call& call = state_.callOf(cloudlet);
        if (call.next != no_cloudlet)
            state_.callOf(call.next).previous = call.previous;
        if (call.previous != no_cloudlet)
            state_.callOf(call.previous).next = call.next;
        else if (hasRecord(call.caller))
            state_.callOf(call.caller).first_callee = call.next;
        forgotten_.push(cloudlet);
        return call.caller;
    }

    CloudletId takePosition() {
        if (state_.workload.known >= next_check_) [[unlikely]]
            refuseTooMany();
        if (free_.empty()) [[unlikely]]
            return extend();
        const CloudletId cloudlet = free_.back();
        free_.pop_back();
        deliveries_.forget(cloudlet);
        return cloudlet;
    }

    CloudletId extend();
    void refuseTooMany();

    RunState& state_;
    Lifecycle lifecycle_;
    Deliveries& deliveries_;
    Fifo<CloudletId> forgotten_;
    std::vector<CloudletId> free_;
    std::size_t next_check_ = 0; ///< The number of cloudlets at which to look at the limits again.
};

} // namespace lotka
