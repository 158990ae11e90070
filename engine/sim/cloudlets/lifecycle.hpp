#pragma once

#include "engine/sim/cloudlets/checkpoints.hpp"
#include "engine/sim/meters/meters.hpp"

namespace lotka {

/// What an interruption does to a cloudlet that is running.
struct Interruption {
    bool keeps_progress = true; ///< If not, its next start is a new attempt, from its checkpoint.
    double stall_s = 0;         ///< For so long nothing advances on the VM.
    bool is_loss = false;       ///< Its VM is being lost.
};

/// Takes cloudlets from one state to the next, and tells the meters. It is only a handle, so each
/// part keeps its own copy.
class Lifecycle {
public:
    Lifecycle(RunState& state, Meters& meters) : state_(state), meters_(meters) {}

    template <class Change>
    void note(const Change& change, Pace pace = Pace::Fast) {
        meters_.note(change, pace);
    }

    /// It is present from now.
    void enter(const Demand& demand, Pace pace = Pace::Fast) {
        set(demand.cloudlet, CloudletState::AtBroker);
        note(change::Entered{demand, state_.now}, pace);
    }
    void hold(CloudletId cloudlet) {
        set(cloudlet, CloudletState::Held);
        note(change::Held{1});
    }
    void release(CloudletId cloudlet) {
        set(cloudlet, CloudletState::AtBroker);
        note(change::Held{-1});
    }
    void sendOut(CloudletId cloudlet) { set(cloudlet, CloudletState::Outbound); }
    // A planner queues a workflow's first task for all of them, whatever that task's own state.
    void queue(CloudletId cloudlet) {
        move(cloudlet, CloudletState::AtBroker, CloudletState::Queued);
    }
    void dequeue(CloudletId cloudlet) {
        move(cloudlet, CloudletState::Queued, CloudletState::AtBroker);
    }
    /// It is back from a trip, or off its VM. That leaves a planned task alone that has yet to
    /// arrive.
    void takeBack(CloudletId cloudlet) {
        if (isAdmitted(state_.stateOf(cloudlet)))
            set(cloudlet, CloudletState::AtBroker);
    }
    void send(CloudletId cloudlet) { set(cloudlet, CloudletState::InTransit); }
    void waitOnVm(CloudletId cloudlet) { set(cloudlet, CloudletState::OnVm); }

    void start(CloudletId cloudlet, const Vm& vm, Pace pace = Pace::Fast) {
        set(cloudlet, CloudletState::Running);
        const bool is_first = pace == Pace::Plain || state_.cloudlets.interruptions[cloudlet] == 0;
        note(change::Started{cloudlet, is_first, vm}, pace);
    }
    /// It was running, and had `share_left` of its length to go.
    void stop(CloudletId cloudlet, const Vm& vm, double share_left, const Interruption& how) {
        CloudletProgress& progress = state_.cloudlets;
        progress.interruptions.set(cloudlet, progress.interruptions[cloudlet] + 1);
        const double to_do = how.keeps_progress
                                 ? share_left
                                 : Checkpoints(state_, cloudlet).leftAfterLoss(share_left);
        progress.share_left.set(cloudlet, to_do);
        if (!how.keeps_progress)
            progress.attempt.set(cloudlet, progress.attempt[cloudlet] + 1);
        set(cloudlet, CloudletState::AtBroker);
        note(change::Interrupted{cloudlet, vm});
        if (how.is_loss)
            note(change::WorkLost{cloudlet, vm,
                                  std::max(0.0, to_do - share_left) *
                                      state_.workload.length_mi[cloudlet] *
                                      state_.workload.pes[cloudlet]});
    }
    void complete(CloudletId cloudlet, int pes, const Vm& vm, Pace pace = Pace::Fast) {
        set(cloudlet, CloudletState::Completed);
        note(change::Completed{cloudlet, pes, vm, state_.workload.arrival_s[cloudlet], state_.now},
             pace);
    }

    void sendAnswer() { ++state_.cloudlets.answers_due; }
    void receiveAnswer() { --state_.cloudlets.answers_due; }

    /// Ends a cloudlet that is not running as rejected or unfinished.
    void turnAway(CloudletId cloudlet, Status status, const std::string& reason,
                  bool is_cut_off = false) {
        if (state_.stateOf(cloudlet) == CloudletState::Held)
            release(cloudlet);
        if (isPresent(state_.stateOf(cloudlet)))
            note(change::Left{state_.demandOf(cloudlet)});
        set(cloudlet,
            status == Status::Rejected ? CloudletState::Rejected : CloudletState::Unfinished);
        note(change::TurnedAway{cloudlet, status, meters_.numberOfReason(reason), is_cut_off});
    }

private:
    void set(CloudletId cloudlet, CloudletState state) { state_.cloudlets.state[cloudlet] = state; }
    void move(CloudletId cloudlet, CloudletState from, CloudletState to) {
        if (state_.stateOf(cloudlet) == from)
            set(cloudlet, to);
    }

    RunState& state_;
    Meters& meters_;
};

} // namespace lotka
