#include "engine/sim/meters/power_meter.hpp"

#include "engine/sim/foresight.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lotka {

struct PowerMeter::Rated {
    std::optional<Series> Datacenter::*rate;
    const char* key;
    double Site::*integral;
    double Metrics::*metric;
    double units_each; ///< Of the metric, in units of the rate: 1,000 g in a kg.
    const char* is_empty;
};

PowerMeter::PowerMeter(const MeterContext& context) : Meter(context) {
    for (const Datacenter& datacenter : state_->scenario.datacenters)
        sites_.push_back({.pue = datacenter.pue,
                          .has_rates = datacenter.carbon_g_per_kwh || datacenter.price_per_kwh});
    const std::span<const Host> hosts = state_->hosts.all();
    for (std::uint32_t host = 0; host < hosts.size(); ++host) {
        if (!hosts[host].group->power)
            continue;
        sites_[hosts[host].datacenter].is_modelled = true;
        host_w_.resize(hosts.size());
        follow(host);
    }
}

void PowerMeter::on(const change::Reserved& reserved) {
    if (const Host& host = state_->hosts.all()[reserved.host]; !host.group->power)
        sites_[host.datacenter].unmodelled = host.group;
    follow(reserved.host);
}

void PowerMeter::on(const change::UseChanged& use) {
    if (use.more_mips == 0)
        return;
    state_->hosts.use(use.vm.host, use.more_mips);
    follow(use.vm.host);
}

void PowerMeter::follow(std::uint32_t host) {
    const Host& changed = state_->hosts.all()[host];
    Site& site = sites_[changed.datacenter];
    if (site.has_rates)
        applyRates(changed.datacenter);
    const double watts = changed.powerNow() * site.pue;
    const double more_w = watts - std::exchange(host_w_[host], watts);
    whole_w_.add(state_->now, more_w);
    site.watts.add(state_->now, more_w);
}

[[gnu::noinline]] void PowerMeter::applyRates(std::size_t datacenter) {
    const Datacenter& spec = state_->scenario.datacenters[datacenter];
    Site& site = sites_[datacenter];
    const double from_s = std::exchange(site.rated_s, state_->now);
    if (spec.carbon_g_per_kwh)
        site.carbon += site.watts.value() * spec.carbon_g_per_kwh->integral(from_s, state_->now);
    if (spec.price_per_kwh)
        site.cost += site.watts.value() * spec.price_per_kwh->integral(from_s, state_->now);
}

void PowerMeter::measure(Results& results) {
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

void PowerMeter::measure(const Rated& rated, Results& results) const {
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

} // namespace lotka
