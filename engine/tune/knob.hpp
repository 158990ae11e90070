#pragma once

#include "engine/core/settings/node.hpp"

namespace lotka::tune {

/// A value for each knob. It is empty for a knob that the others leave without a meaning.
using Setting = std::vector<Node>;
/// A setting as the search sees it: a share from 0 to 1 of each knob's range.
using Position = std::vector<double>;

/// One thing that may vary: over `values` if it has any, and otherwise from `min` to `max`.
struct Knob {
    std::string path;
    double min = 0;
    double max = 0;
    bool is_log = false;
    bool is_whole = false;
    std::vector<Node> values;

    /// Whether neighbouring values are alike, as numbers are and names are not.
    bool isOrdered() const;
    /// Numbers are rounded to a thousandth of the range or finer, so that they read well.
    Node valueAt(double share) const;
    /// Nothing if the knob cannot take this value.
    std::optional<double> shareOf(const Node& value) const;
};

} // namespace lotka::tune
