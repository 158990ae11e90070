#pragma once

#include "engine/sim/meters/meter_set.hpp"

#include <cmath>

namespace lotka {

/// The share of the hosts' RAM and bandwidth that is reserved, over time.
class ReservationMeter : public Meter {
public:
    explicit ReservationMeter(const MeterContext& context)
        : Meter(context), datacenters_(state_->scenario.datacenters.size()) {
        for (const Host& host : state_->hosts.all()) {
            for (Account* account : {&whole_, &datacenters_[host.datacenter]}) {
                account->capacity.ram_mb += host.group->capacity.ram_mb;
                account->capacity.bandwidth_mbps += host.group->capacity.bandwidth_mbps;
            }
        }
    }

    void on(const change::Reserved& reserved) {
        const Resources& needs = reserved.spec.needs;
        const std::uint32_t datacenter = state_->hosts.all()[reserved.host].datacenter;
        for (Account* account : {&whole_, &datacenters_[datacenter]}) {
            account->ram_mb.add(state_->now, reserved.more * needs.ram_mb);
            account->bandwidth_mbps.add(state_->now, reserved.more * needs.bandwidth_mbps);
        }
    }

    void measure(Results& results) const {
        write(whole_, results.metrics);
        for (std::size_t i = 0; i < results.datacenters.size(); ++i)
            write(datacenters_[i], results.datacenters[i].metrics);
    }

private:
    struct Account {
        Resources capacity;
        Integral ram_mb, bandwidth_mbps;
    };

    void write(const Account& account, Metrics& metrics) const {
        metrics.ram_utilization = meanShare(account.ram_mb, account.capacity.ram_mb);
        metrics.bandwidth_utilization =
            meanShare(account.bandwidth_mbps, account.capacity.bandwidth_mbps);
    }

    double meanShare(const Integral& reserved, double capacity) const {
        const double now = state_->now;
        return std::isfinite(capacity) && capacity * now > 0
                   ? reserved.until(now) / (capacity * now)
                   : absent;
    }

    Account whole_;
    std::vector<Account> datacenters_;
};

} // namespace lotka
