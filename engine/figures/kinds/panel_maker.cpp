#include "engine/figures/kinds/panel_maker.hpp"

#include <fmt/format.h>

namespace lotka {

std::vector<CellIndex> PanelMaker::along(std::optional<std::size_t> dimension,
                                         const CellIndex& base) const {
    return dimension ? plot.selection.cells({*dimension}, base) : std::vector<CellIndex>{base};
}

std::string PanelMaker::keyOf(const CellIndex& cell, std::size_t dimension) const {
    return dimension == plot.quantityDimension()
               ? plot.quantityOf(cell).name
               : plot.dimensions[dimension].levels[cell[dimension]];
}

std::string PanelMaker::labelOf(const CellIndex& cell, std::size_t dimension, bool bare) const {
    const std::string key = keyOf(cell, dimension);
    std::string label = dimension == plot.quantityDimension()
                            ? plot.style.bareTitleOf(key, plot.quantityOf(cell).title)
                        : bare
                            ? plot.dimensions[dimension].labelOf(cell[dimension], plot.style)
                            : levelTitle(plot.dimensions[dimension], cell[dimension], plot.style);
    if (label != key)
        whole_.keys[label] = key;
    return label;
}

std::string PanelMaker::labelFor(const std::string& key, const std::string& otherwise) const {
    std::string label = plot.style.labelOf(key, otherwise);
    whole_.keys[label] = key;
    return label;
}

std::string PanelMaker::seriesOf(const CellIndex& cell) const {
    std::vector<std::string> labels, keys;
    for (const auto& dimension :
         {plot.series, std::ranges::count(plot.marks, plot.quantityDimension()) > 0
                           ? std::optional(plot.quantityDimension())
                           : std::nullopt}) {
        if (dimension) {
            labels.push_back(labelOf(cell, *dimension));
            keys.push_back(keyOf(cell, *dimension));
        }
    }
    if (labels.size() > 1)
        whole_.keys[joined(labels)] = joined(keys);
    return joined(labels);
}

Colour PanelMaker::colourOf(const CellIndex& cell) const {
    const bool by_quantity =
        !plot.series && std::ranges::count(plot.marks, plot.quantityDimension()) > 0;
    const std::size_t dimension = by_quantity ? plot.quantityDimension() : plot.series.value_or(0);
    const std::size_t level = cell[dimension] == any_level ? 0 : cell[dimension];
    return static_cast<Colour>(dimension == 0 ? data.design().itemOf(level) : level);
}

Figure::Axis PanelMaker::dimensionAxis(std::optional<std::size_t> dimension,
                                       const CellIndex& base) const {
    Figure::Axis axis;
    for (const CellIndex& cell : along(dimension, base))
        axis.categories.push_back(dimension ? labelOf(cell, *dimension, true) : "");
    if (!dimension || *dimension == plot.quantityDimension())
        return axis;
    const Dimension& of = plot.dimensions[*dimension];
    // Names speak for themselves.
    const std::string own = of.is_numeric ? of.title : "";
    axis.title = plot.style.titleOf(of.key, plot.style.titleOf(of.name, own));
    return axis;
}

Figure::Axis PanelMaker::quantityAxis(const CellIndex& base, bool second) const {
    const bool is_facet = std::ranges::count(plot.facets, plot.quantityDimension()) > 0;
    std::vector<const Quantity*> shown;
    for (const Quantity& quantity : plot.quantities)
        if (quantity.on_y2 == second && (!is_facet || &quantity == &plot.quantityOf(base)))
            shown.push_back(&quantity);
    if (shown.empty())
        return {};
    Figure::Axis axis{.title = shown[0]->title, .key = shown[0]->name};
    if (shown.size() > 1) {
        const std::string unit = splitTitle(axis.title).second;
        const bool are_vms = std::ranges::all_of(
            shown, [](const Quantity* quantity) { return quantity->name.ends_with("vms"); });
        axis = {.title = unit == "s" ? "Time (s)"
                         : are_vms   ? "VMs"
                                   : withUnit(unit.empty() && !shown[0]->metric ? "Count" : "Value",
                                              unit)};
    }
    if (std::ranges::count(shown, shown[0]->measure(), &Quantity::measure) == std::ssize(shown))
        axis.measure = shown[0]->measure();
    if (plot.baseline) {
        const std::string& baseline = data.design().variants[*plot.baseline];
        axis = {.title = fmt::format(
                    "{} against {} (%)",
                    shown.size() > 1 ? "Change" : plot.style.bareTitleOf(axis.key, axis.title),
                    plot.style.labelOf(baseline, baseline))};
    }
    return axis;
}

void PanelMaker::beginPanel(const CellIndex& base) {
    rivals_ = {};
    // Bars and lines of several variants set them against each other at each point.
    if (!plot.draws(Plot::Marks::Points) && !plot.draws(Plot::Marks::Cells) &&
        data.design().variants.size() > 1)
        return;
    for (const CellIndex& series : along(plot.series, base))
        for (const CellIndex& place : along(plot.x, series))
            for (const CellIndex& cell : plot.selection.cells(plot.marks, place))
                rivals_.raiseTo(data.analysis().sharesOf(reader.caseOf(cell)));
}

PanelMaker::Value PanelMaker::valueOf(const CellIndex& cell, const Metric& metric) const {
    const Score score = reader.scoreOf(cell, metric, rivals_);
    notes_.add(cell, metric, score);
    Value value{plot.baseline ? reader.changeOf(cell, metric, *plot.baseline) : score.estimate,
                score.served.isShort() || reader.breaks(cell, plot.limits), score.remark()};
    if (value.estimate.n == 0 && cell[0] != any_level)
        caveat("Cases without a value are left out.");
    any_interval_ = any_interval_ || value.estimate.hasInterval();
    any_masked_short_ =
        any_masked_short_ || (score.served.isShort() && !plot.shows(Plot::Data::Distribution));
    return value;
}

std::string PanelMaker::starOf(const CellIndex& cell) const {
    const std::size_t baseline = plot.baseline.value_or(0);
    if (!plot.settings.flag("significance") ||
        !reader.differs(cell, *plot.quantityOf(cell).metric, baseline))
        return {};
    caveat(notes_.starNote());
    return "*";
}

const Results* PanelMaker::resultsOf(const CellIndex& cell) const {
    const auto& runs = data.analysis().runsOf(reader.caseOf(cell));
    const auto found = std::ranges::find(runs, plot.selection.replication, &Run::replication);
    noteRun(cell);
    if (data.design().replications > 1)
        caveat(fmt::format("One run (replication {}).", plot.selection.replication));
    if (found != runs.end())
        return partOf((*found)->results, cell);
    caveat(
        fmt::format("Nothing is drawn for {}, as that run gave no results.", notes_.titleOf(cell)));
    return nullptr;
}

const Results* PanelMaker::partOf(const Results& whole, const CellIndex& cell) const {
    const std::string* service = reader.serviceOf(cell);
    if (!service)
        return &whole;
    if (whole.services.size() > limits::sampled_services)
        caveat("Only the first " + counted(limits::sampled_services, "service") + " have curves.");
    return &of_services_.emplace_back(resultsOfService(whole, *service));
}

std::string PanelMaker::replicationsNote() const {
    if (data.analysis().replications() == 1)
        return "One replication, so there are no intervals.";
    const std::string runs = notes_.replicationsText();
    if (!plot.kind().spread.empty())
        return fmt::format(fmt::runtime(plot.kind().spread), runs);
    return any_interval_                 ? "Means of " + runs + ", with 95% intervals."
           : notes_.hasUnboundedChange() ? "Means of " + runs + "."
                                         : "Means of " + runs + ", which gave the same values.";
}

void PanelMaker::noteBasis() const {
    if (notes_.hasMeans())
        caveat(replicationsNote());
    caveat(notes_.fewerValuesNote());
    caveat(notes_.unpairedNote());
    caveat(notes_.metricNotes());
    caveat(shortNote());
    caveat(notes_.settingsNote());
}

std::string PanelMaker::shortNote() const {
    const char* look =
        plot.draws(Plot::Marks::Cells) ? " Such cases are hatched." : " Such cases are pale.";
    return notes_.shortNote() + (any_masked_short_ ? look : "");
}

} // namespace lotka
