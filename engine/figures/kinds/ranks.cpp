#include "engine/figures/kinds/panel_maker.hpp"
#include "engine/study/friedman.hpp"

#include <fmt/format.h>

#include <numeric>

// The critical-difference diagram of Demšar (2006).

namespace lotka {
namespace {

/// The longest stretches of the rising `ranks` that are no further apart than `critical`.
std::vector<Range> groupsWithin(const std::vector<double>& ranks, double critical) {
    std::vector<Range> groups;
    for (std::size_t first = 0, last = 0; first < ranks.size(); ++first) {
        const std::size_t before = last;
        while (last + 1 < ranks.size() && ranks[last + 1] - ranks[first] <= critical)
            ++last;
        if (last > std::max(before, first))
            groups.push_back({ranks[first], ranks[last]});
    }
    return groups;
}

std::string whyNoRanks(const PanelMaker& maker, const Metric& metric) {
    if (metric.better == Better::Neither)
        return std::string(metric.label) + " has no better direction to rank by.";
    if (const std::string setting = maker.data.analysis().rescaledBy(metric); !setting.empty())
        return "The variants differ in the " + setting + ", so they cannot be ranked by this.";
    return fmt::format("Ranks need {} variants with a value in every run, and {} points of a "
                       "sweep, or as many paired replications at one point.",
                       least_ranked_variants, least_ranked_blocks);
}

std::string testsOf(const PanelMaker& maker, const Ranking& ranking, double critical) {
    const Plot& plot = maker.plot;
    const std::string block =
        plot.marks.empty() ? "replication"
        : plot.marks.size() == 1 && plot.dimensions[plot.marks[0]].title == "Workflow" ? "workflow"
                                                                                       : "point";
    return fmt::format("Friedman's test over {}: χ²({}) = {:.2f}, {}; critical difference {:.2f}.",
                       counted(ranking.blocks, block), ranking.mean_ranks.size() - 1,
                       ranking.chi_square, pText(ranking.p_value), critical);
}

} // namespace

Figure ranksPanel(const PanelMaker& maker, const CellIndex& base) {
    const Plot& plot = maker.plot;
    const Analysis& analysis = maker.data.analysis();
    const Metric& metric = *plot.quantityOf(base).metric;
    std::vector<std::size_t> points, variants;
    for (const CellIndex& cell : plot.selection.cells(plot.marks, base))
        points.push_back(analysis.design().pointOf(maker.reader.caseOf(cell)));
    for (const CellIndex& variant : maker.along(0, base)) {
        const std::vector<CellIndex> cells = plot.selection.cells(plot.marks, variant);
        if (std::ranges::all_of(
                cells, [&](const CellIndex& cell) { return maker.valuesOf(cell).empty(); })) {
            maker.caveat("Variants without a value are left out.");
            continue;
        }
        variants.push_back(variant[0]);
        for (const CellIndex& cell : cells)
            maker.noteRun(cell);
    }
    const std::optional<Ranking> ranking = rankAmong(analysis, metric, variants, points);
    if (!ranking)
        return {.note = whyNoRanks(maker, metric)};

    std::vector<std::size_t> order(variants.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return ranking->mean_ranks[i]; });
    std::vector<double> ranks = ranking->mean_ranks;
    std::ranges::sort(ranks);
    const double critical = criticalDifference(variants.size(), ranking->blocks);
    // Pairs are told apart only once Friedman's test has found that some differ.
    const std::vector<Range> groups =
        groupsWithin(ranks, ranking->p_value < 0.05 ? critical : infinity);

    constexpr double edge = 0.75;
    Figure panel{
        .x = {.title = "Mean rank by " + inSentence(maker.labelOf(base, plot.quantityDimension())),
              .range = Range{edge, static_cast<double>(variants.size()) + 1 - edge},
              .whole = true},
        .has_legend = false};
    // The bars take the lowest rows, two to a row.
    panel.y.categories.resize((groups.size() + 1) / 2);
    for (const std::size_t i : order) {
        const CellIndex cell = inVariant(base, variants[i]);
        const Point corner{ranking->mean_ranks[i], static_cast<double>(panel.y.categories.size())};
        const std::string name = maker.labelOf(cell, 0);
        panel.y.categories.push_back(fmt::format("{} ({:.2f})", name, corner.x));
        panel.lines.push_back({.points = {{edge, corner.y}, corner, {corner.x, -0.5}},
                               .colour = maker.colourOf(cell),
                               .style = Figure::Line::Style::Thin,
                               .dash = 0,
                               .is_data = false});
        panel.dots.push_back({name, {{.at = corner, .name = name}}, maker.colourOf(cell), 3});
    }
    for (double y = -0.15; const Range& group : groups) {
        panel.lines.push_back({.points = {{group.from - 0.06, y}, {group.to + 0.06, y}},
                               .colour = ink,
                               .style = Figure::Line::Style::Heavy,
                               .dash = 0,
                               .is_data = false});
        y += 0.48;
    }
    maker.caveat("Rank 1 is the best. A bar joins the variants that Nemenyi's test cannot tell "
                 "apart at the 5% level.");
    std::vector<std::string> facets;
    for (const std::size_t dimension : plot.facets)
        facets.push_back(maker.labelOf(base, dimension));
    maker.caveat((facets.empty() ? "" : joined(facets) + ": ") +
                 testsOf(maker, *ranking, critical));
    if (std::ranges::max(ranking->short_blocks) > 0)
        maker.caveat("A variant ranks last where it served less.");
    return panel;
}

} // namespace lotka
