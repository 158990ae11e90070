#pragma once

#include "engine/sim/estimates/run_length.hpp"
#include "engine/sim/meters/meter_set.hpp"

#include <fmt/format.h>

namespace lotka {

/// What the hosts draw, times their `pue`, and its integrals: energy, carbon and the price of
/// electricity, in all and for each datacenter. It keeps `Host::used_mips`, which `Host::power`
/// turns into watts. It adds to `cost`, so it is listed after LeaseMeter.
class PowerMeter : public Meter {
public:
    explicit PowerMeter(const MeterContext& context) : Meter(context) {
        for (const Datacenter& datacenter : state_->scenario.datacenters)
            sites_.push_back(
                {.pue = datacenter.pue,
                 .has_rates = datacenter.carbon_g_per_kwh || datacenter.price_per_kwh});
        const std::span<const Host> hosts = state_->hosts.all();
        for (std::uint32_t host = 0; host < hosts.size(); ++host) {
            if (!hosts[host].group->power)
                continue;
            sites_[hosts[host].datacenter].is_modelled = true;
            host_w_.resize(hosts.size());
            idle_host_w_.resize(state_->keeps_accounts ? hosts.size() : 0);
            follow(host);
        }
    }

    bool isOn() const { return !host_w_.empty(); }

    void on(const change::Reserved& reserved) {
        if (const Host& host = state_->hosts.all()[reserved.host]; !host.group->power)
            sites_[host.datacenter].unmodelled = host.group;
        follow(reserved.host);
    }

    void on(const change::HostShared& shared) { follow(shared.host); }
    void on(const change::HostToggled& toggled) { follow(toggled.host); }
    void on(const change::HostLeased& leased) { follow(leased.host); }
    void on(const change::Resized& resized) { follow(resized.vm.host); }

    void on(const change::UseChanged& use) {
        if (use.more_mips == 0)
            return;
        state_->hosts.use(use.vm.host, use.more_mips);
        follow(use.vm.host);
    }

    void sample(Sample& sample) const { sample.power_w = whole_w_.value(); }

    void accrue(Accrued& accrued) const {
        const Scenario& scenario = state_->scenario;
        if (!scenario.statesRate(&Datacenter::price_per_kwh))
            return;
        for (std::size_t i = 0; i < sites_.size(); ++i) {
            const Site& site = sites_[i];
            const std::optional<Series>& price = scenario.datacenters[i].price_per_kwh;
            if (site.unmodelled || (!price && site.watts.until(state_->now) > 0))
                accrued.cost = absent;
            else if (price)
                accrued.cost +=
                    (site.cost + site.watts.value() * price->integral(site.rated_s, state_->now)) /
                    joules_per_kwh;
        }
    }

    void measure(Results& results) {
        const Scenario& scenario = state_->scenario;
        results.metrics.energy_kwh = whole_w_.until(state_->now) / joules_per_kwh;
        for (std::size_t i = 0; i < sites_.size(); ++i) {
            applyRates(i);
            if (const HostGroup* hosts = sites_[i].unmodelled) {
                results.metrics.energy_kwh = absent;
                results.warnings.push_back(fmt::format(
                    "energy is empty, as VMs ran on the hosts {} of {}, which have no power model; "
                    "give them one",
                    inQuotes(hosts->name), inQuotes(scenario.datacenters[i].name)));
            } else if (sites_[i].is_modelled && !results.datacenters.empty()) {
                results.datacenters[i].metrics.energy_kwh =
                    sites_[i].watts.until(state_->now) / joules_per_kwh;
            }
        }
        if (const double kwh = results.metrics.energy_kwh;
            state_->keeps_accounts && !std::isnan(kwh)) {
            const double idle_kwh = idle_w_.until(state_->now) / joules_per_kwh;
            results.accounts.push_back(
                {AccountOf::Energy,
                 "",
                 {idle_kwh, std::abs(kwh - idle_kwh) > 1e-12 * kwh ? kwh - idle_kwh : 0}});
        }
        if (scenario.statesRate(&Datacenter::carbon_g_per_kwh))
            measure({&Datacenter::carbon_g_per_kwh, "carbon_g_per_kwh", &Site::carbon,
                     &Metrics::carbon_kg, 1000, "carbon is empty"},
                    results);
        if (!scenario.statesRate(&Datacenter::price_per_kwh))
            return;
        measure({&Datacenter::price_per_kwh, "price kwh", &Site::cost, &Metrics::energy_cost, 1,
                 "cost is empty"},
                results);
        results.metrics.cost += results.metrics.energy_cost;
        for (NamedMetrics& datacenter : results.datacenters)
            datacenter.metrics.cost += datacenter.metrics.energy_cost;
    }

private:
    struct Site {
        Integral watts;
        double pue = 1;
        bool is_modelled = false;              ///< True if any host has a power model.
        const HostGroup* unmodelled = nullptr; ///< Hosts without a power model that had a VM.
        bool has_rates = false;                ///< True if it states a carbon intensity or a price.
        /// Watts times a rate per kWh, integrated until `rated_s`.
        double carbon = 0, cost = 0;
        double rated_s = 0;
    };

