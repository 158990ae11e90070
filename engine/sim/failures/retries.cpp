#include "engine/sim/failures/retries.hpp"

#include <fmt/format.h>

namespace lotka {

std::size_t Retries::strip(Vm& vm) {
    std::vector<CloudletId> all = deliveries_.interruptAll(vm, {.is_loss = true});
    if (vm.callers > 0)
        std::ranges::copy(requests_.interruptCallers(vm), std::back_inserter(all));
    for (const CloudletId cloudlet : all)
        orphans_.push_back({cloudlet, vm.datacenter});
    return all.size();
}

void Retries::resubmit() {
    if (orphans_.empty())
        return;
    noteProgress();
    for (const Orphan& orphan : orphans_) {
        if (!isAdmitted(state_.stateOf(orphan.cloudlet)))
            continue;
        if (const std::string reason = verdictOn(orphan.cloudlet); !reason.empty())
            deliveries_.abandon(orphan.cloudlet, Status::Unfinished, reason);
    }
    std::erase_if(orphans_,
                  [&](const Orphan& orphan) { return hasEnded(state_.stateOf(orphan.cloudlet)); });
    if (keepsPlans())
        recallPlans();
    std::ranges::stable_sort(orphans_, {}, [&](const Orphan& orphan) {
        return state_.workload.arrivalOrderOf(orphan.cloudlet);
    });
    brokers_.followFleet();
    for (const Orphan& orphan : std::exchange(orphans_, {}))
        brokers_.of(orphan.cloudlet).resubmit(orphan.datacenter, orphan.cloudlet);
}

void Retries::noteProgress() {
    const bool is_nearer_its_end = std::ranges::any_of(orphans_, [&](const Orphan& orphan) {
        const CloudletId cloudlet = orphan.cloudlet;
        const auto known = futile_.find(state_.workload.numberOf(cloudlet));
        return known != futile_.end() &&
               (state_.cloudlets.share_left[cloudlet] < known->second.share_left ||
                (retriesOf(cloudlet) < infinity &&
                 state_.cloudlets.attempt[cloudlet] > known->second.attempt));
    });
    if (std::exchange(completed_, state_.completed()) == state_.completed() && !is_nearer_its_end)
        return;
    futile_ = decltype(futile_)();
    given_up_ = 0;
    any_has_started_ = false;
}

/// The more cloudlets are stuck, the fewer attempts each gets, so that a hopeless run ends soon. A
/// planner searches again at every loss.
std::size_t Retries::mostFutileAttempts() const {
    const std::size_t stuck = static_cast<std::size_t>(state_.totals.present) + given_up_;
    return std::clamp<std::size_t>(250'000 / stuck, given_up_ < 1000 ? 50 : 1,
                                   keepsPlans() ? 200 : 10'000);
}

std::string Retries::verdictOn(CloudletId cloudlet) {
    const std::uint32_t attempt = state_.cloudlets.attempt[cloudlet];
    if (attempt > retriesOf(cloudlet) + 1)
        return fmt::format("its VM was lost, and its retries are used up after {}",
                           counted(attempt - 1, "attempt"));
    if (state_.scenario.duration_s || fleet_.isStillToGrow())
        return {};
    Futility& futility = futile_[state_.workload.numberOf(cloudlet)];
    ++futility.losses;
    futility.attempts += std::exchange(futility.attempt, attempt) < attempt && attempt > 1 ? 1 : 0;
    any_has_started_ = any_has_started_ || futility.attempts > 0;
    futility.share_left = state_.cloudlets.share_left[cloudlet];
    // A cloudlet that only waited is given up later than the one that ran ahead of it.
    if (const std::size_t most = mostFutileAttempts();
        futility.attempts < most && futility.losses < 2 * most)
        return {};
    ++given_up_;
    if (!any_has_started_)
        return "its VM was lost again and again before it could start, so it is unlikely ever to "
               "run; give VMs time to boot and to receive its data";
    return "its VM was lost again and again while no cloudlet completed or saved a checkpoint, so "
           "it is unlikely ever to finish; add a checkpoint, or state retries";
}

void Retries::recallPlans() {
    const Workload& workload = state_.workload;
    const bool is_routed = pools_.areRouted();
    std::set<std::uint32_t> datacenters;
    for (const Orphan& orphan : orphans_)
        datacenters.insert(orphan.datacenter);
    // From the back, so that no departure lets another start.
    for (const VmId id : state_.workers) {
        Vm& vm = state_.vms[id];
        while (!vm.waiting.empty() &&
               (is_routed ? datacenters.contains(vm.datacenter) : !datacenters.empty())) {
            orphans_.push_back({vm.waiting.back(), vm.datacenter});
            deliveries_.interrupt(orphans_.back().cloudlet, vm);
        }
    }
    // A workflow is planned as a whole, and its first task stands for it. What is left of it may
    // be in another datacenter's plan.
    std::set<CloudletId> workflows;
    std::vector<Orphan> parties;
    for (const Orphan& orphan : orphans_) {
        if (!workload.isTask(orphan.cloudlet)) {
            parties.push_back(orphan);
        } else if (const WorkflowRun& run = workload.runOf(orphan.cloudlet);
                   workflows.insert(run.first).second) {
            parties.push_back({run.first, orphan.datacenter});
            for (CloudletId task = run.first; task < run.end(); ++task)
                if (const VmId vm = deliveries_.vmOf(task);
                    vm != no_vm && state_.stateOf(task) < CloudletState::Running)
                    deliveries_.interrupt(task, state_.vms[vm]);
        }
    }
    orphans_ = std::move(parties);
}

} // namespace lotka
