// The laws that hold between any two instants of a run.
#include "tests/engine/laws/laws.hpp"

#include <ranges>

namespace lotka::test::laws {
namespace {

void auditPlaces(const Cloud& cloud) {
    std::vector<int> callers(cloud.allVms().size());
    for (CloudletId cloudlet = 0; cloudlet < cloud.workload().size(); ++cloudlet)
        if (cloud.stateOf(cloudlet) == CloudletState::Calling && cloud.callOf(cloudlet))
            ++callers.at(cloud.callOf(cloudlet)->vm);
    for (const Vm& vm : cloud.allVms()) {
        require(vm.callers == callers[vm.id], "a VM counts the calls that wait on it");
        require(vm.callers == 0 || vm.isLeased(), "a VM stays while calls wait on it");
        require(std::cmp_less_equal(vm.processor.size() + vm.callers, vm.concurrency),
                "a VM keeps to its concurrency");
    }
}

void auditHosts(const Cloud& cloud) {
    for (std::uint32_t number = 0; const Host& host : cloud.hosts()) {
        Resources free = host.group->reservable();
        double granted_mips = 0;
        int vms = 0;
        for (const Vm& vm : cloud.allVms()) {
            if (!vm.isLeased() || (vm.host != number && vm.target != number))
                continue;
            ++vms;
            free.mips -= vm.needs.mips;
            free.ram_mb -= vm.needs.ram_mb;
            granted_mips += vm.host == number ? vm.grantedMips() : 0;
            require(vm.grantedMips() <= vm.askedMips() + 1e-9, "a VM gets no more than it asks");
        }
        require(vms == host.vms && isNear(host.free.mips, free.mips, 1e-9) &&
                    isNear(host.free.ram_mb, free.ram_mb, 1e-9),
                "a host has reserved exactly its VMs");
        require(free.ram_mb > -1e-6 && free.mips > -1e-6, "a host reserves no more than it may");
        require(vms == 0 || !host.is_down, "a host that is down has no VM");
        require(vms > 0 ? host.state >= HostState::Ready : host.state != HostState::Draining,
                "VMs are only on hosts that have booted, and one that has drained is given back");
        require(granted_mips <= host.group->capacity.mips * (1 + 1e-9),
                "a host grants no more than it has");
        if (cloud.scenario().sharesHosts() || cloud.scenario().hasPowerModel())
            requireNear(host.used_mips, granted_mips, "a host's use is that of its VMs");
        ++number;
    }
}

} // namespace

void auditCloud(const Cloud& cloud) {
    std::int64_t present = 0, held = 0, running = 0, ended = 0, demand_pes = 0;
    for (CloudletId cloudlet = 0; cloudlet < cloud.workload().size(); ++cloudlet) {
        const CloudletState state = cloud.stateOf(cloudlet);
        present += isPresent(state) ? 1 : 0;
        demand_pes += isPresent(state) ? cloud.workload().pes[cloudlet] : 0;
        held += state == CloudletState::Held ? 1 : 0;
        running += state == CloudletState::Running ? 1 : 0;
        ended += hasEnded(state) ? 1 : 0;
    }
    const Totals& totals = cloud.totals();
    require(present == totals.present && held == totals.held && running == totals.running &&
                (ended == totals.ended || cloud.scenario().hasRequests()) &&
                demand_pes == totals.demand_pes,
            "the totals count the cloudlets' states");
    std::vector<VmId> ready;
    std::int64_t busy = 0, pending = 0, ready_pes = 0;
    std::vector<std::size_t> of_groups(cloud.pools().begin(), cloud.pools().end());
    for (const Vm& vm : cloud.allVms()) {
        pending += vm.is_pending ? 1 : 0;
        ready_pes += vm.state == VmState::Ready && !vm.isTenant() ? vm.pes : 0;
        of_groups[cloud.scenario().indexOf(*vm.group)] +=
            (vm.isLeased() && !vm.is_evicted) || vm.is_pending ? 1 : 0;
        running -= static_cast<std::int64_t>(vm.processor.size());
        require(vm.sharing == Sharing::Time || vm.processor.pesInUse() <= vm.pes,
                "a space-shared VM runs no more than it has PEs for");
        require(vm.isIdle() || (vm.isLeased() && !vm.isTenant()), "only leased workers have work");
        if (vm.state == VmState::Ready && !vm.isTenant()) {
            ready.push_back(vm.id);
            busy += vm.isIdle() ? 0 : 1;
        }
    }
    require(pending == totals.pending && ready_pes == totals.ready_pes, "the totals count the VMs");
    for (const VmGroup& group : cloud.scenario().vms)
        require(group.isTenant() || of_groups[cloud.scenario().indexOf(group)] <= group.workers(),
                "a group keeps to its count and its pool");
    require(running == 0, "each running cloudlet is on one VM");
    require(std::ranges::equal(ready, cloud.ready()) && busy == totals.busy,
            "the pool lists its ready VMs");
    auditHosts(cloud);
    auditPlaces(cloud);
}

} // namespace lotka::test::laws
