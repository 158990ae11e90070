#include "engine/sim/cloudlets/dispatcher.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace lotka {

Dispatcher::Dispatcher(RunContext& run, Machines& machines, const Pool& pool,
                       Deliveries& deliveries, ById<bool>& in_queue, IdleVms& idle)
    : on_demand_(pool.scheduler ? nullptr : std::make_unique<OnDemand>(run, machines, pool, idle)),
      scheduler_(on_demand_ ? on_demand_.get() : pool.scheduler.get()),
      arrival_scheduler_(dynamic_cast<ArrivalScheduler*>(scheduler_)),
      queue_scheduler_(dynamic_cast<QueueScheduler*>(scheduler_)),
      batch_scheduler_(dynamic_cast<BatchScheduler*>(scheduler_)), traits_(scheduler_->traits()),
      cloud_(&pool.cloud), state_(run.state), sizer_(run, machines, pool), lifecycle_(run),
      deliveries_(deliveries), poll_(run.options.stop), in_queue_(in_queue) {
    if (arrival_scheduler_ && std::ranges::any_of(cloud_->groups(), &VmGroup::limitsPlaces))
        places_ = std::make_unique<PlaceQueue>(*cloud_);
    state_.takes_batches[cloud_->service().value_or(0)] = batch_scheduler_ != nullptr;
    if (!decidesOnArrival())
        in_queue_.reserve(state_.workload.drawn);
    if (traits_.keeps_plan && !batch_scheduler_)
        refuse("says that it keeps a plan, which only a batch scheduler can");
    if (traits_.runs_fleet && !queue_scheduler_)
        refuse("says that it runs its fleet, which only a queue scheduler can");
}

void Dispatcher::refuse(const std::string& what) const {
    throw PolicyError("scheduler", cloud_->policies().scheduler, state_.now, what);
}

[[gnu::noinline]] void Dispatcher::refuseVm(CloudletId cloudlet, VmId vm) const {
    refuse(fmt::format("sent cloudlet {} to VM {}, which is not one that can take it",
                       state_.workload.idOf(cloudlet), vm));
}

Vm& Dispatcher::checkedVm(const Demand& demand, VmId vm) const {
    if (vm >= state_.vms.size())
        refuseVm(demand.cloudlet, vm);
    Vm& chosen = state_.vms[vm];
    const bool takes_work =
        chosen.state == VmState::Ready || (chosen.state == VmState::Booting && traits_.keeps_plan);
    if (!takes_work || chosen.pes < demand.pes || !cloud_->contains(chosen))
        refuseVm(demand.cloudlet, vm);
    return chosen;
}

void Dispatcher::countQueued(CloudletId cloudlet, int sign) {
    in_queue_[cloudlet] = sign > 0;
    queued_ += static_cast<std::size_t>(sign);
    // A planner queues a workflow's first task for all of them, whatever that task's own state.
    if (state_.stateOf(cloudlet) == (sign > 0 ? CloudletState::AtBroker : CloudletState::Queued))
        lifecycle_.move(cloudlet, sign > 0 ? CloudletState::Queued : CloudletState::AtBroker);
    const int pes = state_.workload.pes[cloudlet];
    if (pes > 1)
        countWide(pes, sign);
    if (const std::optional<std::uint32_t> datacenter = cloud_->datacenter())
        lifecycle_.note(change::Queued{cloudlet, *datacenter, sign * pes});
}

[[gnu::noinline]] void Dispatcher::countWide(int pes, int sign) {
    std::size_t& queued = wide_queued_[pes];
    queued += static_cast<std::size_t>(sign);
    if (queued == 0)
        wide_queued_.erase(pes);
}

int Dispatcher::narrowestQueued() const {
    std::size_t wide = 0;
    for (const auto& [pes, count] : wide_queued_)
        wide += count;
    return wide < queued_ ? 1 : wide_queued_.begin()->first;
}

bool Dispatcher::decide(const Demand& demand, Pace pace) {
    return decideAmong(cloud_->readyWith(demand.pes), demand, pace);
}

