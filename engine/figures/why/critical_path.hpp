#pragma once

#include "engine/model/results.hpp"

namespace lotka {

/// A cloudlet that bears on another's response.
struct PathStep {
    std::size_t number;
    bool is_critical; ///< The response includes all its time.
};

/// A plain cloudlet itself; a request's calls, each before its own callees; or the tasks that lead
/// to a task, each the last parent of the next, and then that task.
std::vector<PathStep> stepsOf(const Results& results, std::size_t number);

} // namespace lotka
