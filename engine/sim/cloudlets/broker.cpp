#include "engine/sim/cloudlets/broker.hpp"

#include <fmt/format.h>

#include <climits>
#include <utility>

namespace lotka {

Broker::Broker(RunContext& run, Machines& machines, Deliveries& deliveries, Router* router)
    : state_(run.state), whole_(machines.pools.whole()), datacenters_(machines.pools.datacenters()),
      lifecycle_(run.state, run.meters), deliveries_(deliveries),
      admission_(run.policies.make<Admission>()), router_(router), poll_(run.options.stop),
      keeps_plan_(state_.scenario.traits->keeps_plan), has_trips_(deliveries.trips().areOn()),
      widest_possible_(state_.scenario.widestPossible()),
      widest_(machines.pools.scheduled().size()) {
    for (const Pool& pool : machines.pools.scheduled())
        dispatchers_.emplace_back(run, machines, pool, deliveries);
    needs_dispatch_ = admission_ || !dispatchers_[0].decidesOnArrival();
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
    lifecycle_.enter(demand, pace);
    if (!dispatchers_[0].decide(demand, pace))
        strand(cloudlet);
}

[[gnu::noinline]] void Broker::strand(CloudletId cloudlet) {
    stranded_[state_.workload.pes[cloudlet]].push_back(cloudlet);
    noteRoute(cloudlet, std::nullopt);
}

std::vector<CloudletId> Broker::takeStranded(int most_pes) {
    std::vector<CloudletId> taken;
    for (; !stranded_.empty() && stranded_.begin()->first <= most_pes;
         stranded_.erase(stranded_.begin()))
        std::ranges::copy(stranded_.begin()->second, std::back_inserter(taken));
    return taken;
}

void Broker::sortByArrival(std::vector<CloudletId>& cloudlets) {
    std::ranges::sort(cloudlets, {}, [&](CloudletId cloudlet) {
        poll_();
        return std::pair(state_.workload.arrival_s[cloudlet], cloudlet);
    });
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
        return reject(cloudlet, fmt::format("needs {} PEs; the largest VM has {}", demand.pes,
                                            widest_possible_));
    const Admission::Verdict verdict =
        admission_ ? admission_->judge(whole_, cloudlet) : Admission::Verdict::Admit;
    if (verdict == Admission::Verdict::Reject)
        return reject(cloudlet, admission_->rejection());
    lifecycle_.enter(demand);
    if (verdict == Admission::Verdict::Admit)
        return admit(cloudlet);
    held_.push(cloudlet);
    lifecycle_.hold(cloudlet);
}

void Broker::reject(CloudletId cloudlet, const std::string& reason) {
    lifecycle_.turnAway(cloudlet, Status::Rejected, reason);
    deliveries_.lost(cloudlet);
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
    lifecycle_.sendOut(cloudlet);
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
        lifecycle_.takeBack(cloudlet);
    Dispatcher& dispatcher = dispatchers_[router_ ? datacenter : 0];
    if (dispatcher.cloud().widest() < state_.workload.pes[cloudlet])
        route(cloudlet);
    else if (!dispatcher.accept(cloudlet))
        strand(cloudlet);
}

Dispatcher* Broker::chooseDispatcher(CloudletId cloudlet) {
    const int pes = state_.workload.pes[cloudlet];
    if (whole_.widest() < pes)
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
    std::vector<CloudletId> offered = takeStranded(whole_.widest());
    for (std::size_t i = 0; i < dispatchers_.size(); ++i) {
        // A scheduler that has lost its widest VMs may hold cloudlets that it can no longer place.
        if (const int widest = dispatchers_[i].cloud().widest();
            widest < std::exchange(widest_[i], widest))
            std::ranges::copy(dispatchers_[i].takeAll(), std::back_inserter(offered));
    }
    sortByArrival(offered);
    for (const CloudletId cloudlet : offered) {
        poll_();
        route(cloudlet);
    }
}

[[gnu::noinline]] void Broker::dispatchAll(double until_s) {
    for (bool released = true; released;) {
        do {
            followFleet();
            for (Dispatcher& dispatcher : dispatchers_)
                dispatcher.dispatch(until_s);
        } while (whole_.revision() != revision_); // A scheduler may have added VMs.
        const std::size_t count =
            held_.empty() ? 0 : std::min(held_.size(), admission_->release(whole_));
        for (std::size_t i = 0; i < count; ++i) {
            poll_();
            lifecycle_.release(held_.front());
            admit(held_.take());
        }
        released = count > 0;
    }
    wake_s_ = infinity;
    for (const Dispatcher& dispatcher : dispatchers_)
        wake_s_ = std::min(wake_s_, dispatcher.wakeAt());
}

int Broker::narrowestStranded() const {
    return stranded_.empty() ? widest_possible_ : stranded_.begin()->first;
}

std::set<int> Broker::waitingWidths() const {
    std::set<int> widths;
    for (const auto& [pes, cloudlets] : stranded_)
        widths.insert(pes);
    for (const Dispatcher& dispatcher : dispatchers_)
        for (const auto& [pes, count] : dispatcher.wideQueued())
            widths.insert(pes);
    return widths;
}

void Broker::abandon(CloudletId cloudlet, const std::string& reason) {
    for (const CloudletId end = endOfParty(cloudlet); cloudlet < end; ++cloudlet) {
        if (isAdmitted(state_.stateOf(cloudlet))) {
            lifecycle_.turnAway(cloudlet, Status::Unfinished, reason);
            deliveries_.lost(cloudlet);
        }
    }
}

void Broker::giveUp(const std::string& reason) {
    for (const CloudletId cloudlet : held_.takeAll()) {
        lifecycle_.turnAway(cloudlet, Status::Unfinished, "the admission policy never released it");
        deliveries_.lost(cloudlet);
    }
    for (Dispatcher& dispatcher : dispatchers_)
        for (const CloudletId cloudlet : dispatcher.takeAll())
            abandon(cloudlet, dispatcher.whyKept(cloudlet));
    const int widest = whole_.widest();
    std::vector<CloudletId> left = takeStranded(INT_MAX);
    sortByArrival(left);
    for (const CloudletId cloudlet : left) {
        const int pes = state_.workload.pes[cloudlet];
        abandon(cloudlet,
                pes > widest && !reason.empty() ? reason
                : widest == 0                   ? "no VM became ready"
                : pes > widest
                    ? fmt::format("needs {} PEs; the largest VM that is leased has {}", pes, widest)
                    : dispatchers_[0].whyKept(cloudlet));
    }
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
