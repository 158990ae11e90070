#pragma once

#include "engine/sim/cloudlets/executor.hpp"
#include "engine/sim/loop/agenda.hpp"
#include "engine/sim/loop/calendar.hpp"
#include "engine/sim/network/trips.hpp"

namespace lotka {

/// Gets an assigned cloudlet onto its VM once it may run there: when its parents have finished, it
/// has been admitted, their data has arrived and the VM has booted. It also takes one off again.
class Deliveries {
public:
    static constexpr EventKind event_kind{.is_stated = false, .is_work = true};

    Deliveries(RunContext& run, const Pools& pools, Executor& executor);

    Trips& trips() { return trips_; }

    /// True if every cloudlet may run as soon as it has a VM, and no record of it is needed.
    bool areImmediate() const { return are_immediate_; }

    /// The VM that the cloudlet has, or completed on. Always `no_vm` if deliveries are immediate.
    VmId vmOf(CloudletId cloudlet) const { return deliveries_[cloudlet].vm; }

    void assign(const Demand& demand, Vm& vm, Pace pace = Pace::Fast) {
        executor_.assign(demand, vm, pace);
        if (pace == Pace::Plain || areImmediate()) [[likely]]
            executor_.deliver(demand, vm, pace);
        else
            prepareToSend(demand.cloudlet, vm);
    }
    void admitted(CloudletId cloudlet) {
        if (!areImmediate() && vmOf(cloudlet) != no_vm)
            send(cloudlet);
    }
    void completed(CloudletId cloudlet) {
        if (state_.workload.isTask(cloudlet))
            freeChildren(cloudlet);
        if (trips_.areOn() && state_.stateOf(cloudlet) == CloudletState::Returning) [[unlikely]]
            trips_.answer(cloudlet);
    }
    /// A caller has lost the VM on which it did its own work.
    void unassignCaller(CloudletId call) {
        if (!areImmediate())
            deliveries_[call].vm = no_vm;
    }
    /// Clears what it knows of a cloudlet that is over, as another takes its position.
    void forget(CloudletId cloudlet) {
        if (!areImmediate())
            deliveries_[cloudlet] = {};
        if (trips_.areOn())
            trips_.forget(cloudlet);
    }
    /// The cloudlet has ended a trip that it began for a VM, or its data has crossed the links.
    void landed(CloudletId cloudlet);
    /// Ends a cloudlet that the broker does not hold, and the tasks that depend on it. Each leaves
    /// its VM first.
    void abandon(CloudletId cloudlet, Status status, const std::string& reason);

    /// Takes a cloudlet off `vm`, whether it runs there, waits there or is on its way. If it was
    /// admitted it is then `AtBroker`, and the caller must pass it on or end it. False, and nothing
    /// changes, if it is not that VM's.
    bool interrupt(CloudletId cloudlet, Vm& vm, const Interruption& how = {});
    /// Interrupts every cloudlet of `vm`, without letting one start, and returns them.
    std::vector<CloudletId> interruptAll(Vm& vm, const Interruption& how);

    /// The tasks whose last parent has just finished.
    std::vector<CloudletId>& freed() { return freed_; }

    Pace pace() const { return areImmediate() ? Pace::Plain : Pace::Stepwise; }
    double nextEvent() const { return agenda_.nextTime(); }
    void advance(double until_s) {
        while (agenda_.nextTime() <= until_s)
            deliverNext();
    }

private:
    struct Delivery {
        double assigned_s = 0;
        double due_s = 0; ///< When it will reach its VM; infinite while it is on a trip.
        double finish_s = 0;
        VmId vm = no_vm;
        std::uint32_t parents_left = 0;
        std::uint32_t place = 0; ///< Its position in its VM's list in `in_transit_`.
    };

    void prepareToSend(CloudletId cloudlet, Vm& vm);
    void freeChildren(CloudletId task);
    /// Sends a finished parent's data over the links, if its assigned child is in another
    /// datacenter.
    void carry(CloudletId parent, CloudletId child, double bytes);
    void send(CloudletId cloudlet);
    void beginTransit(CloudletId cloudlet, double due_s);
    void endTransit(CloudletId cloudlet);
    void deliverNext();

    RunState& state_;
    Executor& executor_;
    Lifecycle lifecycle_;
    Trips trips_;
    bool are_immediate_;
    ById<Delivery> deliveries_;                ///< By cloudlet.
    ById<std::vector<CloudletId>> in_transit_; ///< By VM, in no order.
    std::vector<CloudletId> freed_;
    Agenda agenda_;
};

} // namespace lotka
