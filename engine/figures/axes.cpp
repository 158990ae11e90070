#include "engine/figures/draw.hpp"

#include "engine/figures/kinds/figure_kind.hpp"

#include <set>

namespace lotka {
namespace {

/// Where the declared `x`, `y` or `y2` lies in the plot.
Along placeOf(const std::string& key, const FigureKind& kind, const Figure& plot) {
    if (key == "y2")
        return Along::Y2;
    if (key == "y" && kind.marks == FigureKind::Marks::Cells)
        return Along::Cells;
    return (key == "x") != plot.is_lying ? Along::X : Along::Y;
}

void addGuides(const Node& declared, Figure& plot) {
    for (int dash = 1; const Node& guide : declared["guides"].children) {
        for (const std::string key : {"x", "y"}) {
            if (!guide.has(key))
                continue;
            const double at = guide.number(key);
            const bool is_upright = (key == "x") != plot.is_lying;
            plot.lines.push_back(
                {.name = guide.text("label"),
                 .points = is_upright ? std::vector<Point>{{at, -infinity}, {at, infinity}}
                                      : std::vector<Point>{{-infinity, at}, {infinity, at}},
                 .colour = ink,
                 .style = Figure::Line::Style::Guide,
                 .dash = dash++,
                 .is_data = false});
        }
    }
}

/// The means that the plots show along one axis.
std::vector<double> meansOf(std::span<const Figure> plots, Along along) {
    std::vector<double> means;
    for (const Figure& plot : plots) {
        if (along == Along::Cells)
            means.insert(means.end(), plot.cells.values.begin(), plot.cells.values.end());
        if (along == (plot.is_lying ? Along::X : Along::Y)) {
            for (const Figure::Bar& bar : plot.bars)
                means.push_back(bar.value);
            for (const Figure::Box& box : plot.boxes)
                means.push_back(box.median);
        }
        for (const Figure::Dots& dots : plot.dots)
            if (along == Along::X || (along != Along::Cells && dots.on_y2 == (along == Along::Y2)))
                for (const Figure::Dot& dot : dots.dots)
                    means.push_back(along == Along::X ? dot.at.x : dot.at.y);
    }
    std::erase_if(means, [](double mean) { return std::isnan(mean); });
    return means;
}

bool spansHundredfold(const std::vector<double>& means) {
    return !means.empty() && std::ranges::min(means) > 0 &&
           std::ranges::max(means) >= 100 * std::ranges::min(means);
}

/// Shows the axes that can take the declared unit in it. The others are added to `unconverted`.
void applyUnit(const std::string& key, const Node& declared, std::span<Figure> plots,
               std::set<const Figure::Axis*>& unconverted) {
    const std::string& unit = declared[key + "_axis"].text("unit");
    const FigureKind& kind = figureKind(declared.text("kind"));
    std::vector<Figure*> shown;
    std::vector<Measured> measured;
    for (Figure& plot : plots) {
        const Figure::Axis& axis = axisOf(plot, placeOf(key, kind, plot));
        if (!unit.empty() && !plot.isEmpty() && !plot.diagram && axis.categories.empty() &&
            (key != "y2" || plot.hasY2())) {
            shown.push_back(&plot);
            measured.push_back({axis.title, axis.measure});
        }
    }
    const std::vector<bool> takers = takersOf(unit, measured);
    if (!shown.empty() && std::ranges::count(takers, true) == 0)
        throw InputError({}, key + "_axis.unit: " + unitRefusal(unit, measured[0]));
    for (std::size_t i = 0; i < shown.size(); ++i) {
        const Along along = placeOf(key, kind, *shown[i]);
        Figure::Axis& axis = axisOf(*shown[i], along);
        if (!takers[i]) {
            unconverted.insert(&axis);
            continue;
        }
        rescale(*shown[i], along, conversion(splitTitle(axis.title).second, unit).value());
        axis.title = inUnit(axis.title, unit);
        axis.whole = false;
    }
}

void applyAxis(const std::string& key, const Node& declared, const Node& settings,
               const Style& style, Figure& plot, std::span<const Figure> sharing,
               std::string& caption) {
    const FigureKind& kind = figureKind(declared.text("kind"));
    const Along along = placeOf(key, kind, plot);
    Figure::Axis& axis = axisOf(plot, along);
    const std::vector<double> means = meansOf(sharing, along);
    axis.title =
        settings.has("title") ? settings.text("title") : style.titleOf(axis.key, axis.title);
    if (!axis.categories.empty())
        return;
    if (settings.has("from") || settings.has("to")) {
        const Range own = axis.range.value_or(no_range);
        axis.range = {settings.numberOr("from", own.from), settings.numberOr("to", own.to)};
        if (axis.range->from >= axis.range->to)
            throw InputError({}, key + "_axis: its range is empty; make from smaller or to larger");
    }
    // An interval may reach below 0 where no value can.
    if (kind.data == FigureKind::Data::Means && !plot.bars.empty() && !axis.range &&
        !declared.has("relative_to") && !settings.flag("log") && !means.empty() &&
        std::ranges::min(means) >= 0 && extentOf(plot, along).from < 0)
        axis.range = Range{0, absent};
    const bool has_box_at_zero = std::ranges::any_of(sharing, [](const Figure& each) {
        return std::ranges::any_of(each.boxes, [](const auto& box) { return box.least <= 0; });
    });
    const bool may_choose = kind.data == FigureKind::Data::Means && plot.bars.empty() &&
                            !has_box_at_zero && kind.marks != FigureKind::Marks::Ranks &&
                            !settings.has("from") && !declared.has("relative_to");
    if (settings.has("log"))
        axis.logarithmic = settings.flag("log");
    else if (may_choose && spansHundredfold(means))
        axis.logarithmic = true;
    if (!axis.logarithmic)
        return;
    if (std::isnan(extentOf(plot, along).from) &&
        std::ranges::none_of(means, [](double mean) { return mean > 0; })) {
        axis.logarithmic = false;
        addSentence(caption, "No value is above 0, so the axis is not logarithmic.");
    } else if (std::ranges::any_of(means, [](double mean) { return mean <= 0; })) {
        addSentence(
            caption,
            plot.bars.empty()
                ? "Values of 0 or less are drawn on the edge of the log axis."
                : "On the log axis, values of 0 or less are written in place of their dots.");
    } else if (!plot.bars.empty()) {
        addSentence(caption, "The axis is logarithmic.");
    }
}

/// Panels that show one quantity have one unit, even if each has an axis of its own.
void chooseUnits(const std::string& key, const Node& declared, const Style& style,
                 std::span<Figure> plots, const std::set<const Figure::Axis*>& unconverted) {
    const Node& settings = declared[key + "_axis"];
    const FigureKind& kind = figureKind(declared.text("kind"));
    std::map<std::string, std::vector<double>> sizes; // By quantity.
    for (const Figure& plot : plots) {
        const Along along = placeOf(key, kind, plot);
        const std::vector<double> means = meansOf({&plot, 1}, along);
        std::ranges::copy(means.empty() ? std::vector{endOf(plot, along)} : means,
                          std::back_inserter(sizes[axisOf(plot, along).key]));
    }
    for (Figure& plot : plots)
        if (Figure::Axis& axis = axisOf(plot, placeOf(key, kind, plot));
            !style.statesUnit(axis.key) &&
            (unconverted.contains(&axis) || (!settings.has("unit") && !settings.has("title"))))
            showInUsualUnit(axis, sizes[axis.key], style.currency());
}

void writeValues(const Node& declared, Figure& plot) {
    const Figure::Axis& axis = plot.is_lying ? plot.x : plot.y;
    const bool is_stacked = declared.flag("stacked");
    // A bar that is too short to be read gets its value, as do those beside it.
    const double top = extentOf(plot, plot.is_lying ? Along::X : Along::Y).to;
    const bool has_stub = !axis.logarithmic && !is_stacked && plot.bars.size() <= 24 &&
                          figureKind(declared.text("kind")).data == FigureKind::Data::Means &&
                          std::ranges::any_of(plot.bars, [&](const Figure::Bar& bar) {
                              return bar.value > 0 && bar.value < top / 100;
                          });
    for (std::size_t i = 0; i < plot.bars.size(); ++i) {
        Figure::Bar& bar = plot.bars[i];
        const bool is_top = i + 1 == plot.bars.size() || plot.bars[i + 1].slot.at != bar.slot.at;
        const double value = bar.base + bar.value;
        if (!is_top)
            bar.slot.text.clear();
        else if (std::isnan(value))
            bar.slot.text = is_stacked ? "" : "–";
        else if (declared.flag("values") || has_stub || (axis.logarithmic && value <= 0))
            bar.slot.text = briefText(value * axis.factor) + bar.slot.text;
    }
}

} // namespace

void applyAxes(const Node& declared, const Style& style, std::span<Figure> plots,
               std::string& caption) {
    // Copies of the plots' marks in their own units, as the plots are rescaled one by one.
    std::map<int, std::vector<Figure>> sharing;
    const auto groupOf = [](const Figure& plot) {
        return plot.is_lying ? plot.x_group : plot.y_group;
    };
    for (const Figure& plot : plots)
        sharing[groupOf(plot)].push_back({.is_lying = plot.is_lying,
                                          .dots = plot.dots,
                                          .bars = plot.bars,
                                          .boxes = plot.boxes,
                                          .cells = plot.cells});
    for (Figure& plot : plots)
        if (!plot.isEmpty() && !plot.diagram)
            addGuides(declared, plot);
    std::set<const Figure::Axis*> unconverted;
    for (const char* key : {"x", "y", "y2"})
        applyUnit(key, declared, plots, unconverted);
    // An axis' title and range are in its unit, so they too are for what can take that.
    const auto settingsOf = [&](const std::string& key, const Figure& plot) {
        const Along along = placeOf(key, figureKind(declared.text("kind")), plot);
        return unconverted.contains(&axisOf(plot, along)) ? Node() : declared[key + "_axis"];
    };
    for (Figure& plot : plots) {
        if (plot.isEmpty() || plot.diagram)
            continue;
        for (const std::string key : {"x", "y", "y2"})
            if (key != "y2" || plot.hasY2())
                applyAxis(key, declared, settingsOf(key, plot), style, plot,
                          groupOf(plot) == 0 ? std::span<const Figure>(&plot, 1)
                                             : sharing[groupOf(plot)],
                          caption);
    }
    for (const char* key : {"x", "y", "y2"})
        chooseUnits(key, declared, style, plots, unconverted);
    for (Figure& plot : plots)
        writeValues(declared, plot);
}

} // namespace lotka
