#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// The time in which cloudlets ask for fewer PEs than are ready, or for more.
class ProvisionMeter : public Meter {
public:
    using Meter::Meter;

    void on(const change::TimePassed& passed) {
        const std::int64_t shortfall = state_->totals.demand_pes - state_->totals.ready_pes;
        if (shortfall < 0)
            over_s_ += passed.seconds;
        else if (shortfall > 0)
            under_s_ += passed.seconds;
    }

    void measure(Results& results) const {
        if (state_->now == 0)
            return;
        results.metrics.overprovisioned_share = std::min(1.0, over_s_ / state_->now);
        results.metrics.underprovisioned_share = std::min(1.0, under_s_ / state_->now);
    }

private:
    double over_s_ = 0, under_s_ = 0;
};

} // namespace lotka
