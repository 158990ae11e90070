#pragma once

#include "engine/core/min_tree.hpp"
#include "engine/sim/fleet.hpp"
#include "engine/sim/ledger.hpp"

namespace lotka {

/// Runs cloudlets on the VMs that they were assigned to, under each VM's sharing.
class Executor {
public:
    Executor(World& world, Fleet& fleet, Ledger& ledger)
        : world_(world), fleet_(fleet), ledger_(ledger) {}

    /// From now on each VM starts cloudlets in the order of their assignment, one on a PE at a
    /// time.
    void keepPlans() {
        keeps_plans_ = true;
        delivered_.resize(world_.workload.size());
    }
    bool keepsPlans() const { return keeps_plans_; }

    double nextFinish() const { return finishes_.least(); }

    /// The cloudlet counts on the VM from now, and can start once it is delivered.
    void assign(const Demand& demand, Vm& vm);
    void deliver(const Demand& demand, Vm& vm);
    /// Tells the watchers of an assignment whose delivery is not immediate.
    void announce(const Vm& vm) { fleet_.changed(vm); }

    /// Takes back a cloudlet that has not started. False if it is not waiting on `vm`.
    bool withdraw(CloudletId cloudlet, Vm& vm);
    /// Takes back a running cloudlet, stalling the VM for its swap time. False if it is not running
    /// there.
    bool swapOut(CloudletId cloudlet, Vm& vm);

    /// Completes the cloudlets that end by `until_s`, passing each to `completed`.
    template <class Completed>
    void finishUntil(double until_s, const Completed& completed) {
        while (finishes_.least() <= until_s) {
            Vm& vm = world_.vms[finishes_.leastIndex()];
            // All that end together leave before any waiting cloudlet is chosen.
            do {
                completed(finishFirst(vm));
            } while (vm.processor.nextFinish() <= until_s);
            startWaiting(vm);
            settle(vm);
        }
    }

private:
    CloudletId finishFirst(Vm& vm);
    void start(const Demand& demand, Vm& vm);
    void startWaiting(Vm& vm);
    void followPlan(Vm& vm);
    void backfill(Vm& vm);
    void claim(Vm& vm, int pes, int sign);
    /// The cloudlet, with `work_mi` PE-MI left, is without a VM again.
    void unassign(const Demand& demand, Vm& vm, double work_mi);
    /// Brings the meters, the next finish and the watchers up to date after a change on the VM.
    void settle(Vm& vm);

    World& world_;
    Fleet& fleet_;
    Ledger& ledger_;
    MinTree finishes_;
    bool keeps_plans_ = false;
    std::vector<bool> delivered_;
};

} // namespace lotka
