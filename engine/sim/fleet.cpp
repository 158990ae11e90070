#include "engine/sim/fleet.hpp"

#include "engine/core/spread.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lotka {

std::uint32_t placeVm(Hosts& hosts, Placement& placement, const Scenario& scenario,
                      const VmGroup& vm, double now) {
    const std::uint32_t host = placement.place(hosts.all(), vm);
    if (host == no_host)
        return host;
    if (host >= hosts.all().size() || !hosts.all()[host].fits(vm))
        throw PolicyError(
            "placement", scenario.placement, now,
            fmt::format("chose host {}, which does not fit a VM of {}", host, inQuotes(vm.name)));
    hosts.reserve(now, host, vm);
    placement.hostChanged(hosts.all(), host);
    return host;
}

Fleet::Fleet(World& world, Placement& placement, Journal& journal)
    : world_(world), placement_(placement), journal_(journal), whole_(world, std::nullopt) {
    for (std::uint32_t i = 0; i < world.scenario.datacenters.size(); ++i)
        datacenters_.emplace_back(world, i);
    std::size_t starting = 0;
    for (const VmGroup& group : world.scenario.vms)
        starting += group.count;
    world.vms.reserve(starting);
    for (const VmGroup& group : world.scenario.vms) {
        world.pools.push_back(group.pool);
        world.totals.spare += static_cast<std::int64_t>(group.pool);
        expected_.push_back(static_cast<std::int64_t>(group.count));
        for (std::size_t i = 0; i < group.count; ++i)
            agenda_.add(group.start_s,
                        world.vms.emplace_back(static_cast<VmId>(world.vms.size()), group).id);
    }
}

[[gnu::noinline]] void Fleet::notify(const Vm& vm) {
    if (watchers_.size() == 1)
        watchers_[0]->vmChanged(whole_, vm);
    else
        watchers_[vm.datacenter]->vmChanged(datacenters_[vm.datacenter], vm);
}

void Fleet::advance(double until_s) {
    while (agenda_.nextTime() <= until_s) {
        Vm& vm = world_.vms[agenda_.take()];
        if (vm.state == VmState::Booting) {
            setState(vm, VmState::Ready);
        } else if (vm.state == VmState::Unleased) {
            const std::uint32_t host = place(*vm.group);
            if (host != no_host || datacenters_.empty()) {
                lease(vm, host);
                continue;
            }
            // Every starting VM was checked to fit, so an added VM has taken its room.
            --expected_[groupOf(vm)];
            journal_.log(
                {world_.now, world_.scenario.placement.kind(),
                 fmt::format("VM {} cannot start: {}", vm.id, world_.hosts.whyNoFit(*vm.group))});
        }
    }
}

bool Fleet::expects(int pes) const {
    for (std::size_t group = 0; group < expected_.size(); ++group)
        if (expected_[group] > 0 && world_.scenario.vms[group].pes >= pes)
            return true;
    return false;
}

bool Fleet::couldGrow(int pes) const {
    for (std::size_t group = 0; group < expected_.size(); ++group)
        if (world_.pools[group] > 0 && world_.scenario.vms[group].pes >= pes)
            return true;
    return std::ranges::any_of(leased_, [&](VmId id) {
        return world_.vms[id].state == VmState::Draining && world_.vms[id].pes >= pes;
    });
}

std::uint32_t Fleet::place(const VmGroup& group) {
    return datacenters_.empty()
               ? no_host
               : placeVm(world_.hosts, placement_, world_.scenario, group, world_.now);
}

void Fleet::lease(Vm& vm, std::uint32_t host) {
    vm.host = host;
    vm.datacenter = host == no_host ? 0 : world_.hosts.all()[host].datacenter;
    vm.leased_s = world_.now;
    vm.ready_s = world_.now + vm.group->boot_s;
    world_.totals.leased_mips.add(world_.now, vm.capacityMips());
    leased_.push_back(vm.id);
    setState(vm, vm.group->boot_s > 0 ? VmState::Booting : VmState::Ready);
    if (vm.state == VmState::Booting)
        agenda_.add(vm.ready_s, vm.id);
    peak_ = std::max(peak_, whole_.fleetSize() + world_.totals.draining);
}

void Fleet::countState(const Vm& vm, int sign) {
    Totals& totals = world_.totals;
    if (vm.state == VmState::Unleased || vm.state == VmState::Booting)
        expected_[groupOf(vm)] += sign;
    if (vm.state == VmState::Booting) {
        totals.booting += sign;
    } else if (vm.state == VmState::Ready) {
        totals.busy += vm.isIdle() ? 0 : sign;
        totals.ready_mips.add(world_.now, sign * vm.capacityMips());
    } else if (vm.state == VmState::Draining) {
        totals.draining += sign;
        totals.draining_used_mips.add(world_.now,
                                      sign * vm.mips * static_cast<double>(vm.busy_pes));
    }
}

void Fleet::setState(Vm& vm, VmState state) {
    countState(vm, -1);
    vm.state = state;
    countState(vm, 1);
    if (state == VmState::Ready) {
        whole_.addReady(vm);
        if (!datacenters_.empty())
            datacenters_[vm.datacenter].addReady(vm);
    }
    changed(vm);
}

