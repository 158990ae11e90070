#include "engine/figures/kinds/panel_maker.hpp"
#include "engine/figures/run/catalogue.hpp"
#include "engine/figures/run/search_figures.hpp"

#include <fmt/format.h>

namespace lotka {

namespace {

Figure searchPanel(const PanelMaker& maker, const CellIndex& base, const auto& draw) {
    std::vector<NamedSearch> searches;
    for (const CellIndex& cell : maker.along(maker.plot.series, base))
        if (const Results* results = maker.resultsOf(cell))
            searches.push_back({maker.seriesOf(cell), maker.colourOf(cell), results});
    Figure panel = draw(searches);
    for (Figure::Dots& dots : panel.dots)
        for (Figure::Dot& dot : dots.dots)
            dot.target.reset();
    return panel;
}

} // namespace

Figure convergencePanel(const PanelMaker& maker, const CellIndex& base) {
    return searchPanel(maker, base, convergenceFigure);
}

Figure paretoPanel(const PanelMaker& maker, const CellIndex& base) {
    return searchPanel(maker, base, paretoFigure);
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
        maker.caveat(fmt::format("Replication {}.", replication));
    Problems ignored; // The run has shown that there are none.
    Node tree = treeOfCase(maker.data.tree(), maker.data.design(), maker.reader.caseOf(base),
                           maker.data.origin(), ignored);
    tree.set({"style", "currency"}, Node::scalar(maker.plot.style.currency()));
    tree.set({"canvas"}, maker.plot.style.places());
    return overlaid(*findRunFigure(maker.plot.kind().name), runs,
                    {.stop = maker.stop, .tree = &tree});
}

} // namespace lotka
