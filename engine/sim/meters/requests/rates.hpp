#pragma once

#include "engine/model/timeline.hpp"

namespace lotka {

/// Sets the columns of `sample` that cover the time since `before`, from the sums of both.
inline void deriveRates(const Sample& before, Sample& sample) {
    const double span_s = sample.time_s - before.time_s;
    const double completed = sample.completed - before.completed;
    if (span_s <= 0)
        return;
    sample.tries_per_s = (sample.tries - before.tries) / span_s;
    sample.goodput_per_s = (sample.heard - before.heard) / span_s;
    if (completed > 0)
        sample.response_s =
            std::max(0.0, sample.response_sum_s - before.response_sum_s) / completed;
}

/// Does so along a timeline. Its gaps are known only at the end of a run, as it is thinned on the
/// way.
inline void deriveRates(std::vector<Sample>& timeline, Sample& last_sample) {
    for (std::size_t i = 1; i < timeline.size(); ++i)
        deriveRates(timeline[i - 1], timeline[i]);
    if (timeline.size() > 1)
        deriveRates(timeline[timeline.size() - 2], last_sample);
}

} // namespace lotka
