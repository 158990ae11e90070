#include "engine/figures/kinds/panel_maker.hpp"
#include "engine/figures/run/catalogue.hpp"
#include "engine/figures/run/search_figures.hpp"

#include <fmt/format.h>

namespace lotka {

Figure searchPanel(const PanelMaker& maker, const CellIndex& base) {
    std::vector<NamedSearch> searches;
    for (const CellIndex& cell : maker.along(maker.plot.series, base))
        if (const Results* results = maker.resultsOf(cell))
            searches.push_back({maker.seriesOf(cell), maker.colourOf(cell), results});
    Figure panel = (maker.plot.kind() == "pareto" ? paretoFigure : convergenceFigure)(searches);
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
        runs.push_back({maker.seriesOf(cell), maker.colourOf(cell),
                        maker.evidence.replay(maker.reader.caseOf(cell), replication, maker.stop)});
    }
    if (maker.evidence.design().replications > 1)
        maker.caveat(fmt::format("Replication {}.", replication));
    return overlaid(*findRunFigure(maker.plot.kind()), runs, {.stop = maker.stop});
}

} // namespace lotka
