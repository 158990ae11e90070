#include "engine/sim/executor.hpp"

#include <utility>

namespace lotka {
namespace {

bool hasPesFor(const Vm& vm, int pes) {
    return vm.processor.pesInUse() + pes <= vm.pes;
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

} // namespace

void Executor::claim(Vm& vm, int pes, int sign) {
    vm.cloudlets += sign;
    vm.claimed_pes += std::int64_t{sign} * pes;
    const bool is_first_or_last = vm.cloudlets == (sign > 0 ? 1 : 0);
    if (vm.state == VmState::Ready)
        world_.totals.busy += sign * static_cast<std::int64_t>(is_first_or_last);
    if (vm.host != no_host)
        fleet_.datacenters()[vm.datacenter].claimed_pes += std::int64_t{sign} * pes;
}

void Executor::assign(const Demand& demand, Vm& vm) {
    const double work_mi = demand.workMi(vm) * demand.pes;
    claim(vm, demand.pes, 1);
    world_.totals.unassigned_mi -= demand.nominalMi();
    vm.unstarted_mi += work_mi;
    vm.assigned_mi += work_mi;
    if (keeps_plans_) [[unlikely]]
        vm.waiting.push(demand.cloudlet);
}

void Executor::deliver(const Demand& demand, Vm& vm) {
    if (keeps_plans_) [[unlikely]] {
        delivered_[demand.cloudlet] = true;
        followPlan(vm);
    } else if (vm.sharing == Sharing::Time ||
               (hasPesFor(vm, demand.pes) &&
                (vm.waiting.empty() || vm.sharing == Sharing::SpaceBackfill))) {
        start(demand, vm);
    } else {
        vm.narrowest_waiting = std::min(vm.narrowest_waiting, demand.pes);
        vm.waiting.push(demand.cloudlet);
        fleet_.changed(vm);
        return;
    }
    settle(vm);
}

void Executor::start(const Demand& demand, Vm& vm) {
    const double work_mi = demand.workMi(vm);
    vm.processor.start(world_.now, demand.cloudlet, work_mi, demand.pes);
    vm.processor.setRate(vm.rate());
    reduceUnstarted(vm, work_mi * demand.pes);
    ledger_.start(demand.cloudlet, vm.id);
}

void Executor::startWaiting(Vm& vm) {
    if (vm.waiting.empty())
        return;
    if (keeps_plans_) [[unlikely]]
        return followPlan(vm);
    if (vm.sharing == Sharing::SpaceBackfill) [[unlikely]]
        return backfill(vm);
    while (hasPesFor(vm, world_.workload.pes[vm.waiting.front()])) {
        start(world_.demandOf(vm.waiting.take()), vm);
        if (!hasPesFor(vm, 1) || vm.waiting.empty())
            return;
    }
}

[[gnu::noinline]] void Executor::followPlan(Vm& vm) {
    while (!vm.waiting.empty() && delivered_[vm.waiting.front()] &&
           hasPesFor(vm, world_.workload.pes[vm.waiting.front()]) &&
           (vm.slot_count == 0 || std::cmp_less(vm.processor.size(), vm.slot_count)))
        start(world_.demandOf(vm.waiting.take()), vm);
}

[[gnu::noinline]] void Executor::backfill(Vm& vm) {
    int narrowest = vm.pes;
    for (std::size_t i = 0; i < vm.waiting.size();) {
        if (!hasPesFor(vm, vm.narrowest_waiting))
            return;
        if (const int pes = world_.workload.pes[vm.waiting.items()[i]]; hasPesFor(vm, pes)) {
            start(world_.demandOf(vm.waiting.take(i)), vm);
        } else {
            narrowest = std::min(narrowest, pes);
            ++i;
        }
    }
    vm.narrowest_waiting = narrowest;
}

CloudletId Executor::finishFirst(Vm& vm) {
    const CloudletId cloudlet = vm.processor.first();
    const int pes = world_.workload.pes[cloudlet];
    vm.processor.finishFirst(world_.now, pes);
    updateRate(vm);
    claim(vm, pes, -1);
    ledger_.complete(cloudlet, pes);
    return cloudlet;
}

void Executor::unassign(const Demand& demand, Vm& vm, double work_mi) {
    claim(vm, demand.pes, -1);
    vm.assigned_mi = std::max(0.0, vm.assigned_mi - work_mi);
    world_.totals.unassigned_mi += demand.nominalMi();
}

bool Executor::withdraw(CloudletId cloudlet, Vm& vm) {
    const std::span<const CloudletId> waiting = vm.waiting.items();
    const auto found = std::find(waiting.rbegin(), waiting.rend(), cloudlet);
    if (found == waiting.rend())
        return false;
    vm.waiting.take(static_cast<std::size_t>(waiting.rend() - found) - 1);
    const Demand demand = world_.demandOf(cloudlet);
    const double work_mi = demand.workMi(vm) * demand.pes;
    unassign(demand, vm, work_mi);
    reduceUnstarted(vm, work_mi);
    startWaiting(vm);
    settle(vm);
    return true;
}

bool Executor::swapOut(CloudletId cloudlet, Vm& vm) {
    const Demand demand = world_.demandOf(cloudlet);
    const std::optional<double> left_mi = vm.processor.evict(world_.now, cloudlet, demand.pes);
    if (!left_mi)
        return false;
    const double work_mi = demand.workMi(vm);
    world_.share_left.set(cloudlet, work_mi > 0 ? demand.share_left * *left_mi / work_mi : 0);
    vm.processor.stall(vm.group->swap_s);
    updateRate(vm);
    vm.stalled_s += vm.group->swap_s;
    unassign(world_.demandOf(cloudlet), vm, *left_mi * demand.pes);
    ledger_.swapOut(cloudlet);
    startWaiting(vm);
    settle(vm);
    return true;
}

void Executor::settle(Vm& vm) {
    const std::int64_t busy_pes = std::min<std::int64_t>(vm.processor.pesInUse(), vm.pes);
    const double more_mips = static_cast<double>(busy_pes - vm.busy_pes) * vm.mips;
    Totals& totals = world_.totals;
    vm.busy_pes = busy_pes;
    totals.used_mips.set(world_.now,
                         totals.running == 0 ? 0 : totals.used_mips.value() + more_mips);
    if (world_.hosts.hasPower()) [[unlikely]]
        world_.hosts.use(world_.now, vm.host, more_mips);
    finishes_.set(vm.id, vm.processor.nextFinish());
    fleet_.changed(vm);
    if (vm.state == VmState::Draining) [[unlikely]]
        fleet_.drain(vm, more_mips);
}

} // namespace lotka
