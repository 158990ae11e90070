#include "engine/sim/cloudlets/broker.hpp"

#include <fmt/format.h>

#include <utility>

namespace lotka {

Broker::Broker(RunContext& run, Machines& machines, const Tier& tier, Deliveries& deliveries,
               std::span<ById<bool>> in_queues, IdleVms& idle)
    : state_(run.state), whole_(tier.home()), datacenters_(tier.datacenters()), lifecycle_(run),
      deliveries_(deliveries), admission_(run.policies.make<Admission>(whole_.key())),
      router_(tier.router.get()), fleet_(machines.fleet), poll_(run.options.stop),
      keeps_plan_(state_.scenario.keepsPlans()), has_trips_(deliveries.trips().areOn()),
      widest_possible_(whole_.widestPossible()) {
    for (const Pool& pool : tier.scheduled)
        dispatchers_.emplace_back(run, machines, pool, deliveries, in_queues[dispatchers_.size()],
                                  idle);
    if (const ScalerTraits& scaling = whole_.policies().scaling;
        scaling.may_empty && !scaling.is_on_demand)
        waker_.emplace(run, machines, tier.scaled[0]);
    needs_dispatch_ = admission_ || waker_ || !dispatchers_[0].decidesOnArrival();
    is_direct_ = !needs_dispatch_ && !router_ && !has_trips_ && deliveries.areImmediate();
}

[[gnu::noinline]] void Broker::announce(CloudletId first_task) {
    if (keeps_plan_)
        route(first_task);
}

void Broker::arrive(CloudletId cloudlet, Pace pace) {
    const Demand demand = state_.demandOf(cloudlet, pace);
    if ((pace == Pace::Fast && !is_direct_) || demand.pes > whole_.widest()) [[unlikely]]
        return screen(cloudlet);
    lifecycle_.arrive(demand, pace);
    if (!dispatchers_[0].decide(demand, pace))
        strand(cloudlet);
}

[[gnu::noinline]] void Broker::strand(CloudletId cloudlet) {
    stranded_[state_.workload.pes[cloudlet]].push_back(cloudlet);
    noteRoute(cloudlet, std::nullopt);
}

CloudletId Broker::endOfParty(CloudletId cloudlet) const {
    const Workload& workload = state_.workload;
    return keeps_plan_ && workload.isTask(cloudlet) ? workload.runOf(cloudlet).end() : cloudlet + 1;
}

void Broker::noteRoute(CloudletId cloudlet, std::optional<std::uint32_t> datacenter) {
    if (router_)
        for (const CloudletId end = endOfParty(cloudlet); cloudlet < end; ++cloudlet)
            if (!keeps_plan_ || deliveries_.vmOf(cloudlet) == no_vm)
                lifecycle_.note(change::Routed{cloudlet, datacenter});
}

[[gnu::noinline]] void Broker::screen(CloudletId cloudlet) {
    const Demand demand = state_.demandOf(cloudlet);
    if (demand.pes > widest_possible_)
        return deliveries_.abandon(
            cloudlet, Status::Rejected,
            fmt::format("needs {} PEs; the largest VM has {}", demand.pes, widest_possible_));
    const Admission::Verdict verdict =
        admission_ ? admission_->judge(whole_, cloudlet) : Admission::Verdict::Admit;
    if (verdict == Admission::Verdict::Reject)
        return deliveries_.abandon(cloudlet, Status::Rejected, admission_->rejection());
    lifecycle_.arrive(demand);
    if (verdict == Admission::Verdict::Admit)
        return admit(cloudlet);
    held_.push(cloudlet);
    lifecycle_.move(cloudlet, CloudletState::Held);
}

void Broker::admit(CloudletId cloudlet) {
    deliveries_.admitted(cloudlet);
    if (!keeps_plan_ || !state_.workload.isTask(cloudlet))
        route(cloudlet);
}

void Broker::route(CloudletId cloudlet) {
    if (has_trips_ && !router_ && datacenters_.size() == 1 && setsOut(cloudlet, 0))
        return;
    Dispatcher* dispatcher = chooseDispatcher(cloudlet);
    if (has_trips_ && router_ && dispatcher && setsOut(cloudlet, *dispatcher->cloud().datacenter()))
        return;
    if (!dispatcher || !dispatcher->accept(cloudlet))
        strand(cloudlet);
}

bool Broker::setsOut(CloudletId cloudlet, std::uint32_t datacenter) {
    // A planner takes a workflow at once, and its tasks travel when they are admitted.
    if ((keeps_plan_ && state_.workload.isTask(cloudlet)) ||
        deliveries_.trips().reach(cloudlet, datacenter))
        return false;
    lifecycle_.move(cloudlet, CloudletState::Outbound);
    return true;
}

void Broker::resubmit(std::uint32_t datacenter, CloudletId cloudlet) {
    if (keeps_plan_ && state_.workload.isTask(cloudlet)) {
        const auto holds = [&](const Dispatcher& dispatcher) { return dispatcher.holds(cloudlet); };
        const auto alike = stranded_.find(state_.workload.pes[cloudlet]);
        if (std::ranges::any_of(dispatchers_, holds) ||
            (alike != stranded_.end() && std::ranges::count(alike->second, cloudlet) > 0))
            return;
        noteRoute(cloudlet, datacenter);
    }
    handTo(datacenter, cloudlet);
}

void Broker::handTo(std::uint32_t datacenter, CloudletId cloudlet) {
    if (state_.stateOf(cloudlet) == CloudletState::Outbound)
        lifecycle_.move(cloudlet, CloudletState::AtBroker);
    Dispatcher& dispatcher = dispatchers_[router_ ? datacenter : 0];
    if (dispatcher.cloud().widest() < state_.workload.pes[cloudlet])
        route(cloudlet);
    else if (!dispatcher.accept(cloudlet))
        strand(cloudlet);
}

Dispatcher* Broker::chooseDispatcher(CloudletId cloudlet) {
    const int pes = state_.workload.pes[cloudlet];
    if (whole_.widest() < pes && !dispatchers_[0].isOnDemand())
        return nullptr;
    if (!router_)
        return dispatchers_.data();
    able_.clear();
    for (std::size_t i = 0; i < dispatchers_.size(); ++i)
        if (dispatchers_[i].cloud().widest() >= pes)
            able_.push_back(i);
    const std::size_t chosen = router_->route(datacenters_, able_, cloudlet);
    if (!std::ranges::binary_search(able_, chosen))
        throw PolicyError("router", state_.scenario.router, state_.now,
                          fmt::format("chose datacenter {}, which cannot take cloudlet {}", chosen,
                                      state_.workload.idOf(cloudlet)));
    noteRoute(cloudlet, static_cast<std::uint32_t>(chosen));
    return &dispatchers_[chosen];
}

[[gnu::noinline]] void Broker::offerAgain() {
    revision_ = whole_.revision();
    if (dispatchers_[0].isOnDemand())
        return;
    std::vector<CloudletId> offered;
    // A queue that has lost its widest VMs may hold cloudlets that it can no longer place. One that
    // has lost all of them stays as it is, unless a router can send its cloudlets elsewhere.
    for (Dispatcher& dispatcher : dispatchers_)
        if (dispatcher.widestQueued() > dispatcher.cloud().widest() &&
            (router_ || !dispatcher.isStalled()))
            std::ranges::copy(dispatcher.takeAll(), std::back_inserter(offered));
    // Those keep their order, and the ones that waited here follow in order of arrival.
    const std::ptrdiff_t queued = std::ssize(offered);
    for (; !stranded_.empty() && stranded_.begin()->first <= whole_.widest();
         stranded_.erase(stranded_.begin()))
        std::ranges::copy(stranded_.begin()->second, std::back_inserter(offered));
    std::ranges::sort(offered.begin() + queued, offered.end(), {}, [&](CloudletId cloudlet) {
        poll_();
        return state_.workload.arrivalOrderOf(cloudlet);
    });
    for (const CloudletId cloudlet : offered) {
        poll_();
        route(cloudlet);
    }
}

[[gnu::noinline]] void Broker::wake() {
    const bool any_awaits_vm = !stranded_.empty() || dispatchers_[0].isStalled();
    for (const VmGroup* group : waker_->groupsWithSpares(any_awaits_vm ? narrowestStranded() : 1))
        if (fleet_.hire(*group, "a cloudlet found no VM, and wakes one", true) != no_vm)
            return;
}

void Broker::dispatch(double until_s) {
    for (bool released = true; released;) {
        do {
            followFleet();
            for (Dispatcher& dispatcher : dispatchers_)
                for (const CloudletId kept : dispatcher.dispatch(until_s))
                    strand(kept);
            if (waker_ && whole_.fleetSize() == 0 && whole_.totals().present > 0) [[unlikely]]
                wake();
        } while (whole_.revision() != revision_); // A scheduler may have added VMs.
        const std::size_t count =
            held_.empty() ? 0 : std::min(held_.size(), admission_->release(whole_));
        for (std::size_t i = 0; i < count; ++i) {
            poll_();
            lifecycle_.move(held_.front(), CloudletState::AtBroker);
            admit(held_.take());
        }
        released = count > 0;
    }
    wake_s_ = infinity;
    for (const Dispatcher& dispatcher : dispatchers_)
        wake_s_ = std::min(wake_s_, dispatcher.wakeAt());
}

int Broker::narrowestStranded() const {
    const int pes = stranded_.empty() ? widest_possible_ : stranded_.begin()->first;
    return dispatchers_[0].isStalled() ? std::min(pes, dispatchers_[0].narrowestQueued()) : pes;
}

std::set<int> Broker::waitingWidths() const {
    std::set<int> widths;
    for (const auto& [pes, cloudlets] : stranded_)
        widths.insert(pes);
    for (const Dispatcher& dispatcher : dispatchers_)
        for (const auto& [pes, count] : dispatcher.wideQueued())
            widths.insert(pes);
    if (dispatchers_[0].isStalled())
        widths.insert(dispatchers_[0].narrowestQueued());
    return widths;
}

void Broker::withdraw(CloudletId cloudlet) {
    if (state_.stateOf(cloudlet) == CloudletState::Held)
        return held_.remove(cloudlet);
    if (keeps_plan_ && state_.workload.isTask(cloudlet))
        return; // A planned task stays queued, as it stands for its whole workflow.
    for (Dispatcher& dispatcher : dispatchers_)
        if (dispatcher.holds(cloudlet))
            return dispatcher.withdraw(cloudlet);
    if (const auto alike = stranded_.find(state_.workload.pes[cloudlet]);
        alike != stranded_.end() && std::erase(alike->second, cloudlet) > 0 &&
        alike->second.empty())
        stranded_.erase(alike);
}

std::string Broker::whyUnplaced(CloudletId cloudlet, int widest, bool vms_were_always_lost) const {
    const int pes = state_.workload.pes[cloudlet];
    if (state_.stateOf(cloudlet) == CloudletState::OnVm)
        return "its plan has it wait behind a task that never ran";
    if (pes <= widest)
        return dispatchers_[0].whyKept(cloudlet);
    if (vms_were_always_lost)
        return "every VM that could take it was lost before it had booted; lengthen up_s or "
               "lifetime_s, or shorten boot_s";
    return widest == 0
               ? "no VM became ready"
               : fmt::format("needs {} PEs; the largest VM that is leased has {}", pes, widest);
}

std::vector<std::pair<std::string, std::size_t>> Broker::queues() const {
    std::size_t stranded = 0;
    for (const auto& [pes, cloudlets] : stranded_)
        stranded += cloudlets.size();
    std::vector<std::pair<std::string, std::size_t>> lengths{{"held at admission", held_.size()},
                                                             {"at the broker", stranded}};
    const std::size_t first = lengths.size();
    for (const Dispatcher& dispatcher : dispatchers_) {
        auto own = dispatcher.scheduler().queues();
        if (own.empty())
            own.emplace_back("central queue", dispatcher.queued());
        lengths.resize(first + own.size());
        for (std::size_t i = 0; i < own.size(); ++i)
            lengths[first + i] = {own[i].first, lengths[first + i].second + own[i].second};
    }
    return lengths;
}

} // namespace lotka
