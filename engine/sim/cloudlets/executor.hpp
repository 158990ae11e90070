#pragma once

#include "engine/core/min_tree.hpp"
#include "engine/sim/cloudlets/lifecycle.hpp"
#include "engine/sim/machines/fleet.hpp"

namespace lotka {

/// Runs cloudlets on the VMs that they were assigned to, under each VM's sharing.
class Executor {
public:
    Executor(RunState& state, Fleet& fleet, Lifecycle lifecycle)
        : state_(state), fleet_(fleet), lifecycle_(lifecycle) {}

    /// From now on each VM starts cloudlets in the order of their assignment, one on a PE at a
    /// time.
    void keepPlans() { keeps_plans_ = true; }
    bool keepsPlans() const { return keeps_plans_; }

    double nextFinish() const { return finishes_.least(); }

    /// The cloudlet counts on the VM from now, and can start once it is delivered.
    void assign(const Demand& demand, Vm& vm, RunForm form = RunForm::General);
    void deliver(const Demand& demand, Vm& vm, RunForm form = RunForm::General);
    /// Tells the watchers of an assignment whose delivery is not immediate.
    void announce(const Vm& vm) { fleet_.changed(vm); }

    /// The VM's part of `Deliveries::interrupt`.
    bool takeBack(CloudletId cloudlet, Vm& vm, const Interruption& how);

    /// From now each PE of the VM runs at `speed_mips`, which is above 0.
    void grant(Vm& vm, double speed_mips);
    /// Divides a host's CPU among the VMs that run on it. Each PE is capped at the host's speed,
    /// and if the sum exceeds the host, all are scaled alike. Only if hosts are shared.
    void shareOut(std::uint32_t number);

    /// Completes the cloudlets that end by `until_s`, passing each to `completed`.
    template <class Completed>
    void finishUntil(double until_s, const Completed& completed, RunForm form = RunForm::General) {
        while (finishes_.least() <= until_s) {
            Vm& vm = state_.vms[finishes_.leastIndex()];
            // All that end together leave before any waiting cloudlet is chosen.
            do {
                completed(finishFirst(vm, form));
            } while (vm.processor.nextFinish() <= until_s);
            startWaiting(vm, form);
            settle(vm, form);
        }
    }

private:
    bool followsPlans(RunForm form) const { return form == RunForm::General && keeps_plans_; }
    CloudletId finishFirst(Vm& vm, RunForm form);
    void start(const Demand& demand, Vm& vm, RunForm form = RunForm::General);
    void startWaiting(Vm& vm, RunForm form = RunForm::General);
    void followPlan(Vm& vm);
    void queueForBackfill(CloudletId cloudlet, Vm& vm);
    void backfill(Vm& vm);
    bool withdraw(CloudletId cloudlet, Vm& vm);
    bool evict(CloudletId cloudlet, Vm& vm, const Interruption& how);
    /// The cloudlet, with `work_mi` PE-MI left, is without a VM again.
    void unassign(const Demand& demand, Vm& vm, double work_mi);
    /// Call after the VM's cloudlets have changed, and with them what it asks of its host.
    void settle(Vm& vm, RunForm form = RunForm::General);
    /// Brings the meters, the next finish and the watchers up to date.
    void publish(Vm& vm, double more_mips, RunForm form = RunForm::General);
    void followUp(Vm& vm, double more_mips);

    RunState& state_;
    Fleet& fleet_;
    Lifecycle lifecycle_;
    MinTree finishes_;
    bool keeps_plans_ = false;
};

} // namespace lotka
