#pragma once

#include "engine/sim/cloudlets/dispatcher.hpp"

#include <set>

namespace lotka {

/// Takes each cloudlet of one tier through admission and routing to a scheduler, and keeps those
/// that no ready VM can take.
class Broker {
public:
    /// `in_queues` has a table for each of the tier's scheduled pools, which all brokers may share.
    Broker(RunContext& run, Machines& machines, const Tier& tier, Deliveries& deliveries,
           std::span<ById<bool>> in_queues, IdleVms& idle);

    const Cloud& cloud() const { return whole_; }

    /// A workflow, given by its first task, has arrived.
    void announce(CloudletId first_task);
    void arrive(CloudletId cloudlet, Pace pace = Pace::Fast);
    /// Gives a cloudlet to the scheduler of `datacenter`, or routes it again if no ready VM there
    /// can take it.
    void handTo(std::uint32_t datacenter, CloudletId cloudlet);
    /// Hands over a cloudlet whose VM was lost. Under a planner, a first task stands for the rest
    /// of its workflow.
    void resubmit(std::uint32_t datacenter, CloudletId cloudlet);
    Pace pace() const {
        return needs_dispatch_ ? Pace::Stepwise : is_direct_ ? Pace::Plain : Pace::Fast;
    }
    /// Offers waiting cloudlets again if the ready VMs have changed, and returns whether they have.
    bool followFleet() {
        const bool has_changed = whole_.revision() != revision_;
        if (has_changed)
            offerAgain();
        return has_changed;
    }
    /// True if it may keep cloudlets for later, so that it needs `dispatch` after every event.
    bool keepsCloudlets() const { return needs_dispatch_; }
    /// Takes note that a VM has changed, and returns whether `dispatch` may now have work.
    bool mayActOn(const Vm& vm) {
        Dispatcher& dispatcher = dispatchers_[router_ ? vm.datacenter : 0];
        dispatcher.vmChanged(vm);
        return dispatcher.mayHaveWork() || !held_.empty();
    }
    /// Lets the schedulers and the admission policy move what they hold.
    void dispatch(double until_s);
    /// When to dispatch again if nothing else happens.
    double wakeAt() const { return wake_s_; }

    /// The fewest PEs that a cloudlet waiting for a VM needs.
    int narrowestStranded() const;
    /// The numbers of PEs that waiting cloudlets need, leaving out 1 where a ready VM has that.
    std::set<int> waitingWidths() const;
    /// Takes a cloudlet out of the queue that it waits in before the VMs, if it does.
    void withdraw(CloudletId cloudlet);
    /// Why an admitted cloudlet never got a VM, if the widest ready one had `widest` PEs.
    std::string whyUnplaced(CloudletId cloudlet, int widest, bool vms_were_always_lost) const;
    /// The lengths of the queues before the VMs.
    std::vector<std::pair<std::string, std::size_t>> queues() const;

private:
    void screen(CloudletId cloudlet);
    void strand(CloudletId cloudlet);
    void admit(CloudletId cloudlet);
    void route(CloudletId cloudlet);
    /// Sends the cloudlet towards `datacenter`. Returns false if it is there at once.
    bool setsOut(CloudletId cloudlet, std::uint32_t datacenter);
    Dispatcher* chooseDispatcher(CloudletId cloudlet);
    /// One past the last cloudlet that travels with this one: a planner takes whole workflows.
    CloudletId endOfParty(CloudletId cloudlet) const;
    void noteRoute(CloudletId cloudlet, std::optional<std::uint32_t> datacenter);
    void offerAgain();
    /// Gives an empty pool a VM for those that wait.
    void wake();

    RunState& state_;
    const Cloud& whole_; ///< Its tier, over all datacenters.
    std::span<const Cloud> datacenters_;
    Lifecycle lifecycle_;
    Deliveries& deliveries_;
    std::unique_ptr<Admission> admission_;
    Router* router_;
    std::vector<Dispatcher> dispatchers_;
    Fleet& fleet_;
    std::optional<PoolSizer> waker_; ///< Set if a scaler that decides in steps may empty the pool.
    StopPoll poll_;
    bool keeps_plan_;
    bool has_trips_;
    bool needs_dispatch_; ///< A policy keeps cloudlets for later, so every instant concerns it.
    bool is_direct_;      ///< Nothing stands between an arrival and the choice of its VM.
    int widest_possible_;
    Fifo<CloudletId> held_;
    std::map<int, std::vector<CloudletId>> stranded_; ///< Cloudlets that wait for a VM, by PEs.
    std::vector<std::size_t> able_;
    std::uint64_t revision_ = 0;
    double wake_s_ = infinity;
};

} // namespace lotka
