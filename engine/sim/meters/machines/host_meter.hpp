#pragma once

#include "engine/sim/meters/meter_set.hpp"

#include <cmath>

namespace lotka {

/// How many hosts have a VM, and the share of their room that is reserved, over time.
class HostMeter : public Meter {
public:
    explicit HostMeter(const MeterContext& context)
        : Meter(context), datacenters_(state_->scenario.datacenters.size()) {
        for (const Host& host : state_->hosts.all())
            if (host.isLeased())
                addCapacity(host, 1);
    }

    void on(const change::HostLeased& leased) {
        if (leased.more != 0)
            addCapacity(state_->hosts.all()[leased.host], leased.more);
    }

    void on(const change::Reserved& reserved) {
        const Host& host = state_->hosts.all()[reserved.host];
        if (host.vms == (reserved.more > 0 ? 1 : 0)) { // That was its first VM, or its last.
            active_.add(state_->now, reserved.more);
            active_mips_.add(state_->now, reserved.more * host.group->reservable().mips);
            shutdowns_ += reserved.more < 0 && !host.is_down ? 1 : 0;
        }
        reserve(host, reserved.spec.needs, reserved.more);
    }

    void on(const change::Resized& resized) {
        const Host& host = state_->hosts.all()[resized.vm.host];
        reserve(host, resized.before.needs, -1);
        reserve(host, resized.vm.needs, 1);
    }

    bool isOn() const { return !state_->hosts.all().empty(); }

    void sample(Sample& sample) const {
        sample.active_hosts = active_.value();
        if (studies_packing_)
            sample.hostless_vms = static_cast<double>(state_->hostless);
    }

    void accrue(Accrued& accrued) const { accrued.active_host_s = active_.until(state_->now); }

    void measure(Results& results) const {
        results.metrics.active_hosts_mean =
            state_->now > 0 ? active_.until(state_->now) / state_->now : active_.value();
        results.metrics.host_shutdowns = shutdowns_;
        if (const double room_mi = active_mips_.until(state_->now); studies_packing_ && room_mi > 0)
            results.metrics.packing_density =
                std::min(1.0, reserved_mips_.until(state_->now) / room_mi);
        write(whole_, results.metrics);
        for (std::size_t i = 0; i < results.datacenters.size(); ++i)
            write(datacenters_[i], results.datacenters[i].metrics);
    }

private:
    struct Sums {
        Integral ram_mb, bandwidth_mbps;
        Integral all_ram_mb, all_bandwidth_mbps; ///< Of the leased hosts.
    };

    void addCapacity(const Host& host, int sign) {
        for (Sums* account : {&whole_, &datacenters_[host.datacenter]}) {
            account->all_ram_mb.add(state_->now, sign * host.group->capacity.ram_mb);
            account->all_bandwidth_mbps.add(state_->now,
                                            sign * host.group->capacity.bandwidth_mbps);
        }
    }

    void reserve(const Host& host, const Resources& needs, int sign) {
        reserved_mips_.add(state_->now, sign * needs.mips);
        for (Sums* account : {&whole_, &datacenters_[host.datacenter]}) {
            account->ram_mb.add(state_->now, sign * needs.ram_mb);
            account->bandwidth_mbps.add(state_->now, sign * needs.bandwidth_mbps);
        }
    }

    void write(const Sums& account, Metrics& metrics) const {
        metrics.ram_utilization = meanShare(account.ram_mb, account.all_ram_mb);
        metrics.bandwidth_utilization =
            meanShare(account.bandwidth_mbps, account.all_bandwidth_mbps);
    }

    double meanShare(const Integral& reserved, const Integral& capacity) const {
        const double all = capacity.until(state_->now);
        return std::isfinite(all) && all > 0 ? reserved.until(state_->now) / all : absent;
    }

    bool studies_packing_ = state_->scenario.hasStreams() || state_->scenario.leasesHosts();
    Integral active_, active_mips_, reserved_mips_;
    double shutdowns_ = 0;
    Sums whole_;
    std::vector<Sums> datacenters_;
};

} // namespace lotka
