#include "engine/figures/kinds/panel_maker.hpp"

namespace lotka {
namespace {

/// The points that no other beats on both axes, from the best x on. Those that are masked, or have
/// a remark on why they cannot win, take no part.
std::vector<Point> frontOf(const std::vector<Figure::Dot>& dots, const Metric& x, const Metric& y) {
    const double x_sign = x.better == Better::Higher ? -1 : 1;
    const double y_sign = y.better == Better::Higher ? -1 : 1;
    std::vector<Point> sorted, front;
    for (const Figure::Dot& dot : dots)
        if (!dot.is_masked && dot.remark.empty() && !std::isnan(dot.at.x + dot.at.y))
            sorted.push_back(dot.at);
    std::ranges::sort(sorted, {},
                      [&](Point at) { return std::pair(x_sign * at.x, y_sign * at.y); });
    for (const Point& at : sorted)
        if (front.empty() || y_sign * at.y < y_sign * front.back().y)
            front.push_back(at);
    return front;
}

const Metric& costOf(const Analysis& analysis) {
    const Metric& cost = metricNamed("cost");
    return std::ranges::count(analysis.metrics(), &cost) > 0 ? cost : metricNamed("vm_seconds");
}

} // namespace

Figure scatterPanel(const PanelMaker& maker, const CellIndex& base) {
    const Plot& plot = maker.plot;
    const Metric& x = plot.x_metric ? *plot.x_metric : costOf(maker.data.analysis());
    Figure panel{.x = {.title = x.title(),
                       .from_zero = false,
                       .key = std::string(x.name),
                       .measure = x.measure},
                 .y = maker.quantityAxis(base)};
    const std::vector<CellIndex> all_series = maker.along(plot.series, base);
    const double each = plot.selection.count(plot.marks);
    const bool are_few = each * static_cast<double>(all_series.size()) <= 40;
    std::vector<Figure::Dot> all;
    const auto addFront = [&](const std::vector<Figure::Dot>& dots, const std::string& name,
                              Colour colour) {
        if (plot.settings.flag("front"))
            panel.lines.push_back({.name = name,
                                   .points = frontOf(dots, x, *plot.quantityOf(base).metric),
                                   .colour = colour,
                                   .style = Figure::Line::Style::Thin,
                                   .steps = true,
                                   .is_data = false});
    };
    for (const CellIndex& series : all_series) {
        Figure::Dots dots{maker.seriesOf(series), {},    maker.colourOf(series),
                          are_few ? 3.5 : 2.5,    false, plot.settings.flag("names")};
        for (const CellIndex& cell : plot.selection.cells(plot.marks, series)) {
            const PanelMaker::Value x_value = maker.valueOf(cell, x);
            const PanelMaker::Value y_value = maker.valueOf(cell);
            const Estimate& across = x_value.estimate;
            const Estimate& up = y_value.estimate;
            std::vector<std::string> name;
            for (const std::size_t dimension : plot.marks)
                name.push_back(maker.labelOf(cell, dimension));
            dots.dots.push_back({{across.mean, up.mean},
                                 are_few ? Range{across.ci_low, across.ci_high} : no_range,
                                 are_few ? Range{up.ci_low, up.ci_high} : no_range,
                                 maker.reader.caseOf(cell),
                                 name.empty() ? dots.name : joined(name),
                                 x_value.is_masked || y_value.is_masked,
                                 y_value.remark.empty() ? x_value.remark : y_value.remark});
        }
        if (each > 1)
            addFront(dots.dots, dots.name, dots.colour);
        std::ranges::copy(dots.dots, std::back_inserter(all));
        panel.dots.push_back(std::move(dots));
    }
    if (each <= 1)
        addFront(all, "", faint);
    if (plot.settings.flag("front"))
        maker.caveat(each > 1
                         ? "Lines join the points that no other of their series beats on both axes."
                         : "The line joins the points that no other beats on both axes.");
    if (!are_few)
        maker.caveat("Intervals are left out.");
    panel.has_legend = each > 1 || !plot.settings.flag("names");
    return panel;
}

} // namespace lotka
