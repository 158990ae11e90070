#include "engine/sim/periodic.hpp"

#include <fmt/format.h>

namespace lotka {

Periodic::Periodic(World& world, Fleet& fleet, Executor& executor, Deliveries& deliveries,
                   Ledger& ledger, const Broker& broker, Journal& journal,
                   std::vector<std::unique_ptr<Balancer>> balancers, std::unique_ptr<Scaler> scaler)
    : world_(world), fleet_(fleet), executor_(executor), deliveries_(deliveries), ledger_(ledger),
      broker_(broker), journal_(journal), balancers_(std::move(balancers)),
      scaler_(std::move(scaler)) {
    if (!balancers_.empty() && !executor.keepsPlans())
        balancing_ = {balancers_[0]->interval_s, balancers_[0]->interval_s};
    if (scaler_)
        scaling_ = {scaler_->interval_s, scaler_->interval_s};
}

bool Periodic::isDue(Ticker& ticker, const char* role, double until_s,
                     double run_lasts_until_s) const {
    if (ticker.next_s > until_s)
        return false;
    if (run_lasts_until_s / ticker.interval_s > limits::ticks)
        throw InputError({world_.scenario.file},
                         fmt::format("policies.{}.interval_s: acting every {} s for {} s or more "
                                     "is past the limit of {}; lengthen the interval",
                                     role, ticker.interval_s, roundedText(run_lasts_until_s),
                                     counted(limits::ticks, "tick")));
    ticker.next_s = (++ticker.ticks + 1) * ticker.interval_s;
    return true;
}

void Periodic::advance(double until_s, double run_lasts_until_s) {
    if (isDue(balancing_, "balancer", until_s, run_lasts_until_s))
        for (std::size_t i = 0; i < balancers_.size(); ++i)
            balance(*balancers_[i], broker_.desks()[i].cloud());
    if (isDue(scaling_, "scaler", until_s, run_lasts_until_s))
        scale();
}

void Periodic::balance(Balancer& balancer, const Cloud& cloud) {
    const Scenario& scenario = world_.scenario;
    const auto usable = [&](VmId id) {
        return id < world_.vms.size() && cloud.vm(id).state == VmState::Ready &&
               cloud.contains(cloud.vm(id));
    };
    std::size_t moved = 0;
    for (const Move& move : balancer.balance(cloud)) {
        if (move.cloudlet >= world_.workload.size() || !usable(move.from) || !usable(move.to) ||
            cloud.vm(move.to).pes < world_.workload.pes[move.cloudlet])
            throw PolicyError("balancer", scenario.balancer, world_.now,
                              fmt::format("made a move from VM {} to VM {} that is not possible",
                                          move.from, move.to));
        // An earlier move may have unblocked the queue, so that this cloudlet has started.
        if (!executor_.withdraw(move.cloudlet, world_.vms[move.from]))
            continue;
        deliveries_.assign(world_.demandOf(move.cloudlet), world_.vms[move.to]);
        ledger_.migrate(move.from, move.to);
        ++moved;
    }
    if (moved == 0 || !journal_.enabled())
        return;
    const std::string where =
        cloud.datacenter() ? " in " + scenario.datacenters[*cloud.datacenter()].name : "";
    journal_.log(
        {.time_s = world_.now,
         .policy = scenario.balancer.kind(),
         .reason = "moved " + counted(moved, "waiting cloudlet") + " off overloaded VMs" + where,
         .cloudlets = static_cast<double>(world_.totals.present),
         .moved = static_cast<double>(moved)});
}

void Periodic::scale() {
    std::optional<Scaling> scaling = scaler_->scale(fleet_.whole());
    if (!scaling)
        return;
    const std::int64_t before = fleet_.whole().fleetSize();
    const std::string refusal = fleet_.resize(scaling->vms);
    const std::int64_t after = fleet_.whole().fleetSize();
    world_.totals.scaling_actions += after != before ? 1 : 0;
    if (after == before && refusal.empty())
        return;
    journal_.log({.time_s = world_.now,
                  .policy = world_.scenario.scaler.kind(),
                  .reason = scaling->reason + (refusal.empty() ? "" : "; " + refusal),
                  .signal = scaling->signal,
                  .vms_before = static_cast<double>(before),
                  .vms_after = static_cast<double>(after),
                  .cloudlets = static_cast<double>(world_.totals.present),
                  .lv = scaling->lv});
}

} // namespace lotka
