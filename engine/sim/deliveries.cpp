#include "engine/sim/deliveries.hpp"

#include <utility>

namespace lotka {

void Deliveries::prepare() {
    const Workload& workload = world_.workload;
    if (workload.runs.empty() && !executor_.keepsPlans())
        return;
    states_.resize(workload.size());
    for (const WorkflowRun& run : workload.runs)
        for (CloudletId task = run.first; task < run.end(); ++task)
            states_[task].parents_left =
                static_cast<std::uint32_t>(workload.taskOf(task).parents.size());
}

[[gnu::noinline]] void Deliveries::assigned(CloudletId cloudlet, Vm& vm) {
    State& state = states_[cloudlet];
    state.vm = vm.id;
    state.assigned_s = world_.now;
    if (state.admitted)
        send(cloudlet);
}

[[gnu::noinline]] void Deliveries::markAdmitted(CloudletId cloudlet) {
    states_[cloudlet].admitted = true;
    if (states_[cloudlet].vm != no_vm)
        send(cloudlet);
}

void Deliveries::send(CloudletId cloudlet) {
    const Workload& workload = world_.workload;
    const State& state = states_[cloudlet];
    Vm& vm = world_.vms[state.vm];
    double first_sent_s = infinity;
    double data_s = 0;
    if (workload.isTask(cloudlet)) {
        for (const Link& link : workload.taskOf(cloudlet).parents) {
            const State& parent = states_[workload.runOf(cloudlet).first + link.task];
            const double sent_s = std::max(parent.finish_s, state.assigned_s);
            const double transfer_s =
                transferSeconds(world_.scenario.transfers, link.bytes, world_.vms[parent.vm], vm);
            if (transfer_s > 0) {
                first_sent_s = std::min(first_sent_s, sent_s);
                data_s = std::max(data_s, sent_s + transfer_s);
            }
        }
    }
    if (data_s > first_sent_s)
        ledger_.awaitData(cloudlet, vm.id, first_sent_s, data_s);
    if (const double due_s = std::max(data_s, vm.ready_s);
        due_s > world_.now && (data_s > world_.now || vm.state == VmState::Booting)) {
        agenda_.add(due_s, cloudlet);
        executor_.announce(vm);
    } else {
        executor_.deliver(world_.demandOf(cloudlet), vm);
    }
}

void Deliveries::advance(double until_s) {
    while (agenda_.nextTime() <= until_s) {
        const CloudletId cloudlet = agenda_.take();
        executor_.deliver(world_.demandOf(cloudlet), world_.vms[states_[cloudlet].vm]);
    }
}

[[gnu::noinline]] void Deliveries::freeChildren(CloudletId task) {
    Workload& workload = world_.workload;
    states_[task].finish_s = world_.now;
    for (const Link& link : workload.taskOf(task).children) {
        const CloudletId child = workload.runOf(task).first + link.task;
        if (--states_[child].parents_left == 0) {
            workload.arrival_s.set(child, world_.now);
            freed_.push_back(child);
        }
    }
}

void Deliveries::lost(CloudletId cloudlet) {
    if (areImmediate())
        return;
    Workload& workload = world_.workload;
    std::string reason;
    states_[cloudlet].lost = true;
    for (std::vector<CloudletId> open{cloudlet}; !open.empty();) {
        const CloudletId task = open.back();
        open.pop_back();
        if (states_[task].vm != no_vm)
            executor_.withdraw(task, world_.vms[states_[task].vm]);
        if (!workload.isTask(task))
            return;
        for (const Link& link : workload.taskOf(task).children) {
            const CloudletId child = workload.runOf(task).first + link.task;
            if (std::exchange(states_[child].lost, true))
                continue;
            if (reason.empty())
                reason = "it depends on task " + workload.idOf(cloudlet) + ", which never ran";
            workload.arrival_s.set(child, world_.now);
            ledger_.turnAway(child, Status::Unfinished, reason);
            open.push_back(child);
        }
    }
}

} // namespace lotka
