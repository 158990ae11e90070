#pragma once

#include "engine/sim/agenda.hpp"
#include "engine/sim/executor.hpp"

namespace lotka {

/// Gets an assigned cloudlet onto its VM once it may run there: when its parents have finished, it
/// has been admitted, their data has arrived and the VM has booted.
class Deliveries {
public:
    Deliveries(World& world, Executor& executor, Ledger& ledger)
        : world_(world), executor_(executor), ledger_(ledger) {}

    /// Call once, after the executor knows whether it keeps plans.
    void prepare();

    /// Whether every cloudlet may run as soon as it has a VM.
    bool areImmediate() const { return states_.empty(); }

    void assign(const Demand& demand, Vm& vm) {
        executor_.assign(demand, vm);
        if (areImmediate()) [[likely]]
            executor_.deliver(demand, vm);
        else
            assigned(demand.cloudlet, vm);
    }
    void admitted(CloudletId cloudlet) {
        if (!areImmediate())
            markAdmitted(cloudlet);
    }
    void completed(CloudletId cloudlet) {
        if (world_.workload.isTask(cloudlet))
            freeChildren(cloudlet);
    }
    /// The cloudlet has ended without running, so its descendants end too.
    void lost(CloudletId cloudlet);
    bool isLost(CloudletId cloudlet) const { return !areImmediate() && states_[cloudlet].lost; }
    bool isAdmitted(CloudletId cloudlet) const {
        return areImmediate() || states_[cloudlet].admitted;
    }

    /// The tasks whose last parent has just finished.
    std::vector<CloudletId>& freed() { return freed_; }

    double nextEvent() const { return agenda_.nextTime(); }
    void advance(double until_s);

private:
    struct State {
        double assigned_s = 0;
        double finish_s = 0;
        VmId vm = no_vm;
        std::uint32_t parents_left = 0;
        bool admitted = false;
        bool lost = false;
    };

    void assigned(CloudletId cloudlet, Vm& vm);
    void markAdmitted(CloudletId cloudlet);
    void freeChildren(CloudletId task);
    void send(CloudletId cloudlet);

    World& world_;
    Executor& executor_;
    Ledger& ledger_;
    std::vector<State> states_; ///< Empty without workflows or plans.
    std::vector<CloudletId> freed_;
    Agenda agenda_;
};

} // namespace lotka
