#pragma once

#include "engine/sim/state/run_state.hpp"

/// What the simulator tells its meters. Each is noted just after it has happened, at `now`. A
/// Demand is copied, so that the event loop need not keep its own in memory.
namespace lotka::change {

struct TimePassed {
    double seconds;
};

/// A cloudlet has been added during the run. It has yet to arrive.
struct Born {
    CloudletId cloudlet;
};

/// A cloudlet has passed from one state to another. Every change of its state is a Transition.
struct Transition {
    Demand demand;
    double arrival_s;
    CloudletState from, to;
    const Vm* vm = nullptr; ///< Set as it starts, stops or finishes running, but not at a cut-off.
    bool is_first_start = false;

    bool starts() const { return to == CloudletState::Running; }
    bool finishes() const {
        return from == CloudletState::Running && to >= CloudletState::Calling &&
               to <= CloudletState::Completed;
    }
};

/// A plain cloudlet or a request has ended. This is noted once for each, after its last Transition.
struct Ended {
    CloudletId cloudlet;
    double arrival_s;
    Status status;
    std::uint32_t datacenter = 0; ///< Where it ran, if it completed.
    double out_s = 0, back_s = 0; ///< The time on its trips, if it completed.
    std::uint32_t reason = 0;     ///< In `Results::reasons`: why it did not complete.
    bool is_cut_off = false;      ///< Only the end of the run stopped it.
    double executed_s = 0;        ///< Of a request that completed: that of its answered try.

    bool completed() const { return status == Status::Completed; }
};

/// Noted for a call in place of Ended, so that the meters of requests never hear of it.
struct CallEnded {
    Ended ended;
};

/// A try has been sent.
struct Tried {
    CloudletId call;
};

/// A call's answer has reached its sender, and is the last that the sender's step waits for.
struct Answered {
    CloudletId call;
};

struct TimedOut {
    CloudletId call;
};

/// Work that was behind a call's answer, or behind those that it had, will serve no request.
struct Wasted {
    CloudletId call;
    double work_mi;
    bool is_unheard_answer; ///< The call completed, but its sender had stopped waiting.
};

/// A cloudlet is with one datacenter's scheduler, or with none.
struct Routed {
    CloudletId cloudlet;
    std::optional<std::uint32_t> datacenter;
};

/// The queue of one datacenter's scheduler asks for `more_pes` than before.
struct Queued {
    CloudletId cloudlet;
    std::uint32_t datacenter;
    int more_pes;
};

struct Assigned {
    Demand demand;
    const Vm& vm;
};

/// `demand` is what is left to do.
struct Unassigned {
    Demand demand;
    const Vm& vm;
};

/// A caller has given its place back.
struct PlaceLeft {
    const Vm& vm;
};

/// A task waits for its parents' data.
struct DataAwaited {
    CloudletId cloudlet;
    VmId vm;
    double from_s, to_s;
};

/// Follows the Transition of a cloudlet whose VM is being lost.
struct WorkLost {
    CloudletId cloudlet;
    const Vm& vm;
    double work_mi; ///< The PE-MI that it had not saved.
};

struct VmLost {
    const Vm& vm;
};

/// A host has gone down or come back.
struct HostToggled {
    std::uint32_t host;
};

/// A host's state has changed, and `more` hosts are leased than before: 1, -1 or 0.
struct HostLeased {
    std::uint32_t host;
    int more;
};

/// A worker has begun to wait for a host scaler, or with `more` at -1 has ceased to.
struct Pending {
    const Vm& vm;
    int more;
};

/// A tenant has arrived and been turned away.
struct VmRejected {
    std::uint32_t group;
    Stay stay;
    double asked_mips;
};

/// A ready worker has another size, and its host has reserved that.
struct Resized {
    const Vm& vm;
    VmSpec before;

    double moreMips() const { return vm.capacityMips() - before.capacityMips(); }
};

/// A balancer moved a waiting cloudlet.
struct Moved {
    VmId from, to;
};

/// A cloudlet's input or output, or a parent's data for it, begins to cross a datacenter's link.
struct Transferred {
    std::uint32_t datacenter;
    double mb;
};

struct VmChanged {
    const Vm& vm;
    VmState from;
};

/// A VM is granted `more_mips` than before.
struct UseChanged {
    const Vm& vm;
    double more_mips;
};

/// A tenant's load has changed, or it has begun or ceased to ask for it.
struct LoadChanged {
    const Vm& vm;
};

/// Follows the UseChanged of a VM that is draining.
struct DrainChanged {
    const Vm& vm;
    double more_mips;
};

struct SparesChanged {
    std::uint32_t group;
    int more;
};

/// A host has `more` VMs of this size than before.
struct Reserved {
    std::uint32_t host;
    int more;
    const VmSpec& spec;
};

/// A host's CPU has been shared out anew.
struct HostShared {
    std::uint32_t host;
    HostUse before;
};

/// A VM has been reserved on its target.
struct MoveBegan {
    const Vm& vm;
};

struct MoveEnded {
    const Vm& vm;
    bool has_arrived;
};

/// The RAM of `more` VMs than before is being copied to a host.
struct Receiving {
    std::uint32_t host;
    int more;
};

/// A planner has taken a batch.
struct Planned {
    std::span<const CloudletId> batch;
};

/// A decision changed the VMs.
struct Scaled {
    std::optional<std::uint32_t> service;
};

} // namespace lotka::change
