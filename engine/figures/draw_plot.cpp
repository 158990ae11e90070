#include "engine/figures/draw_plot.hpp"

#include "engine/core/cancel.hpp"
#include "engine/figures/curves.hpp"
#include "engine/figures/levels.hpp"
#include "engine/figures/panel_layout.hpp"
#include "engine/figures/subject.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

bool hasValues(const Figure& panel) {
    return panel.spans || panel.diagram ||
           !std::isnan(extentOf(panel, panel.is_lying ? Along::X : Along::Y).from) ||
           !std::isnan(extentOf(panel, Along::Cells).from);
}

/// The note for a panel without values. A quantity that needs `elasticity` says so in its help.
std::string whyNoValue(const Quantity& quantity) {
    std::string note = "No run has a value for " + splitTitle(quantity.title).first + ".";
    if (quantity.help.starts_with("With `elasticity`"))
        note += " It needs Elasticity: add that setting to the Scenario's form.";
    return note;
}

/// "the SLA violation rate is above 3%".
std::string breachText(const Limit& limit, const Style& style) {
    const Metric metric =
        limit.metric == wallTime().name ? wallTime() : ownOrRecordedMetric(limit.metric);
    return fmt::format(
        "the {} is {} {}", inSentence(style.bareTitleOf(limit.metric, metric.title())),
        limit.is_upper ? "above" : "below", valueText(metric, limit.bound, style.currency()));
}

/// The stretch of time that a plot's axis is confined to, in seconds.
Range viewOf(const Node& declared) {
    const Node& axis = declared["x_axis"];
    const double to_seconds = conversion(axis.text("unit"), "s").value_or(1);
    return {axis.numberOr("from", absent) * to_seconds, axis.numberOr("to", absent) * to_seconds};
}

/// Tells `maker` which curves to average: all if a window is declared, and else the noisy ones.
void chooseWindow(PanelMaker& maker, std::span<const Figure> panels) {
    const Node& settings = maker.plot.settings;
    const Range view = viewOf(settings);
    double end_s = 0;
    for (const Figure& panel : panels) {
        end_s = std::fmax(end_s, endOf(panel, Along::X));
        for (const Figure::Line& line : panel.lines)
            if (panel.is_timed && line.style == Figure::Line::Style::Series &&
                (settings.has("window_s") ? settings.number("window_s") > 0
                                          : isNoisy(line.points, view)))
                maker.averaged.insert((line.on_y2 ? panel.y2 : panel.y).title);
    }
    if (maker.averaged.empty())
        return;
    maker.window_s = settings.numberOr(
        "window_s", roundWindow(std::fmin(end_s, view.to) - std::fmax(0, view.from)));
    maker.caveat(fmt::format("{} of the samples in windows of {}.",
                             settings.has("window_s") || (maker.plot.quantities.size() == 1 &&
                                                          maker.plot.kind().takesY())
                                 ? "Curves are means"
                                 : "Noisy curves are means",
                             windowText(maker.window_s)));
}

Figure drawPanel(const PanelMaker& maker, const CellIndex& base, int group) {
    const Plot& plot = maker.plot;
    Figure panel = plot.kind().draw(maker, base);
    std::vector<std::string> labels, keys;
    for (const std::size_t dimension : plot.facets) {
        keys.push_back(maker.keyOf(base, dimension));
        if (dimension != plot.quantityDimension()) // Its axis names it.
            labels.push_back(maker.labelOf(base, dimension));
    }
    if (!hasValues(panel))
        panel = {.note = !panel.note.empty()    ? panel.note
                         : plot.kind().takesY() ? whyNoValue(plot.quantityOf(base))
                                                : "This run has nothing to show here."};
    maker.caveat(panel.caption);
    panel.title = joined(labels);
    panel.panel_key = joined(keys);
    const bool by_quantity = std::ranges::count(plot.facets, plot.quantityDimension()) > 0;
    const int of_values =
        plot.splits_groups ? 0 : group * 1000 + static_cast<int>(by_quantity ? base.back() : 0);
    const bool shares_places = plot.kind().name != "workflow" && !plot.splits_groups;
    const bool has_values_on_x = panel.is_lying || plot.shows(Plot::Data::Distribution);
    panel.x_group = has_values_on_x ? of_values : shares_places ? group : 0;
    panel.y_group = has_values_on_x ? group : shares_places ? of_values : 0;
    if (plot.splits_groups) {
        Figure::Axis& places = panel.is_lying ? panel.y : panel.x;
        places.categories = {maker.labelOf(base, plot.facets[0])};
        places.hidden = true;
        panel.panel_key.clear();
    }
    return panel;
}

/// Says what the figure is confined to, and what is masked.
void noteSelection(const PanelMaker& maker) {
    const Plot& plot = maker.plot;
    const CellIndex first = plot.selection.first();
    std::vector<std::size_t> fixed;
    for (std::size_t i = 1; i < plot.dimensions.size(); ++i)
        if (std::ranges::count(plot.held, i) > 0 ||
            (plot.size(i) == 1 && plot.dimensions[i].levels.size() > 1 && first[i] != any_level))
            fixed.push_back(i);
    maker.caveat(confinementText(plot.dimensions, first, fixed, plot.style));
    std::vector<std::string> limits;
    for (const Limit& limit : plot.limits)
        limits.push_back(breachText(limit, plot.style));
    if (!limits.empty())
        maker.caveat((plot.draws(Plot::Marks::Cells) ? "Cells are hatched where "
                                                     : "Marks are pale where ") +
                     joined(limits, " or ") + ".");
}

} // namespace

std::vector<Figure> drawPlot(PanelMaker& maker, int group) {
    const Plot& plot = maker.plot;
    CellIndex first = plot.selection.first();
    first[0] = plot.joins_variants ? any_level : first[0];
    const auto drawAll = [&] {
        std::vector<Figure> panels;
        for (const CellIndex& base : plot.selection.cells(plot.facets, first)) {
            throwIfStopped(maker.stop);
            maker.beginPanel(base);
            panels.push_back(drawPanel(maker, base, group));
        }
        return panels;
    };
    std::vector<Figure> panels = drawAll();
    chooseWindow(maker, panels);
    if (!maker.averaged.empty())
        panels = drawAll();
    if (partAxes(plot, panels) || plot.splits_groups)
        maker.caveat("Each panel has a scale of its own.");
    addLevels(maker, panels);
    maker.noteBasis();
    noteSelection(maker);
    return panels;
}

} // namespace lotka
