#pragma once

#include "engine/scenario/inputs.hpp"

namespace lotka {

/// The table of simulation settings, a column wide: those of the first variant, with every
/// parameter of its policies, and then how each other variant differs. `style` gives the labels.
std::string setupLatex(const Node& tree, const Origin& origin, const class Style& style);

} // namespace lotka
