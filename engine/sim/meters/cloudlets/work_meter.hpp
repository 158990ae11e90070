#pragma once

#include "engine/sim/meters/meter_set.hpp"

#include <set>

namespace lotka {

/// `work_share`: the MI that completed over the MI that arrived, in the whole run. It looks only at
/// what is turned away, so a run that completes everything pays nothing for it.
class WorkMeter : public Meter {
public:
    using Meter::Meter;

    void on(const change::Ended& ended) {
        if (ended.completed())
            return;
        const Workload& workload = state_->workload;
        if (workload.isRequest(ended.cloudlet))
            countRequest(ended);
        else if (!workload.isTask(ended.cloudlet))
            (ended.is_cut_off ? cut_off_mi_ : lost_mi_) += workOf(ended.cloudlet);
        else if (ended.is_cut_off)
            cut_off_tasks_.push_back(ended.cloudlet);
        else
            lost_workflows_.insert(workload.runOf(ended.cloudlet).first);
    }

    void measure(Results& results) const {
        const Workload& workload = state_->workload;
        double lost_mi = lost_mi_;
        double cut_off_mi = cut_off_mi_;
        for (const CloudletId first : lost_workflows_)
            for (CloudletId task = first; task < workload.runOf(first).end(); ++task)
                lost_mi += workOf(task);
        for (const CloudletId task : cut_off_tasks_)
            cut_off_mi += lost_workflows_.contains(workload.runOf(task).first) ? 0 : workOf(task);
        if (state_->totals.ended == 0)
            return;
        results.metrics.work_share = 1;
        if (lost_mi + cut_off_mi == 0)
            return;
        double arrived_mi = state_->calls.served_mi + unserved_requests_mi_;
        for (CloudletId cloudlet = 0; cloudlet < workload.size(); ++cloudlet)
            if (state_->hasArrived(cloudlet) && workload.kind[cloudlet] == CloudletKind::Plain)
                arrived_mi += workOf(cloudlet);
        const double excused_mi = std::min(cut_off_mi, most_excused * arrived_mi);
        const double owed_mi = arrived_mi - excused_mi;
        const double share = 1 - (lost_mi + (cut_off_mi - excused_mi)) / owed_mi;
        results.metrics.work_share = share < 1e-12 ? 0 : share;
    }

private:
    /// Even a cloud that keeps up has some work in hand at `duration_s`.
    static constexpr double most_excused = 0.1;

    double workOf(CloudletId cloudlet) const {
        return state_->workload.length_mi[cloudlet] * state_->workload.pes[cloudlet];
    }

    /// A request's work is that of all its calls, at one try each.
    [[gnu::noinline]] void countRequest(change::Ended ended) {
        double work_mi = 0;
        state_->calls.graph->forEachCall(
            state_->workload, ended.cloudlet, state_->keyOf(ended.cloudlet),
            [&](const CallGraph::Unhindered& call) { work_mi += call.length_mi * call.pes; });
        (ended.is_cut_off ? cut_off_mi_ : lost_mi_) += work_mi;
        unserved_requests_mi_ += work_mi;
    }

    double unserved_requests_mi_ = 0;
    double lost_mi_ = 0, cut_off_mi_ = 0; ///< These two leave out the tasks of workflows.
    std::vector<CloudletId> cut_off_tasks_;
    std::set<CloudletId> lost_workflows_; ///< By first task. One lost task loses all the work.
};

} // namespace lotka
