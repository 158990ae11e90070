#pragma once

#include "engine/core/cancel.hpp"
#include "engine/sim/cloudlets/deliveries.hpp"
#include "engine/sim/cloudlets/place_queue.hpp"
#include "engine/sim/functions/on_demand.hpp"

namespace lotka {

/// Drives the scheduler of one pool. It hands cloudlets over in the scheduler's style, and checks
/// and carries out what the scheduler decides.
class Dispatcher {
public:
    Dispatcher(RunContext& run, Machines& machines, const Pool& pool, Deliveries& deliveries,
               ById<bool>& in_queue, IdleVms& idle);

    Scheduler& scheduler() const { return *scheduler_; }
    const Cloud& cloud() const { return *cloud_; }
    /// True if it never keeps a cloudlet.
    bool decidesOnArrival() const { return arrival_scheduler_ && !places_; }
    /// Call for each change of one of its VMs, if any VM limits its places.
    void vmChanged(const Vm& vm) {
        if (places_)
            places_->vmChanged(vm);
        else if (on_demand_)
            on_demand_->vmChanged(*cloud_, vm);
    }
    /// True if it takes cloudlets even while it has no VM for them.
    bool isOnDemand() const { return on_demand_ != nullptr; }
    bool mayHaveWork() const { return queued_ > 0 || (on_demand_ && on_demand_->needsTending()); }
    std::size_t queued() const { return queued_; }
    bool holds(CloudletId cloudlet) const { return std::as_const(in_queue_)[cloudlet]; }
    /// How many queued cloudlets need each number of PEs above 1.
    const std::map<int, std::size_t>& wideQueued() const { return wide_queued_; }
    /// The most PEs that a queued cloudlet needs; 0 if none is queued.
    int widestQueued() const {
        return wide_queued_.empty() ? static_cast<int>(queued_ > 0) : wide_queued_.rbegin()->first;
    }
    /// The fewest PEs that a queued cloudlet needs. The queue must not be empty.
    int narrowestQueued() const;
    /// True if cloudlets are in its queue while its pool has no ready VM, and it cannot lease one.
    /// Its scheduler is not asked until a VM is ready.
    bool isStalled() const {
        return cloud_->widest() == 0 && queued_ > 0 && !batch_scheduler_ && !on_demand_ &&
               !traits_.runs_fleet;
    }

    /// False if the scheduler leaves the cloudlet at the broker. One that keeps a plan takes the
    /// first task of a workflow to stand for all of them.
    bool accept(CloudletId cloudlet);
    /// Does as `accept`, for a scheduler that decides on arrival.
    bool decide(const Demand& demand, Pace pace = Pace::Fast);
    /// Lets the scheduler place what is queued. Returns those that it leaves at the broker.
    std::span<const CloudletId> dispatch(double until_s);
    /// When to dispatch again if nothing else happens.
    double wakeAt() const;
    /// Takes a cloudlet that it holds out of its queue or batch.
    void withdraw(CloudletId cloudlet);
    /// Gives back everything that it accepted and has not placed.
    std::vector<CloudletId> takeAll();
    std::string whyKept(CloudletId cloudlet) const;

private:
    void swapOut(CloudletId cloudlet, Vm& vm);
    void countQueued(CloudletId cloudlet, int sign);
    void countWide(int pes, int sign);
    bool decideAmong(std::span<const VmId> vms, const Demand& demand, Pace pace = Pace::Fast);
    void fillPlaces();
    void dispatchQueue();
    void dispatchBatch();
    void runFleet();
    void runOnDemand(double until_s);
    void checkPlan(std::span<const CloudletId> batch, const Plan& plan) const;
    Vm& checkedVm(const Demand& demand, VmId vm) const;
    [[noreturn]] void refuseVm(CloudletId cloudlet, VmId vm) const;
    [[noreturn]] void refuse(const std::string& what) const;

    std::unique_ptr<OnDemand> on_demand_; ///< If it is set, it is the scheduler.
    Scheduler* scheduler_;
    // The scheduler again, by its style. Two of these are null.
    ArrivalScheduler* arrival_scheduler_;
    QueueScheduler* queue_scheduler_;
    BatchScheduler* batch_scheduler_;
    SchedulerTraits traits_;
    const Cloud* cloud_;
    RunState& state_;
    PoolSizer sizer_;
    Lifecycle lifecycle_;
    Deliveries& deliveries_;
    mutable StopPoll poll_;
    std::size_t queued_ = 0;
    std::size_t swaps_ = 0;
    ById<bool>& in_queue_;               ///< By cloudlet of its tier: true while it is queued here.
    std::unique_ptr<PlaceQueue> places_; ///< Null unless the scheduler needs one.
    std::vector<CloudletId> kept_;       ///< What the last `dispatch` left at the broker.
    std::map<int, std::size_t> wide_queued_;
    std::vector<CloudletId> batch_;
    double batch_due_s_ = infinity;
};

} // namespace lotka
