#include "engine/sim/cloudlets/executor.hpp"

#include <utility>

namespace lotka {
namespace {

bool hasPesFor(const Vm& vm, int pes) {
    return vm.processor.pesInUse() + pes <= vm.pes;
}

bool backfills(const Vm& vm, Pace pace) {
    return pace == Pace::Fast && vm.sharing == Sharing::SpaceBackfill;
}

void updateRate(Vm& vm) {
    if (vm.processor.size() > 0)
        vm.processor.setRate(vm.rate());
}

/// Exactly 0 when nothing is left, whatever the rounding.
void reduceUnstarted(Vm& vm, double work_mi) {
    vm.unstarted_mi =
        std::cmp_equal(vm.processor.size(), vm.cloudlets) ? 0 : vm.unstarted_mi - work_mi;
}

void claim(Vm& vm, int pes, int sign) {
    vm.cloudlets += sign;
    vm.claimed_pes += std::int64_t{sign} * pes;
}

} // namespace

Executor::Executor(RunContext& run, Machines& machines)
    : state_(run.state), pools_(machines.pools), cpus_(machines.cpus), fleet_(machines.fleet),
      lifecycle_(run.state, run.meters), keeps_plans_(state_.scenario.traits->keeps_plan),
      is_plain_(!keeps_plans_ && std::ranges::count(state_.scenario.vms, Sharing::SpaceBackfill,
                                                    &VmGroup::sharing) == 0) {}

void Executor::assign(const Demand& demand, Vm& vm, Pace pace) {
    const double work_mi = demand.workMi(vm) * demand.pes;
    claim(vm, demand.pes, 1);
    lifecycle_.note(change::Assigned{demand, vm}, pace);
    vm.unstarted_mi += work_mi;
    vm.assigned_mi += work_mi;
    if (followsPlans(pace)) [[unlikely]]
        vm.waiting.push(demand.cloudlet);
}

void Executor::deliver(const Demand& demand, Vm& vm, Pace pace) {
    if (followsPlans(pace)) [[unlikely]] {
        lifecycle_.waitOnVm(demand.cloudlet);
        followPlan(vm);
    } else if (vm.sharing == Sharing::Time ||
               (hasPesFor(vm, demand.pes) && (vm.waiting.empty() || backfills(vm, pace)))) {
        start(demand, vm, pace);
    } else {
        lifecycle_.waitOnVm(demand.cloudlet);
        if (backfills(vm, pace)) [[unlikely]]
            queueForBackfill(demand.cloudlet, vm);
        else
            vm.waiting.push(demand.cloudlet);
        pools_.changed(vm);
        return;
    }
    settle(vm, pace);
}

void Executor::start(const Demand& demand, Vm& vm, Pace pace) {
    const double work_mi = demand.workMi(vm);
    vm.processor.start(state_.now, demand.cloudlet, work_mi, demand.pes);
    vm.processor.setRate(vm.rate());
    reduceUnstarted(vm, work_mi * demand.pes);
    lifecycle_.start(demand.cloudlet, vm, pace);
}

void Executor::startWaiting(Vm& vm, Pace pace) {
    if (vm.waiting.empty())
        return;
    if (followsPlans(pace)) [[unlikely]]
        return followPlan(vm);
    if (backfills(vm, pace)) [[unlikely]]
        return backfill(vm);
    while (hasPesFor(vm, state_.demandOf(vm.waiting.front(), pace).pes)) {
        start(state_.demandOf(vm.waiting.take(), pace), vm, pace);
        if (!hasPesFor(vm, 1) || vm.waiting.empty())
            return;
    }
}

[[gnu::noinline]] void Executor::followPlan(Vm& vm) {
    while (!vm.waiting.empty() && state_.stateOf(vm.waiting.front()) == CloudletState::OnVm &&
           hasPesFor(vm, state_.workload.pes[vm.waiting.front()]) &&
           (vm.slot_count == 0 || std::cmp_less(vm.processor.size(), vm.slot_count)))
        start(state_.demandOf(vm.waiting.take()), vm);
}

[[gnu::noinline]] void Executor::queueForBackfill(CloudletId cloudlet, Vm& vm) {
    vm.waiting.pushByWidth(cloudlet, state_.workload.pes[cloudlet]);
}

[[gnu::noinline]] void Executor::backfill(Vm& vm) {
    while (const std::optional<CloudletId> next =
               vm.waiting.takeFitting(vm.pes - vm.processor.pesInUse()))
        start(state_.demandOf(*next), vm);
}

CloudletId Executor::finishFirst(Vm& vm, Pace pace) {
    const CloudletId cloudlet = vm.processor.first();
    const int pes = state_.demandOf(cloudlet, pace).pes;
    vm.processor.finishFirst(state_.now, pes);
    updateRate(vm);
    claim(vm, pes, -1);
    lifecycle_.complete(cloudlet, pes, vm, pace);
    return cloudlet;
}

void Executor::unassign(const Demand& demand, Vm& vm, double work_mi) {
    claim(vm, demand.pes, -1);
    vm.assigned_mi = std::max(0.0, vm.assigned_mi - work_mi);
    lifecycle_.note(change::Unassigned{demand, vm});
}

bool Executor::takeBack(CloudletId cloudlet, Vm& vm, const Interruption& how) {
    const bool is_running = state_.stateOf(cloudlet) == CloudletState::Running;
    if (!(is_running ? evict(cloudlet, vm, how) : withdraw(cloudlet, vm)))
        return false;
    startWaiting(vm);
    settle(vm);
    return true;
}

bool Executor::withdraw(CloudletId cloudlet, Vm& vm) {
    const Demand demand = state_.demandOf(cloudlet);
    // Only in a plan does a cloudlet have its place on the VM before it is there.
    if ((keeps_plans_ || state_.stateOf(cloudlet) != CloudletState::InTransit) &&
        !vm.waiting.remove(cloudlet, demand.pes))
        return false;
    const double work_mi = demand.workMi(vm) * demand.pes;
    lifecycle_.takeBack(cloudlet);
    unassign(demand, vm, work_mi);
    reduceUnstarted(vm, work_mi);
    return true;
}

bool Executor::evict(CloudletId cloudlet, Vm& vm, const Interruption& how) {
    const Demand demand = state_.demandOf(cloudlet);
    const std::optional<double> left_mi = vm.processor.evict(state_.now, cloudlet, demand.pes);
    if (!left_mi)
        return false;
    const double work_mi = demand.workMi(vm);
    lifecycle_.stop(cloudlet, vm, work_mi > 0 ? demand.share_left * *left_mi / work_mi : 0, how);
    vm.processor.stall(how.stall_s);
    updateRate(vm);
    vm.stalled_s += how.stall_s;
    unassign(state_.demandOf(cloudlet), vm, *left_mi * demand.pes);
    return true;
}

void Executor::settle(Vm& vm, Pace pace) {
    const auto busy_pes = static_cast<int>(std::min<std::int64_t>(vm.processor.pesInUse(), vm.pes));
    const double more_mips = static_cast<double>(busy_pes - vm.busy_pes) * vm.speed_mips;
    vm.busy_pes = busy_pes;
    cpus_.publish(vm, more_mips, pace);
    if (vm.needs_follow_up) [[unlikely]]
        followUp(vm, more_mips);
}

[[gnu::noinline]] void Executor::followUp(Vm& vm, double more_mips) {
    const bool drains = vm.state == VmState::Draining;
    if (drains)
        lifecycle_.note(change::DrainChanged{vm, more_mips});
    if (state_.shares_hosts && more_mips != 0) {
        state_.asked_mips.resize(state_.vms.size());
        state_.asked_mips[vm.id].set(state_.now, vm.askedMips());
        cpus_.shareOut(vm.host);
    }
    if (drains && vm.isIdle())
        fleet_.release(vm);
}

} // namespace lotka
