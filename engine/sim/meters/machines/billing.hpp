#pragma once

#include "engine/model/results.hpp"

#include <cmath>

namespace lotka {

/// `seconds`, raised to the minimum and then to whole units: 70 s in units of 60 s are 120 s.
/// `until_s` is when they end.
inline double billedSeconds(const Billing& billing, double seconds, double until_s = 0) {
    const double least_s = std::max(seconds, billing.min_s);
    // The margin keeps rounding in a lease's two ends from costing a whole unit.
    return billing.unit_s > 0
               ? std::max(0.0, std::ceil((least_s - 1e-15 * until_s) / billing.unit_s - 1e-9)) *
                     billing.unit_s
               : least_s;
}

/// What a VM is charged for, with the key under `prices` of each.
struct Charge {
    const char* key;
    double price, amount;

    /// An amount of 0 costs 0, even at an unknown price.
    double cost() const { return amount == 0 ? 0 : price * amount; }
};

/// The charges for a VM of `group` and size `spec` that is billed for `seconds`. A VM with a
/// `price_per_hour` lacks no price: it pays only those others that its datacenter states.
inline std::array<Charge, 4> chargesOf(const Scenario& scenario, const VmGroup& group,
                                       const VmSpec& spec, std::size_t datacenter, double seconds) {
    const Prices prices = scenario.pricesAt(datacenter);
    const auto once = [&](double price) {
        return price == infinity && group.billing.price_per_hour ? 0 : price;
    };
    return {{{"vm_s", scenario.pricePerSecond(group, datacenter), seconds},
             {"ram_mb", once(prices.ram_mb), spec.needs.ram_mb},
             {"storage_mb", once(prices.storage_mb), spec.needs.storage_mb},
             {"bandwidth_mbps", once(prices.bandwidth_mbps), spec.needs.bandwidth_mbps}}};
}

/// A price that a VM needs, and that the scenario states only elsewhere.
struct UnknownPrice {
    const char* key;
    std::size_t datacenter;
};

/// The first price that a VM of `group` lacks in `datacenter`, or wherever it may be placed.
inline std::optional<UnknownPrice> unknownPriceOf(const Scenario& scenario, const VmGroup& group,
                                                  std::optional<std::size_t> datacenter = {}) {
    datacenter = datacenter ? datacenter : group.datacenter;
    for (std::size_t i = 0; i < std::max<std::size_t>(scenario.datacenters.size(), 1); ++i)
        for (const Charge& charge : chargesOf(scenario, group, group, i, 1))
            if (datacenter.value_or(i) == i && charge.cost() == infinity)
                return UnknownPrice{charge.key, i};
    return std::nullopt;
}

/// The end of a warning about a missing price. It follows words such as "rents these VMs".
inline std::string whyUnknown(const Scenario& scenario, const UnknownPrice& unknown) {
    if (scenario.datacenters.empty())
        return ", which have no price; give them a price_per_hour, even if it is 0";
    return " in " + inQuotes(scenario.datacenters[unknown.datacenter].name) +
           ", which has no price " + unknown.key +
           "; state that or their price_per_hour, even if it is 0";
}

/// From the beginning to the end of what a lease is billed for. A tenant is in use from when it is
/// ready. It is absent or negative for a VM that is billed by use and had none.
inline double secondsToBill(const VmGroup& group, const Lease& lease) {
    return group.billing.billed == Billed::Leased ? lease.released_s - lease.leased_s
           : group.isTenant()                     ? lease.released_s - lease.ready_s
                                                  : lease.last_finish_s - lease.first_start_s;
}

inline double billedSeconds(const VmGroup& group, const Lease& lease) {
    return group.billing.billed == Billed::Busy && !group.isTenant()
               ? lease.busy_billed_s
               : billedSeconds(group.billing, secondsToBill(group, lease));
}

/// What a lease costs: the VM's price for each billed second, and its RAM, storage and bandwidth at
/// their prices once. 10 s at 0.5, with 100 MB at 0.01, cost 6. It is 0 where there are no prices,
/// for a VM that is billed by use and ran nothing, and for one that was taken back early. The cost
/// is infinite if a price is unknown.
inline double costOf(const Scenario& scenario, const Lease& lease) {
    const VmGroup& group = scenario.vms[lease.group];
    const double leased_s = lease.released_s - lease.leased_s;
    if (!(secondsToBill(group, lease) >= 0) ||
        (lease.was_taken_back && leased_s < group.billing.free_if_taken_s * (1 - 1e-9)))
        return 0;
    const double billed_s = billedSeconds(group, lease);
    double cost = lease.calls * group.billing.per_call.value_or(0);
    for (const Charge& charge :
         chargesOf(scenario, group, lease.spec, lease.datacenter, billed_s * lease.price_factor))
        cost += charge.cost();
    return cost;
}

/// The cost of `mb` that enter or leave a datacenter.
inline double transferCost(const Scenario& scenario, std::size_t datacenter, double mb) {
    return Charge{"transfer_gb", scenario.pricesAt(datacenter).transfer_gb, mb / 1000}.cost();
}

/// A cost as results give it: empty if it needs an unknown price.
inline double knownCost(double cost) {
    return cost == infinity ? absent : cost;
}

/// Without any price, cost is not measured.
inline bool hasPrices(const Scenario& scenario) {
    return scenario.hasHostPrices() ||
           std::ranges::any_of(
               scenario.datacenters,
               [](const Datacenter& datacenter) { return datacenter.prices.has_value(); }) ||
           std::ranges::any_of(scenario.vms, [](const VmGroup& group) {
               return group.billing.price_per_hour || group.billing.per_call;
           });
}

} // namespace lotka
