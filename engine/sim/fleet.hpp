#pragma once

#include "engine/sim/agenda.hpp"
#include "engine/sim/policy.hpp"

namespace lotka {

/// The life of VMs: leasing, placing, booting, draining and releasing.
class Fleet {
public:
    Fleet(World& world, Placement& placement, Journal& journal);

    const Cloud& whole() const { return whole_; }
    std::span<Cloud> datacenters() { return datacenters_; }
    std::span<const Cloud> datacenters() const { return datacenters_; }
    /// Passes changes on to the scheduler that each VM belongs to: one for all, or one a
    /// datacenter.
    void watchWith(std::vector<Scheduler*> schedulers) { watchers_ = std::move(schedulers); }
    void changed(const Vm& vm) {
        if (!watchers_.empty()) [[unlikely]]
            notify(vm);
    }

    double nextEvent() const { return agenda_.nextTime(); }
    /// Leases the starting VMs whose time has come, and readies those that have booted.
    void advance(double until_s);
    /// Whether a VM with `pes` is booting or has yet to start.
    bool expects(int pes) const;
    /// Whether a VM with `pes` is in a pool or draining, so that growing could bring it.
    bool couldGrow(int pes) const;

    /// Grows or shrinks towards `size`. Returns why it could not grow that far, or nothing.
    std::string resize(std::int64_t size);
    /// Leases one VM from the pool of `group`. Returns why it could not, or nothing.
    std::string leaseFromPool(std::size_t group);
    /// Call when a draining VM's use changes by `more_mips`. It is released once it is idle.
    void drain(Vm& vm, double more_mips);

    /// Writes the metrics of leases, loads and hosts.
    void measure(Metrics& metrics) const;

private:
    void notify(const Vm& vm);
    std::uint32_t place(const VmGroup& group);
    void lease(Vm& vm, std::uint32_t host);
    void setState(Vm& vm, VmState state);
    void countState(const Vm& vm, int sign);
    void release(Vm& vm);
    std::string grow(std::int64_t size);
    void shrink(std::int64_t size);
    std::size_t groupOf(const Vm& vm) const {
        return static_cast<std::size_t>(vm.group - world_.scenario.vms.data());
    }

    World& world_;
    Placement& placement_;
    Journal& journal_;
    Cloud whole_;
    std::vector<Cloud> datacenters_;
    std::vector<Scheduler*> watchers_;
    Agenda agenda_;
    std::vector<VmId> leased_; ///< Oldest first; released ones are dropped when shrinking.
    std::vector<std::int64_t> expected_; ///< By group: VMs that are booting or have yet to start.
    std::int64_t peak_ = 0;
};

/// Asks `placement` for a host and reserves it. Returns `no_host` if none fits.
std::uint32_t placeVm(Hosts& hosts, Placement& placement, const Scenario& scenario,
                      const VmGroup& vm, double now);

} // namespace lotka
