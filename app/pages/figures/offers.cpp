#include "app/pages/figures/offers.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/figures/grammar.hpp"
#include "engine/figures/plot.hpp"
#include "engine/figures/run/catalogue.hpp"

namespace lotka {
namespace {

using Type = Parameter::Type;
/// Keys, each with its caption.
using Offers = std::vector<std::pair<std::string, std::string>>;

Offers together(Offers first, const Offers& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Offers asThemselves(const std::vector<std::string>& names) {
    Offers offers;
    for (const std::string& name : names)
        offers.emplace_back(name, name);
    return offers;
}

std::string inWords(const std::string& name) {
    return titleOf(declare::text(name, ""));
}

bool mentions(const Node& node, const std::string& name) {
    return node.key == name || node.value == name ||
           std::ranges::any_of(node.children,
                               [&](const Node& child) { return mentions(child, name); });
}

class FormMaker {
public:
    FormMaker(const Node& value, const FigureContext& context)
        : design_(context.design), known_(context.dimensions) {
        const StudyData* data = context.data;
        const Design& design = design_;
        for (const Metric& metric : allMetrics())
            if (!data || std::ranges::count(data->analysis().metrics(), &metric) > 0)
                metrics_.emplace_back(metric.name, metric.label);
        metrics_.emplace_back(wallTime().name, wallTime().label);
        recorded_ = data ? data->dimensions().recorded() : recorded_;
        for (const Metric& metric : recorded_)
            metrics_.emplace_back(metric.name, metric.label);
        dimensions_.emplace_back("variant", "Variant");
        levels_ = asThemselves(design.variants);
        for (std::size_t i = 0; const Axis& axis : design.axes) {
            const std::string name = design.shortName(i++); // A figure may use either.
            const bool is_known = known_ && i < known_->size() && (*known_)[i].key == axis.path;
            dimensions_.emplace_back(mentions(value, name) ? name : axis.path,
                                     is_known ? (*known_)[i].title : inWords(name));
            levels_ = together(levels_, asThemselves(axis.labels));
        }
        for (const Part& part : run_parts)
            dimensions_.emplace_back(part.name, inWords(std::string(part.name)));
    }

    void fill(Parameter& declaration, const Node& value, const Figure* drawn) const {
        const std::map<std::string, Offers> offers = offersFor(declaration, value);
        const std::map<std::string, std::string> automatic = automaticIn(declaration, value);
        for (Parameter& field : declaration.fields) {
            if (const auto offer = offers.find(field.key);
                offer != offers.end() && !field.isNumeric())
                list(field, offer->second);
            if (const auto chosen = automatic.find(field.key); chosen != automatic.end())
                field.unset_text = chosen->second;
            if (field.key.ends_with("_axis"))
                flatten(field, value, drawn);
            // A list has one declaration for all its items, so it goes by the first.
            if (field.key == "panels")
                fill(field.fields[0], Node::map({{"kind", value["panels"]["0"]["kind"]}}), nullptr);
        }
    }

private:
    static void list(Parameter& field, const Offers& offers) {
        field.choices.clear();
        for (const auto& [key, caption] : offers) {
            field.choices.push_back(key);
            field.captions.push_back(caption);
        }
    }

    Offers quantitiesOf(const FigureKind& kind) const {
        if (kind.data == Plot::Data::Distribution)
            return together({{"response_s", "Response of each cloudlet"}}, metrics_);
        if (kind.data != Plot::Data::Timeline)
            return metrics_;
        Offers columns;
        for (const Quantity& quantity : quantitiesFor(kind.data, recorded_))
            columns.emplace_back(quantity.name, splitTitle(quantity.title).first);
        return columns;
    }

    static Offers kinds() {
        const std::map<std::string, std::string> titles{{"heatmap", "Heat map"},
                                                        {"cdf", "Distribution"},
                                                        {"ranks", "Mean ranks"},
                                                        {"tuning-front", "Front of the tuning"},
                                                        {"lv-series", "LV lab: populations"},
                                                        {"lv-phase-plane", "LV lab: phase plane"},
                                                        {"lv-predictor", "LV lab: predictor"}};
        Offers offers;
        for (const FigureKind& kind : figureKinds()) {
            const RunFigure* of_run = findRunFigure(kind.name);
            offers.emplace_back(kind.name, of_run                       ? of_run->title
                                           : titles.contains(kind.name) ? titles.at(kind.name)
                                                                        : inWords(kind.name));
        }
        return offers;
    }

    std::map<std::string, Offers> offersFor(const Parameter& declaration, const Node& value) const {
        const FigureKind& kind = figureKind(value.text("kind"));
        const Offers roles = together(dimensions_, {{"metric", "Metric"}});
        Offers widths{{"one-column", "One column"}, {"two-columns", "Two columns"}};
        if (declaration.key != "table")
            widths = together(
                widths, {{"slide", "A slide"}, {"2.3", "2.3 in"}, {"5", "5 in"}, {"6", "6 in"}});
        return {{"kind", kinds()},
                {"y", quantitiesOf(kind)},
                {"y2", quantitiesOf(kind)},
                {"metrics", metrics_},
                {"at_most", metrics_},
                {"at_least", metrics_},
                {"units", metrics_},
                {"x", kind.marks == Plot::Marks::Points ? metrics_ : roles},
                {"series", roles},
                {"facet", roles},
                {"split_by", dimensions_},
                {"limits", metrics_},
                {"rows", dimensions_},
                {"columns", dimensions_},
                {"where", together(dimensions_, {{"replication", "Replication"}})},
                {"relative_to", asThemselves(design_.variants)},
                {"hide", levels_},
                {"order", levels_},
                {"labels", together(together(levels_, dimensions_),
                                    together(metrics_, quantitiesOf(figureKind("timeline"))))},
                {"width", widths},
                {"page",
                 {{"ieee", "IEEE"},
                  {"acm", "ACM"},
                  {"springer", "Springer"},
                  {"lncs", "LNCS"},
                  {"elsevier", "Elsevier"},
                  {"slide", "A slide"}}}};
    }

    /// The roles that the dimensions get, if the figure can be read.
    std::optional<Plot> plotOf(const Node& value) const {
        if (!known_ || !value.has("kind") || !figureKind(value.text("kind")).hasRuns())
            return std::nullopt;
        const Node tree =
            Node::map({{"figure", value},
                       {"replications", Node::scalar(static_cast<double>(design_.replications))}});
        Problems problems;
        Reporter reporter(tree, "", problems);
        const Node settings = validateAt(figureParameter(), tree, {"figure"}, reporter);
        if (hasErrors(problems))
            return std::nullopt;
        Plot plot = readPlot(tree, {"figure"}, settings, *known_, Style(Node()), reporter);
        return hasErrors(problems) ? std::nullopt : std::optional(std::move(plot));
    }

    /// What each setting that a form opens with means if it is left out.
    std::map<std::string, std::string> automaticIn(const Parameter& declaration,
                                                   const Node& value) const {
        if (declaration.key == "table")
            return {
                {"rows", design_.axes.empty() ? "Automatic: Variant" : "Automatic: sweep, Variant"},
                {"columns", "Metrics alone"},
                {"relative_to", "No variant"},
                {"width", "Automatic: one if it fits"}};
        if (declaration.key == "style")
            return {{"order", "As in the scenario"}, {"labels", "Their own"}};
        std::map<std::string, std::string> texts{
            {"kind", "Several panels"},
            {"y",
             value.text("kind") == "cdf" ? "Response of each cloudlet" : "Choose what to show"},
            {"width", value.text("kind") == "system" ? "Automatic: two columns"
                                                     : "Automatic: one if it fits"}};
        if (declaration.key == "panel")
            return {{"kind", "Choose one"}, {"y", texts["y"]}};
        const std::optional<Plot> plot = plotOf(value);
        const auto name = [&](std::optional<std::size_t> dimension) -> std::string {
            if (!plot)
                return "Automatic";
            return "Automatic: " + (!dimension ? "none"
                                    : *dimension == plot->quantityDimension()
                                        ? "Metric"
                                        : plot->dimensions[*dimension].title);
        };
        texts["x"] = plot && plot->draws(Plot::Marks::Points) ? "Automatic: Cost"
                                                              : name(plot ? plot->x : std::nullopt);
        texts["series"] = name(plot ? plot->series : std::nullopt);
        texts["facet"] =
            name(plot && !plot->facets.empty() ? std::optional(plot->facets[0]) : std::nullopt);
        return texts;
    }

    /// An axis has no row of its own: its unit stands in the form, and the rest can be added.
    static void flatten(Parameter& axis, const Node& value, const Figure* drawn) {
        const Figure::Axis* shown = nullptr;
        if (drawn && !drawn->isEmpty()) {
            const Figure& plot = drawn->plots()[0];
            shown = axis.key == "y2_axis"                                ? &plot.y2
                    : axis.key == "y_axis" && !plot.cells.values.empty() ? &plot.cells.scale
                    : (axis.key == "x_axis") != plot.is_lying            ? &plot.x
                                                                         : &plot.y;
        }
        axis.is_required = axis.key != "y2_axis" || value.has("y2");
        const std::string unit = shown ? splitTitle(shown->title).second : "";
        for (Parameter& field : axis.fields) {
            field.label = axis.label.substr(0, axis.label.size() - 5) + " " + field.key;
            if (field.key == "log")
                field.label += " scale";
            if (field.isNumeric() && shown &&
                shown->factor != 1) // Its numbers are in the data's unit, not the drawn one.
                field.unit = shown->measure == Measure::Share ? "fraction" : "s";
            if (field.key != "unit")
                continue;
            std::vector<std::string> units = unitsLike(!shown                             ? "s"
                                                       : shown->measure == Measure::Money ? ""
                                                                                          : unit);
            if (!shown)
                units.insert(units.end(), {"percent", "fraction", "thousands"});
            list(field, asThemselves(units));
            if (shown && !shown->hidden && shown->categories.empty() && !units.empty())
                field.unset_text = value[axis.key].has("unit") || unit.empty()
                                       ? "Automatic"
                                       : "Automatic: " + unit;
        }
    }

    std::span<const Metric> recorded_;
    const Design& design_;
    const Dimensions* known_;
    Offers metrics_, dimensions_, levels_;
};

} // namespace

Parameter withOffers(Parameter declaration, const Node& value, const FigureContext& context) {
    FormMaker(value, context).fill(declaration, value, context.drawn);
    return declaration;
}

} // namespace lotka
