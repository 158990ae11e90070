#include "engine/sim/machines/fleet.hpp"

#include <fmt/format.h>

#include <utility>

namespace lotka {

std::uint32_t placeVm(Hosts& hosts, Placement& placement, const Scenario& scenario, VmId id,
                      const VmGroup& vm, double now) {
    const std::uint32_t host = placement.place(hosts.all(), vm);
    if (host == no_host)
        return host;
    if (host >= hosts.all().size() || !hosts.all()[host].fits(vm))
        throw PolicyError(
            "placement", scenario.placement, now,
            fmt::format("chose host {}, which does not fit a VM of {}", host, inQuotes(vm.name)));
    hosts.reserve(host, id, vm, now);
    placement.hostChanged(hosts.all(), host);
    return host;
}

Fleet::Fleet(RunState& state, Meters& meters, Placement& placement, Journal& journal,
             std::size_t replication)
    : state_(state), meters_(meters), placement_(placement), journal_(journal),
      whole_(state, std::nullopt) {
    for (std::uint32_t i = 0; i < state.scenario.datacenters.size(); ++i)
        datacenters_.emplace_back(state, i);
    std::size_t starting = 0;
    for (const VmGroup& group : state.scenario.vms)
        starting += group.count;
    state.vms.reserve(starting);
    for (const VmGroup& group : state.scenario.vms) {
        if (!group.drawn_boot_s.isEmpty())
            boot_draws_.try_emplace(
                expected_.size(), Distribution(group.drawn_boot_s),
                Random(state.scenario.seed, replication, "vms/" + group.name + "/boot_s"));
        growth_order_.push_back(expected_.size());
        changePool(expected_.size(), static_cast<int>(group.pool));
        expected_.push_back(group.isTenant() ? 0 : static_cast<std::int64_t>(group.count));
        if (expected_.back() > 0)
            expectGrowthUntil(group.start_s + group.boot_s);
        for (std::size_t i = 0; i < group.count; ++i)
            agenda_.add(group.start_s,
                        state.vms.emplace_back(static_cast<VmId>(state.vms.size()), group).id);
    }
}

[[gnu::noinline]] void Fleet::notify(const Vm& vm) {
    if (watchers_.size() == 1)
        watchers_[0]->vmChanged(whole_, vm);
    else
        watchers_[vm.datacenter]->vmChanged(datacenters_[vm.datacenter], vm);
}

[[gnu::noinline]] void Fleet::attend(VmId id) {
    if (id == no_vm)
        return startWaiting();
    Vm& vm = state_.vms[id];
    if (hasLeft(vm)) {
        if (vm.isLeased())
            release(vm);
    } else if (vm.state == VmState::Unleased) {
        start(vm);
    } else if (vm.state == VmState::Booting) {
        setState(vm, VmState::Ready);
    } else if (vm.state == VmState::Tenant) {
        setAsking(vm, true);
    }
}

void Fleet::start(Vm& vm) {
    if (const std::uint32_t host = place(vm.id, *vm.group); host != no_host || datacenters_.empty())
        return lease(vm, host);
    const std::uint32_t group = state_.groupOf(vm);
    expected_[group] -= vm.group->isTenant() ? 0 : 1;
    hostless_[{group}].push(vm.id);
    if (journal_.enabled())
        journal_.log(
            {state_.now, state_.scenario.placement.kind(),
             fmt::format("VM {} waits for a host: {}", vm.id, state_.hosts.whyNoFit(*vm.group))});
}

void Fleet::startWaiting() {
    has_room_for_hostless_ = false;
    for (auto& [request, queue] : hostless_)
        while (!queue.empty() && tryToStart(state_.vms[queue.front()], request))
            queue.take();
    std::erase_if(hostless_, [](const auto& waiting) { return waiting.second.empty(); });
}

bool Fleet::tryToStart(Vm& vm, const Request& request) {
    if (hasLeft(vm))
        return true;
    const Cloud& scope = request.datacenter ? datacenters_[*request.datacenter] : whole_;
    if (vm.original != vm.id && !vm.group->isTenant() && scope.fleetSize() >= max_vms_) {
        changePool(request.group, 1);
        journal_.log({state_.now, state_.scenario.scaler.kind(),
                      "a lost VM is not replaced, as the fleet has max_vms"});
        return true;
    }
    const std::uint32_t host = place(
        vm.id, request.datacenter ? confinedTo(*request.datacenter, request.group) : *vm.group);
    if (host == no_host && !datacenters_.empty())
        return false;
    expected_[request.group] += vm.group->isTenant() ? 0 : 1;
    lease(vm, host);
    return true;
}

void Fleet::setAsking(Vm& tenant, bool asks) {
    tenant.busy_pes = asks ? tenant.pes : 0;
    hooks_.tenant_changed(tenant);
    meters_.note(change::LoadChanged{tenant});
    if (asks && tenant.leaves_s == infinity && tenant.group->lifetime_s < infinity) {
        tenant.leaves_s = tenant.ready_s + tenant.group->lifetime_s;
        agenda_.add(tenant.leaves_s, tenant.id);
    }
}

void Fleet::reserve(std::uint32_t host, const Vm& vm) {
    state_.hosts.reserve(host, vm.id, *vm.group, state_.now);
    meters_.note(change::Reserved{host, 1, *vm.group});
    placement_.hostChanged(state_.hosts.all(), host);
}

void Fleet::vacate(std::uint32_t host, const Vm& vm) {
    state_.hosts.release(host, vm.id, *vm.group);
    meters_.note(change::Reserved{host, -1, *vm.group});
    placement_.hostChanged(state_.hosts.all(), host);
    offerRoom();
}

void Fleet::offerRoom() {
    if (!hostless_.empty() && !std::exchange(has_room_for_hostless_, true))
        agenda_.add(state_.now, no_vm);
}

void Fleet::setDown(std::uint32_t host, bool is_down) {
    state_.hosts.setDown(host, is_down);
    meters_.note(change::HostToggled{host});
    placement_.hostChanged(state_.hosts.all(), host);
    if (!is_down)
        offerRoom();
}

void Fleet::lose(VmId id) {
    Vm& vm = state_.vms[id];
    meters_.note(change::VmLost{vm});
    if (!vm.isLeased()) // It was draining, and went with its last cloudlet.
        return;
    const VmState state = vm.state;
    const std::uint32_t group = state_.groupOf(vm);
    release(vm);
    if (state == VmState::Ready) {
        whole_.removeReady(vm);
        if (!datacenters_.empty())
            datacenters_[vm.datacenter].removeReady(vm);
    }
    if (2 * ++lost_since_sweep_ > leased_.size()) {
        std::erase_if(leased_, [&](VmId other) { return !state_.vms[other].isLeased(); });
        lost_since_sweep_ = 0;
    }
    if (state != VmState::Tenant)
        changePool(group, -1);
    Vm next(nextVm(), *vm.group);
    next.original = vm.original;
    next.load = vm.load;
    next.leaves_s = vm.leaves_s;
    if (next.leaves_s < infinity)
        agenda_.add(next.leaves_s, next.id);
    state_.successors[next.original] = next.id;
    const bool stays_in_datacenter = replaces_in_datacenter_ && state != VmState::Tenant;
    hostless_[{group, stays_in_datacenter ? std::optional(vm.datacenter) : std::nullopt}].push(
        next.id);
    state_.vms.push_back(std::move(next));
    offerRoom();
}

bool Fleet::expects(int pes) const {
    for (std::size_t group = 0; group < expected_.size(); ++group)
        if (expected_[group] > 0 && state_.scenario.vms[group].pes >= pes)
            return true;
    return false;
}

std::int64_t Fleet::countWith(int pes) const {
    return std::ranges::count_if(leased_, [&](VmId id) {
        const Vm& vm = state_.vms[id];
        return vm.pes >= pes && (vm.state == VmState::Ready || vm.state == VmState::Booting);
    });
}

bool Fleet::couldGrow(int pes) const {
    for (std::size_t group = 0; group < expected_.size(); ++group)
        if (const VmGroup& spec = state_.scenario.vms[group];
            pools()[group] > 0 && spec.pes >= pes &&
            (datacenters_.empty() || fitsAnEmptyHost(state_.scenario, spec)))
            return true;
    return std::ranges::any_of(leased_, [&](VmId id) {
        return state_.vms[id].state == VmState::Draining && state_.vms[id].pes >= pes;
    });
}

bool Fleet::isStillToGrow() const {
    const auto isInOutage = [&](const Datacenter& datacenter) {
        return std::ranges::any_of(datacenter.outages, [&](const Outage& outage) {
            return outage.from_s <= state_.now && state_.now < outage.to_s;
        });
    };
    return state_.now < grows_until_s_ ||
           (anyAwaitsHost([](const VmGroup& group) { return group.spot_lifetime_s.isEmpty(); }) &&
            std::ranges::any_of(state_.scenario.datacenters, isInOutage));
}

std::uint32_t Fleet::place(VmId vm, const VmGroup& group) {
    if (datacenters_.empty())
        return no_host;
    const std::uint32_t host =
        placeVm(state_.hosts, placement_, state_.scenario, vm, group, state_.now);
    if (host != no_host)
        meters_.note(change::Reserved{host, 1, group});
    return host;
}

const VmGroup& Fleet::confinedTo(std::uint32_t datacenter, std::size_t group) {
    VmGroup& confined =
        confined_.try_emplace({datacenter, group}, state_.scenario.vms[group]).first->second;
    confined.datacenter = datacenter;
    return confined;
}

void Fleet::lease(Vm& vm, std::uint32_t host) {
    vm.host = host;
    vm.datacenter = host == no_host ? 0 : state_.hosts.all()[host].datacenter;
    vm.leased_s = state_.now;
    if (when_leased_)
        when_leased_(vm);

    const double awake_s = host == no_host ? 0 : state_.hosts.all()[host].awake_s;
    vm.boot_s = bootTimeOf(vm);
    vm.ready_s = std::max(state_.now, awake_s) + vm.boot_s;
    if (vm.group->isTenant()) {
        setState(vm, VmState::Tenant);
        return agenda_.add(vm.ready_s, vm.id);
    }
    leased_.push_back(vm.id);
    setState(vm, vm.group->boot_s > 0 || awake_s > state_.now ? VmState::Booting : VmState::Ready);
    if (vm.state == VmState::Booting)
        agenda_.add(vm.ready_s, vm.id);
}

double Fleet::bootTimeOf(const Vm& vm) {
    const auto drawn = boot_draws_.find(state_.groupOf(vm));
    return drawn == boot_draws_.end() ? vm.group->boot_s
                                      : drawn->second.first.draw(drawn->second.second);
}

void Fleet::setState(Vm& vm, VmState state) {
    const auto isExpected = [](VmState of) {
        return of == VmState::Unleased || of == VmState::Booting ? 1 : 0;
    };
    if (!vm.group->isTenant())
        expected_[state_.groupOf(vm)] += isExpected(state) - isExpected(vm.state);
    vm.needs_follow_up = state == VmState::Draining || state_.shares_hosts;
    meters_.note(change::VmChanged{vm, std::exchange(vm.state, state)});
    if (state == VmState::Ready) {
        whole_.addReady(vm);
        if (!datacenters_.empty())
            datacenters_[vm.datacenter].addReady(vm);
    }
    changed(vm);
}

[[gnu::noinline]] void Fleet::release(Vm& vm) {
    if (hooks_.releasing)
        hooks_.releasing(vm);
    if (vm.state == VmState::Tenant)
        setAsking(vm, false);
    else
        changePool(state_.groupOf(vm), 1);
    vm.released_s = state_.now;
    setState(vm, VmState::Released);
    vm.processor = {};
    vm.waiting = {};
    if (vm.host != no_host)
        vacate(vm.host, vm);
}

VmId Fleet::nextVm() const {
    if (state_.vms.size() >= limits::vms)
        throw InputError({state_.scenario.file}, "the run leases too many VMs for the limit of " +
                                                     counted(limits::vms, "VM") +
                                                     " in all; scale or lose VMs less often");
    return static_cast<VmId>(state_.vms.size());
}

} // namespace lotka
