#pragma once

#include "engine/sim/meters/meter_set.hpp"
#include "engine/sim/offered_load.hpp"

namespace lotka {

/// The SPEC Research Group's measures of supply s, the ready MIPS, against demand d, the offered
/// load rounded up, both in VMs of the unit group. Three VMs against a demand of two and then
/// five, for a minute each, are under by (2/5)/2 = 0.2 and over by (1/2)/2 = 0.25.
class ElasticityMeter : public Meter {
public:
    explicit ElasticityMeter(const MeterContext& context);

    bool isOn() const { return demand_.has_value(); }

    void on(const change::VmChanged& changed);
    void sample(Sample& sample) const { sample.supply_vms = supply_.back().y; }
    void measure(Results& results) const;

private:
    void measureAgainst(const OfferedLoad& demand, Metrics& metrics) const;

    std::optional<OfferedLoad> demand_;
    std::vector<Point> supply_; ///< Each time at which it changed, and to what.
};

} // namespace lotka
