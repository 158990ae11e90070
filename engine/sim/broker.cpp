#include "engine/sim/broker.hpp"

#include <fmt/format.h>

#include <utility>

namespace lotka {

Broker::Broker(World& world, Fleet& fleet, Ledger& ledger, Deliveries& deliveries,
               std::unique_ptr<Admission> admission, std::unique_ptr<Router> router,
               std::vector<Desk> desks, const std::stop_token& stop)
    : world_(world), fleet_(fleet), ledger_(ledger), deliveries_(deliveries),
      admission_(std::move(admission)), router_(std::move(router)), desks_(std::move(desks)),
      poll_(stop), strict_(desks_[0].isStrict()),
      needs_dispatch_(admission_ || !desks_[0].decidesOnArrival()),
      is_direct_(!needs_dispatch_ && !router_ && deliveries.areImmediate()),
      widest_possible_(world.scenario.widestPossible()), widest_(desks_.size()) {}

void Broker::announce(CloudletId first_task) {
    if (strict_)
        route(first_task);
}

void Broker::arrive(CloudletId cloudlet) {
    const Demand demand = world_.demandOf(cloudlet);
    if (!is_direct_ || demand.pes > fleet_.whole().widest()) [[unlikely]]
        return screen(cloudlet);
    ledger_.enter(demand);
    if (!desks_[0].decide(demand))
        strand(cloudlet);
}

[[gnu::noinline]] void Broker::strand(CloudletId cloudlet) {
    stranded_.push_back(cloudlet);
}

[[gnu::noinline]] void Broker::screen(CloudletId cloudlet) {
    const Demand demand = world_.demandOf(cloudlet);
    if (demand.pes > widest_possible_)
        return reject(cloudlet, fmt::format("needs {} PEs; the largest VM has {}", demand.pes,
                                            widest_possible_));
    const Admission::Verdict verdict =
        admission_ ? admission_->judge(fleet_.whole(), cloudlet) : Admission::Verdict::Admit;
    if (verdict == Admission::Verdict::Reject)
        return reject(cloudlet, admission_->rejection());
    ledger_.enter(demand);
    if (verdict == Admission::Verdict::Admit)
        return admit(cloudlet);
    held_.push(cloudlet);
    ++world_.totals.held;
}

void Broker::reject(CloudletId cloudlet, const std::string& reason) {
    ledger_.turnAway(cloudlet, Status::Rejected, reason);
    deliveries_.lost(cloudlet);
}

void Broker::admit(CloudletId cloudlet) {
    deliveries_.admitted(cloudlet);
    if (!strict_ || !world_.workload.isTask(cloudlet))
        route(cloudlet);
}

void Broker::route(CloudletId cloudlet) {
    Desk* desk = chooseDesk(cloudlet);
    if (!desk || !desk->accept(cloudlet))
        strand(cloudlet);
}

Desk* Broker::chooseDesk(CloudletId cloudlet) {
    const int pes = world_.workload.pes[cloudlet];
    if (fleet_.whole().widest() < pes)
        return nullptr;
    if (!router_)
        return desks_.data();
    able_.clear();
    for (std::size_t i = 0; i < desks_.size(); ++i)
        if (desks_[i].cloud().widest() >= pes)
            able_.push_back(i);
    const std::size_t chosen = router_->route(fleet_.datacenters(), able_, cloudlet);
    if (!std::ranges::binary_search(able_, chosen))
        throw PolicyError("router", world_.scenario.router, world_.now,
                          fmt::format("chose datacenter {}, which cannot take cloudlet {}", chosen,
                                      world_.workload.idOf(cloudlet)));
    return &desks_[chosen];
}

void Broker::offerAgain() {
    revision_ = fleet_.whole().revision();
    std::vector<CloudletId> offered = std::exchange(stranded_, {});
    for (std::size_t i = 0; i < desks_.size(); ++i) {
        // A scheduler that has lost its widest VMs may hold cloudlets that it can no longer place.
        if (const int widest = desks_[i].cloud().widest();
            widest < std::exchange(widest_[i], widest))
            std::ranges::copy(desks_[i].takeAll(), std::back_inserter(offered));
    }
    const Workload& workload = world_.workload;
    std::ranges::sort(offered, {}, [&](CloudletId cloudlet) {
        poll_();
        return std::pair(workload.arrival_s[cloudlet], cloudlet);
    });
    for (const CloudletId cloudlet : offered) {
        poll_();
        route(cloudlet);
    }
}

void Broker::dispatchAll(double until_s) {
    for (bool released = true; released;) {
        do {
            followFleet();
            for (Desk& desk : desks_)
                desk.dispatch(until_s);
        } while (fleet_.whole().revision() != revision_); // A scheduler may have added VMs.
        const std::size_t count =
            held_.empty() ? 0 : std::min(held_.size(), admission_->release(fleet_.whole()));
        for (std::size_t i = 0; i < count; ++i) {
            poll_();
            --world_.totals.held;
            admit(held_.take());
        }
        released = count > 0;
    }
    wake_s_ = infinity;
    for (const Desk& desk : desks_)
        wake_s_ = std::min(wake_s_, desk.wakeAt());
}

int Broker::narrowestStranded() const {
    int narrowest = widest_possible_;
    for (const CloudletId cloudlet : stranded_)
        narrowest = std::min(narrowest, world_.workload.pes[cloudlet]);
    return narrowest;
}

void Broker::abandon(CloudletId cloudlet, const std::string& reason) {
    const Workload& workload = world_.workload;
    const CloudletId end =
        strict_ && workload.isTask(cloudlet) ? workload.runOf(cloudlet).end() : cloudlet + 1;
    for (; cloudlet < end; ++cloudlet) {
        if (deliveries_.isAdmitted(cloudlet) && !deliveries_.isLost(cloudlet)) {
            ledger_.giveUp(cloudlet, reason);
            deliveries_.lost(cloudlet);
        }
    }
}

void Broker::giveUp() {
    for (const CloudletId cloudlet : held_.takeAll()) {
        ledger_.giveUp(cloudlet, "the admission policy never released it");
        deliveries_.lost(cloudlet);
    }
    world_.totals.held = 0;
    for (Desk& desk : desks_)
        for (const CloudletId cloudlet : desk.takeAll())
            abandon(cloudlet, desk.whyKept(cloudlet));
    const int widest = fleet_.whole().widest();
    for (const CloudletId cloudlet : std::exchange(stranded_, {})) {
        const int pes = world_.workload.pes[cloudlet];
        abandon(cloudlet,
                widest == 0 ? "no VM became ready"
                : pes > widest
                    ? fmt::format("needs {} PEs; the largest VM that is leased has {}", pes, widest)
                    : desks_[0].whyKept(cloudlet));
    }
}

std::vector<std::pair<std::string, std::size_t>> Broker::queues() const {
    std::vector<std::pair<std::string, std::size_t>> lengths{{"held at admission", held_.size()},
                                                             {"at the broker", stranded_.size()}};
    const std::size_t first = lengths.size();
    for (const Desk& desk : desks_) {
        auto own = desk.scheduler().queues();
        if (own.empty())
            own.emplace_back("central queue", desk.queued());
        lengths.resize(first + own.size());
        for (std::size_t i = 0; i < own.size(); ++i)
            lengths[first + i] = {own[i].first, lengths[first + i].second + own[i].second};
    }
    return lengths;
}

} // namespace lotka