bool Dispatcher::decideAmong(std::span<const VmId> vms, const Demand& demand, Pace pace) {
    const VmId vm = arrival_scheduler_->schedule(*cloud_, demand.cloudlet, vms);
    if (vm == no_vm) [[unlikely]]
        return false;
    deliveries_.assign(demand, checkedVm(demand, vm), pace);
    return true;
}

[[gnu::flatten, gnu::noinline]] bool Dispatcher::accept(CloudletId cloudlet) {
    if (decidesOnArrival())
        return decide(state_.demandOf(cloudlet));
    if (on_demand_) {
        if (const VmId vm = on_demand_->welcome(cloudlet); vm != no_vm) {
            deliveries_.assign(state_.demandOf(cloudlet), state_.vms[vm]);
            return true;
        }
    }
    if (places_ && queued_ == 0)
        if (const std::span<const VmId> open = places_->openWith(state_.workload.pes[cloudlet]);
            !open.empty())
            return decideAmong(open, state_.demandOf(cloudlet));
    countQueued(cloudlet, 1);
    if (places_) {
        places_->waiting.push(cloudlet);
        return true;
    }
    if (queue_scheduler_) {
        queue_scheduler_->enqueue(*cloud_, cloudlet);
        return true;
    }
    const double window_s = batch_scheduler_->window();
    if (batch_.empty())
        batch_due_s_ =
            window_s > 0 ? std::max(state_.now, std::ceil(state_.now / window_s - 1e-9) * window_s)
                         : state_.now;
    batch_.push_back(cloudlet);
    return true;
}

std::span<const CloudletId> Dispatcher::dispatch(double until_s) {
    if (places_) [[unlikely]]
        fillPlaces();
    else if (on_demand_)
        runOnDemand(until_s);
    else if (traits_.runs_fleet) [[unlikely]]
        runFleet();
    else if (queued_ > 0 && queue_scheduler_ && !isStalled())
        dispatchQueue();
    else if (batch_due_s_ <= until_s)
        dispatchBatch();
    return kept_;
}

[[gnu::noinline]] void Dispatcher::fillPlaces() {
    kept_.clear();
    while (queued_ > 0) {
        poll_();
        const Demand demand = state_.demandOf(places_->waiting.front());
        const std::span<const VmId> open = places_->openWith(demand.pes);
        if (open.empty())
            return;
        countQueued(places_->waiting.take(), -1);
        if (!decideAmong(open, demand))
            kept_.push_back(demand.cloudlet);
    }
}

double Dispatcher::wakeAt() const {
    if (on_demand_)
        return on_demand_->wakeAt();
    return queued_ > 0 && queue_scheduler_ && !isStalled() ? queue_scheduler_->wakeAt()
                                                           : batch_due_s_;
}

[[gnu::flatten]] void Dispatcher::dispatchQueue() {
    while (queued_ > 0) {
        poll_();
        const std::optional<Assignment> next = queue_scheduler_->next(*cloud_);
        if (!next)
            return;
        if (!holds(next->cloudlet))
            refuse("dispatched a cloudlet that is not in its queue");
        const Demand demand = state_.demandOf(next->cloudlet);
        Vm& vm = checkedVm(demand, next->vm);
        countQueued(next->cloudlet, -1);
        if (next->swap_out != no_cloudlet)
            swapOut(next->swap_out, vm);
        deliveries_.assign(demand, vm);
    }
}

[[gnu::noinline]] void Dispatcher::runFleet() {
    for (;;) {
        dispatchQueue();
        const std::optional<FleetChange> change = queue_scheduler_->changeFleet(*cloud_);
        if (!change)
            return;
        if (const std::string refusal = sizer_.apply(*change); !refusal.empty())
            refuse("could not change its VMs, as " + refusal);
    }
}

void Dispatcher::runOnDemand(double until_s) {
    do {
        if (queued_ > 0)
            dispatchQueue();
    } while (on_demand_->tend(until_s));
}

[[gnu::noinline]] void Dispatcher::swapOut(CloudletId cloudlet, Vm& vm) {
    if (cloudlet >= state_.workload.size() || state_.stateOf(cloudlet) != CloudletState::Running ||
        !deliveries_.interrupt(cloudlet, vm, {.stall_s = vm.group->swap_s}))
        refuse("swapped out a cloudlet that is not running on that VM");
    if (++swaps_ > limits::ticks)
        refuse("swaps too often for the limit of " + counted(limits::ticks, "swap") +
               "; lengthen residency_s");
    accept(cloudlet);
}

