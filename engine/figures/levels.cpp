#include "engine/figures/levels.hpp"

#include "engine/workload/source.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

struct StatedLevel {
    const char* name = nullptr;
    double value = absent;
};

/// The one value that `holders` state for `key`, in every case; otherwise `absent`.
double commonValue(const std::vector<const Node*>& holders, const char* key, const Design& design) {
    std::set<std::string> values;
    for (const Node* holder : holders)
        if (holder->has(key))
            values.insert(holder->text(key));
    const bool is_swept = std::ranges::any_of(
        design.axes, [&](const Axis& axis) { return axis.path.ends_with(key); });
    return values.size() == 1 && !is_swept ? parseNumber(*values.begin()).value_or(absent) : absent;
}

StatedLevel levelOf(const PanelMaker& maker, const std::string& key) {
    const Plot& plot = maker.plot;
    if (const auto own = std::ranges::find(plot.limits, key, &Limit::metric);
        own != plot.limits.end())
        return {"limit", own->bound};
    // The other limits apply to whole runs, and so not to a plot of parts.
    for (std::size_t i = 0; i < plot.dimensions.size(); ++i)
        if (plot.dimensions[i].part && plot.selection.levels[i] != std::vector{any_level})
            return {};
    if (const double limit = plot.style.limitOn(key);
        !std::isnan(limit) && !plot.shows(Plot::Data::Timeline))
        return {"limit", limit};
    std::vector<const Node*> sources, schedulers;
    for (const std::size_t variant : plot.selection.levels[0]) {
        const Node& settings = maker.data.analysis().settings().at(variant);
        schedulers.push_back(&settings["policies"]["scheduler"]);
        for (const Node& source : settings["workload"].children)
            sources.push_back(&source);
    }
    const Design& design = maker.data.design();
    // A workflow's deadline is not that of its tasks, whose responses these are.
    const bool are_alike = std::ranges::all_of(sources, [](const Node* source) {
        return source->has("deadline_s") && !mayNameWorkflow(*source);
    });
    if (key.starts_with("response_") && are_alike)
        return {"deadline", commonValue(sources, "deadline_s", design)};
    if (key == "makespan_s")
        return {"deadline", commonValue(schedulers, "deadline_s", design)};
    return {"budget", key == "cost" ? commonValue(schedulers, "budget", design) : absent};
}

} // namespace

void addLevels(const PanelMaker& maker, std::span<Figure> panels) {
    if (maker.plot.settings.has("guides") || maker.plot.draws(Plot::Marks::Cells) ||
        maker.plot.shows(Plot::Data::Run) || maker.data.analysis().settings().empty())
        return;
    std::vector<std::pair<Figure*, Figure::Line>> lines;
    for (Figure& panel : panels) {
        for (const Along along : {Along::X, Along::Y}) {
            const Figure::Axis& axis = axisOf(panel, along);
            const auto [name, value] = axis.key.empty() ? StatedLevel() : levelOf(maker, axis.key);
            const auto group = along == Along::X ? &Figure::x_group : &Figure::y_group;
            Range extent = no_range;
            for (const Figure& other : panels)
                if (&other == &panel || (panel.*group != 0 && other.*group == panel.*group))
                    extent = unionOf(extent, extentOf(other, along));
            // The marks keep a quarter of the axis, and mean responses half.
            const double reach = axis.key == "response_mean_s" ? 2 : 4;
            const bool is_far =
                !panel.boxes.empty() && extent.to < 2 * extent.from
                    ? unionOf(extent, {value, value}).size() > reach * extent.size()
                    : value > reach * extent.to || (!axis.from_zero && value < extent.from / reach);
            if (std::isnan(value) || std::isnan(extent.to) || is_far)
                continue;
            const std::string unit = splitTitle(axis.title).second;
            const std::string amount = valueText({.unit = unit, .measure = axis.measure}, value,
                                                 maker.plot.style.currency());
            lines.emplace_back(
                &panel,
                Figure::Line{.name = maker.labelFor(name, fmt::format("{} of {}", name, amount)),
                             .points =
                                 along == Along::X
                                     ? std::vector<Point>{{value, -infinity}, {value, infinity}}
                                     : std::vector<Point>{{-infinity, value}, {infinity, value}},
                             .colour = ink,
                             .style = Figure::Line::Style::Guide,
                             .dash = name == std::string_view("deadline") ? 3 : 1,
                             .is_data = false});
        }
    }
    for (auto& [panel, line] : lines)
        panel->lines.push_back(std::move(line));
}

} // namespace lotka
