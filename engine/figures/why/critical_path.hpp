#pragma once

#include "engine/model/results.hpp"

namespace lotka {

/// A cloudlet that bears on another's response.
struct PathStep {
    std::size_t number;
    bool is_critical;          ///< The response includes all its time.
    double retried_s = absent; ///< When its next try began, if a later one is critical.

    bool isLostTry() const { return !std::isnan(retried_s); }
};

/// What the response of one cloudlet, request or task is made of.
struct CriticalPath {
    std::size_t number;
    bool is_request, is_task, is_answered;
    /// A plain cloudlet itself; a request's calls, each before its own callees; or the tasks that
    /// lead to a task, each the last parent of the next, and then that task.
    std::vector<PathStep> steps;
    double origin_s = 0; ///< Its arrival, or its workflow's.
    TimeParts whole;

    /// The step's times, without those of the calls that it waited for.
    const TimeParts& ownTimesOf(const Results& results, const PathStep& step) const {
        return (is_request ? results.own_times : results.times)[step.number];
    }
};

/// The path of cloudlet `number` or, if that is a call, of its request. The run must have kept its
/// records and accounts.
CriticalPath criticalPathOf(const Results& results, std::size_t number);

} // namespace lotka
