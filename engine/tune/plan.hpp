#pragma once

#include "engine/model/metrics.hpp"
#include "engine/tune/aim.hpp"
#include "engine/tune/vary.hpp"

namespace lotka::tune {

/// The declaration of a scenario's `tune`.
const Parameter& tuneParameter();

/// What is searched for one variant. Without knobs, it is only checked.
struct VariantPlan {
    std::string name;
    std::vector<Knob> knobs;
    Position start; ///< Where the scenario has each knob; the middle if that is out of range.
};

/// A scenario's `tune`, checked.
struct Plan : Variants {
    Aim aim;
    std::size_t runs = 0; ///< For each search of each variant.
    std::size_t searches = 1;
    std::vector<VariantPlan> variants;
};

/// Reads the `tune` of a scenario that is otherwise sound. Every problem is added to `problems`; if
/// one is an error, the plan must not be run.
Plan planOf(const Node& tree, const Origin& origin, Problems& problems);

/// The metrics in a run's measures: the goal, those of the limits, then every other of Lotka's own.
/// `aim` must outlive them.
std::vector<Metric> measuredMetrics(const Aim& aim);

/// The knobs of the policies that one variant uses: what varies if `vary` is left out.
std::vector<Knob> policyKnobs(const Node& tree_of_case, const Origin& origin);

/// Makes `setting` the variant's own in `tree`, a scenario with the plan's variants, and leaves the
/// others as they are. An axis of the sweep that would override it is removed.
void applySetting(Node& tree, const Plan& plan, std::size_t variant, const Setting& setting);

} // namespace lotka::tune
