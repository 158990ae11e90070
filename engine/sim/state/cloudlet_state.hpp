#pragma once

#include "engine/workload/column.hpp"

#include <cstdint>
#include <vector>

namespace lotka {

/// Where a cloudlet is, in the order of its life. An interruption takes it back to `AtBroker`. A
/// planned task has its VM early, but goes no further than `Held` until it is admitted.
enum class CloudletState : std::uint8_t {
    Expected,  ///< It has yet to arrive.
    Held,      ///< The admission policy holds it.
    AtBroker,  ///< It is admitted, and has neither a scheduler nor a VM.
    Outbound,  ///< It is on its trip to a datacenter's scheduler.
    Queued,    ///< It is in a scheduler's queue or batch.
    InTransit, ///< It has a VM, and waits for its data, its trip there or the boot.
    OnVm,      ///< It waits for PEs, or for its turn in a plan.
    Running,
    Calling,   ///< It waits for its calls: a request, or a call that has done its own work.
    Returning, ///< It has run, and its answer is on its way to its user.
    Completed,
    Rejected,
    Unfinished,
};

constexpr bool hasEnded(CloudletState state) {
    return state >= CloudletState::Completed;
}

/// True from its arrival until it has run or is given up.
constexpr bool isPresent(CloudletState state) {
    return state != CloudletState::Expected && state < CloudletState::Calling;
}

/// True if it is present, and past admission.
constexpr bool isAdmitted(CloudletState state) {
    return isPresent(state) && state != CloudletState::Held;
}

/// How far each cloudlet of a run has come. Lifecycle alone writes it.
struct CloudletProgress {
    explicit CloudletProgress(std::size_t cloudlets) : state(cloudlets) { add(cloudlets); }

    void add(std::size_t more) {
        attempt.append(1, more);
        state.resize(attempt.size(), CloudletState::Expected);
        interruptions.append(0, more);
        share_left.append(1.0, more);
    }

    /// Clears the position of a cloudlet that is over, for a new one with this much to do.
    void reset(std::size_t cloudlet, double whole) {
        attempt.change(cloudlet, 1);
        interruptions.change(cloudlet, 0);
        share_left.change(cloudlet, whole);
    }

    /// True if no cloudlet has been interrupted, or lengthened by checkpoints.
    bool isPlain() const { return !interruptions.varies() && !share_left.varies(); }

    std::vector<CloudletState> state;
    Column<std::uint32_t> attempt;       ///< Counts from 1, and rises when its work is lost.
    Column<std::uint32_t> interruptions; ///< How often it was stopped while it ran.
    Column<double> share_left; ///< The share of its length left at its latest interruption.
};

} // namespace lotka