void Fleet::release(Vm& vm) {
    setState(vm, VmState::Released);
    vm.released_s = world_.now;
    vm.processor = {};
    vm.waiting = {};
    world_.totals.leased_mips.add(world_.now, -vm.capacityMips());
    ++world_.pools[groupOf(vm)];
    ++world_.totals.spare;
    if (vm.host != no_host) {
        world_.hosts.release(world_.now, vm.host, *vm.group);
        placement_.hostChanged(world_.hosts.all(), vm.host);
    }
}

[[gnu::noinline]] void Fleet::drain(Vm& vm, double more_mips) {
    world_.totals.draining_used_mips.add(world_.now, more_mips);
    if (vm.isIdle())
        release(vm);
}

std::string Fleet::leaseFromPool(std::size_t group) {
    const VmGroup& spec = world_.scenario.vms[group];
    if (world_.pools[group] == 0)
        return "the pool is used up";
    if (world_.vms.size() >= limits::vms)
        throw InputError({world_.scenario.file}, "the run is past the limit of " +
                                                     counted(limits::vms, "VM") +
                                                     " leased in all; scale less often");
    const std::uint32_t host = place(spec);
    if (host == no_host && !datacenters_.empty())
        return fmt::format("refused a VM of {}, which fits no host: {}", inQuotes(spec.name),
                           world_.hosts.whyNoFit(spec));
    --world_.pools[group];
    --world_.totals.spare;
    ++expected_[group];
    lease(world_.vms.emplace_back(static_cast<VmId>(world_.vms.size()), spec), host);
    return {};
}

std::string Fleet::resize(std::int64_t size) {
    if (size > whole_.fleetSize())
        return grow(size);
    shrink(std::max<std::int64_t>(size, 1));
    return {};
}

std::string Fleet::grow(std::int64_t size) {
    for (std::size_t i = 0;
         i < leased_.size() && world_.totals.draining > 0 && whole_.fleetSize() < size; ++i)
        if (Vm& vm = world_.vms[leased_[i]]; vm.state == VmState::Draining)
            setState(vm, VmState::Ready);
    std::string refusal;
    for (std::size_t group = 0; group < world_.pools.size(); ++group)
        while (whole_.fleetSize() < size && world_.pools[group] > 0)
            if (std::string why = leaseFromPool(group); !why.empty()) {
                refusal = std::move(why);
                break;
            }
    return whole_.fleetSize() < size ? refusal : "";
}

void Fleet::shrink(std::int64_t size) {
    std::int64_t excess = whole_.fleetSize() - size;
    if (excess <= 0)
        return;
    const auto takeNewest = [&](VmState state, bool idle) {
        for (auto id = leased_.rbegin(); id != leased_.rend() && excess > 0; ++id) {
            Vm& vm = world_.vms[*id];
            if (vm.state != state || vm.isIdle() != idle)
                continue;
            if (idle)
                release(vm);
            else
                setState(vm, VmState::Draining);
            --excess;
        }
    };
    takeNewest(VmState::Booting, true);
    takeNewest(VmState::Ready, true);
    takeNewest(VmState::Ready, false);
    std::erase_if(leased_, [&](VmId id) { return world_.vms[id].state == VmState::Released; });
    whole_.prune();
    for (Cloud& datacenter : datacenters_)
        datacenter.prune();
}

void Fleet::measure(Metrics& metrics) const {
    const double now = world_.now;
    const std::vector<Datacenter>& datacenters = world_.scenario.datacenters;
    double vm_seconds = 0;
    double cost = 0;
    std::vector<double> loads_s;
    for (const Vm& vm : world_.vms) {
        if (vm.state == VmState::Unleased)
            continue;
        const double lease_s = std::min(now, vm.released_s) - vm.leased_s;
        const Prices prices = world_.scenario.pricesAt(vm.datacenter);
        const Resources& needs = vm.group->needs;
        vm_seconds += lease_s;
        cost += prices.vm_s * lease_s + prices.ram_mb * needs.ram_mb +
                prices.storage_mb * needs.storage_mb + prices.bandwidth_mbps * needs.bandwidth_mbps;
        loads_s.push_back(vm.assigned_mi / vm.capacityMips());
    }
    metrics.vm_seconds = vm_seconds;
    metrics.peak_vms = static_cast<double>(peak_);
    if (std::ranges::any_of(datacenters, [](const Datacenter& datacenter) {
            return datacenter.prices.has_value();
        }))
        metrics.cost = cost;
    if (const double leased = world_.totals.leased_mips.until(now); leased > 0)
        metrics.utilization = std::min(1.0, world_.totals.used_mips.until(now) / leased);
    metrics.ram_utilization = world_.hosts.ramUtilization(now);
    metrics.bandwidth_utilization = world_.hosts.bandwidthUtilization(now);
    metrics.energy_kwh = world_.hosts.energyKwh(now);
    if (loads_s.empty())
        return;
    const Spread spread = spreadOf(loads_s);
    metrics.load_stddev_s = spread.stddev;
    if (spread.mean > 0)
        metrics.imbalance = (std::ranges::max(loads_s) - std::ranges::min(loads_s)) / spread.mean;
}

} // namespace lotka
