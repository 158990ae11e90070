#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Completes the account of cost that LeaseMeter has begun, with what the other meters have added
/// to `cost`. So it is listed after them all.
class CostMeter : public Meter {
public:
    using Meter::Meter;

    bool isOn() const { return state_->keeps_accounts; }

    static void measure(Results& results) {
        const Metrics& metrics = results.metrics;
        std::erase_if(results.accounts, [&](const Account& account) {
            return account.of == AccountOf::Cost && account.service.empty() &&
                   std::isnan(metrics.cost);
        });
        for (Account& account : results.accounts)
            if (account.of == AccountOf::Cost && account.service.empty())
                for (const auto& [part, cost] : {std::pair(CostPart::Hosts, metrics.host_cost),
                                                 {CostPart::Transfer, metrics.transfer_cost},
                                                 {CostPart::Electricity, metrics.energy_cost}})
                    account.parts[static_cast<std::size_t>(part)] = std::isnan(cost) ? 0 : cost;
    }
};

} // namespace lotka
