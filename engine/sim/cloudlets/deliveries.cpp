#include "engine/sim/cloudlets/deliveries.hpp"

#include <stdexcept>

namespace lotka {

Deliveries::Deliveries(RunContext& run, const Pools& pools, Executor& executor)
    : state_(run.state), executor_(executor), lifecycle_(run), trips_(run) {
    const Workload& workload = state_.workload;
    // Without a router, only the choice of a VM tells where a cloudlet is to go.
    const bool travels_to_vm =
        trips_.areOn() && !pools.areRouted() && state_.scenario.datacenters.size() > 1;
    are_immediate_ = workload.runs.empty() && !state_.scenario.keepsPlans() && !travels_to_vm &&
                     !state_.is_open && !(state_.has_calls && state_.calls.graph->cancels());
    if (state_.is_open) // It may be dropped after a few decisions.
        deliveries_.reserve(workload.drawn);
    else if (!are_immediate_)
        deliveries_ = ById<Delivery>(workload.drawn);
    for (const WorkflowRun& workflow : workload.runs)
        for (CloudletId task = workflow.first; task < workflow.end(); ++task)
            deliveries_[task].parents_left =
                static_cast<std::uint32_t>(workload.taskOf(task).parents.size());
}

[[gnu::noinline]] void Deliveries::prepareToSend(CloudletId cloudlet, Vm& vm) {
    Delivery& delivery = deliveries_[cloudlet];
    delivery.vm = vm.id;
    delivery.assigned_s = state_.now;
    if (const Workload& workload = state_.workload; trips_.areOn() && workload.isTask(cloudlet))
        for (const Link& link : workload.taskOf(cloudlet).parents)
            if (const CloudletId parent = workload.runOf(cloudlet).first + link.task;
                state_.stateOf(parent) == CloudletState::Completed)
                carry(parent, cloudlet, link.bytes);
    if (isAdmitted(state_.stateOf(cloudlet)))
        send(cloudlet);
}

void Deliveries::carry(CloudletId parent, CloudletId child, double bytes) {
    const std::uint32_t from = state_.vms[deliveries_[parent].vm].datacenter;
    const std::uint32_t to = state_.vms[deliveries_[child].vm].datacenter;
    if (from != to && state_.scenario.transfers != Transfers::None)
        trips_.carry(child, bytes, from, to);
}

[[gnu::noinline]] void Deliveries::send(CloudletId cloudlet) {
    const Workload& workload = state_.workload;
    const Delivery& delivery = deliveries_[cloudlet];
    Vm& vm = state_.vms[delivery.vm];
    double data_s = trips_.areOn() ? trips_.dataArrival(cloudlet) : 0;
    if (trips_.areOn() && (!trips_.reach(cloudlet, vm.datacenter) || data_s == infinity)) {
        beginTransit(cloudlet, infinity);
        return executor_.tellScheduler(vm);
    }
    double first_sent_s = infinity;
    if (workload.isTask(cloudlet)) {
        for (const Link& link : workload.taskOf(cloudlet).parents) {
            const Delivery& parent = deliveries_[workload.runOf(cloudlet).first + link.task];
            const double sent_s = std::max(parent.finish_s, delivery.assigned_s);
            const double transfer_s =
                transferSeconds(link.bytes, endpointOf(state_.scenario, state_.vms[parent.vm]),
                                endpointOf(state_.scenario, vm));
            if (transfer_s > 0) {
                first_sent_s = std::min(first_sent_s, sent_s);
                data_s = std::max(data_s, sent_s + transfer_s);
            }
        }
    }
    if (data_s > first_sent_s)
        lifecycle_.note(change::DataAwaited{cloudlet, vm.id, first_sent_s, data_s});
    if (const double due_s = std::max(data_s, vm.ready_s);
        due_s > state_.now && (data_s > state_.now || vm.state == VmState::Booting)) {
        beginTransit(cloudlet, due_s);
        executor_.tellScheduler(vm);
    } else {
        executor_.deliver(state_.demandOf(cloudlet), vm);
    }
}

void Deliveries::landed(CloudletId cloudlet) {
    if (state_.stateOf(cloudlet) != CloudletState::InTransit)
        return; // It was interrupted on its way, and has no VM now.
    endTransit(cloudlet);
    send(cloudlet);
}

void Deliveries::beginTransit(CloudletId cloudlet, double due_s) {
    Delivery& delivery = deliveries_[cloudlet];
    delivery.due_s = due_s;
    delivery.place = static_cast<std::uint32_t>(in_transit_[delivery.vm].size());
    in_transit_[delivery.vm].push_back(cloudlet);
    if (due_s < infinity)
        agenda_.add(due_s, cloudlet);
    lifecycle_.move(cloudlet, CloudletState::InTransit);
}

void Deliveries::endTransit(CloudletId cloudlet) {
    const Delivery& delivery = deliveries_[cloudlet];
    std::vector<CloudletId>& others = in_transit_[delivery.vm];
    deliveries_[others.back()].place = delivery.place;
    others[delivery.place] = others.back();
    others.pop_back();
}

bool Deliveries::interrupt(CloudletId cloudlet, Vm& vm, const Interruption& how) {
    if (areImmediate())
        return executor_.takeBack(cloudlet, vm, how);
    Delivery& delivery = deliveries_[cloudlet];
    const CloudletState state = state_.stateOf(cloudlet);
    if (delivery.vm != vm.id || state >= CloudletState::Calling)
        return false;
    if (state == CloudletState::InTransit) {
        if (delivery.due_s < infinity)
            agenda_.cancel(delivery.due_s, cloudlet);
        endTransit(cloudlet);
    }
    delivery.vm = no_vm;
    trips_.forgetData(cloudlet);
    return executor_.takeBack(cloudlet, vm, how);
}

std::vector<CloudletId> Deliveries::interruptAll(Vm& vm, const Interruption& how) {
    std::vector<CloudletId> all;
    // The queue goes first, and from its back, so that no departure lets another start.
    while (!vm.isIdle()) {
        const bool any_in_transit = !in_transit_[vm.id].empty();
        const CloudletId next = !vm.waiting.empty() ? vm.waiting.back()
                                : any_in_transit    ? in_transit_[vm.id].back()
                                                    : vm.processor.first();
        if (!interrupt(next, vm, how))
            throw std::logic_error("the simulator lost track of a cloudlet");
        all.push_back(next);
    }
    return all;
}

[[gnu::noinline]] void Deliveries::deliverNext() {
    const CloudletId cloudlet = agenda_.take();
    endTransit(cloudlet);
    executor_.deliver(state_.demandOf(cloudlet), state_.vms[deliveries_[cloudlet].vm]);
}

[[gnu::noinline]] void Deliveries::freeChildren(CloudletId task) {
    Workload& workload = state_.workload;
    deliveries_[task].finish_s = state_.now;
    for (const Link& link : workload.taskOf(task).children) {
        const CloudletId child = workload.runOf(task).first + link.task;
        if (trips_.areOn() && deliveries_[child].vm != no_vm)
            carry(task, child, link.bytes);
        if (--deliveries_[child].parents_left == 0) {
            workload.arrival_s.set(child, state_.now);
            freed_.push_back(child);
        }
    }
}

[[gnu::noinline]] void Deliveries::abandon(CloudletId cloudlet, Status status,
                                           const std::string& reason) {
    lifecycle_.endWithDescendants(cloudlet, status, reason, [&](CloudletId ending) {
        if (const VmId vm = vmOf(ending); vm != no_vm)
            interrupt(ending, state_.vms[vm]);
    });
}

} // namespace lotka