    /// Brings a datacenter's carbon and cost up to now. Call before its power changes.
    [[gnu::noinline]] void applyRates(std::size_t datacenter) {
        const Datacenter& spec = state_->scenario.datacenters[datacenter];
        Site& site = sites_[datacenter];
        const double from_s = std::exchange(site.rated_s, state_->now);
        if (spec.carbon_g_per_kwh)
            site.carbon +=
                site.watts.value() * spec.carbon_g_per_kwh->integral(from_s, state_->now);
        if (spec.price_per_kwh)
            site.cost += site.watts.value() * spec.price_per_kwh->integral(from_s, state_->now);
    }

    /// A metric that is energy times a rate.
    struct Rated {
        std::optional<Series> Datacenter::*rate;
        const char* key;
        double Site::*integral;
        double Metrics::*metric;
        double units_each;    ///< The rate's units in one of the metric's: 1,000 g in a kg.
        const char* is_empty; ///< How a warning that the metric is empty begins.
    };

    void measure(const Rated& rated, Results& results) const {
        results.metrics.*rated.metric = 0;
        for (std::size_t i = 0; i < sites_.size(); ++i) {
            const Site& site = sites_[i];
            const Datacenter& spec = state_->scenario.datacenters[i];
            const std::optional<Series>& rate = spec.*rated.rate;
            const bool lacks_rate = !rate && site.watts.until(state_->now) > 0;
            if (lacks_rate)
                results.warnings.push_back(
                    fmt::format("{}, as {} drew power and has no {}; state it, even if it is 0",
                                rated.is_empty, inQuotes(spec.name), rated.key));
            else if (rate && rate->endsBefore(state_->now) &&
                     !rate->endsBefore(sureEnd(state_->scenario))) // Else `check` has said so.
                results.warnings.push_back(inQuotes(rate->file()) + ": " + rate->whyShort());
            const double value = lacks_rate || site.unmodelled
                                     ? absent
                                     : site.*rated.integral / joules_per_kwh / rated.units_each;
            results.datacenters[i].metrics.*rated.metric = value;
            results.metrics.*rated.metric += value;
        }
    }

    /// Call when what the host draws may have changed.
    void follow(std::uint32_t host) {
        const Host& changed = state_->hosts.all()[host];
        Site& site = sites_[changed.datacenter];
        if (site.has_rates)
            applyRates(changed.datacenter);
        const double watts = changed.powerNow() * site.pue;
        const double more_w = watts - std::exchange(host_w_[host], watts);
        whole_w_.add(state_->now, more_w);
        site.watts.add(state_->now, more_w);
        if (idle_host_w_.empty())
            return;
        if (const double idle_w = changed.powerAt(0) * site.pue; idle_w != idle_host_w_[host])
            idle_w_.add(state_->now, idle_w - std::exchange(idle_host_w_[host], idle_w));
    }

    std::vector<double> host_w_;
    Integral whole_w_;
    // The same with no load on the CPUs, if accounts are kept.
    std::vector<double> idle_host_w_;
    Integral idle_w_;
    std::vector<Site> sites_; ///< By datacenter.
};

} // namespace lotka
