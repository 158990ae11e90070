#pragma once

#include "engine/figures/run/catalogue.hpp"
#include "widgets/figure/figure_view.hpp"

#include <QGridLayout>

namespace lotka {

/// What the grid of the Live page holds.
struct LiveShape {
    std::vector<const RunFigure*> kinds;
    bool has_hosts = false;  ///< The hosts are shown, above the figures.
    bool has_panels = false; ///< Each figure has a panel for each variant, so it takes a row.

    bool operator==(const LiveShape&) const = default;
};

/// Hides what the grid had, and shows the views of `shape` in two rows.
void fillGrid(QGridLayout& grid, const LiveShape& shape,
              const std::map<const RunFigure*, FigureView*>& views, QWidget& hosts);

} // namespace lotka
