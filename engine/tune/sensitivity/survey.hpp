#pragma once

#include "engine/tune/gauge.hpp"
#include "engine/tune/sensitivity/worlds.hpp"

namespace lotka::sensitivity {

/// What one variant gave in one world.
struct Outcome {
    std::vector<double> values; ///< Of the plan's metrics.
    bool is_short = false;      ///< It served less than the best in that world.
};

/// Every variant, run in the same worlds.
struct Survey {
    Plan plan; ///< If it was stopped, it has only the samples that were finished.
    std::vector<World> worlds;
    std::vector<Outcome> outcomes; ///< By world, and within that by variant.
    bool stopped = false;

    const Outcome& at(std::size_t world, std::size_t variant) const {
        return outcomes[world * plan.variants() + variant];
    }
};

/// Throws InputError, naming the range, if `check` refuses a value near one of its ends. That finds
/// most faults at once.
void requireSoundEnds(const Plan& plan);

/// Throws InputError if `check` refuses a world or a run fails, as the indices of the rest would be
/// wrong; and if a metric is empty in all the first worlds.
Survey runSurvey(Plan plan, const tune::RunningOptions& options);

} // namespace lotka::sensitivity
