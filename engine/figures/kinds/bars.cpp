#include "engine/figures/kinds/panel_maker.hpp"

namespace lotka {
namespace {

/// Whether the labels fit under upright bars, at about 4.3 pt a letter and on two lines.
bool fitsUpright(const std::vector<std::string>& labels, std::size_t in_group, double width_pt) {
    const double room_pt = (width_pt - 36) / static_cast<double>(labels.size());
    const auto letters = static_cast<std::size_t>(std::max(room_pt - 3, 0.0) / 4.3);
    for (const std::string& label : labels) {
        std::size_t lines = 1, on_line = 0, in_word = 0;
        for (const char letter : label) {
            if (++in_word > letters && letter != ' ')
                return false;
            if (++on_line > letters && letter != ' ') {
                ++lines;
                on_line = in_word;
            }
            in_word = letter == ' ' || letter == '-' ? 0 : in_word;
        }
        if (lines > 2)
            return false;
    }
    return 0.8 * room_pt / static_cast<double>(in_group) >= 3;
}

/// What the Compare table calls the case.
std::string caseName(const Design& design, std::size_t i) {
    return design.variants.size() > 1 ? joined(design.labelsOf(i)) : design.titleOf(i);
}

Figure::Box boxOf(Figure::Slot slot, std::vector<double> values) {
    std::ranges::sort(values);
    const auto at = [&](double share) { return values.empty() ? absent : quantile(values, share); };
    return {std::move(slot), at(0), at(0.25), at(0.5), at(0.75), at(1)};
}

} // namespace

static Figure barsOrBoxes(const PanelMaker& maker, const CellIndex& base, bool are_boxes) {
    const Plot& plot = maker.plot;
    const bool is_stacked = plot.settings.flag("stacked");
    const auto membersOf = [&](const CellIndex& group) {
        std::vector<CellIndex> members;
        for (const CellIndex& series : maker.along(plot.series, group))
            std::ranges::copy(plot.selection.cells(plot.marks, series),
                              std::back_inserter(members));
        return members;
    };
    Figure panel{.x = maker.dimensionAxis(plot.x, base),
                 .y = maker.quantityAxis(base),
                 .y2 = maker.quantityAxis(base, true)};
    panel.y.from_zero = !are_boxes;
    const auto is_bar = [&](const CellIndex& cell) { return !plot.quantityOf(cell).on_y2; };
    const auto count =
        static_cast<std::size_t>(is_stacked ? 1 : std::ranges::count_if(membersOf(base), is_bar));
    const double thickness = (count == 1 ? 0.66 : 0.82) / static_cast<double>(count);

    for (double at = 0; const CellIndex& group : maker.along(plot.x, base)) {
        Range stack{0, 0};
        double place = at++ - thickness * static_cast<double>(count - 1) / 2;
        for (const CellIndex& cell : membersOf(group)) {
            if (!is_bar(cell))
                continue;
            const std::size_t i = maker.reader.caseOf(cell);
            const PanelMaker::Value value = maker.valueOf(cell);
            Figure::Slot slot{place,
                              thickness,
                              maker.colourOf(cell),
                              maker.seriesOf(cell),
                              caseName(maker.data.design(), i),
                              i,
                              maker.starOf(cell),
                              value.is_masked,
                              value.remark};
            place += is_stacked ? 0 : thickness;
            if (are_boxes) {
                panel.boxes.push_back(boxOf(std::move(slot), maker.valuesOf(cell)));
                continue;
            }
            const Estimate& mean = value.estimate;
            double& top = mean.mean < 0 ? stack.from : stack.to;
            panel.bars.push_back({std::move(slot), mean.mean, {mean.ci_low, mean.ci_high}, top});
            top += is_stacked && mean.n > 0 ? mean.mean : 0;
        }
    }
    for (const CellIndex& series : membersOf(base))
        if (!is_bar(series))
            addMeans(maker, series, panel);

    layBars(maker, count, panel);
    return panel;
}

void layBars(const PanelMaker& maker, std::size_t in_group, Figure& panel) {
    const Node& settings = maker.plot.settings;
    panel.is_lying =
        !panel.hasY2() &&
        (settings.has("lying") ? settings.flag("lying")
                               : !fitsUpright(panel.x.categories, in_group, maker.panel_width_pt));
    if (panel.is_lying) {
        std::swap(panel.x, panel.y);
        panel.y.reversed = true;
    }
}

Figure barsPanel(const PanelMaker& maker, const CellIndex& base) {
    return barsOrBoxes(maker, base, false);
}

Figure boxesPanel(const PanelMaker& maker, const CellIndex& base) {
    return barsOrBoxes(maker, base, true);
}

} // namespace lotka
