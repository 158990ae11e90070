#pragma once

#include "engine/sim/agenda.hpp"
#include "engine/sim/calendar.hpp"
#include "engine/sim/meters/meters.hpp"
#include "engine/sim/policy.hpp"
#include "engine/workload/distribution.hpp"

#include <functional>

namespace lotka {

/// The life of VMs: leasing, placing, booting, draining and releasing.
class Fleet {
public:
    static constexpr EventKind event_kind{.is_stated = true, .is_work = false};

    Fleet(RunState& state, Meters& meters, Placement& placement, Journal& journal,
          std::size_t replication = 0);

    const Cloud& whole() const { return whole_; }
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
    void advance(double until_s) {
        while (agenda_.nextTime() <= until_s)
            attend(agenda_.take());
    }
    /// Whether a VM with `pes` is booting or has yet to start.
    bool expects(int pes) const;
    /// The ready and booting VMs with at least `pes`.
    std::int64_t countWith(int pes) const;
    /// Whether a VM with `pes` is draining, or is in a pool and could fit a host.
    bool couldGrow(int pes) const;
    /// Whether the scenario states a later time at which VMs come: a start, a scaler's schedule, or
    /// the end of an outage that a VM other than a spot VM waits out.
    bool isStillToGrow() const;
    void expectGrowthUntil(double time_s) { grows_until_s_ = std::max(grows_until_s_, time_s); }

    /// The ready and booting VMs of each group.
    std::vector<std::int64_t> sizes(const Cloud& scope) const;
    /// From now on the pools are drawn on by rising price, not in the scenario's order, and the
    /// dearest VMs go first.
    void preferCheapest();
    /// From now on a lost VM returns to its pool, in place of being replaced, if the fleet has
    /// `max_vms` without it. `by_datacenter` counts those in its own datacenter, and keeps it
    /// there.
    void limitReplacements(std::int64_t max_vms, bool by_datacenter) {
        max_vms_ = max_vms;
        replaces_in_datacenter_ = by_datacenter;
    }
    /// The size of the fleet with `units` less capacity, in VMs of `Scenario::unitGroup`. Below 0
    /// that is what `grow` needs to add so much, and above 0 the least that could do.
    std::int64_t sizeWithout(double units) const;

    // These return why they could not, or nothing.
    /// Reclaims draining VMs, and then takes from the pools in order, until there are `size`.
    std::string grow(std::int64_t size) { return grow(size, whole_); }
    /// The same within `scope`, the whole cloud or a datacenter.
    std::string grow(std::int64_t size, const Cloud& scope);
    /// The same for `more` VMs of one group.
    std::string growGroup(std::size_t group, std::int64_t more, const Cloud& scope);
    /// Adds one VM with at least `pes`, from where `grow` would.
    std::string growByOneWith(int pes, const Cloud& scope);
    /// Leases one VM from the pool of `group`, in `datacenter` if one is given.
    std::string leaseFromPool(std::size_t group, std::optional<std::uint32_t> datacenter = {});

    /// Carries out a scheduler's decision, and counts and logs it.
    std::string apply(const FleetChange& change, const Cloud& scope);

    /// Shrinks towards `size`. Each VM is offered to `may_remove`, and goes if that agrees.
    void shrink(std::int64_t size, const std::function<bool(const Vm&)>& may_remove);
    /// Ends the lease of a tenant, or of a VM that is idle, and is booting or draining; that one
    /// returns to its pool.
    void release(Vm& vm);

    /// Ends the lease of a VM that has no cloudlets left. Unless it was draining, another takes its
    /// place as soon as a host has room. References to VMs do not survive this.
    void lose(VmId id);
    /// The caller loses its VMs.
    void setDown(std::uint32_t host, bool is_down);
    void abortMove(Vm& vm) const { hooks_.releasing(vm); }
    void whenLeased(std::function<void(const Vm&)> call) { when_leased_ = std::move(call); }
    /// Oldest first, without tenants. Some may have been released.
    std::span<const VmId> leased() const { return leased_; }
    bool hasHostless() const { return !hostless_.empty(); }
    /// Whether a VM that takes cloudlets waits for a host, and its group passes `test`.
    template <class Test>
    bool anyAwaitsHost(const Test& test) const {
        return std::ranges::any_of(hostless_, [&](const auto& waiting) {
            const VmGroup& group = state_.scenario.vms[waiting.first.group];
            return !group.isTenant() && test(group);
        });
    }