void Dispatcher::dispatchBatch() {
    const Workload& workload = state_.workload;
    std::vector<CloudletId> batch;
    for (const CloudletId first : takeAll()) {
        const CloudletId end =
            traits_.keeps_plan && workload.isTask(first) ? workload.runOf(first).end() : first + 1;
        for (CloudletId cloudlet = first; cloudlet < end; ++cloudlet)
            if (!hasEnded(state_.stateOf(cloudlet)) && deliveries_.vmOf(cloudlet) == no_vm)
                batch.push_back(cloudlet);
    }
    if (batch.empty())
        return;
    std::ranges::sort(batch, {}, [&](CloudletId cloudlet) {
        poll_();
        return workload.numberOf(cloudlet);
    });
    for (const std::size_t group : batch_scheduler_->requestVms(*cloud_, batch)) {
        if (group >= state_.scenario.vms.size())
            refuse("asked for a VM of a group that does not exist");
        sizer_.leaseForPlan(state_.scenario.vms[group]);
    }
    const Plan plan = batch_scheduler_->plan(*cloud_, batch);
    checkPlan(batch, plan);
    if (traits_.keeps_plan)
        lifecycle_.note(change::Planned{batch});
    for (const Assignment& step : plan) {
        poll_();
        const Demand demand = state_.demandOf(step.cloudlet);
        deliveries_.assign(demand, checkedVm(demand, step.vm));
    }
}

void Dispatcher::checkPlan(std::span<const CloudletId> batch, const Plan& plan) const {
    const Workload& workload = state_.workload;
    // The batch is in order of number.
    const auto positionOf = [&](CloudletId cloudlet) -> std::size_t {
        return std::ranges::lower_bound(
                   batch, workload.numberOf(cloudlet), {},
                   [&](CloudletId other) { return workload.numberOf(other); }) -
               batch.begin();
    };
    std::vector<bool> planned(batch.size());
    for (const Assignment& step : plan) {
        poll_();
        const std::size_t position =
            step.cloudlet < workload.size() ? positionOf(step.cloudlet) : batch.size();
        if (position == batch.size() || batch[position] != step.cloudlet || planned[position])
            refuse("planned a cloudlet twice, or one that is not in the batch");
        planned[position] = true;
        if (!traits_.keeps_plan || !workload.isTask(step.cloudlet))
            continue;
        for (const Link& parent : workload.taskOf(step.cloudlet).parents)
            if (const CloudletId other = workload.runOf(step.cloudlet).first + parent.task;
                batch[std::min(positionOf(other), batch.size() - 1)] == other &&
                !planned[positionOf(other)])
                refuse(fmt::format("planned task {} before its parent {}",
                                   workload.idOf(step.cloudlet), workload.idOf(other)));
    }
    if (plan.size() < batch.size())
        refuse(fmt::format("left {} of {} out of its plan", batch.size() - plan.size(),
                           counted(batch.size(), "cloudlet")));
}

void Dispatcher::withdraw(CloudletId cloudlet) {
    if (queue_scheduler_)
        queue_scheduler_->withdraw(*cloud_, cloudlet);
    else if (places_)
        places_->waiting.remove(cloudlet);
    else
        std::erase(batch_, cloudlet);
    countQueued(cloudlet, -1);
}

std::vector<CloudletId> Dispatcher::takeAll() {
    std::vector<CloudletId> all = queue_scheduler_ ? queue_scheduler_->takeAll()
                                  : places_        ? places_->waiting.takeAll()
                                                   : std::exchange(batch_, {});
    if (all.size() != queued_)
        refuse("lost cloudlets from its queue");
    for (const CloudletId cloudlet : all)
        countQueued(cloudlet, -1);
    batch_due_s_ = infinity;
    return all;
}

std::string Dispatcher::whyKept(CloudletId cloudlet) const {
    return arrival_scheduler_ ? arrival_scheduler_->whyKept(*cloud_, cloudlet)
           : on_demand_       ? "no VM could be leased for the cloudlet ahead of it"
                              : "the scheduler never dispatched it";
}

} // namespace lotka
