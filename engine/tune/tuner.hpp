#pragma once

#include "engine/tune/gauge.hpp"
#include "engine/tune/plan.hpp"
#include "engine/tune/search.hpp"

namespace lotka::tune {

struct Tuning {
    Plan plan;
    std::vector<Findings> variants; ///< A stop leaves out the variants not yet begun.
    bool stopped = false;
};

struct Options : RunningOptions {
    /// Called on the caller's thread whenever a variant's trials have gained runs.
    std::function<void(std::size_t variant, const std::vector<Trial>&)> on_trials;
    std::function<void(std::size_t variant, const Findings&)> on_finished;
};

/// The scenario that a variant runs with this setting. Throws InputError if `check` refuses it.
Scenario scenarioWith(const Plan& plan, std::size_t variant, Setting& setting);

/// Tunes each variant alone, on the same budget. Of several searches, the findings are those with
/// the middle result. Throws InputError, before any long search, if a metric of the aim is empty,
/// or a policy fails, at every setting that is first tried.
Tuning tuneAll(Plan plan, const Options& options);

/// The other variant whose result serves the most, if a setting of `variant` is short beside it and
/// so cannot win.
std::optional<std::size_t> outservedBy(const Tuning& tuning, std::size_t variant,
                                       const Checked& checked);

/// Adds `tuned_caveat` to the description of a scenario that has several variants, unless it is
/// there.
void addTunedCaveat(Node& tree);

/// The plan's scenario with each variant's best setting, and without `tune`. Its limits go to
/// `style.limits`, for figures to draw.
Node tunedTree(const Tuning& tuning);

} // namespace lotka::tune
