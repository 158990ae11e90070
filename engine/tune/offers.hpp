#pragma once

#include "engine/tune/plan.hpp"

namespace lotka::tune {

/// A setting that the window offers to vary.
struct Offer {
    Knob knob;         ///< Its range covers those that it has in all variants.
    std::string owner; ///< "Scaler: hpa, target", or the name of a part.
    std::string title;
    std::string help;
    bool is_number = true;
    bool by_default = false; ///< It varies if `vary` is left out.
    bool is_listed = true;   ///< Otherwise it is among those that can be added.
    bool has_range = true;   ///< Otherwise its range is a suggestion, which `vary` must state.
};

/// Every number of each variant, and the choices of its policies, with those of one owner together.
/// The policies' sliders and choices are listed, with the sizes of the VM groups and whatever else
/// `vary` names.
std::vector<Offer> offersFor(const Node& tree, const Node& vary, const Origin& origin);

} // namespace lotka::tune
