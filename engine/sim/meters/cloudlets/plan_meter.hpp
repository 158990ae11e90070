#pragma once

#include "engine/sim/meters/meter_set.hpp"

#include <cmath>
#include <fmt/format.h>

namespace lotka {

/// Holds the run to its planner's `deadline_s` and `budget`, and warns of each that it missed. It
/// reads `cost`, so it is listed after the meters that add to that.
class PlanMeter : public Meter {
public:
    explicit PlanMeter(const MeterContext& context)
        : Meter(context),
          deadline_s_(state_->scenario.scheduler.settings.numberOr("deadline_s", infinity)),
          budget_(state_->scenario.scheduler.settings.numberOr("budget", infinity)) {}

    bool isOn() const { return deadline_s_ < infinity || budget_ < infinity; }

    void on(const change::Born& born) { batch_arrival_s_[born.cloudlet] = absent; }

    void on(const change::Planned& planned) {
        double first_s = infinity;
        for (const CloudletId cloudlet : planned.batch)
            if (std::isnan(batch_arrival_s_[cloudlet]))
                first_s = std::min(first_s, state_->workload.originOf(cloudlet));
        for (const CloudletId cloudlet : planned.batch)
            if (std::isnan(batch_arrival_s_[cloudlet]))
                batch_arrival_s_[cloudlet] = first_s;
        batches_ += first_s < infinity ? 1 : 0;
    }

    void on(const change::Ended& ended) {
        longest_s_ = std::fmax(longest_s_, state_->now - batch_arrival_s_[ended.cloudlet]);
    }

    void on(const change::CallEnded& call) { on(call.ended); }

    void measure(Results& results) const {
        constexpr double rounding = 1 + 1e-9;
        if (longest_s_ > deadline_s_ * rounding)
            results.warnings.push_back(
                fmt::format("the run missed the deadline of {} s: a batch took {} s",
                            exactText(deadline_s_), roundedText(longest_s_)));
        if (batches_ > 0 &&
            results.metrics.cost > budget_ * static_cast<double>(batches_) * rounding)
            results.warnings.push_back(
                fmt::format("the run missed the budget of {}: {} cost {}", exactText(budget_),
                            batches_ == 1 ? "it" : fmt::format("its {} batches", batches_),
                            roundedText(results.metrics.cost)));
    }

private:
    double deadline_s_, budget_;
    /// By cloudlet: the first arrival in its batch. A plan that is made again does not change it.
    ById<double> batch_arrival_s_{0, absent};
    std::size_t batches_ = 0;
    double longest_s_ = 0;
};

} // namespace lotka
