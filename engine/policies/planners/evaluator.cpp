#include "engine/policies/planners/evaluator.hpp"

#include "engine/core/spread.hpp"
#include "engine/sim/meters/machines/billing.hpp"

#include <fmt/format.h>

#include <numeric>

namespace lotka::policies {

std::string tooLargeToPlan(std::size_t cloudlets, std::size_t vms) {
    return fmt::format("planning {} on {} is past the limit of {} pairs; set window_s, or choose a "
                       "heuristic such as min-min",
                       counted(cloudlets, "cloudlet"), counted(vms, "VM"),
                       roundedText(limits::plan_cells));
}

Evaluator::Evaluator(const Cloud& cloud, std::span<const CloudletId> batch,
                     const EarlierPlans& earlier)
    : cloud_(cloud), batch_(batch), earlier_horizon_s_(earlier.horizon_s), start_s_(batch.size()),
      finish_s_(batch.size()) {
    for (const Vm& vm : cloud.leased())
        if (vm.isActive())
            addMachine(vm, earlier.commitments);
    if (!std::ranges::is_sorted(machines_, {}, &Machine::vm)) // `start_s` leases out of turn.
        std::ranges::sort(machines_, {}, &Machine::vm);
    if (batch.size() * machines_.size() > limits::plan_cells)
        throw InputError({cloud.scenario().file}, tooLargeToPlan(batch.size(), machines_.size()));
    seconds_.reserve(batch.size() * machines_.size());
    for (const CloudletId cloudlet : batch) {
        const int needed = pes_.emplace_back(cloud.workload().pes[cloudlet]);
        const auto [fitting, is_new] = choices_.try_emplace(needed);
        for (std::uint32_t i = 0; i < machines_.size(); ++i) {
            const Machine& machine = machines_[i];
            seconds_.push_back(machine.pes >= needed
                                   ? cloud.seconds(cloudlet, machine.vm) *
                                         (cloud.vm(machine.vm).mips / machine.mips)
                                   : infinity);
            if (is_new && machines_[i].pes >= needed)
                fitting->second.push_back(i);
        }
    }
    linkTasks();
    if (hasPrices(cloud.scenario())) {
        bill_.emplace(cloud, earlier);
        for (Machine& machine : machines_)
            machine.place_in_bill = bill_->placeOf(machine.vm);
    }
    if (cloud.scenario().hasPowerModel())
        power_bill_.emplace(cloud);
    if (cloud.scenario().hasTrips())
        trips_.emplace(cloud, batch);
    free_s_.resize(machines_.size());
    loads_s_.resize(machines_.size());
    lanes_.resize(machines_.size());
}

void Evaluator::addMachine(const Vm& vm, const CommitmentsByVm& commitments) {
    const auto promised = commitments.find(vm.id);
    Commitments before =
        promised == commitments.end() || vm.isIdle() ? Commitments() : promised->second;
    // What a VM was promised and has not started is taken back when another VM is lost.
    if (vm.waiting.empty() && before.last_start_s > vm.freeAt(cloud_.now()) * (1 + 1e-9) &&
        cloud_.vmsLost() > 0)
        before = {vm.freeAt(cloud_.now())};
    before.last_start_s = std::max({before.last_start_s, cloud_.now(), vm.ready_s});
    double free_s = before.last_start_s;
    for (const auto& [finish_s, pes] : before.running)
        free_s = std::max(free_s, finish_s);
    const double host_mips = vm.host == no_host ? infinity : cloud_.hosts()[vm.host].group->mips;
    machines_.push_back(
        {vm.id, vm.pes,
         static_cast<std::size_t>(vm.slot_count > 0 ? std::min(vm.slot_count, vm.pes) : vm.pes),
         std::min(vm.mips, host_mips), free_s, std::move(before),
         endpointOf(cloud_.scenario(), vm)});
}

const char* Evaluator::whyInexact() const {
    const Scenario& scenario = cloud_.scenario();
    const auto isOvercommitted = [](const Host& host) {
        return host.group->reservable().mips - host.free.mips >
               host.group->capacity.mips * (1 + 1e-9);
    };
    const bool has_links = std::ranges::any_of(
        scenario.datacenters, [](const Datacenter& site) { return site.link_mbps < infinity; });
    const bool is_whole_workload = batch_.size() == cloud_.workload().size();
    if (scenario.hasFailures())
        return "VMs can be lost";
    if (scenario.hasRequests())
        return "clients may send again, or give up";
    if (std::ranges::any_of(scenario.vms,
                            [](const VmGroup& group) { return group.concurrency < group.pes; }))
        return "VMs have fewer places than PEs";
    if (scenario.movesVms())
        return "VMs are moved";
    if (std::ranges::any_of(cloud_.hosts(), isOvercommitted))
        return "hosts are overcommitted";
    if (scenario.hasTenants() && (power_bill_ || bill_))
        return "tenants come, go and change their load";
    if (scenario.scaler.kind() != "none")
        return "a scaler changes the VMs";
    if (scenario.admission.kind() != "none")
        return "admission may hold or reject cloudlets";
    if (has_links && (!is_whole_workload || (hasDependencies() && scenario.datacenters.size() > 1)))
        return "other transfers share the links";
    return nullptr;
}

void Evaluator::linkTasks() {
    const Workload& workload = cloud_.workload();
    std::unordered_map<CloudletId, std::uint32_t> positions;
    std::vector<int> levels(tasks());
    for (std::uint32_t task = 0; task < tasks(); ++task)
        if (workload.isTask(batch_[task]))
            positions[batch_[task]] = task;
    for (std::size_t task = 0; task < tasks(); ++task) {
        first_link_.push_back(links_.size());
        if (!workload.isTask(batch_[task]))
            continue;
        levels[task] = workload.taskOf(batch_[task]).level;
        // When a plan is made again, the parents that have started are not in the batch.
        for (const Link& parent : workload.taskOf(batch_[task]).parents)
            if (const auto found = positions.find(workload.runOf(batch_[task]).first + parent.task);
                found != positions.end())
                links_.push_back({found->second, parent.bytes});
    }
    first_link_.push_back(links_.size());
    level_order_.resize(tasks());
    std::iota(level_order_.begin(), level_order_.end(), 0);
    std::ranges::stable_sort(level_order_, {}, [&](std::uint32_t task) { return levels[task]; });
}

double Evaluator::makespan(const Schedule& schedule) {
    for (std::size_t i = 0; i < machines_.size(); ++i) {
        free_s_[i] = machines_[i].free_s;
        if (machines_[i].most_at_once > 1)
            lanes_[i] = machines_[i].before;
    }
    std::vector<double> landed_s;
    if (trips_) {
        datacenters_.clear();
        for (const std::uint32_t machine : schedule.machine)
            datacenters_.push_back(machines_[machine].end.datacenter);
        landed_s = trips_->landings(datacenters_);
    }
    double end_s = cloud_.now();
    for (const std::uint32_t task : schedule.order) {
        const std::uint32_t machine = schedule.machine[task];
        const double ready_s = std::max(dataReady(task, machine, schedule.machine, finish_s_),
                                        trips_ ? landed_s[task] : 0);
        start_s_[task] = machines_[machine].most_at_once == 1 ? std::max(ready_s, free_s_[machine])
                                                              : startOnWide(machine, task, ready_s);
        free_s_[machine] = finish_s_[task] = start_s_[task] + seconds(task, machine);
        end_s = std::max(end_s, finish_s_[task]);
    }
    return (trips_ ? std::max(end_s, trips_->lastAnswer(datacenters_, finish_s_)) : end_s) -
           cloud_.now();
}

/// Tasks start in order, each when enough PEs have come free.
double Evaluator::startOnWide(std::size_t machine, std::size_t task, double ready_s) {
    double& start_s = lanes_[machine].last_start_s;
    auto& running = lanes_[machine].running;
    start_s = std::max(start_s, ready_s);
    std::int64_t needed = pes_[task];
    for (const auto& [finish_s, pes] : running)
        needed += pes;
    while (!running.empty() &&
           (running.back().first <= start_s || needed > machines_[machine].pes ||
            running.size() >= machines_[machine].most_at_once)) {
        start_s = std::max(start_s, running.back().first);
        needed -= running.back().second;
        running.pop_back();
    }
    const std::pair entry{start_s + seconds(task, machine), pes_[task]};
    running.insert(std::ranges::upper_bound(running, entry, std::greater<>()),
                   entry); // the earliest last
    return start_s;
}

Objectives Evaluator::objectives(const Schedule& schedule, bool with_cost) {
    const double makespan_s = makespan(schedule);
    std::ranges::fill(loads_s_, 0);
    for (std::size_t task = 0; task < tasks(); ++task)
        loads_s_[schedule.machine[task]] += seconds(task, schedule.machine[task]) * pes_[task];
    for (std::size_t i = 0; i < machines_.size(); ++i) {
        const Vm& vm = cloud_.vm(machines_[i].vm);
        loads_s_[i] =
            (loads_s_[i] * (machines_[i].mips / vm.mips) + vm.assigned_mi / vm.mips) / vm.pes;
    }
    const double horizon_s = horizonAfter(makespan_s);
    const PowerBill::Sums electricity = electricityOf(schedule, horizon_s);
    return {makespan_s, electricity.energy_kwh, spreadOf(loads_s_).stddev,
            with_cost && bill_
                ? billOf(schedule).cost(horizon_s) + transferCostOf() + electricity.cost
                : 0};
}

double Evaluator::horizonAfter(double makespan_s) const {
    return cloud_.scenario().duration_s.value_or(
        std::max(earlier_horizon_s_, cloud_.now() + makespan_s));
}

const Bill& Evaluator::billOf(const Schedule& schedule) {
    bill_->clear();
    for (const std::uint32_t task : schedule.order)
        bill_->addUse(machines_[schedule.machine[task]].place_in_bill, start_s_[task],
                      finish_s_[task]);
    return *bill_;
}

PowerBill::Sums Evaluator::electricityOf(const Schedule& schedule, double horizon_s) {
    if (!power_bill_)
        return {};
    power_bill_->clear();
    for (std::size_t task = 0; task < tasks(); ++task) {
        const Machine& machine = machines_[schedule.machine[task]];
        power_bill_->addUse(cloud_.vm(machine.vm).host, machine.mips * pes_[task], start_s_[task],
                            finish_s_[task]);
    }
    return power_bill_->total(earlier_horizon_s_, horizon_s);
}

double Evaluator::transferCostOf() const {
    const Scenario& scenario = cloud_.scenario();
    double cost = 0;
    for (std::size_t task = 0; trips_ && task < tasks(); ++task) {
        const std::uint32_t to = datacenters_[task];
        cost += trips_->cost(task, to);
        for (const Link& parent : parents(task))
            if (const std::uint32_t from = datacenters_[parent.task];
                from != to && scenario.transfers != Transfers::None)
                cost += transferCost(scenario, from, parent.bytes / 1e6) +
                        transferCost(scenario, to, parent.bytes / 1e6);
    }
    return cost;
}

Plan Evaluator::commit(const Schedule& schedule, EarlierPlans& earlier) {
    earlier.horizon_s = horizonAfter(makespan(schedule));
    CommitmentsByVm& commitments = earlier.commitments;
    Plan plan;
    for (const std::uint32_t task : schedule.order)
        plan.push_back({batch_[task], machines_[schedule.machine[task]].vm});
    for (std::size_t i = 0; i < machines_.size(); ++i)
        commitments[machines_[i].vm] =
            machines_[i].most_at_once == 1 ? Commitments{free_s_[i]} : lanes_[i];
    if (bill_)
        billOf(schedule).commit(earlier);
    return plan;
}

} // namespace lotka::policies
