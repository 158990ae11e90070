#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// What the hosts draw, times their `pue`, and its integrals: energy, carbon and the price of
/// electricity, in all and for each datacenter. It keeps `Host::used_mips`, which `Host::power`
/// turns into watts. It adds to `cost`, so it is listed after LeaseMeter.
class PowerMeter : public Meter {
public:
    explicit PowerMeter(const MeterContext& context);

    bool isOn() const { return !host_w_.empty(); }

    void on(const change::Reserved& reserved);
    void on(const change::HostShared& shared) { follow(shared.host); }
    void on(const change::HostToggled& toggled) { follow(toggled.host); }
    void on(const change::UseChanged& use);

    void sample(Sample& sample) const { sample.power_w = whole_w_.value(); }
    void measure(Results& results);

private:
    struct Site {
        Integral watts;
        double pue = 1;
        bool is_modelled = false;              ///< Whether any host has a power model.
        const HostGroup* unmodelled = nullptr; ///< Hosts without a power model that had a VM.
        bool has_rates = false;                ///< Of carbon or of price.
        /// Watts times a rate per kWh, integrated until `rated_s`.
        double carbon = 0, cost = 0;
        double rated_s = 0;
    };

    /// Brings a datacenter's carbon and cost up to now. Call before its power changes.
    void applyRates(std::size_t datacenter);
    /// A metric that is energy times a rate.
    struct Rated;
    void measure(const Rated& rated, Results& results) const;
    /// Call when what the host draws may have changed.
    void follow(std::uint32_t host);

    std::vector<double> host_w_;
    Integral whole_w_;
    std::vector<Site> sites_; ///< By datacenter.
};

} // namespace lotka
