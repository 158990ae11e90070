#pragma once

#include "engine/sim/estimates/offered_load.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// The SPEC Research Group's measures of supply s, the ready MIPS, against demand d, the offered
/// load rounded up, both in VMs of the unit group. Three VMs against a demand of two and then
/// five, for a minute each, are under by (2/5)/2 = 0.2 and over by (1/2)/2 = 0.25.
class ElasticityMeter : public Meter {
public:
    explicit ElasticityMeter(const MeterContext& context) : Meter(context) {
        if (state_->scenario.elasticity) {
            demand_.emplace(state_->scenario, state_->workload);
            supply_.push_back({0, 0});
        }
    }

    bool isOn() const { return demand_.has_value(); }

    void on(const change::VmChanged& /*changed*/) {
        const double vms = inUnits(state_->scenario.unitGroup(), state_->totals.ready_mips.value());
        if (supply_.back().x == state_->now)
            supply_.pop_back();
        if (supply_.empty() || supply_.back().y != vms)
            supply_.push_back({state_->now, vms});
    }

    void sample(Sample& sample) const { sample.supply_vms = supply_.back().y; }

    void measure(Results& results) const {
        if (!demand_)
            return;
        measureAgainst(*demand_, results.metrics);
        const auto fill = [&load = *demand_](Sample& sample) {
            const std::size_t window = load.windowAt(sample.time_s);
            sample.demand_vms = window < load.vms.size() ? wholeVms(load.vms[window]) : 0;
            sample.arrivals_per_s =
                window < load.arrivals.size() ? load.arrivals[window] / load.window_s : 0;
        };
        std::ranges::for_each(results.timeline, fill);
        fill(results.last_sample);
    }

private:
    // A run that ends within the last window is taken to keep its last supply.
    void measureAgainst(const OfferedLoad& demand, Metrics& metrics) const {
        const double from_s = state_->scenario.warmup_s;
        const double to_s =
            std::min(demand.startOf(demand.vms.size()), state_->cut_s.value_or(infinity));
        if (to_s <= from_s)
            return;
        double under = 0, over = 0, under_s = 0, over_s = 0, net_changes = 0;
        std::size_t window = demand.windowAt(from_s);
        auto step = std::ranges::upper_bound(supply_, from_s, {}, &Point::x) - 1;
        for (double now = from_s; now < to_s && window < demand.vms.size();) {
            const double window_end_s = demand.startOf(window + 1);
            const double step_end_s = step + 1 == supply_.end() ? infinity : (step + 1)->x;
            const double next_s = std::min({window_end_s, step_end_s, to_s});
            const double wanted = wholeVms(demand.vms[window]);
            const double surplus = (step->y - wanted) / std::max(wanted, 1.0);
            (surplus < 0 ? under : over) += std::abs(surplus) * (next_s - now);
            (surplus < 0 ? under_s : over_s) += surplus == 0 ? 0 : next_s - now;
            now = next_s;
            if (now == step_end_s && now < to_s) {
                ++step;
                net_changes += std::abs(step->y - (step - 1)->y);
            }
            if (now == window_end_s && ++window < demand.vms.size() && now < to_s)
                net_changes -= std::abs(wholeVms(demand.vms[window]) - wanted);
        }
        const double span_s = to_s - from_s;
        metrics.under_accuracy = under / span_s;
        metrics.over_accuracy = over / span_s;
        metrics.under_time = under_s / span_s;
        metrics.over_time = over_s / span_s;
        metrics.jitter_per_hour = net_changes * 3600 / span_s;
    }

    std::optional<OfferedLoad> demand_;
    std::vector<Point> supply_; ///< Each time at which the supply changed, and its new value.
};

} // namespace lotka
