#include "engine/sim/meters/accounts/time_meter.hpp"

#include "engine/sim/failures/checkpoints.hpp"

namespace lotka {

TimeMeter::TimeMeter(const MeterContext& context) : Meter(context) {
    if (!isOn())
        return;
    tab_of_ = ById<std::uint32_t>(state_->workload.size(), no_tab);
    supplies_.resize(std::max<std::size_t>(state_->services.size(), 1));
    for (Supply& supply : supplies_)
        supply.unready.set(0, 1);
    by_service_.resize(state_->services.size());
    workflow_progress_.resize(state_->workload.runs.size());
}

TimeMeter::Tab& TimeMeter::tabOf(CloudletId cloudlet) {
    std::uint32_t& tab = tab_of_[cloudlet];
    if (tab != no_tab) [[likely]]
        return tabs_[tab];
    if (free_tabs_.empty()) {
        tab = static_cast<std::uint32_t>(tabs_.size());
        return tabs_.emplace_back();
    }
    Tab& reused = tabs_[tab = free_tabs_.back()];
    free_tabs_.pop_back();
    reused.own = {};
    reused.in_queue_s = 0;
    reused.legs.clear();
    return reused;
}

void TimeMeter::close(CloudletId cloudlet) {
    if (const std::uint32_t tab = std::exchange(tab_of_[cloudlet], no_tab); tab != no_tab)
        free_tabs_.push_back(tab);
}

void TimeMeter::on(const change::VmChanged& changed) {
    const Vm& vm = changed.vm;
    if (vm.isTenant())
        return;
    Supply& supply = supplies_[vm.service];
    if (changed.from == VmState::Unleased)
        unready_at_lease_s_[vm.id] = supply.unready.until(state_->now);
    supply.ready += (vm.state == VmState::Ready ? 1 : 0) - (changed.from == VmState::Ready ? 1 : 0);
    supply.unready.set(state_->now, supply.ready == 0 ? 1 : 0);
}

[[gnu::flatten]] void TimeMeter::on(const change::Transition& passed) {
    const CloudletId cloudlet = passed.demand.cloudlet;
    Tab& tab = tabOf(cloudlet);
    if (passed.from != CloudletState::Expected && state_->now > tab.since_s)
        book(cloudlet, tab, passed.from);
    tab.since_s = state_->now;
    if (passed.to == CloudletState::AtBroker || passed.to == CloudletState::Queued)
        tab.unready_s = unreadySeconds(cloudlet);
    if (!passed.vm)
        return;
    const double share_left = passed.finishes() ? 0 : passed.demand.share_left;
    const double executed = std::exchange(tab.share_left, share_left) - share_left;
    if (!passed.starts()) { // After a loss, WorkLost adds what was executed and not saved.
        tab.attempt.share += executed;
        tab.execute(executed);
    }
}

void TimeMeter::book(CloudletId cloudlet, Tab& tab, CloudletState state) {
    const double seconds = state_->now - tab.since_s;
    const auto split = [&](double without_vm_s, TimePart rest) {
        without_vm_s = std::clamp(without_vm_s, 0.0, seconds);
        // What is left after a wait that was all without a VM is only rounding.
        if (seconds - without_vm_s < 1e-14 * state_->now && without_vm_s > 0)
            without_vm_s = seconds;
        tab.own[TimePart::NoVm] += without_vm_s;
        tab.own[rest] += seconds - without_vm_s;
        tab.in_queue_s += rest == TimePart::Queued ? seconds - without_vm_s : 0;
    };
    const Workload& workload = state_->workload;
    switch (state) {
    case CloudletState::Held:
        tab.own[TimePart::Held] += seconds;
        break;
    case CloudletState::AtBroker: // A planned task is here while its workflow is in the batch.
        split(workload.isTask(cloudlet) && state_->scenario.keepsPlans()
                  ? unreadySeconds(cloudlet) - tab.unready_s
                  : seconds,
              TimePart::Held);
        break;
    case CloudletState::Queued:
        split(unreadySeconds(cloudlet) - tab.unready_s,
              std::as_const(state_->takes_batches)[workload.service[cloudlet]] ? TimePart::Held
                                                                               : TimePart::Queued);
        break;
    case CloudletState::InTransit:
        split(tab.vm_ready_s - tab.since_s, TimePart::Network);
        break;
    case CloudletState::OnVm:
        tab.own[TimePart::Queued] += seconds;
        break;
    case CloudletState::Running:
        tab.attempt.ran_s += seconds;
        break;
    case CloudletState::Calling: // No answer came of this wait.
        tab.own[TimePart::Lost] += seconds;
        break;
    default:
        tab.own[TimePart::Network] += seconds;
    }
}

/// A cloudlet that leaves the queue for a VM just as that becomes ready has waited for its boot.
[[gnu::flatten]] void TimeMeter::on(const change::Assigned& assigned) {
    const Vm& vm = assigned.vm;
    const Demand& demand = assigned.demand;
    Tab& tab = tabOf(demand.cloudlet);
    tab.vm_ready_s = vm.ready_s;
    tab.fetch_s = demand.fetchSeconds(vm);
    tab.length_s = tab.fetch_s +
                   (demand.runtime_s ? demand.runtime_s[vm.original] : demand.length_mi / vm.mips);
    const double in_queue_s = std::exchange(tab.in_queue_s, 0);
    if (in_queue_s == 0 || vm.ready_s * same_instant < state_->now)
        return;
    const double beside_others_s =
        state_->now - vm.leased_s - (unreadySeconds(demand.cloudlet) - unready_at_lease_s_[vm.id]);
    const double for_boot_s = beside_others_s > in_queue_s - 1e-14 * state_->now
                                  ? in_queue_s
                                  : std::max(0.0, beside_others_s);
    tab.own[TimePart::NoVm] += for_boot_s;
    tab.own[TimePart::Queued] = std::max(0.0, tab.own[TimePart::Queued] - for_boot_s);
}

void TimeMeter::on(const change::WorkLost& lost) {
    Tab& tab = tabOf(lost.cloudlet);
    const Demand demand = state_->demandOf(lost.cloudlet);
    const double saved = tab.attempt.share;
    const double unsaved = lost.work_mi > 0 ? lost.work_mi / (demand.length_mi * demand.pes) : 0;
    tab.execute(unsaved);
    endAttempt(lost.cloudlet, tab, saved > 1e-12 ? saved / (saved + unsaved) : 0);
    for (const Leg& leg : tab.legs) // A caller makes its calls again.
        tab.own[TimePart::Lost] += leg.parts.sum();
    tab.legs.clear();
}

/// Checkpoints and unsaved work take their share of the time, whatever the speed was just then.
void TimeMeter::endAttempt(CloudletId cloudlet, Tab& tab, double kept) const {
    const Attempt attempt = std::exchange(tab.attempt, {});
    const double useful = kept / Checkpoints(*state_, cloudlet).whole();
    const double full_s =
        attempt.ran_s - attempt.full_s > 1e-14 * state_->now ? attempt.full_s : attempt.ran_s;
    const double fetch_s = std::min(attempt.fetch_s, full_s);
    tab.own[TimePart::Network] += useful * fetch_s;
    tab.own[TimePart::Work] += useful * (full_s - fetch_s);
    tab.own[TimePart::Slowed] += useful * (attempt.ran_s - full_s);
    tab.own[TimePart::Lost] += (1 - useful) * attempt.ran_s;
}

void TimeMeter::on(const change::Answered& answered) {
    const Call& call = state_->callOf(answered.call);
    Tab& caller = tabs_[tab_of_[call.caller]];
    const Tab& callee = tabs_[tab_of_[answered.call]];
    const auto add = [&](const Leg& leg) {
        const auto same = std::ranges::find(caller.legs, leg.service, &Leg::service);
        if (same == caller.legs.end())
            caller.legs.push_back(leg);
        else
            same->parts += leg.parts;
    };
    Leg leg{state_->workload.service[answered.call], callee.own};
    leg.parts[TimePart::Network] += 2 * call.work().latency_s;
    const double waited_s = state_->now - std::exchange(caller.since_s, state_->now);
    if (call.tries > 1) { // The rest of the wait went to the earlier tries.
        for (std::uint32_t retry = 1; retry < call.tries; ++retry)
            leg.parts[TimePart::Held] += call.step->client.pauseBefore(retry);
        double explained_s = leg.parts.sum();
        for (const Leg& deeper : callee.legs)
            explained_s += deeper.parts.sum();
        if (waited_s - explained_s > 1e-14 * state_->now)
            leg.parts[TimePart::Lost] += waited_s - explained_s;
    }
    add(leg);
    std::ranges::for_each(callee.legs, add);
}

TimeParts TimeMeter::settle(const change::Ended& ended) {
    Tab& tab = tabOf(ended.cloudlet);
    endAttempt(ended.cloudlet, tab, ended.completed() ? 1 : 0);
    TimeParts whole = tab.own;
    for (const Leg& leg : tab.legs)
        whole += leg.parts;
    if (const std::size_t recorded = results_->cloudlets.size(); recorded > 0) {
        const std::uint32_t number = state_->workload.numberOf(ended.cloudlet);
        results_->times.resize(recorded);
        results_->times[number] = whole;
        if (state_->has_calls) {
            results_->own_times.resize(recorded);
            results_->own_times[number] = tab.own;
        }
    }
    return whole;
}

[[gnu::flatten]] void TimeMeter::on(const change::Ended& ended) {
    const CloudletId cloudlet = ended.cloudlet;
    const TimeParts whole = settle(ended);
    const bool counts =
        ended.completed() && state_->workload.originOf(cloudlet) >= state_->scenario.warmup_s;
    if (counts) {
        all_.add(whole);
        if (!by_service_.empty())
            for (const Leg& leg : tabOf(cloudlet).legs)
                by_service_[leg.service] += leg.parts;
    }
    if (state_->workload.isTask(cloudlet))
        countTask(ended, whole, counts);
    else if (counts && timelinessOf(ended, *state_) == Timeliness::Late)
        late_.add(whole);
    close(cloudlet);
}

void TimeMeter::countTask(const change::Ended& ended, const TimeParts& own, bool counts) {
    const Workload& workload = state_->workload;
    const WorkflowRun& run = workload.runOf(ended.cloudlet);
    TimeParts path = std::as_const(before_task_)[ended.cloudlet];
    path += own;
    for (const Link& child : workload.taskOf(ended.cloudlet).children)
        before_task_[run.first + child.task] = path;
    WorkflowProgress& progress = workflow_progress_[workload.run[ended.cloudlet] - 1];
    progress.is_late = progress.is_late || timelinessOf(ended, *state_) == Timeliness::Late;
    if (!counts || ++progress.completed < run.workflow->tasks.size())
        return;
    workflows_.add(path);
    if (progress.is_late)
        late_.add(path);
}

void TimeMeter::measure(Results& results) const {
    results.times.resize(results.cloudlets.size());
    results.own_times.resize(state_->has_calls ? results.cloudlets.size() : 0);
    for (const auto& [of, mean] : {std::pair(AccountOf::Time, &all_),
                                   {AccountOf::Late, &late_},
                                   {AccountOf::Workflows, &workflows_}})
        if (mean->count > 0)
            results.accounts.push_back({of, "", mean->sum.dividedBy(mean->count)});
    for (std::size_t i = 0; i < by_service_.size() && all_.count > 0; ++i)
        results.accounts.push_back(
            {AccountOf::Time, results.services[i].name, by_service_[i].dividedBy(all_.count)});
}

} // namespace lotka
