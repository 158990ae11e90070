#pragma once

#include "engine/sim/meters/changes.hpp"

#include <cstdint>

namespace lotka {

/// What a cloudlet or a workflow adds to the SLA rate. Of a workflow's tasks, the greatest counts.
enum class Timeliness : std::uint8_t {
    NoDeadline,
    OnTime,
    Undecided, ///< The run ended before the work was done, and before its deadline.
    Late,
};

/// Rounding alone makes nothing late.
inline Timeliness timelinessOf(double done_s, double due_s) {
    return due_s == infinity              ? Timeliness::NoDeadline
           : done_s > due_s * (1 + 1e-13) ? Timeliness::Late
                                          : Timeliness::OnTime;
}

/// Of a cloudlet that has just ended. The end of the run is no fault of one that still had time.
inline Timeliness timelinessOf(const change::Ended& ended, const RunState& state) {
    const double due_s = state.workload.dueOf(ended.cloudlet);
    if (ended.completed() || due_s == infinity)
        return timelinessOf(state.now, due_s);
    return ended.is_cut_off && due_s > state.now * same_instant ? Timeliness::Undecided
                                                                : Timeliness::Late;
}

/// Turns the timeliness of tasks into that of their workflows.
class WorkflowDeadlines {
public:
    explicit WorkflowDeadlines(const Workload& workload) : workload_(workload) {
        for (const WorkflowRun& run : workload.runs)
            workflows_.push_back({run.workflow->tasks.size()});
    }

    /// Call once as each cloudlet ends. The last task of a workflow gets the whole workflow's
    /// timeliness, and the others `NoDeadline`. Any other cloudlet gets its `own`.
    Timeliness settle(CloudletId cloudlet, Timeliness own) {
        if (!workload_.isTask(cloudlet))
            return own;
        Progress& workflow = workflows_[workload_.run[cloudlet] - 1];
        workflow.so_far = std::max(workflow.so_far, own);
        return --workflow.tasks_left == 0 ? workflow.so_far : Timeliness::NoDeadline;
    }

private:
    struct Progress {
        std::size_t tasks_left;
        Timeliness so_far = Timeliness::NoDeadline;
    };

    const Workload& workload_;
    std::vector<Progress> workflows_;
};

} // namespace lotka
