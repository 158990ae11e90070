#pragma once

#include "engine/sim/estimates/offered_load.hpp"
#include "engine/sim/state/run_state.hpp"
#include "engine/sim/state/transfer.hpp"

#include <map>
#include <ranges>
#include <span>

namespace lotka {

/// What a policy sees of its pool: the whole cloud, or one datacenter. `ready`, `totals`, `pools`
/// and `fleetSize` keep to that pool. `allVms` and `hosts` are indexed by number and so hold
/// everything: filter them with `contains`.
class Cloud {
public:
    Cloud(const RunState& state, std::optional<std::uint32_t> datacenter)
        : state_(&state),
          totals_(datacenter ? &state.datacenter_totals[*datacenter] : &state.totals),
          datacenter_(datacenter) {}

    double now() const { return state_->now; }
    const Scenario& scenario() const { return state_->scenario; }
    /// Every cloudlet that is known so far, also those that have yet to arrive.
    const Workload& workload() const { return state_->workload; }
    /// What has arrived so far, in all pools. A workflow counts whole as it arrives.
    Arrived arrived() const;
    const Totals& totals() const { return *totals_; }
    std::span<const Host> hosts() const { return state_->hosts.all(); }
    /// By group: the VMs left that may be leased here.
    std::span<const std::size_t> pools() const { return totals_->pools; }
    /// Every VM that the run has had, by number.
    std::span<const Vm> allVms() const { return state_->vms; }
    /// The pool's leased VMs, oldest first. It is quicker than going over `allVms`.
    auto leased() const {
        return state_->workers |
               std::views::transform([this](VmId id) -> const Vm& { return vm(id); }) |
               std::views::filter(
                   [this](const Vm& one) { return one.isLeased() && contains(one); });
    }
    const Vm& vm(VmId id) const { return state_->vms[id]; }
    std::size_t vmsLost() const { return state_->vms_lost; }
    VmId successorOf(VmId id) const { return state_->successorOf(id); }
    std::optional<std::uint32_t> datacenter() const { return datacenter_; }
    /// A tenant is in no pool.
    bool contains(const Vm& vm) const {
        return (!datacenter_ || *datacenter_ == vm.datacenter) && !vm.isTenant();
    }
    bool contains(const Host& host) const {
        return !datacenter_ || *datacenter_ == host.datacenter;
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
    /// Changes whenever `ready` does.
    std::uint64_t revision() const { return revision_; }
    std::int64_t readyPes() const { return totals_->ready_pes; }
    /// The ready and booting VMs: those that count for a scaler.
    std::int64_t fleetSize() const { return std::ssize(ready_) + totals().booting; }
    /// The size of VM in which demand and capacity are counted.
    const VmSpec& unit() const { return scenario().unitGroup(); }
    /// The capacity of the ready and booting VMs, in VMs of `unit`.
    double fleetUnits() const {
        return inUnits(unit(), totals().ready_mips.value() + totals().booting_mips);
    }
    /// What the VM has executed so far. Kept only where VMs can be lost.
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

private:
    std::span<const VmId> selectReady(int pes) const;

    const RunState* state_;
    const Totals* totals_;
    std::optional<std::uint32_t> datacenter_;
    std::vector<VmId> ready_;
    int narrowest_ = 0;
    int widest_ = 0;
    std::uint64_t revision_ = 0;
    mutable std::map<int, std::vector<VmId>> by_pes_; ///< Remembers `selectReady`.
    mutable Arrived drawn_; ///< The drawn cloudlets that `arrived` has counted.
};

} // namespace lotka
