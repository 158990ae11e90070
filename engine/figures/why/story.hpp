#pragma once

#include "engine/figures/figure.hpp"
#include "engine/study/live_run.hpp"

namespace lotka {

/// Where the time of one cloudlet went.
struct Story {
    std::string text;
    Figure waterfall;
};

/// The story of cloudlet `number`. A call gets that of its request, and a task that of the critical
/// path which leads to it. The run must have kept its records and accounts.
Story storyOf(const LiveRun& run, std::size_t number);

/// From its arrival until its answer; absent if it had none.
inline double responseOf(const CloudletRecord& record) {
    return record.answered_s - record.arrival_s;
}

/// Of the cloudlets and requests that were answered in `times`, the one that took longest. If there
/// is none, the slowest of those that were under way then.
std::optional<std::size_t> slowestIn(const Results& results, Range times);

} // namespace lotka
