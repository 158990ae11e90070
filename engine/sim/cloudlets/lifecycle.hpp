#pragma once

#include "engine/sim/failures/checkpoints.hpp"
#include "engine/sim/loop/run_context.hpp"

namespace lotka {

/// What an interruption does to a cloudlet that is running.
struct Interruption {
    bool is_loss = false; ///< Its VM is lost, so it starts a new attempt from its checkpoint.
    double stall_s = 0;   ///< For so long nothing advances on the VM.
};

/// The only writer of a cloudlet's state. It tells the meters of every Transition, and of every
/// end. It holds no state, so each part keeps its own copy.
class Lifecycle {
public:
    explicit Lifecycle(Books& books) : books_(books) {}

    void note(const auto& change, auto... pace) { books_.meters.note(change, pace...); }

    /// Makes a cloudlet that will arrive at `time_s`.
    CloudletId add(const NewCloudlet& born, double time_s) {
        const CloudletId cloudlet = books_.state.workload.add(born, time_s);
        books_.state.cloudlets.add(1);
        books_.state.cloudlets.share_left.set(cloudlet,
                                              Checkpoints(books_.state, cloudlet).whole());
        note(change::Born{cloudlet});
        return cloudlet;
    }
    void arrive(const Demand& demand, Pace pace = Pace::Fast) {
        pass({demand, books_.state.now, CloudletState::Expected, CloudletState::AtBroker}, pace);
    }
    /// Takes a present cloudlet to any state in which it does not run.
    void move(CloudletId cloudlet, CloudletState to, Pace pace = Pace::Fast) {
        pass({books_.state.demandOf(cloudlet, pace), arrivalOf(cloudlet),
              books_.state.stateOf(cloudlet), to},
             pace);
    }
    void start(const Demand& demand, const Vm& vm, Pace pace) {
        const RunState& state = books_.state;
        pass({demand, arrivalOf(demand.cloudlet), state.stateOf(demand.cloudlet),
              CloudletState::Running, &vm,
              pace == Pace::Plain || state.cloudlets.interruptions[demand.cloudlet] == 0},
             pace);
    }
    /// Stops a running cloudlet that has `share_left` of its length to go.
    void stop(CloudletId cloudlet, const Vm& vm, double share_left, const Interruption& how);
    /// A running cloudlet has done its work. If its answer travels, `complete` follows later.
    void finish(const Demand& demand, const Vm& vm, Pace pace) {
        const double arrival_s = arrivalOf(demand.cloudlet);
        if (pace != Pace::Plain && books_.state.answers_travel) [[unlikely]]
            return pass({demand, arrival_s, CloudletState::Running, CloudletState::Returning, &vm},
                        pace);
        pass({demand, arrival_s, CloudletState::Running, CloudletState::Completed, &vm}, pace);
        note(change::Ended{demand.cloudlet, arrival_s, Status::Completed, vm.datacenter}, pace);
    }
    /// The answer of a `Returning` cloudlet is back, after so long on its trips.
    void complete(CloudletId cloudlet, std::uint32_t datacenter, double out_s, double back_s) {
        move(cloudlet, CloudletState::Completed);
        note(change::Ended{cloudlet, arrivalOf(cloudlet), Status::Completed, datacenter, out_s,
                           back_s});
    }

    /// Ends one cloudlet as rejected or unfinished.
    void end(CloudletId cloudlet, Status status, const std::string& reason,
             bool is_cut_off = false);
    /// Also ends the tasks that depend on the cloudlet. Each is passed to `before_end` first.
    void endWithDescendants(CloudletId cloudlet, Status status, const std::string& reason,
                            const std::function<void(CloudletId)>& before_end);

private:
    double arrivalOf(CloudletId cloudlet) const {
        return books_.state.workload.arrival_s[cloudlet];
    }
    void pass(const change::Transition& transition, Pace pace) {
        books_.state.cloudlets.state[transition.demand.cloudlet] = transition.to;
        note(transition, pace);
    }

    Books& books_;
};

} // namespace lotka
