#pragma once

#include "engine/figures/kinds/panel_maker.hpp"

namespace lotka {

/// Draws the panels of the maker's plot, one for each combination of its facets, and adds their
/// caveats to the caption. `group` numbers the plot within its figure, from 1, so that only its own
/// panels share axes.
std::vector<Figure> drawPlot(PanelMaker& maker, int group);

} // namespace lotka
