// The part of Fleet that looks after VMs without a host.
#include "engine/sim/machines/fleet.hpp"

#include <fmt/format.h>

namespace lotka {

void Fleet::start(Vm& vm) {
    const Line line{state_.groupOf(vm), std::nullopt};
    --expected_[line.first];
    if (tryToStart(vm, line))
        return;
    joinLine(vm, line);
    if (!misfits_[line.first].empty() && !run_.journal.enabled())
        return;
    const std::string misfit = state_.hosts.whyNoFit(*vm.group);
    if (misfits_[line.first].empty())
        misfits_[line.first] = misfit;
    run_.journal.log({state_.now, state_.scenario.placement.kind(),
                      fmt::format("VM {} waits for a host: {}", vm.id, misfit)});
}

void Fleet::joinLine(Vm& vm, const Line& line) {
    if (hostless_.empty())
        room_seen_ = placer_.timesFreed();
    hostless_[line].push(vm.id);
    countWaiting(vm, 1);
}

void Fleet::countWaiting(Vm& vm, int more) {
    state_.hostless += more;
    if (vm.isTenant() || !state_.scenario.scalesHosts())
        return;
    vm.is_pending = more > 0;
    state_.pending[state_.groupOf(vm)] += more;
    run_.meters.note(change::Pending{vm, more});
}

void Fleet::offerRoom() {
    room_seen_ = placer_.timesFreed();
    for (auto& [line, vms] : hostless_)
        while (!vms.empty() && tryToStart(state_.vms[vms.front()], line))
            countWaiting(state_.vms[vms.take()], -1);
    std::erase_if(hostless_, [](const auto& waiting) { return waiting.second.empty(); });
}

bool Fleet::tryToStart(Vm& vm, const Line& line) {
    if (hasLeft(vm))
        return true;
    // Bound cloudlets need the very VM that was lost, so `max_vms` does not hold that back.
    if (vm.original != vm.id && vm.service != no_service && !vm.is_pending &&
        !state_.scenario.bindsVms()) {
        if (const Pool& pool = pools_.tiers()[vm.service].in(line.second);
            pool.scaler && pool.cloud.fleetSize() >= pool.scaler->allowed.max_vms) {
            changeSpares(*vm.group, 1);
            run_.policies.journalOf(pool.cloud.service())
                .log({state_.now, pool.cloud.policies().scaler.kind(),
                      "a lost VM is not replaced, as the fleet has max_vms"});
            return true;
        }
    }
    const std::uint32_t host = placer_.place(vm.id, {*vm.group, vm, line.second});
    if (host == no_host && !state_.scenario.datacenters.empty())
        return false;
    lease(vm, host);
    return true;
}

void Fleet::replace(VmId id) {
    Vm& next = add(*state_.vms[id].group, VmSpec(state_.vms[id]));
    const Vm& vm = state_.vms[id];
    if (!vm.isTenant())
        changeSpares(*vm.group, -1);
    next.original = vm.original;
    next.load = vm.load;
    next.leaves_s = vm.leaves_s;
    if (next.leaves_s < infinity)
        agenda_.add(next.leaves_s, next.id);
    state_.successors[next.original] = next.id;
    const Pool* pool = pools_.scaledWith(vm);
    const Line line{state_.groupOf(vm), pool ? pool->cloud.datacenter() : std::nullopt};
    joinLine(next, line);
    room_seen_.reset();
}

std::int64_t Fleet::withdraw(const Cloud& cloud, std::int64_t most,
                             const std::function<bool(const Vm&)>& may_go) {
    std::int64_t gone = 0;
    for (auto& [line, vms] : hostless_ | std::views::reverse) {
        if (const Vm& first = state_.vms[vms.front()]; !first.is_pending || !cloud.contains(first))
            continue;
        for (std::size_t place = vms.size(); place-- > 0 && gone < most;) {
            if (!may_go(state_.vms[vms.items()[place]]))
                continue;
            Vm& vm = state_.vms[vms.take(place)];
            countWaiting(vm, -1);
            changeSpares(*vm.group, 1);
            ++gone;
        }
    }
    std::erase_if(hostless_, [](const auto& waiting) { return waiting.second.empty(); });
    return gone;
}

void Fleet::wishFor(const VmGroup& group, std::int64_t vms) {
    const std::uint32_t number = state_.scenario.indexOf(group);
    state_.hostless += vms - std::exchange(wishes_[number], vms);
    if (vms == 0)
        wishes_.erase(number);
}

std::vector<VmRequest> Fleet::waitingForHosts() const {
    std::vector<VmRequest> all;
    for (const auto& [line, vms] : hostless_)
        for (const VmId id : vms.items().first(std::min(vms.size(), limits::shown_hostless)))
            if (const Vm& vm = state_.vms[id]; !hasLeft(vm))
                all.emplace_back(*vm.group, vm, line.second);
    for (const auto& [group, vms] : wishes_)
        all.insert(all.end(), std::min<std::size_t>(vms, limits::shown_hostless),
                   state_.scenario.vms[group]);
    return all;
}

bool Fleet::expects(VmNeed need) const {
    return std::ranges::any_of(
        pools_.tiers()[need.service].home().groups(), [&](const VmGroup* group) {
            return need.isMetBy(*group) && expected_[state_.scenario.indexOf(*group)] > 0;
        });
}

bool Fleet::isReplacing(VmNeed need, bool is_repair_due) const {
    const auto replaces = [&](VmId id, VmState state) {
        const Vm& vm = state_.vms[id];
        return vm.state == state && vm.original != id && need.isMetBy(*vm.group);
    };
    return std::ranges::any_of(state_.workers,
                               [&](VmId id) { return replaces(id, VmState::Booting); }) ||
           (is_repair_due && std::ranges::any_of(hostless_, [&](const auto& waiting) {
                return replaces(waiting.second.front(), VmState::Unleased);
            }));
}

bool Fleet::anyAwaitsHost(const std::function<bool(const VmRequest&)>& test) const {
    return std::ranges::any_of(hostless_, [&](const auto& waiting) {
        const Vm& first = state_.vms[waiting.second.front()];
        return !first.isTenant() && test({*first.group, first});
    });
}

bool Fleet::isStillToGrow() const {
    const double now = state_.now;
    const auto isToStart = [&](const VmGroup& group) {
        return !group.isTenant() && group.count > 0 && now < group.start_s + group.boot_s;
    };
    const auto hasPlans = [&](const Tier& tier) {
        return std::ranges::any_of(
            tier.scaled, [&](const Pool& pool) { return now < pool.scaler->plansUntil(); });
    };
    const auto isInOutage = [&](const Datacenter& datacenter) {
        return std::ranges::any_of(datacenter.outages, [&](const Outage& outage) {
            return outage.from_s <= now && now < outage.to_s;
        });
    };
    return std::ranges::any_of(state_.scenario.vms, isToStart) ||
           std::ranges::any_of(pools_.tiers(), hasPlans) ||
           (anyAwaitsHost(
                [](const VmRequest& vm) { return vm.group->spot_lifetime_s.isEmpty(); }) &&
            std::ranges::any_of(state_.scenario.datacenters, isInOutage));
}

} // namespace lotka
