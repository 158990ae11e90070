// How the fleet grows and shrinks when a policy asks.

#include "engine/sim/machines/fleet.hpp"

#include <fmt/format.h>

#include <set>

namespace lotka {

[[gnu::noinline]] std::string Fleet::apply(const FleetChange& change, const Cloud& scope) {
    const auto before = static_cast<double>(whole_.fleetSize());
    std::string refusal =
        std::visit([&](const auto& wanted) { return carryOut(wanted, scope); }, change.what);
    if (!refusal.empty())
        return refusal;
    if (!std::holds_alternative<VmMove>(change.what))
        meters_.note(change::Scaled{});
    journal_.log({.time_s = state_.now,
                  .policy = state_.scenario.scheduler.kind(),
                  .reason = change.reason,
                  .vms_before = before,
                  .vms_after = static_cast<double>(whole_.fleetSize())});
    return {};
}

std::string Fleet::carryOut(const FleetChange::Lease& wanted, const Cloud& scope) {
    const std::span<const Host> hosts = state_.hosts.all();
    if (wanted.group >= pools().size() || pools()[wanted.group] == 0)
        return "no such VM is in a pool";
    const VmGroup& spec = state_.scenario.vms[wanted.group];
    if (wanted.host >= hosts.size() || !scope.contains(hosts[wanted.host]) ||
        !hosts[wanted.host].fits(spec))
        return "the VM does not fit that host";
    Vm& vm = state_.vms.emplace_back(nextVm(), spec);
    reserve(wanted.host, vm);
    changePool(wanted.group, -1);
    ++expected_[wanted.group];
    lease(vm, wanted.host);
    return {};
}

std::string Fleet::carryOut(const FleetChange::Release& wanted, const Cloud& scope) {
    if (!std::ranges::binary_search(scope.ready(), wanted.vm) || !scope.vm(wanted.vm).isIdle())
        return "no such VM is ready and idle";
    shrink(whole_.fleetSize() - 1, [&](const Vm& vm) { return vm.id == wanted.vm; });
    return {};
}

std::string Fleet::leaseFromPool(std::size_t group, std::optional<std::uint32_t> datacenter) {
    const VmGroup& spec = state_.scenario.vms[group];
    if (pools()[group] == 0)
        return "the pool is used up";
    if (datacenter && spec.datacenter.value_or(*datacenter) != *datacenter)
        return fmt::format("refused a VM of {}, which belongs to another datacenter",
                           inQuotes(spec.name));
    const VmId id = nextVm();
    const VmGroup& wanted = datacenter ? confinedTo(*datacenter, group) : spec;
    const std::uint32_t host = place(id, wanted);
    if (host == no_host && !datacenters_.empty())
        return fmt::format("refused a VM of {}, which fits no host: {}", inQuotes(spec.name),
                           state_.hosts.whyNoFit(wanted));
    changePool(group, -1);
    ++expected_[group];
    lease(state_.vms.emplace_back(id, spec), host);
    return {};
}

std::string Fleet::growByOneWith(int pes, const Cloud& scope) {
    for (const VmId id : leased_) {
        if (Vm& vm = state_.vms[id];
            vm.state == VmState::Draining && vm.pes >= pes && scope.contains(vm)) {
            setState(vm, VmState::Ready);
            return {};
        }
    }
    std::string refusal = "no pool has such a VM";
    for (const std::size_t group : growth_order_)
        if (!refusal.empty() && scope.pools()[group] > 0 && state_.scenario.vms[group].pes >= pes)
            refusal = leaseFromPool(group, scope.datacenter());
    return refusal;
}

std::string Fleet::grow(std::int64_t size, const Cloud& scope) {
    for (std::size_t i = 0;
         i < leased_.size() && state_.totals.draining > 0 && scope.fleetSize() < size; ++i)
        if (Vm& vm = state_.vms[leased_[i]]; vm.state == VmState::Draining && scope.contains(vm))
            setState(vm, VmState::Ready);
    std::string refusal;
    for (const std::size_t group : growth_order_)
        while (scope.fleetSize() < size && scope.pools()[group] > 0)
            if (std::string why = leaseFromPool(group, scope.datacenter()); !why.empty()) {
                refusal = std::move(why);
                break;
            }
    return scope.fleetSize() < size ? refusal : "";
}

std::string Fleet::growGroup(std::size_t group, std::int64_t more, const Cloud& scope) {
    const std::int64_t size = scope.fleetSize() + more;
    for (std::size_t i = 0; i < leased_.size() && scope.fleetSize() < size; ++i)
        if (Vm& vm = state_.vms[leased_[i]];
            vm.state == VmState::Draining && scope.contains(vm) && state_.groupOf(vm) == group)
            setState(vm, VmState::Ready);
    std::string refusal;
    while (scope.fleetSize() < size && refusal.empty())
        refusal = leaseFromPool(group, scope.datacenter());
    return refusal;
}

std::vector<std::int64_t> Fleet::sizes(const Cloud& scope) const {
    std::vector<std::int64_t> counts(expected_.size());
    for (const VmId id : leased_)
        if (const Vm& vm = state_.vms[id];
            (vm.state == VmState::Ready || vm.state == VmState::Booting) && scope.contains(vm))
            ++counts[state_.groupOf(vm)];
    return counts;
}

std::int64_t Fleet::sizeWithout(double units) const {
    const Scenario& scenario = state_.scenario;
    if (units >= 0) {
        double smallest_mips = infinity;
        for (const VmGroup& group : scenario.vms)
            if (!group.isTenant())
                smallest_mips = std::min(smallest_mips, group.needs.mips);
        const double most = std::min(units * scenario.unitGroup().needs.mips / smallest_mips + 1e-5,
                                     static_cast<double>(whole_.fleetSize() - 1));
        return whole_.fleetSize() - static_cast<std::int64_t>(most);
    }
    double size = static_cast<double>(whole_.fleetSize());
    const auto add = [&](const VmGroup& group, double available) {
        const double each = group.needs.mips / scenario.unitGroup().needs.mips;
        const double count = std::min(wholeVms(-units / each - 1e-5), available);
        size += count;
        units += count * each;
    };
    for (const VmId id : leased_)
        if (state_.vms[id].state == VmState::Draining)
            add(*state_.vms[id].group, 1);
    for (const std::size_t group : growth_order_)
        add(scenario.vms[group], static_cast<double>(pools()[group]));
    add(scenario.unitGroup(), limits::vms); // What no pool has is still asked for.
    return static_cast<std::int64_t>(size);
}

void Fleet::preferCheapest() {
    prefers_cheapest_ = true;
    std::ranges::stable_sort(growth_order_, {}, [&](std::size_t group) {
        return state_.scenario.lowestPricePerSecond(state_.scenario.vms[group]);
    });
}

void Fleet::shrink(std::int64_t size, const std::function<bool(const Vm&)>& may_remove) {
    std::int64_t excess = whole_.fleetSize() - size;
    if (excess <= 0)
        return;
    const auto priceOf = [&](const Vm& vm) {
        return prefers_cheapest_ ? state_.scenario.pricePerSecond(*vm.group, vm.datacenter) : 0;
    };
    std::set<double, std::greater<>> prices{0};
    for (std::size_t i = 0; prefers_cheapest_ && i < leased_.size(); ++i)
        prices.insert(priceOf(state_.vms[leased_[i]]));
    const auto takeNewest = [&](double price, VmState state, bool idle) {
        for (auto id = leased_.rbegin(); id != leased_.rend() && excess > 0; ++id) {
            Vm& vm = state_.vms[*id];
            if (vm.state != state || vm.isIdle() != idle || priceOf(vm) != price || !may_remove(vm))
                continue;
            if (idle)
                release(vm);
            else
                setState(vm, VmState::Draining);
            --excess;
        }
    };
    for (const double price : prices) {
        takeNewest(price, VmState::Booting, true);
        takeNewest(price, VmState::Ready, true);
        takeNewest(price, VmState::Ready, false);
    }
    std::erase_if(leased_, [&](VmId id) { return state_.vms[id].state == VmState::Released; });
    whole_.prune();
    for (Cloud& datacenter : datacenters_)
        datacenter.prune();
}

} // namespace lotka
