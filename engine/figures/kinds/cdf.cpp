#include "engine/figures/kinds/panel_maker.hpp"

namespace lotka {

Figure cdfPanel(const PanelMaker& maker, const CellIndex& base) {
    const bool of_cloudlets = maker.plot.quantityOf(base).metric == nullptr;
    Figure panel{.x = maker.quantityAxis(base),
                 .y = {.title = !of_cloudlets                  ? "Share of replications"
                                : maker.reader.serviceOf(base) ? "Share of calls"
                                                               : "Share of cloudlets",
                       .range = Range{0, 1.02},
                       .measure = Measure::Share}};
    panel.x.logarithmic = of_cloudlets;
    panel.x.from_zero = false;
    for (const CellIndex& cell : maker.along(maker.plot.series, base)) {
        std::vector<Point> points;
        if (!maker.plot.quantityOf(cell).metric) {
            if (const Results* results = maker.resultsOf(cell)) {
                // What never completed has no response, so the curve ends below 1.
                points = results->distribution;
                for (Point& point : points)
                    point.y *= results->metrics.completed / results->metrics.arrived;
            }
        } else {
            maker.valueOf(cell); // For the caption.
            std::vector<double> values = maker.valuesOf(cell);
            std::ranges::sort(values);
            for (const double value : values)
                points.push_back({value, static_cast<double>(points.size() + 1) /
                                             static_cast<double>(values.size())});
        }
        if (points.empty())
            continue;
        points.insert(points.begin(), {points[0].x, 0});
        panel.lines.push_back({maker.seriesOf(cell), std::move(points), maker.colourOf(cell),
                               Figure::Line::Style::Series, true});
    }
    if (panel.lines.empty() && of_cloudlets && maker.plot.selection.replication > 0)
        panel.note = "Response times are kept for replication 0 alone.";
    return panel;
}

} // namespace lotka
