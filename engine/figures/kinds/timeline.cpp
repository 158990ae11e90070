#include "engine/figures/curves.hpp"
#include "engine/figures/kinds/panel_maker.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// The mean and its interval at the first curve's times, for as long as every curve lasts.
void addBand(const PanelMaker& maker, Figure::Line& line,
             const std::vector<std::vector<Point>>& curves, double window_s) {
    std::vector<double> values;
    for (const Point& point : curves[0]) {
        values.clear();
        // Runs with other samples have the mean of one window at slightly other times.
        const double until_s =
            window_s > 0 ? (std::floor(point.x / window_s) + 1 - 1e-9) * window_s : point.x;
        for (const std::vector<Point>& curve : curves) {
            if (until_s - window_s > curve.back().x)
                return;
            const auto after = std::ranges::upper_bound(curve, until_s, {}, &Point::x);
            if (const double value = after[after == curve.begin() ? 0 : -1].y; !std::isnan(value))
                values.push_back(value);
        }
        const Estimate mean = estimate(values);
        if (mean.n > 0 && mean.n < curves.size())
            maker.caveat("At some times, the mean is of the fewer replications that have a value.");
        line.points.push_back({point.x, mean.mean});
        line.band.push_back(mean.hasInterval() ? Range{mean.ci_low, mean.ci_high}
                                               : Range{mean.mean, mean.mean});
    }
}

/// Gives `line` the quantity in the one run, or its mean and band in the several. False if it has
/// no value.
bool trace(const PanelMaker& maker, const std::vector<const Results*>& runs,
           const Quantity& quantity, double window_s, Figure::Line& line) {
    std::vector<std::vector<Point>> curves;
    for (const Results* run : runs)
        curves.push_back(meansOverWindows(overTime(*run, quantity.sampled), window_s));
    if (curves.size() > 1)
        addBand(maker, line, curves, window_s);
    else if (!curves.empty())
        line.points = std::move(curves[0]);
    line.steps = runs.size() == 1 && window_s == 0 &&
                 (quantity.title.ends_with("VMs") || quantity.title.ends_with("(VMs)"));
    return !std::ranges::all_of(line.points, [](Point point) { return std::isnan(point.y); });
}

/// No policy changes the demand, so series mostly share one.
void addBackdrop(const PanelMaker& maker, const std::vector<const Results*>& runs,
                 const Figure::Line& of_series, double window_s, Figure& panel) {
    const Quantity& demand = *maker.plot.backdrop;
    Figure::Line area{.name = maker.labelFor(demand.name, "demand"),
                      .colour = faint,
                      .style = Figure::Line::Style::Area};
    if (!trace(maker, runs, demand, window_s, area))
        return maker.caveat("There is no demand to draw without Elasticity.");
    area.band.clear();
    const auto first = std::ranges::find(panel.lines, area.style, &Figure::Line::style);
    if (first == panel.lines.end()) {
        panel.lines.insert(panel.lines.begin(), std::move(area));
        if (maker.plot.series &&
            (*maker.plot.series > 0 || !settingsNote(maker.data.analysis().settings()).empty()))
            maker.caveat("The demand is that of " + of_series.name + ".");
    }
}

std::vector<const Results*> timelinesOf(const PanelMaker& maker, const CellIndex& cell) {
    std::vector<const Results*> runs;
    if (maker.plot.settings.flag("band")) {
        maker.noteRun(cell);
        const std::size_t i = maker.reader.caseOf(cell);
        const std::vector<const Run*>& all = maker.data.analysis().runsOf(i);
        for (const Run* run : all)
            if (const Results* results = maker.partOf(run->results, cell);
                !results->timeline.empty())
                runs.push_back(results);
        const bool lacks_runs = all.size() < maker.data.analysis().replications();
        const std::string whose = lacks_runs ? " for " + maker.data.design().titleOf(i) : "";
        maker.caveat(
            runs.size() > 1
                ? fmt::format("Means of {} replications{}, with 95% intervals.", runs.size(), whose)
            : maker.data.design().replications > 1
                ? "Replication 0 alone; run the scenario again for the band."
                : "One replication, so there are no intervals.");
    } else if (const Results* results = maker.resultsOf(cell);
               results && !results->timeline.empty()) {
        runs.push_back(results);
    }
    return runs;
}

} // namespace

Figure timelinePanel(const PanelMaker& maker, const CellIndex& base) {
    const Plot& plot = maker.plot;
    Figure panel{.x = {.title = "Time (s)", .range = Range{0, 0}, .measure = Measure::Time},
                 .y = maker.quantityAxis(base),
                 .y2 = maker.quantityAxis(base, true),
                 .is_timed = true};
    panel.y.whole = panel.y.title == "VMs" || panel.y.title == "Cloudlets";
    for (const CellIndex& series : maker.along(plot.series, base)) {
        for (const CellIndex& cell : plot.selection.cells(plot.marks, series)) {
            const Quantity& quantity = plot.quantityOf(cell);
            const std::vector<const Results*> runs = timelinesOf(maker, cell);
            const double window_s =
                maker.averaged.contains((quantity.on_y2 ? panel.y2 : panel.y).title)
                    ? maker.window_s
                    : 0;
            Figure::Line line{
                .name = maker.seriesOf(cell),
                .colour = maker.colourOf(cell),
                .dash = plot.series && !plot.marks.empty() ? static_cast<int>(cell.back()) : -1,
                .on_y2 = quantity.on_y2};
            if (line.name.empty() && plot.size(0) > 1 &&
                cell[0] != any_level) { // Its panel names it.
                line.name = maker.labelOf(cell, 0);
                line.dash = 0;
                panel.has_legend = false;
            } else if (line.name.empty() && plot.backdrop && quantity.isSupply()) {
                line.name = maker.labelFor(quantity.name, "supply");
            }
            if (!trace(maker, runs, quantity, window_s, line)) {
                maker.caveat("Cases without a value are left out.");
                continue;
            }
            panel.x.range->to = std::max(panel.x.range->to, line.points.back().x);
            if (plot.backdrop && quantity.isSupply())
                addBackdrop(maker, runs, line, window_s, panel);
            panel.lines.push_back(std::move(line));
        }
    }
    if (panel.lines.empty() && plot.selection.replication > 0)
        panel.note = "Timelines are kept for replication 0, and for more if a figure has a band.";
    return panel;
}

} // namespace lotka