    /// What the fleet calls where hosts are shared.
    struct Hooks {
        std::function<void(Vm&)> releasing;
        std::function<void(const Vm&)> tenant_changed;  ///< It began or ceased to ask for its load.
        std::function<std::string(const VmMove&)> move; ///< Returns why it could not.
    };
    void hookUp(Hooks hooks) { hooks_ = std::move(hooks); }
    /// Reserves a VM on a host that it fits, and takes that back.
    void reserve(std::uint32_t host, const Vm& vm);
    void vacate(std::uint32_t host, const Vm& vm);

private:
    /// What a VM that waits for a host needs.
    struct Request {
        std::uint32_t group;
        std::optional<std::uint32_t> datacenter; ///< If it is held to one beyond its group's.

        auto operator<=>(const Request&) const = default;
    };

    void notify(const Vm& vm);
    /// Does what is due for a VM; `no_vm` stands for all that wait for a host.
    void attend(VmId id);
    void start(Vm& vm);
    VmId nextVm() const;
    std::string carryOut(const FleetChange::Lease& wanted, const Cloud& scope);
    std::string carryOut(const FleetChange::Release& wanted, const Cloud& scope);
    std::string carryOut(const VmMove& wanted, const Cloud& /*scope*/) {
        return hooks_.move(wanted);
    }
    void startWaiting();
    /// Returns whether the VM has stopped waiting: it has a host, or is no longer wanted.
    bool tryToStart(Vm& vm, const Request& request);
    bool hasLeft(const Vm& tenant) const { return tenant.leaves_s <= state_.now * same_instant; }
    /// Puts the VMs that wait for a host on the agenda.
    void offerRoom();
    void setAsking(Vm& tenant, bool asks);
    /// `no_host` if none fits, or there are no datacenters.
    std::uint32_t place(VmId vm, const VmGroup& group);
    const VmGroup& confinedTo(std::uint32_t datacenter, std::size_t group);
    void lease(Vm& vm, std::uint32_t host);
    double bootTimeOf(const Vm& vm);
    void setState(Vm& vm, VmState state);
    void changePool(std::size_t group, int more) {
        meters_.note(change::PoolChanged{static_cast<std::uint32_t>(group), more});
    }
    std::span<const std::size_t> pools() const { return whole_.pools(); }

    RunState& state_;
    Meters& meters_;
    Placement& placement_;
    Journal& journal_;
    Cloud whole_;
    std::vector<Cloud> datacenters_;
    std::vector<Scheduler*> watchers_;
    Agenda agenda_;
    Hooks hooks_;
    std::function<void(const Vm&)> when_leased_; ///< Set if VMs can be lost.
    std::size_t lost_since_sweep_ = 0;           ///< Lost VMs that `leased_` still lists.
    std::map<Request, Fifo<VmId>> hostless_;     ///< The VMs that wait for a host.
    bool has_room_for_hostless_ = false;         ///< They are on the agenda.
    std::vector<VmId> leased_; ///< Oldest first; released ones are dropped when shrinking.
    std::vector<std::int64_t> expected_; ///< By group: VMs that are booting or have yet to start.
    /// By datacenter and group: the group as the placement policy sees it when held to that one.
    std::map<std::pair<std::uint32_t, std::size_t>, VmGroup> confined_;
    std::vector<std::size_t> growth_order_; ///< Of the groups.
    bool prefers_cheapest_ = false;
    std::int64_t max_vms_ = INT64_MAX;
    bool replaces_in_datacenter_ = false;
    double grows_until_s_ = 0;
    /// By group, where it is drawn. With a stream each, variants meet the same boot times.
    std::map<std::size_t, std::pair<Distribution, Random>> boot_draws_;
};

/// Asks `placement` for a host and reserves it. Returns `no_host` if none fits.
std::uint32_t placeVm(Hosts& hosts, Placement& placement, const Scenario& scenario, VmId id,
                      const VmGroup& vm, double now);

} // namespace lotka
