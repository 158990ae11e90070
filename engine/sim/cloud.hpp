#pragma once

#include "engine/sim/hosts.hpp"
#include "engine/sim/vm.hpp"

#include <map>
#include <span>

namespace lotka {

/// Counts over the whole cloud, kept current so that reading one is free.
struct Totals {
    std::int64_t present = 0; ///< Cloudlets that have been let in and have not ended.
    std::int64_t held = 0;    ///< Of those, the ones that the admission policy holds.
    std::int64_t running = 0;
    std::int64_t demand_pes = 0;
    double arrival_sum_s = 0; ///< Over the cloudlets present.
    /// PE-MI of the cloudlets present that have no VM, less that of planned tasks yet to arrive.
    double unassigned_mi = 0;
    std::int64_t completed = 0;
    double response_sum_s = 0;

    std::int64_t booting = 0;
    std::int64_t draining = 0;
    std::int64_t busy = 0;  ///< Ready VMs with work assigned.
    std::int64_t spare = 0; ///< VMs left in the pools.
    std::int64_t scaling_actions = 0;
    Integral leased_mips, ready_mips;
    Integral used_mips, draining_used_mips;
};

/// What one cloudlet asks of a VM, looked up once for all the steps that it passes through.
struct Demand {
    CloudletId cloudlet;
    int pes;
    double length_mi;
    const double* runtime_s;
    double share_left;

    /// PE-MI, while its VM is not known.
    double nominalMi() const { return length_mi * pes * share_left; }

    /// The MI that each PE of `vm` has to execute.
    double workMi(const Vm& vm) const {
        return (runtime_s ? runtime_s[vm.id] * vm.mips : length_mi) * share_left;
    }
};

/// The state of a run. The simulator changes it, and policies read it through a Cloud.
struct World {
    World(const Scenario& of, Workload cloudlets)
        : scenario(of), workload(std::move(cloudlets)), hosts(of) {
        share_left.append(1.0, workload.size());
    }

    const Scenario& scenario;
    Workload workload;
    Hosts hosts;
    std::vector<Vm> vms;
    std::vector<std::size_t> pools; ///< The VMs left in each group's pool.
    Column<double> share_left;      ///< Below 1 for a cloudlet that was swapped out.
    Totals totals;
    double now = 0;

    Demand demandOf(CloudletId cloudlet) const {
        return {cloudlet, workload.pes[cloudlet], workload.length_mi[cloudlet],
                workload.runtime_s[cloudlet], share_left[cloudlet]};
    }
};

/// Seconds to move `bytes` from one VM to another: none on one VM, and at the lower bandwidth
/// otherwise.
inline double transferSeconds(Transfers rule, double bytes, const Vm& from, const Vm& to) {
    if (from.id == to.id || rule == Transfers::None ||
        (rule == Transfers::BetweenDatacenters && from.datacenter == to.datacenter))
        return 0;
    return bytes * 8 /
           (1e6 * std::min(from.group->needs.bandwidth_mbps, to.group->needs.bandwidth_mbps));
}

/// What a policy sees: the world, and the VMs that are its to use. Those are all of them, or under
/// a router the VMs of one datacenter.
class Cloud {
public:
    Cloud(const World& world, std::optional<std::uint32_t> datacenter)
        : world_(&world), datacenter_(datacenter) {}

    double now() const { return world_->now; }
    const Scenario& scenario() const { return world_->scenario; }
    /// Every cloudlet of the run, also those that have yet to arrive.
    const Workload& workload() const { return world_->workload; }
    const Totals& totals() const { return world_->totals; }
    std::span<const Host> hosts() const { return world_->hosts.all(); }
    std::span<const std::size_t> pools() const { return world_->pools; }
    /// Every VM that the run has had, by number.
    std::span<const Vm> allVms() const { return world_->vms; }
    const Vm& vm(VmId id) const { return world_->vms[id]; }
    std::optional<std::uint32_t> datacenter() const { return datacenter_; }
    bool contains(const Vm& vm) const { return !datacenter_ || *datacenter_ == vm.datacenter; }

    /// The VMs that take work, by rising number.
    std::span<const VmId> ready() const { return ready_; }
    /// Those of them with enough PEs for `cloudlet`.
    std::span<const VmId> candidates(CloudletId cloudlet) const {
        return readyWith(workload().pes[cloudlet]);
    }
    std::span<const VmId> readyWith(int pes) const {
        return pes <= narrowest_ ? ready_ : selectReady(pes);
    }
    int widest() const { return widest_; }
    /// Changes whenever `ready` does.
    std::uint64_t revision() const { return revision_; }
    std::int64_t readyPes() const { return ready_pes_; }
    /// The ready and booting VMs of the whole cloud: those that count for a scaler.
    std::int64_t fleetSize() const { return std::ssize(ready_) + totals().booting; }

    double seconds(CloudletId cloudlet, VmId id) const {
        return world_->demandOf(cloudlet).workMi(vm(id)) / vm(id).mips;
    }
    /// The VM's `free_at_s` plus the cloudlet's own time on it.
    double finishOn(CloudletId cloudlet, VmId id) const {
        return vm(id).freeAt(now()) + seconds(cloudlet, id);
    }

    /// The PEs that cloudlets ask for on these VMs, or in their scheduler's queue. Kept for
    /// datacenters only.
    std::int64_t claimed_pes = 0;

    void addReady(const Vm& vm);
    /// Drops the VMs that are no longer ready.
    void prune();

private:
    std::span<const VmId> selectReady(int pes) const;

    const World* world_;
    std::optional<std::uint32_t> datacenter_;
    std::vector<VmId> ready_;
    int narrowest_ = 0;
    int widest_ = 0;
    std::int64_t ready_pes_ = 0;
    std::uint64_t revision_ = 0;
    mutable std::map<int, std::vector<VmId>> by_pes_;
};

} // namespace lotka
