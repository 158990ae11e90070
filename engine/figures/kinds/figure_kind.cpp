#include "engine/figures/kinds/panel_maker.hpp"
#include "engine/figures/run/catalogue.hpp"

namespace lotka {

const std::vector<FigureKind>& figureKinds() {
    using Data = FigureKind::Data;
    using Marks = FigureKind::Marks;
    static const std::vector<FigureKind> all = [] {
        // clang-format off
        std::vector<FigureKind> kinds{
            {"bars", Data::Means, Marks::Bars, barsPanel, {"relative_to", "stacked", "lying", "values", "significance", "y2"}},
            {"boxes", Data::Means, Marks::Bars, boxesPanel, {"relative_to", "lying", "significance"}, "Boxes span the quartiles of {}, and whiskers the extremes."},
            {"lines", Data::Means, Marks::Lines, linesPanel, {"relative_to", "y2"}},
            {"scatter", Data::Means, Marks::Points, scatterPanel, {"front", "names"}},
            {"heatmap", Data::Means, Marks::Cells, heatmapPanel, {"relative_to", "values"}},
            {"ranks", Data::Means, Marks::Ranks, ranksPanel},
            {"cdf", Data::Distribution, Marks::None, cdfPanel, {}, "Over {}."},
            {"timeline", Data::Timeline, Marks::None, timelinePanel, {"band", "y2", "window_s"}},
            {"account", Data::Accounts, Marks::Bars, accountPanel, {"of", "lying", "values"}}};
        // clang-format on
        for (const RunFigure& figure : runFigureCatalogue()) {
            // Results store the record of a search, so those two need no run to be made again.
            const std::string name = figure.name;
            kinds.push_back(
                name == "convergence" ? FigureKind{name, Data::Search, {}, convergencePanel}
                : name == "pareto"    ? FigureKind{name, Data::Search, {}, paretoPanel}
                                      : FigureKind{name, Data::Run, {}, runPanel, {"window_s"}});
        }
        for (const char* name : {"lv-series", "lv-phase-plane", "lv-predictor"})
            kinds.push_back({name, Data::Lab});
        kinds.push_back({"tuning-front", Data::Tuning});
        return kinds;
    }();
    return all;
}

const FigureKind& figureKind(const std::string& name) {
    static const FigureKind unknown{"", FigureKind::Data::Run};
    const auto found = std::ranges::find(figureKinds(), name, &FigureKind::name);
    return found == figureKinds().end() ? unknown : *found;
}

} // namespace lotka
