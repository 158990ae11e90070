#include "engine/policies/schedulers/eres_hosts.hpp"

#include <fmt/format.h>

namespace lotka::policies {
namespace {

double claimedMips(const Vm& vm) {
    if (vm.isTenant())
        return vm.askedMips();
    return vm.isIdle() && vm.state != VmState::Booting ? 0 : vm.capacityMips();
}

} // namespace

EresHosts::EresHosts(const Cloud& cloud, double lower, double upper)
    : cloud_(cloud), lower_(lower), upper_(upper), mips_(cloud.hosts().size()) {
    for (std::uint32_t host = 0; host < mips_.size(); ++host) {
        const Host& machine = cloud.hosts()[host];
        if (machine.vms == 0 || !cloud.contains(machine))
            continue;
        used_.push_back(host);
        for (const VmId vm : machine.residents)
            mips_[host] += cloud.vm(vm).destination() == host ? claimedMips(cloud.vm(vm)) : 0;
    }
    std::ranges::stable_sort(used_, {}, [&](std::uint32_t host) { return -loadOf(host); });
}

double EresHosts::wattsOf(const Vm& vm) const {
    const Host& host = cloud_.hosts()[vm.destination()];
    const double others_mips = mips_[vm.destination()] - claimedMips(vm);
    return host.power(others_mips + vm.capacityMips()) - host.power(others_mips);
}

VmId EresHosts::smallestOn(std::uint32_t host) const {
    VmId smallest = no_vm;
    for (const VmId id : cloud_.hosts()[host].residents)
        if (const Vm& vm = cloud_.vm(id);
            !vm.isMoving() && claimedMips(vm) > 0 &&
            (smallest == no_vm || vm.capacityMips() < cloud_.vm(smallest).capacityMips()))
            smallest = id;
    return smallest;
}

std::uint32_t EresHosts::targetFor(VmId id, double least_load) const {
    const Vm& vm = cloud_.vm(id);
    const auto found = std::ranges::find_if(used_, [&](std::uint32_t host) {
        return host != vm.host && cloud_.hosts()[host].datacenter == vm.datacenter &&
               loadOf(host) >= least_load && takes(host, vm);
    });
    return found == used_.end() ? no_host : *found;
}

std::optional<FleetChange> EresHosts::deploy(std::size_t group, bool may_move) const {
    const VmGroup& spec = cloud_.scenario().vms[group];
    const auto leaseOn = [&](std::uint32_t host) {
        return FleetChange{FleetChange::Lease{group, host},
                           fmt::format("a task needs a VM of {} to meet its deadline, on host {}",
                                       inQuotes(spec.name), host)};
    };
    for (const std::uint32_t host : used_)
        if (cloud_.hosts()[host].fits(spec) && takes(host, spec))
            return leaseOn(host);
    if (const VmId vm = may_move && !used_.empty() ? smallestOn(used_.back()) : no_vm;
        vm != no_vm && cloud_.hosts()[used_.back()].fits(spec) &&
        staysUnder(used_.back(), spec.needs.mips - claimedMips(cloud_.vm(vm))))
        if (const std::uint32_t target = targetFor(vm, 0); target != no_host)
            return FleetChange{VmMove{vm, target},
                               fmt::format("VM {} moves to host {}, to make room", vm, target)};
    for (std::uint32_t host = 0; host < mips_.size(); ++host)
        if (const Host& machine = cloud_.hosts()[host];
            machine.vms == 0 && cloud_.contains(machine) && machine.fits(spec))
            return leaseOn(host);
    return std::nullopt;
}

/// Each VM has somewhere to go, and the fuller hosts have room for all together.
bool EresHosts::canBeEmptied(std::uint32_t host) const {
    const Host& source = cloud_.hosts()[host];
    double room_mips = 0;
    for (const std::uint32_t other : used_)
        if (const Host& machine = cloud_.hosts()[other]; other != host &&
                                                         machine.datacenter == source.datacenter &&
                                                         loadOf(other) >= loadOf(host))
            room_mips += std::max(0.0, upper_ * machine.group->capacity.mips - mips_[other]);
    return room_mips >= mips_[host] && std::ranges::all_of(source.residents, [&](VmId id) {
               const Vm& vm = cloud_.vm(id);
               return vm.isMoving() ? vm.host == host : targetFor(id, loadOf(host)) != no_host;
           });
}

std::optional<FleetChange> EresHosts::rebalance() const {
    for (const std::uint32_t host : used_) {
        const bool is_over = isOverloaded(host);
        const VmId vm = is_over || loadOf(host) < lower_ ? smallestOn(host) : no_vm;
        if (vm == no_vm || (!is_over && !canBeEmptied(host)))
            continue;
        if (const std::uint32_t target = targetFor(vm, is_over ? 0 : loadOf(host));
            target != no_host)
            return FleetChange{VmMove{vm, target},
                               fmt::format("host {} is {} threshold, so VM {} moves to host {}",
                                           host, is_over ? "above the upper" : "below the lower",
                                           vm, target)};
    }
    return std::nullopt;
}

} // namespace lotka::policies
