#include "engine/figures/kinds/panel_maker.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// The mean and its interval at the first run's times, for as long as every run lasts.
void addBand(const PanelMaker& maker, Figure::Line& line, const std::vector<const Results*>& runs,
             const Quantity& quantity) {
    std::vector<double> values;
    for (const Point& point : overTime(*runs[0], quantity.sampled)) {
        values.clear();
        for (const Results* run : runs) {
            if (point.x > run->timeline.back().time_s)
                return;
            const auto after =
                std::ranges::upper_bound(run->timeline, point.x, {}, &Sample::time_s);
            if (const double value =
                    quantity.sampled(after[after == run->timeline.begin() ? 0 : -1]);
                !std::isnan(value))
                values.push_back(value);
        }
        const Estimate mean = estimate(values);
        if (mean.n > 0 && mean.n < runs.size())
            maker.caveat("At some times, the mean is of the fewer replications that have a value.");
        line.points.push_back({point.x, mean.mean});
        line.band.push_back(mean.hasInterval() ? Range{mean.ci_low, mean.ci_high}
                                               : Range{mean.mean, mean.mean});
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
            Figure::Line line{
                .name = maker.seriesOf(cell),
                .colour = maker.colourOf(cell),
                .steps = runs.size() == 1 && quantity.title.ends_with("VMs"),
                .dash = plot.series && !plot.marks.empty() ? static_cast<int>(cell.back()) : -1,
                .on_y2 = quantity.on_y2};
            if (line.name.empty() && plot.size(0) > 1 &&
                cell[0] != any_level) { // Its panel names it.
                line.name = maker.labelOf(cell, 0);
                line.dash = 0;
                panel.has_legend = false;
            }
            if (runs.size() > 1)
                addBand(maker, line, runs, quantity);
            else if (!runs.empty())
                line.points = overTime(*runs[0], quantity.sampled);
            if (std::ranges::all_of(line.points, [](Point point) { return std::isnan(point.y); })) {
                maker.caveat("Cases without a value are left out.");
                continue;
            }
            panel.x.range->to = std::max(panel.x.range->to, line.points.back().x);
            panel.lines.push_back(std::move(line));
        }
    }
    if (panel.lines.empty() && plot.selection.replication > 0)
        panel.note = "Timelines are kept for replication 0, and for more if a figure has a band.";
    return panel;
}

} // namespace lotka
