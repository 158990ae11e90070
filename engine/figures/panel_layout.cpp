#include "engine/figures/panel_layout.hpp"

#include "engine/figures/curves.hpp"

namespace lotka {
namespace {

constexpr std::size_t most_in_column = 5;

/// The size of the largest mean among `cells` over that of the smallest that is not 0.
double ratioOf(const Plot& plot, const CellReader& reader, const std::vector<CellIndex>& cells) {
    Range sizes = no_range;
    for (const CellIndex& cell : cells)
        if (const double size =
                std::abs(estimate(reader.values(cell, *plot.quantityOf(cell).metric)).mean);
            size > 0)
            sizes = unionOf(sizes, {size, size});
    return sizes.to / sizes.from;
}

/// Whether some panel's marks would fill under a fifth of an axis that all of them share.
bool flattensSome(const std::vector<Figure*>& panels, Along along) {
    std::vector<Range> extents;
    Range all = no_range;
    for (const Figure* panel : panels) {
        const Figure::Axis& axis = axisOf(*panel, along);
        if (!axis.categories.empty() || axis.logarithmic)
            return false;
        const Range own = extentOf(*panel, along);
        all = unionOf(all, extents.emplace_back(axis.from_zero ? unionOf(own, {0, 0}) : own));
    }
    return std::ranges::any_of(
        extents, [&](Range own) { return own.size() > 0 && own.size() < all.size() / 5; });
}

} // namespace

bool needsPanelEach(const Plot& plot, const StudyData& data) {
    if (!plot.draws(Plot::Marks::Bars) || !plot.x || !plot.series || !plot.facets.empty() ||
        !plot.marks.empty() || plot.baseline || plot.size(*plot.x) > 8 ||
        plot.settings.flag("stacked"))
        return false;
    const Node& axis = plot.settings["y_axis"];
    if (axis.has("shared") || axis.has("from") || axis.has("to") || axis.flag("log"))
        return axis.text("shared") == "false";
    const CellReader reader(data.analysis(), plot.dimensions, plot.selection);
    const CellIndex first = plot.selection.first();
    const double overall =
        ratioOf(plot, reader, plot.selection.cells({*plot.x, *plot.series}, first));
    return overall >= 20 &&
           std::ranges::none_of(
               plot.selection.cells({*plot.x}, first), [&](const CellIndex& group) {
                   return ratioOf(plot, reader, plot.selection.cells({*plot.series}, group)) >
                          overall / 4;
               });
}

bool needsPanelForEachCurve(const Plot& plot, const StudyData& data, const std::stop_token& stop) {
    if ((!plot.shows(Plot::Data::Timeline) && !plot.shows(Plot::Data::Run)) || plot.series != 0 ||
        plot.settings.has("series") || plot.size(0) < 3 ||
        plot.selection.count(plot.facets) * static_cast<double>(plot.size(0)) > 12)
        return false;
    Figure scratch;
    const PanelMaker maker(plot, data, scratch, 0, stop);
    const Figure panel = plot.kind().draw(maker, plot.selection.first());
    return panel.is_timed && hasTangledCurves(panel);
}

bool partAxes(const Plot& plot, std::span<Figure> panels) {
    const bool may_choose = !plot.baseline && std::ranges::count(plot.facets, 0) == 0 &&
                            !plot.draws(Plot::Marks::Cells);
    bool any_parted = false;
    for (const Along along : {Along::X, Along::Y}) {
        const auto group = along == Along::X ? &Figure::x_group : &Figure::y_group;
        std::map<int, std::vector<Figure*>> groups;
        for (Figure& panel : panels)
            if (!panel.isEmpty() && panel.*group != 0)
                groups[panel.*group].push_back(&panel);
        for (const auto& [number, members] : groups) {
            const bool is_x = (along == Along::X) != members[0]->is_lying;
            const Node& axis = plot.settings[is_x ? "x_axis" : "y_axis"];
            const bool is_free = !axis.has("to") && !axis.flag("log");
            if (members.size() < 2 ||
                (axis.has("shared") ? axis.flag("shared")
                                    : !may_choose || !is_free || !flattensSome(members, along)))
                continue;
            for (Figure* member : members)
                member->*group = 0;
            any_parted = true;
        }
    }
    return any_parted;
}

std::size_t PanelGrid::columns() const {
    const auto fitting = [&](double panel_pt, std::size_t limit) {
        return std::clamp<std::size_t>(static_cast<std::size_t>(width_pt / panel_pt), 1, limit);
    };
    const std::size_t most = are_slim ? fitting(66, 8) : fitting(120, 4);
    const std::size_t most_if_tight = are_slim ? fitting(53, 9) : fitting(92, 5);
    if (share_time && count <= most_in_column)
        return 1;
    if (count <= most_if_tight)
        return count;
    for (std::size_t across = most; across > 1; --across)
        if (count % across == 0 && (across * 2 >= most || count <= 6))
            return across;
    const std::size_t rows = (count + most_if_tight - 1) / most_if_tight;
    return count <= most_in_column ? 1 : (count + rows - 1) / rows;
}

bool PanelGrid::isCramped() const {
    return share_time ? count > most_in_column : count > 2 * columns() || count % columns() != 0;
}

} // namespace lotka
