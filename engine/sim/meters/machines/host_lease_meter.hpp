#pragma once

#include "engine/sim/meters/machines/billing.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// The time and the rent of leased hosts. It adds to `cost`, so it is listed after LeaseMeter.
class HostLeaseMeter : public Meter {
public:
    explicit HostLeaseMeter(const MeterContext& context)
        : Meter(context), keeps_leases_(context.recording.loads),
          ended_(state_->scenario.datacenters.size()) {}

    bool isOn() const { return state_->scenario.leasesHosts(); }

    void on(const change::HostLeased& leased) {
        more_hosts_ += leased.more;
        if (leased.more < 0)
            close(leased.host, ended_, keeps_leases_ ? &results_->host_leases : nullptr);
    }

    void sample(Sample& sample) const { sample.leased_hosts = starting_hosts_ + more_hosts_; }

    void accrue(Accrued& accrued) const {
        for (const Sums& account : accounts(nullptr))
            accrued.cost += knownCost(account.cost);
    }

    void measure(Results& results) const {
        const std::vector<Sums> all = accounts(keeps_leases_ ? &results.host_leases : nullptr);
        Sums whole;
        for (std::size_t i = 0; i < all.size(); ++i) {
            whole = {whole.seconds + all[i].seconds, whole.cost + all[i].cost};
            if (i < results.datacenters.size())
                write(all[i], results.datacenters[i].metrics);
        }
        write(whole, results.metrics);
    }

private:
    struct Sums {
        double seconds = 0, cost = 0;
    };

    /// Adds the host's latest lease, up to now, to its datacenter's account.
    void close(std::uint32_t number, std::vector<Sums>& to, std::vector<HostLease>* leases) const {
        const Host& host = state_->hosts.all()[number];
        const Billing& billing = host.group->billing;
        const double seconds = state_->now - host.leased_s;
        to[host.datacenter].seconds += seconds;
        to[host.datacenter].cost +=
            Charge{"", billing.price_per_hour.value_or(has_prices_ ? infinity : 0) / 3600,
                   billedSeconds(billing, seconds, state_->now)}
                .cost();
        if (leases)
            leases->push_back({number, host.leased_s, host.ready_s, state_->now});
    }

    /// By datacenter, as if every lease ended now.
    std::vector<Sums> accounts(std::vector<HostLease>* leases) const {
        std::vector<Sums> all = ended_;
        for (std::uint32_t host = 0; host < state_->hosts.all().size(); ++host)
            if (state_->hosts.all()[host].isLeased())
                close(host, all, leases);
        return all;
    }

    void write(const Sums& account, Metrics& metrics) const {
        metrics.host_seconds = account.seconds;
        if (!has_prices_)
            return;
        metrics.host_cost = knownCost(account.cost);
        metrics.cost += metrics.host_cost;
    }

    bool keeps_leases_;
    bool has_prices_ = state_->scenario.hasHostPrices();
    std::vector<Sums> ended_; ///< By datacenter.
    double starting_hosts_ =
        static_cast<double>(std::ranges::count_if(state_->hosts.all(), &Host::isLeased));
    double more_hosts_ = 0;
};

} // namespace lotka
