#pragma once

#include "engine/policies/planners/evaluator.hpp"

namespace lotka::policies {

/// A scheduler that fixes the VM and the order of whole workflows and batches.
class Planner : public BatchScheduler {
public:
    explicit Planner(const PolicyContext& context) : context_(context) {}

    double window() const final { return context_.settings.number("window_s"); }
    SchedulerTraits traits() const override { return {.keeps_plan = true}; }

    Plan plan(const Cloud& cloud, std::span<const CloudletId> batch) final {
        Evaluator evaluator(cloud, batch, earlier_);
        return evaluator.commit(schedule(evaluator), earlier_);
    }

protected:
    virtual Schedule schedule(Evaluator& evaluator) = 0;

    const PolicyContext& context_;

private:
    EarlierPlans earlier_;
};

} // namespace lotka::policies
