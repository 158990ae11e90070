#pragma once

#include "engine/sim/meters/cloudlets/breakdown.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Counts, times and deadlines of the requests and plain cloudlets that arrive after the warm-up:
/// in all, and in the Breakdown. A cloudlet counts in the datacenter where it completes. A
/// workflow's deadline counts in its first task's category, and in the datacenter of its last task
/// to end.
class ResponseMeter : public Meter {
public:
    explicit ResponseMeter(const MeterContext& context);

    void on(const change::Transition& passed);
    void on(const change::Ended& ended);

    void measure(Results& results);

private:
    bool counts(CloudletId cloudlet) const {
        return state_->workload.originOf(cloudlet) >= state_->scenario.warmup_s;
    }
    void countWait(CloudletId started);
    /// All of a completed request's response in which the calls that it awaited did not execute,
    /// but for its way back.
    double waitOfRequest(const change::Ended& ended) const {
        return std::max(0.0, state_->now - ended.arrival_s - ended.executed_s - ended.back_s);
    }
    void countCompletion(change::Ended ended);
    void countLoss(change::Ended ended);
    /// `of_datacenter` may be null.
    void judge(CloudletId cloudlet, Timeliness own, Tally* of_datacenter);
    void addToHistogram(double response_s);

    Breakdown breakdown_;
    WorkflowDeadlines workflows_;

    /// Cloudlets that arrive from this time on need only `tally_`. It is the end of the warm-up, or
    /// infinite in a run with trips, calls, workflows or a breakdown.
    double simple_from_s_;
    double bound_s_, sequential_s_;
    Tally tally_;
    std::vector<std::uint32_t> histogram_; ///< Counts responses, if samples are recorded.
};

} // namespace lotka
