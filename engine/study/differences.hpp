#pragma once

#include "engine/study/design.hpp"

/// What the variants of a study differ in, found from the settings that they ran with.
namespace lotka {

/// Each variant's settings at the first point of the sweep, with every default filled in.
std::vector<Node> variantSettings(const Node& tree, const Design& design, const Origin& origin);

/// The settings that competing policies should share. A policy that had more evaluations, an easier
/// goal or a larger fleet would win for that alone.
inline constexpr std::array terms_of_contest{"evaluations",    "makespan_weight", "energy_weight",
                                             "balance_weight", "cost_weight",     "budget",
                                             "deadline_s",     "min_vms",         "max_vms"};

/// A setting whose value differs between variants, or which applies to only some of them.
struct Difference {
    struct Value {
        std::string text; ///< A policy or a distribution goes by its kind, and a list by its names.
        std::vector<std::size_t> variants;
    };

    Path path; ///< It steps into a list by an item's name, or by its index if it has none.
    std::vector<Value> values;
    bool spans_kinds = false; ///< It is a setting that policies of several kinds have.

    bool isPolicy() const {
        return path.at(0) == "policies" ||
               (path[0] == "services" && path.size() > 2 && path[2] == "policies");
    }
    /// True if the setting describes the simulated world and not a policy. The bounds of the fleet
    /// count as the world's, though only a scaler can state them.
    bool isOfTheWorld() const {
        return !isPolicy() || path.back() == "min_vms" || path.back() == "max_vms";
    }
    /// True if it has one value, and another difference decides which variants it applies to.
    bool isConsequence() const { return values.size() == 1; }
    /// The dotted path, without "policies.".
    std::string setting() const;
};

/// `settings` are those of `variantSettings`, and `variants` those of them to compare.
std::vector<Difference> differencesAmong(const std::vector<Node>& settings,
                                         const std::vector<std::size_t>& variants);
/// Among all the variants.
std::vector<Difference> differencesAmong(const std::vector<Node>& settings);

/// Whether a search with another value for this setting of its own has scores on another scale.
bool changesScaleOfSearch(std::string_view key);

} // namespace lotka
