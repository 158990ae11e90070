#pragma once

#include "engine/workload/column.hpp"

#include <cstdint>
#include <vector>

namespace lotka {

/// Where a cloudlet is, in the order of its life. An interruption takes it back to `AtBroker`. A
/// planned task has its VM early, but goes no further than `Held` until it is admitted.
enum class CloudletState : std::uint8_t {
    Expected,  ///< It has yet to arrive.
    Held,      ///< By the admission policy.
    AtBroker,  ///< Admitted, and with no scheduler or VM.
    Outbound,  ///< On its trip to a datacenter's scheduler.
    Queued,    ///< In a scheduler's queue or batch.
    InTransit, ///< It has a VM, and waits for its data, its trip there or the boot.
    OnVm,      ///< It waits for PEs, or for its turn in a plan.
    Running,
    Completed, ///< Its answer may still be on its way.
    Rejected,
    Unfinished,
};

constexpr bool hasEnded(CloudletState state) {
    return state >= CloudletState::Completed;
}

constexpr bool isPresent(CloudletState state) {
    return state != CloudletState::Expected && !hasEnded(state);
}

/// Present, and past admission.
constexpr bool isAdmitted(CloudletState state) {
    return state >= CloudletState::AtBroker && !hasEnded(state);
}

/// How far each cloudlet of a run has come. Lifecycle alone writes it.
struct CloudletProgress {
    explicit CloudletProgress(std::size_t cloudlets) : state(cloudlets, CloudletState::Expected) {
        attempt.append(1, cloudlets);
        interruptions.append(0, cloudlets);
        share_left.append(1.0, cloudlets);
    }

    /// No cloudlet has been interrupted, or lengthened by checkpoints.
    bool isPlain() const { return !interruptions.varies() && !share_left.varies(); }

    std::vector<CloudletState> state;
    Column<std::uint32_t> attempt;       ///< From 1. Losing its work begins the next.
    Column<std::uint32_t> interruptions; ///< Times that it was stopped while it ran.
    Column<double> share_left;           ///< Of its length, as of its latest interruption.
    std::size_t answers_due = 0;         ///< Of completed cloudlets.
};

} // namespace lotka
