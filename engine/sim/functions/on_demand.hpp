#pragma once

#include "engine/sim/functions/idle_vms.hpp"
#include "engine/sim/machines/pool_sizer.hpp"

#include <deque>

namespace lotka {

/// Runs a pool whose scaler is an OnDemandScaler, in the place of its scheduler. A cloudlet takes a
/// ready VM with a free place, or else a place on one that boots, or else has one leased for it.
/// If none can be, it waits its turn.
class OnDemand final : public QueueScheduler {
public:
    OnDemand(RunContext& run, Machines& machines, const Pool& pool, IdleVms& idle);

    /// Tells the scaler of a cloudlet, and returns the VM that it can have at once, or `no_vm`.
    VmId welcome(CloudletId cloudlet);
    /// Leases VMs for those that wait, and lets idle VMs go. Returns true if `next` may have more.
    bool tend(double until_s);
    bool needsTending() const { return !newly_idle_.empty() || needs_vms_ || wished_; }

    void vmChanged(const Cloud& cloud, const Vm& vm) override;
    void enqueue(const Cloud& /*cloud*/, CloudletId cloudlet) override {
        waiting_.push_back(cloudlet);
    }
    std::optional<Assignment> next(const Cloud& cloud) override;
    std::vector<CloudletId> takeAll() override;
    void withdraw(const Cloud& cloud, CloudletId cloudlet) override;
    double wakeAt() const override {
        return std::min(alarms_.nextTime(),
                        prewarms_.empty() ? infinity : prewarms_.begin()->first);
    }
    std::vector<std::pair<std::string, std::size_t>> queues() const override {
        return {{"waiting for a boot", promises_.size()}, {"waiting for a VM", waiting_.size()}};
    }

private:
    VmId openVm(int pes);
    void setOpen(const Vm& vm, bool is_open);
    /// Gives the first cloudlet that waits a place on a VM that is not ready yet, if it can.
    bool promiseFirst();
    VmId lease(int pes, bool may_evict, const char* reason);
    /// Call when the pool has no VM, and the hosts no room for one.
    void warnOfDeadlock();
    void warnOfEmptyPool();
    /// Tells the host scaler how many VMs it lacks room for.
    void wish();
    void rest(VmId vm);
    void setAlarm(VmId vm, double time_s);
    void lookAt(VmId vm, double until_s);

    RunState& state_;
    Journal& journal_;
    Fleet& fleet_;
    const Cloud& cloud_;
    OnDemandScaler& scaler_;
    PoolSizer sizer_;
    IdleVms& idle_;
    Random random_;
    std::deque<CloudletId> waiting_;
    std::multimap<VmId, CloudletId> promises_;
    Fifo<VmId> booted_;       ///< Those that have promises to keep.
    std::vector<VmId> open_;  ///< The ready VMs with a free place. `reuse` prefers the last.
    std::set<VmId> joinable_; ///< The booting VMs with one.
    std::vector<VmId> newly_idle_;
    Agenda alarms_;
    std::multimap<double, double> prewarms_; ///< When to lease a VM, and how long to keep it.
    const VmGroup* wished_ = nullptr;
    bool has_warned_ = false, has_run_out_ = false;
    double idle_since_s_ = absent;
    bool needs_vms_;                          ///< The fleet may be below `min_vms`.
    std::optional<std::uint64_t> starved_at_; ///< `IdleVms::chances` when no host had room.
};

} // namespace lotka
