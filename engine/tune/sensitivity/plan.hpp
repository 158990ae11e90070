#pragma once

#include "engine/tune/variants.hpp"

/// Whether a verdict holds in the worlds around a scenario, and which settings its results rest on.
namespace lotka::sensitivity {

/// The declaration of a scenario's `sensitivity`.
const Parameter& sensitivityParameter();

/// A scenario's `sensitivity`, checked. Its tree has that section with all that was proposed.
struct Plan : tune::Variants {
    std::vector<tune::Knob> knobs;
    std::vector<std::string> titles; ///< Of the knobs: "web: Boot (s)".
    std::vector<std::string> metrics;
    std::vector<Limit> limits; ///< Their metrics are among `metrics`.
    std::size_t samples = 0;

    /// A sample has two independent worlds A and B, then A with each knob in turn taken from B, and
    /// A with the draws of B.
    std::size_t worldsPerSample() const { return knobs.size() + 3; }
    std::size_t worlds() const { return samples * worldsPerSample(); }
    std::size_t variants() const { return design.variants.size(); }
    /// `metrics.size()` if the plan does not have the metric.
    std::size_t columnOf(std::string_view metric) const {
        return std::ranges::find(metrics, metric) - metrics.begin();
    }
    Metric metricAt(std::size_t column) const { return ownOrRecordedMetric(metrics[column]); }
};

/// The fewest samples from which findings are reported.
constexpr std::size_t fewest_samples = 8;

/// Reads the `sensitivity` of a scenario that is otherwise sound, and proposes what it leaves out.
/// Every problem is added to `problems`; if one is an error, the plan must not be run.
Plan planOf(const Node& tree, const Origin& origin, Problems& problems);

/// A `vary` with ranges around up to six of the world's numbers, those most often guessed first. It
/// leaves out the numbers in which variants differ, and the ends that `check` refuses.
Node proposedRanges(const tune::Variants& variants);
/// The metrics that the scenario's tables name, or else the most telling that it has.
Node proposedMetrics(const tune::Variants& variants);
/// About as many runs as take ten seconds on two cores, going by the number of cloudlets.
std::size_t quickRuns(const Plan& plan);

} // namespace lotka::sensitivity
