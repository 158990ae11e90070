#pragma once

#include "engine/study/design.hpp"

/// What the variants of a study differ in, found from the settings that they ran with.
namespace lotka {

/// Each variant's settings at the first point of the sweep, with every default filled in.
std::vector<Node> variantSettings(const Node& tree, const Design& design, const Origin& origin);

/// A setting whose value differs between variants, or which applies to only some of them.
struct Difference {
    struct Value {
        std::string text; ///< A policy or a distribution goes by its kind, and a list by its names.
        std::vector<std::size_t> variants;
    };

    Path path; ///< It steps into a list by an item's name, or by its index if it has none.
    std::vector<Value> values;

    bool isPolicy() const { return path.at(0) == "policies"; }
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

} // namespace lotka
