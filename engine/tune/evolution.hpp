#pragma once

#include "engine/core/random.hpp"
#include "engine/tune/trials.hpp"

namespace lotka::tune {

/// How good a trial looks. Any that keeps its limits is ahead of any that does not (Deb's rule),
/// and not being short comes before the other limits.
struct Standing {
    double shortness = 0; ///< How far it is beyond the margin of the yardstick.
    double excess = 0;    ///< Summed over the limits that it passes.
    double loss = 0;

    auto operator<=>(const Standing&) const = default;
};

/// The margin by which a trial must keep a limit: so many standard deviations, and half a standard
/// error for its own luck.
struct SafetyMargin {
    double deviations = 0;
    /// By column, that of a typical trial. It stands in for a trial's own while that has few runs.
    std::vector<double> typical_stddev;
};

/// The standing of a trial, judged by all of its runs.
Standing standingOf(const Trials& trials, TrialId id, const SafetyMargin& margin);
/// The sound trials, the best first.
std::vector<TrialId> ranked(const Trials& trials, const SafetyMargin& margin);

/// Runs about `count` settings once each, spread over every knob's range as a Latin hypercube.
/// It gives up early if none of the first few is sound.
void survey(Trials& trials, const std::optional<Position>& start, std::size_t count,
            Random& random);

struct EvolutionBudget {
    std::size_t until = 0;     ///< Ends when this many runs are spent.
    std::size_t most_runs = 1; ///< The runs that each member has by then.
    double deviations = 0;     ///< The SafetyMargin's standard deviations.
};

/// Differential evolution from the best trials so far: current-to-pbest/1 with a population that
/// shrinks as the runs of each member grow. A child races its parent on the same draws, and gets
/// further runs only while it is ahead. Returns the margin that it ended with.
SafetyMargin evolve(Trials& trials, const EvolutionBudget& budget, Random& random);

} // namespace lotka::tune
