#include "engine/sim/cloudlets/lifecycle.hpp"

namespace lotka {

void Lifecycle::stop(CloudletId cloudlet, const Vm& vm, double share_left,
                     const Interruption& how) {
    RunState& state = books_.state;
    CloudletProgress& progress = state.cloudlets;
    progress.interruptions.set(cloudlet, progress.interruptions[cloudlet] + 1);
    progress.share_left.set(cloudlet, how.is_loss
                                          ? Checkpoints(state, cloudlet).leftAfterLoss(share_left)
                                          : share_left);
    const Demand left = state.demandOf(cloudlet);
    pass({left, arrivalOf(cloudlet), CloudletState::Running, CloudletState::AtBroker, &vm},
         Pace::Fast);
    if (!how.is_loss)
        return;
    progress.attempt.set(cloudlet, progress.attempt[cloudlet] + 1);
    note(change::WorkLost{cloudlet, vm,
                          std::max(0.0, left.share_left - share_left) * left.length_mi * left.pes});
}

[[gnu::noinline]] void Lifecycle::end(CloudletId cloudlet, Status status, const std::string& reason,
                                      bool is_cut_off) {
    // A task that still waits for a parent arrives as it ends.
    if (RunState& state = books_.state;
        status == Status::Unfinished && state.stateOf(cloudlet) == CloudletState::Expected)
        state.workload.arrival_s.set(cloudlet, state.now);
    move(cloudlet,
         status == Status::Rejected ? CloudletState::Rejected : CloudletState::Unfinished);
    note(change::Ended{.cloudlet = cloudlet,
                       .arrival_s = arrivalOf(cloudlet),
                       .status = status,
                       .reason = books_.meters.numberOf(reason, books_.results),
                       .is_cut_off = is_cut_off});
}

void Lifecycle::endWithDescendants(CloudletId cloudlet, Status status, const std::string& reason,
                                   const std::function<void(CloudletId)>& before_end) {
    const RunState& state = books_.state;
    const Workload& workload = state.workload;
    before_end(cloudlet);
    end(cloudlet, status, reason);
    if (!workload.isTask(cloudlet))
        return;
    const std::string consequence =
        "it depends on task " + workload.idOf(cloudlet) +
        (state.cloudlets.interruptions[cloudlet] > 0 ? ", which never finished"
                                                     : ", which never ran");
    for (std::vector<CloudletId> open{cloudlet}; !open.empty();) {
        const CloudletId task = open.back();
        open.pop_back();
        for (const Link& link : workload.taskOf(task).children) {
            const CloudletId child = workload.runOf(task).first + link.task;
            if (hasEnded(state.stateOf(child)))
                continue;
            before_end(child);
            end(child, Status::Unfinished, consequence);
            open.push_back(child);
        }
    }
}

} // namespace lotka
