#pragma once

#include "engine/sim/estimates/offered_load.hpp"
#include "engine/sim/state/run_state.hpp"
#include "engine/sim/state/transfer.hpp"

#include <map>
#include <ranges>
#include <span>

namespace lotka {

/// What a policy sees of its pool: the whole cloud, a service, or either in one datacenter.
/// `ready`, `totals`, `groups` and `fleetSize` keep to that pool. `allVms` and `hosts` are indexed
/// by number and so hold everything: filter them with `contains`.
class Cloud {
public:
    Cloud(const RunState& state, PoolKey key);

    double now() const { return state_->now; }
    const Scenario& scenario() const { return state_->scenario; }
    /// Every cloudlet that is known so far, also those that have yet to arrive.
    const Workload& workload() const { return state_->workload; }
    /// What has arrived so far in all datacenters, at its service if it has one. A workflow counts
    /// whole as it arrives, and a request by its calls.
    Arrived arrived() const;
    /// The demand on its service, or on the whole cloud.
    const OfferedLoad& offeredLoad() const {
        return offeredLoads(*state_)[key_.service.value_or(0)];
    }
    const Totals& totals() const { return *totals_; }
    /// The calls of its service that wait for their own calls, in all datacenters.
    std::int64_t callers() const {
        return key_.service ? state_->services[*key_.service].callers : 0;
    }
    std::span<const Host> hosts() const { return state_->hosts.all(); }
    /// The VM groups of its service or, without one, all.
    std::span<const VmGroup* const> groups() const { return groups_; }
    /// The place in `groups` of the group of one of its VMs.
    std::size_t placeOfGroup(const Vm& vm) const {
        return key_.service ? static_cast<std::size_t>(std::ranges::find(groups_, vm.group) -
                                                       groups_.begin())
                            : state_->groupOf(vm);
    }
    /// By a group's place in the scenario: the VMs left that may be leased in this datacenter.
    std::span<const std::size_t> pools() const {
        return state_->totalsOf({.datacenter = key_.datacenter}).pools;
    }
    /// Every VM that the run has had, by number.
    std::span<const Vm> allVms() const { return state_->vms; }
    /// The pool's leased VMs, oldest first, among some that are released or in other datacenters.
    std::span<const VmId> workers() const {
        return key_.service ? state_->services[*key_.service].workers : state_->workers;
    }
    /// The pool's leased VMs, oldest first. It is quicker than going over `allVms`.
    auto leased() const {
        return workers() | std::views::transform([this](VmId id) -> const Vm& { return vm(id); }) |
               std::views::filter(
                   [this](const Vm& one) { return one.isLeased() && contains(one); });
    }
    const Vm& vm(VmId id) const { return state_->vms[id]; }
    std::size_t vmsLost() const { return state_->vms_lost; }
    VmId successorOf(VmId id) const { return state_->successorOf(id); }
    PoolKey key() const { return key_; }
    std::optional<std::uint32_t> service() const { return key_.service; }
    std::optional<std::uint32_t> datacenter() const { return key_.datacenter; }
    /// The policies of its service, or the scenario's.
    const PolicySet& policies() const {
        return scenario().policiesOf(key_.service.value_or(no_service));
    }
    /// A tenant is in no pool.
    bool contains(const Vm& vm) const {
        return key_.datacenter.value_or(vm.datacenter) == vm.datacenter &&
               key_.service.value_or(vm.service) == vm.service && !vm.isTenant();
    }
    bool contains(const Host& host) const {
        return key_.datacenter.value_or(host.datacenter) == host.datacenter;
    }
    /// One way, from the cloudlet's sender to a datacenter.
    double latencyOut(CloudletId cloudlet, std::uint32_t datacenter) const {
        return state_->latencyOut(cloudlet, datacenter);
    }
    double latencyBack(CloudletId cloudlet, std::uint32_t datacenter) const {
        return state_->latencyBack(cloudlet, datacenter);
    }
    /// Null unless the cloudlet is a call.
    const Call* callOf(CloudletId cloudlet) const {
        return workload().isCall(cloudlet) ? &state_->callOf(cloudlet) : nullptr;
    }
    CloudletState stateOf(CloudletId cloudlet) const { return state_->stateOf(cloudlet); }

    /// The VMs that take work, by rising number.
    std::span<const VmId> ready() const { return ready_; }
    /// The ready VMs with enough PEs for `cloudlet`.
    std::span<const VmId> candidates(CloudletId cloudlet) const {
        return readyWith(workload().pes[cloudlet]);
    }
    std::span<const VmId> readyWith(int pes) const {
        return pes <= narrowest_ ? ready_ : selectReady(pes);
    }
    int widest() const { return widest_; }
    /// The PEs of the widest VM that it can lease.
    int widestPossible() const {
        return scenario().widestPossible(key_.service.value_or(no_service));
    }
    /// Changes whenever `ready` does.
    std::uint64_t revision() const { return revision_; }
    std::int64_t readyPes() const { return totals_->ready_pes; }
    /// The ready, booting and pending VMs: those that count for a scaler.
    std::int64_t fleetSize() const {
        return std::ssize(ready_) + totals().booting + totals().pending;
    }
    /// The same, for each of `groups`.
    std::vector<std::int64_t> groupSizes() const;
    /// The VMs that could be added: the spare ones, and those that drain and can take work again.
    std::int64_t spareVms() const { return totals().spare + totals().draining - totals().evicted; }
    /// Changes whenever the room on a host does.
    std::uint64_t hostRevision() const { return state_->hosts.revision(); }
    /// The time so far in which a host gave a VM less CPU than it asked for, summed over the hosts
    /// of a datacenter.
    double shortHostSeconds(std::uint32_t datacenter) const {
        return state_->short_hosts[datacenter].until(now());
    }
    /// The size of VM in which demand and capacity are counted.
    const VmSpec& unit() const { return scenario().unitGroup(key_.service.value_or(no_service)); }
    /// The capacity of the VMs of `fleetSize`, in VMs of `unit`.
    double fleetUnits() const {
        return inUnits(unit(),
                       totals().ready_mips.value() + totals().booting_mips + totals().pending_mips);
    }
    /// What the VM has executed so far. Kept only if `Scenario::tracksUseByVm`.
    double usedMi(VmId id) const { return state_->used_mips[id].until(now()); }

    double seconds(CloudletId cloudlet, VmId id) const {
        return state_->demandOf(cloudlet).workMi(vm(id)) / vm(id).mips;
    }
    /// The VM's `free_at_s` plus the cloudlet's own time on it.
    double finishOn(CloudletId cloudlet, VmId id) const {
        return vm(id).freeAt(now()) + seconds(cloudlet, id);
    }

    void addReady(const Vm& vm);
    void removeReady(const Vm& vm);
    /// Drops the VMs that are no longer ready.
    void prune();
    /// Call when the ready VMs, or their PEs, have changed.
    void survey();

private:
    std::span<const VmId> selectReady(int pes) const;

    const RunState* state_;
    const Totals* totals_;
    PoolKey key_;
    std::vector<const VmGroup*> groups_;
    std::vector<VmId> ready_;
    int narrowest_ = 0;
    int widest_ = 0;
    std::uint64_t revision_ = 0;
    mutable std::map<int, std::vector<VmId>> by_pes_; ///< Remembers `selectReady`.
    mutable Arrived
        drawn_; ///< What `arrived` has counted: the drawn cloudlets before `next_drawn_`.
    mutable CloudletId next_drawn_ = 0;
};

} // namespace lotka
