#pragma once

#include "engine/sim/meters/machines/billing.hpp"

namespace lotka {

/// How a lease was used. Each factor is the mean of `VmGroup::priceFactor` over such time.
struct LeaseUse {
    double occupied_s; ///< With a cloudlet that ran, or that waited for its calls.
    double executing_s, executing_factor, booting_factor;
};

/// Splits `costOf` a lease. At 1 a second in units of 60 s, a VM that boots for 10 s, works for 30
/// s and is released after 70 s has 10 booting, 30 busy, 30 idle and 50 rounding.
inline CostParts partsOfCost(const Scenario& scenario, const Lease& lease, LeaseUse use) {
    CostParts parts;
    if (costOf(scenario, lease) == 0)
        return parts;
    const VmGroup& group = scenario.vms[lease.group];
    const Billed billed = group.billing.billed;
    const double booting_s = std::min(lease.ready_s, lease.released_s) - lease.leased_s;
    if (const double ready_s = lease.released_s - lease.leased_s - booting_s; group.isTenant())
        use = {ready_s, ready_s, lease.price_factor, lease.price_factor};
    const double seconds = billed == Billed::Busy ? use.occupied_s : secondsToBill(group, lease);
    const auto charges = chargesOf(scenario, group, lease.spec, lease.datacenter, 0);
    const auto priced = [&](double weighted_s) {
        return Charge{"", charges[0].price, weighted_s > 1e-14 * lease.released_s ? weighted_s : 0}
            .cost();
    };
    const double booting_weighted_s = billed == Billed::Leased ? booting_s * use.booting_factor : 0;
    const double busy_weighted_s = use.executing_s * use.executing_factor;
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
