#pragma once

#include "engine/sim/meters/machines/billing.hpp"

namespace lotka {

/// A lease's time with work, and the mean of `VmGroup::priceFactor` over that time.
struct BusyTime {
    double seconds, price_factor;
};

/// Splits `costOf` a lease. At 1 a second in units of 60 s, a VM that boots for 10 s, works for 30
/// s and is released after 70 s has 10 booting, 30 busy, 30 idle and 50 rounding.
inline CostParts partsOfCost(const Scenario& scenario, const Lease& lease, BusyTime busy) {
    CostParts parts;
    if (costOf(scenario, lease) == 0)
        return parts;
    const VmGroup& group = scenario.vms[lease.group];
    const Billed billed = group.billing.billed;
    const double booting_s = std::min(lease.ready_s, lease.released_s) - lease.leased_s;
    if (group.isTenant())
        busy = {lease.released_s - lease.leased_s - booting_s, lease.price_factor};
    const double seconds = billed == Billed::Busy ? busy.seconds : secondsToBill(group, lease);
    const auto charges = chargesOf(scenario, group, lease.spec, lease.datacenter, 0);
    const auto priced = [&](double weighted_s) {
        return Charge{"", charges[0].price, weighted_s > 1e-14 * lease.released_s ? weighted_s : 0}
            .cost();
    };
    // A worker boots at its group's size.
    const double booting_weighted_s =
        billed == Billed::Leased ? booting_s * (group.isTenant() ? lease.price_factor : 1) : 0;
    const double busy_weighted_s = busy.seconds * busy.price_factor;
    parts[CostPart::Booting] = priced(booting_weighted_s);
    parts[CostPart::Busy] =
        priced(busy_weighted_s) + lease.calls * group.billing.per_call.value_or(0);
    parts[CostPart::Idle] =
        priced(seconds * lease.price_factor - booting_weighted_s - busy_weighted_s);
    parts[CostPart::Rounding] =
        priced((billedSeconds(group, lease) - seconds) * lease.price_factor);
    for (const Charge& charge : std::span(charges).subspan(1))
        parts[CostPart::Resources] += charge.cost();
    return parts;
}

} // namespace lotka
