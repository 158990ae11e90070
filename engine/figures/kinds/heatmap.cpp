#include "engine/figures/kinds/panel_maker.hpp"

namespace lotka {

Figure heatmapPanel(const PanelMaker& maker, const CellIndex& base) {
    const Plot& plot = maker.plot;
    Figure panel{.x = maker.dimensionAxis(plot.x, base),
                 .y = maker.dimensionAxis(plot.series, base)};
    panel.y.reversed = plot.series == 0;
    Figure::Cells& cells = panel.cells;
    cells = {.scale = maker.quantityAxis(base),
             .columns = panel.x.categories.size(),
             .shows_values = plot.settings.flag("values")};
    for (const CellIndex& row : maker.along(plot.series, base)) {
        for (const CellIndex& cell : maker.along(plot.x, row)) {
            const PanelMaker::Value value = maker.valueOf(cell);
            const Estimate& mean = value.estimate;
            cells.values.push_back(mean.mean);
            cells.intervals.push_back({mean.ci_low, mean.ci_high});
            cells.targets.emplace_back(maker.reader.caseOf(cell));
            cells.masked.push_back(value.is_masked);
            cells.remarks.push_back(value.remark);
        }
    }
    return panel;
}

} // namespace lotka
