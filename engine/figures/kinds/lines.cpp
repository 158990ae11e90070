#include "engine/figures/kinds/panel_maker.hpp"

namespace lotka {

void addMeans(const PanelMaker& maker, const CellIndex& series, Figure& panel) {
    const Plot& plot = maker.plot;
    const bool is_numeric = panel.x.categories.empty();
    const bool on_y2 = plot.quantityOf(series).on_y2;
    Figure::Dots dots{maker.seriesOf(series), {}, maker.colourOf(series), 2.5, on_y2};
    for (const CellIndex& cell : maker.along(plot.x, series)) {
        const PanelMaker::Value value = maker.valueOf(cell);
        const Estimate& mean = value.estimate;
        const std::size_t i = maker.reader.caseOf(cell);
        dots.dots.push_back({.at = {is_numeric ? *parseNumber(maker.keyOf(cell, *plot.x))
                                               : static_cast<double>(dots.dots.size()),
                                    mean.mean},
                             .y_interval = {mean.ci_low, mean.ci_high},
                             .target = i,
                             .name = maker.data.design().titleOf(i),
                             .is_masked = value.is_masked,
                             .remark = value.remark});
    }
    std::ranges::sort(dots.dots, {}, [](const Figure::Dot& dot) { return dot.at.x; });
    dots.size = dots.dots.size() > 25 ? 1.2 : dots.size;
    Figure::Line line{.name = dots.name,
                      .colour = dots.colour,
                      .dash = on_y2 && plot.series ? 1 : -1,
                      .on_y2 = on_y2,
                      .is_data = false};
    for (const Figure::Dot& dot : dots.dots) {
        line.points.push_back(dot.at);
        if (is_numeric)
            line.band.push_back(dot.y_interval);
    }
    panel.lines.push_back(std::move(line));
    panel.dots.push_back(std::move(dots));
}

Figure linesPanel(const PanelMaker& maker, const CellIndex& base) {
    const Plot& plot = maker.plot;
    Figure panel{.x = maker.dimensionAxis(plot.x, base),
                 .y = maker.quantityAxis(base),
                 .y2 = maker.quantityAxis(base, true)};
    if (plot.x && *plot.x < plot.quantityDimension() && plot.dimensions[*plot.x].is_numeric) {
        panel.x.whole = std::ranges::all_of(panel.x.categories, [](const std::string& value) {
            return value.find('.') == std::string::npos;
        });
        panel.x.categories.clear();
        panel.x.from_zero = false;
    }
    for (const CellIndex& series : maker.along(plot.series, base))
        for (const CellIndex& cell : plot.selection.cells(plot.marks, series))
            addMeans(maker, cell, panel);
    return panel;
}

} // namespace lotka
