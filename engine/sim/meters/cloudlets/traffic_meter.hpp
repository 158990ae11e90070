#pragma once

#include "engine/sim/meters/machines/billing.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Where each source's cloudlets were answered from, and what their data cost. It adds to `cost`,
/// so it is listed after LeaseMeter.
class TrafficMeter : public Meter {
public:
    explicit TrafficMeter(const MeterContext& context)
        : Meter(context),
          mb_(state_->scenario.hasTrips() ? state_->scenario.datacenters.size() : 0),
          answers_(mb_.size() * state_->scenario.workload.size()) {}

    bool isOn() const { return !mb_.empty(); }

    void on(const change::Transferred& data) { mb_[data.datacenter] += data.mb; }
    void on(const change::Ended& ended) {
        if (ended.completed())
            ++answers_[state_->workload.source[ended.cloudlet] * mb_.size() + ended.datacenter];
    }

    void accrue(Accrued& accrued) const {
        for (std::size_t i = 0; i < mb_.size(); ++i)
            accrued.cost += knownCost(transferCost(state_->scenario, i, mb_[i]));
    }

    void measure(Results& results) const {
        const Scenario& scenario = state_->scenario;
        for (std::size_t i = 0; i < answers_.size(); ++i)
            results.flows.push_back({scenario.workload[i / mb_.size()].name,
                                     scenario.datacenters[i % mb_.size()].name,
                                     static_cast<double>(answers_[i])});
        if (!hasPrices(scenario))
            return;
        results.metrics.transfer_cost = 0;
        for (std::size_t i = 0; i < mb_.size(); ++i) {
            const double cost = knownCost(transferCost(scenario, i, mb_[i]));
            if (std::isnan(cost))
                results.warnings.push_back(
                    "cost is empty, as data crossed the link of " +
                    inQuotes(scenario.datacenters[i].name) +
                    ", which has no price transfer_gb; state it, even if it is 0");
            results.datacenters[i].metrics.transfer_cost = cost;
            results.datacenters[i].metrics.cost += cost;
            results.metrics.transfer_cost += cost;
            results.metrics.cost += cost;
        }
    }

private:
    std::vector<double> mb_;           ///< By datacenter: the MB that crossed its links.
    std::vector<std::size_t> answers_; ///< Answers by source, and within that by datacenter.
};

} // namespace lotka
