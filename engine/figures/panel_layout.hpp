#pragma once

#include "engine/figures/kinds/panel_maker.hpp"

/// Decides what gets a panel of its own, which axes panels share, and how they stand.
namespace lotka {

/// Whether groups of bars differ so much in size that each needs a panel and an axis of its own.
bool needsPanelEach(const Plot& plot, const StudyData& data);
/// Whether the variants' curves would tangle in one panel.
bool needsPanelForEachCurve(const Plot& plot, const StudyData& data, const std::stop_token& stop);
/// Gives each of a plot's `panels` an axis of its own where that is declared, or where sharing one
/// would flatten some. Panels of variants and of changes share by default. Returns true if any
/// panel got its own axis.
bool partAxes(const Plot& plot, std::span<Figure> panels);

/// The panels of a figure, and the room that they have.
struct PanelGrid {
    std::size_t count = 1;
    double width_pt = 0;     ///< Of all columns, scaled to a figure with text of 8 pt.
    bool are_slim = false;   ///< Each holds one group of bars.
    bool share_time = false; ///< They are read best one above the other.

    /// A row, a column or a full grid wherever the panels allow one.
    std::size_t columns() const;
    /// Whether they would be a tall column or a ragged grid, and so want the width of the page.
    bool isCramped() const;
};

} // namespace lotka
