#pragma once

#include "engine/figures/kinds/panel_maker.hpp"

namespace lotka {

/// Draws a line across each of a plot's `panels` at the limit, the deadline or the budget that
/// applies to what it shows, unless that lies so far off that it would flatten the marks.
void addLevels(const PanelMaker& maker, std::span<Figure> panels);

} // namespace lotka
