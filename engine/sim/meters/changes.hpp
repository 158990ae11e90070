#pragma once

#include "engine/sim/run_state.hpp"

/// What the simulator tells its meters. Each is noted just after it has happened, at `now`. A
/// Demand is copied, so that the event loop need not keep its own in memory.
namespace lotka::change {

struct TimePassed {
    double seconds;
};

/// A cloudlet is present from now.
struct Entered {
    Demand demand;
    double arrival_s;
};

/// A present cloudlet is gone without having completed.
struct Left {
    Demand demand;
};

/// The admission policy holds `more` cloudlets than before.
struct Held {
    int more;
};

/// A cloudlet is with one datacenter's scheduler, or with none.
struct Routed {
    CloudletId cloudlet;
    std::optional<std::uint32_t> datacenter;
};

/// The queue of one datacenter's scheduler asks for `more_pes` than before.
struct Queued {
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

/// A task waits for its parents' data.
struct DataAwaited {
    CloudletId cloudlet;
    VmId vm;
    double from_s, to_s;
};

struct Started {
    CloudletId cloudlet;
    bool is_first;
    const Vm& vm;
};

/// A running cloudlet was stopped short of its end.
struct Interrupted {
    CloudletId cloudlet;
    const Vm& vm;
};

/// Follows the Interrupted of a cloudlet whose VM is being lost.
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

/// A balancer moved a waiting cloudlet.
struct Moved {
    VmId from, to;
};

struct Completed {
    CloudletId cloudlet;
    int pes;
    const Vm& vm;
    double arrival_s, finish_s;
};

/// Where the scenario has trips: the answer of a completed cloudlet is back with its user.
struct Answered {
    CloudletId cloudlet;
    std::uint32_t datacenter;
    double arrival_s, answered_s;
    double out_s, back_s; ///< The time on its trips.
};

/// A cloudlet's input or output, or a parent's data for it, begins to cross a datacenter's link.
struct Transferred {
    std::uint32_t datacenter;
    double mb;
};

/// A cloudlet ended as rejected or unfinished.
struct TurnedAway {
    CloudletId cloudlet;
    Status status;
    std::uint32_t reason; ///< In `Results::reasons`.
    bool is_cut_off;      ///< Only the end of the run, at `duration_s`, stopped it.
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
struct Scaled {};

} // namespace lotka::change
