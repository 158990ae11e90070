#pragma once

#include "engine/sim/meters/meter_set.hpp"

#include <cmath>

namespace lotka {

/// How many hosts have a VM, and the share of their RAM and bandwidth that is reserved, over time.
class HostMeter : public Meter {
public:
    explicit HostMeter(const MeterContext& context)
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
        const Host& host = state_->hosts.all()[reserved.host];
        if (host.vms == (reserved.more > 0 ? 1 : 0)) { // That was its first VM, or its last.
            active_.add(state_->now, reserved.more);
            shutdowns_ += reserved.more < 0 && !host.is_down ? 1 : 0;
        }
        for (Account* account : {&whole_, &datacenters_[host.datacenter]}) {
            account->ram_mb.add(state_->now, reserved.more * needs.ram_mb);
            account->bandwidth_mbps.add(state_->now, reserved.more * needs.bandwidth_mbps);
        }
    }

    bool isOn() const { return !state_->hosts.all().empty(); }

    void sample(Sample& sample) const { sample.active_hosts = active_.value(); }

    void measure(Results& results) const {
        results.metrics.active_hosts_mean =
            state_->now > 0 ? active_.until(state_->now) / state_->now : active_.value();
        results.metrics.host_shutdowns = shutdowns_;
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

    Integral active_;
    double shutdowns_ = 0;
    Account whole_;
    std::vector<Account> datacenters_;
};

} // namespace lotka
