#pragma once

#include "engine/scenario/inputs.hpp"

namespace lotka {

struct Axis {
    std::string path;
    std::vector<std::string> labels; ///< Its values as text.
    std::vector<Node> values;        ///< With a range written out.
    /// In stored results, the labels that files had before the manifest was moved; or empty.
    std::vector<std::string> labels_in_tables;
};

/// Which runs a scenario asks for. A point is one value on every axis, the last axis changing
/// fastest; a case is a variant at a point; and runs are numbered by replication and then by case.
struct Design {
    std::vector<std::string> variants{"default"};
    std::vector<Axis> axes;
    std::size_t replications = 1;
    /// Each variant's place in the scenario's list, which also has those that are not enabled.
    std::vector<std::size_t> items;

    std::size_t itemOf(std::size_t variant) const {
        return variant < items.size() ? items[variant] : variant;
    }
    std::size_t numberOf(std::size_t case_index, std::size_t replication) const {
        return replication * cases() + case_index;
    }

    std::size_t points() const;
    std::size_t cases() const { return variants.size() * points(); }
    std::size_t runs() const { return cases() * replications; }
    std::size_t caseOf(std::size_t variant, std::size_t point) const {
        return variant * points() + point;
    }
    std::size_t variantOf(std::size_t case_index) const { return case_index / points(); }
    std::size_t pointOf(std::size_t case_index) const { return case_index % points(); }
    /// The position of the case or point on an axis.
    std::size_t stepOf(std::size_t case_index, std::size_t axis) const {
        return case_index / strideOf(axis) % axes[axis].labels.size();
    }
    /// How far apart the points are that differ by one step on `axis`.
    std::size_t strideOf(std::size_t axis) const;

    /// The variant's name, and the value on each axis, as the CSV files of results have them.
    std::vector<std::string> labelsOf(std::size_t case_index) const;
    /// "alpha = 10, gamma = 20".
    std::string pointTitle(std::size_t case_index) const;
    /// "LV, alpha = 10".
    std::string titleOf(std::size_t case_index) const;
    /// As few of the last steps of the axis' path as tell it from the others.
    std::string shortName(std::size_t axis) const;
};

/// The top-level keys that say what to do with results, and change no run.
inline constexpr std::array presentation_keys{"figures", "tables", "style",
                                              "canvas",  "tune",   "sensitivity"};
/// Whether `path` lies under one of them.
bool isPresentation(const Path& path);
/// `tree` without them.
Node simulatedPart(const Node& tree);
bool isEnabled(const Node& variant);
/// Nothing if `dotted` names an item that `tree` lacks.
std::optional<Path> tryPath(const Node& tree, const std::string& dotted);

/// Whether the setting at `path` applies, given the kinds and the settings beside it.
bool hasMeaning(const Node& tree, const Path& path, const Origin& origin);

/// Whether an axis of the sweep chooses the policy for `role`.
bool isSwept(const Node& tree, const std::string& role);

/// Reads the variants and the sweep of `tree`. If they have an error, the design has one case.
Design designOf(const Node& tree, const std::string& file, Problems& problems);

/// `tree` with the edits of one variant and one point applied. Those that cannot be are reported.
/// `swept` is set for each axis that the case has a setting for.
Node treeOfCase(const Node& tree, const Design& design, std::size_t case_index,
                const Origin& origin, Problems& problems, std::vector<bool>* swept = nullptr);

/// The values of the range under `sweep` for the path `dotted`; none if it has an error. For a
/// setting that takes whole numbers, the values of a `count` are rounded, and those that then
/// repeat are dropped.
std::vector<Node> valuesOfRange(const Node& tree, const std::string& dotted, Reporter& reporter);

} // namespace lotka
