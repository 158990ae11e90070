#include "engine/sim/cloudlets/cutoff.hpp"

namespace lotka {

void Cutoff::cut() {
    for (Vm& vm : state_.vms)
        deliveries_.interruptAll(vm, {.keeps_progress = false});
    const std::string not_done = "it was not done when the run ended at duration_s";
    Workload& workload = state_.workload;
    for (CloudletId cloudlet = 0; cloudlet < workload.size(); ++cloudlet) {
        if (workload.originOf(cloudlet) > time_s_ * same_instant)
            return; // Neither it nor any after it has arrived.
        if (hasEnded(state_.stateOf(cloudlet)) && !deliveries_.trips().isAnswering(cloudlet))
            continue;
        // As when a parent is lost, a task that waits for one arrives as it ends.
        if (state_.stateOf(cloudlet) == CloudletState::Expected)
            workload.arrival_s.set(cloudlet, time_s_);
        lifecycle_.turnAway(cloudlet, Status::Unfinished, not_done, true);
    }
}

} // namespace lotka
