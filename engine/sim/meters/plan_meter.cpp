#include "engine/sim/meters/plan_meter.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lotka {

PlanMeter::PlanMeter(const MeterContext& context)
    : Meter(context),
      deadline_s_(state_->scenario.scheduler.settings.numberOr("deadline_s", infinity)),
      budget_(state_->scenario.scheduler.settings.numberOr("budget", infinity)) {}

void PlanMeter::on(const change::Planned& planned) {
    double first_s = infinity;
    for (const CloudletId cloudlet : planned.batch)
        if (std::isnan(batch_arrival_s_[cloudlet]))
            first_s = std::min(first_s, state_->workload.originOf(cloudlet));
    for (const CloudletId cloudlet : planned.batch)
        if (std::isnan(batch_arrival_s_[cloudlet]))
            batch_arrival_s_[cloudlet] = first_s;
    batches_ += first_s < infinity ? 1 : 0;
}

void PlanMeter::measure(Results& results) const {
    constexpr double rounding = 1 + 1e-9;
    if (longest_s_ > deadline_s_ * rounding)
        results.warnings.push_back(
            fmt::format("the run missed the deadline of {} s: a batch took {} s",
                        exactText(deadline_s_), roundedText(longest_s_)));
    if (batches_ > 0 && results.metrics.cost > budget_ * static_cast<double>(batches_) * rounding)
        results.warnings.push_back(
            fmt::format("the run missed the budget of {}: {} cost {}", exactText(budget_),
                        batches_ == 1 ? "it" : fmt::format("its {} batches", batches_),
                        roundedText(results.metrics.cost)));
}

} // namespace lotka
