#include "engine/figures/curves.hpp"
#include "engine/figures/kinds/panel_maker.hpp"
#include "engine/figures/run/catalogue.hpp"
#include "engine/figures/run/search_figures.hpp"

#include <fmt/format.h>

namespace lotka {

namespace {

/// Of every replication, unless `where` names one. Earlier versions kept only the first search.
std::vector<NamedSearch> searchesOf(const PanelMaker& maker, const CellIndex& base) {
    std::vector<NamedSearch> searches;
    const auto lacks_search = [](const Run* run) {
        return run->results.search.convergence.empty();
    };
    bool is_of_one = maker.plot.settings["where"].has("replication");
    for (const CellIndex& cell : maker.along(maker.plot.series, base)) {
        const auto& runs = maker.data.analysis().runsOf(maker.reader.caseOf(cell));
        is_of_one =
            is_of_one || (!runs.empty() && !lacks_search(runs[0]) && lacks_search(runs.back()));
    }
    for (const CellIndex& cell : maker.along(maker.plot.series, base)) {
        NamedSearch search{maker.seriesOf(cell), maker.colourOf(cell)};
        maker.noteRun(cell);
        if (!is_of_one)
            for (const Run* run : maker.data.analysis().runsOf(maker.reader.caseOf(cell)))
                search.runs.push_back(&run->results);
        else if (const Results* results = maker.resultsOf(cell))
            search.runs.push_back(results);
        if (!search.runs.empty())
            searches.push_back(std::move(search));
    }
    return searches;
}

/// The lead lines of overlaid runs are all averaged or none, and any other line if it is noisy.
void averageCurves(const PanelMaker& maker, Figure& panel) {
    const bool is_asked = maker.plot.settings.has("window_s");
    for (Figure::Line& line : panel.lines) {
        if (line.style == Figure::Line::Style::Series &&
            maker.averaged.contains((line.on_y2 ? panel.y2 : panel.y).title) &&
            (is_asked || line.is_lead || isNoisy(line.points, no_range))) {
            line.points = meansOverWindows(line.points, maker.window_s);
            line.steps = false;
        }
    }
}

} // namespace

Figure convergencePanel(const PanelMaker& maker, const CellIndex& base) {
    const std::string setting = maker.data.analysis().rescaledBy(metricNamed("score"));
    if (!setting.empty())
        maker.caveat("The makespan is shown, as the variants differ in the " + setting +
                     ", and so in their scores.");
    return convergenceFigure(searchesOf(maker, base), setting.empty());
}

Figure paretoPanel(const PanelMaker& maker, const CellIndex& base) {
    Figure panel = paretoFigure(searchesOf(maker, base));
    for (Figure::Dots& dots : panel.dots)
        for (Figure::Dot& dot : dots.dots)
            dot.target.reset();
    return panel;
}

Figure runPanel(const PanelMaker& maker, const CellIndex& base) {
    const std::size_t replication = maker.plot.selection.replication;
    std::vector<NamedRun> runs;
    for (const CellIndex& cell : maker.along(maker.plot.series, base)) {
        maker.noteRun(cell);
        std::shared_ptr<const LiveRun> run =
            maker.data.replay(maker.reader.caseOf(cell), replication, maker.stop);
        if (const std::string* service = maker.reader.serviceOf(cell))
            run = runOfService(run, *service);
        if (run)
            runs.push_back({maker.seriesOf(cell), maker.colourOf(cell), std::move(run)});
    }
    if (runs.empty())
        return {.note = "This variant does not have the service."};
    if (maker.data.design().replications > 1)
        maker.caveat(fmt::format("One run (replication {}).", replication));
    Problems ignored; // The run has shown that there are none.
    Node tree = treeOfCase(maker.data.tree(), maker.data.design(), maker.reader.caseOf(base),
                           maker.data.origin(), ignored);
    tree.set({"style", "currency"}, Node::scalar(maker.plot.style.currency()));
    tree.set({"canvas"}, maker.plot.style.places());
    Figure panel =
        overlaid(*findRunFigure(maker.plot.kind().name), runs, {.stop = maker.stop, .tree = &tree});
    averageCurves(maker, panel);
    return panel;
}

} // namespace lotka
