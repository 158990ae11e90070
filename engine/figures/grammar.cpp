#include "engine/figures/grammar.hpp"

#include "engine/figures/kinds/figure_kind.hpp"
#include "engine/figures/lab_figures.hpp"

namespace lotka {
namespace {

using namespace declare;
using Names = std::vector<std::string>;

Names kindsThat(const std::function<bool(const FigureKind&)>& test) {
    Names kinds;
    for (const FigureKind& kind : figureKinds())
        if (test(kind))
            kinds.push_back(kind.name);
    return kinds;
}

Parameter forKinds(Parameter parameter, const Names& kinds) {
    return std::move(parameter).when("to " + joined(kinds), [kinds](const Node& figure) {
        return std::ranges::count(kinds, figure.text("kind")) > 0;
    });
}

/// For the kinds that list `key`, or else the parameter's own key.
Parameter forSome(Parameter parameter, std::string key = {}) {
    key = key.empty() ? parameter.key : key;
    return forKinds(std::move(parameter), kindsThat([&](const FigureKind& kind) {
                        return std::ranges::count(kind.keys, key) > 0;
                    }));
}

Parameter withResults(Parameter parameter) {
    return std::move(parameter).when("to a figure of results", [](const Node& figure) {
        return figure.has("kind") && figureKind(figure.text("kind")).hasRuns();
    });
}

Parameter withKind(Parameter parameter) {
    return std::move(parameter).when("without panels",
                                     [](const Node& figure) { return figure.has("kind"); });
}

Parameter names(const char* key, const char* help) {
    return list(key, help, text("", ""));
}

/// A choice that is made from the data if it is left out.
Parameter automatic(Parameter parameter) {
    parameter.fallback = {};
    return parameter;
}

Parameter axis(const char* key, const char* label, const char* help) {
    return group(key, help,
                 {text("title", "In place of the name of what it shows."),
                  text("unit", "Such as ms, min, h, fraction, kW or thousands. By default shares "
                               "are drawn in percent, and long times in hours."),
                  number("from", "Where it starts: in unit, or without one in the metric's own."),
                  number("to", "Where it ends: in unit, or without one in the metric's own."),
                  automatic(flag("log", false,
                                 "By default, if the values differ a hundredfold and are not bars. "
                                 "On a log axis, bars are drawn as dots.")),
                  automatic(flag("shared", true,
                                 "Whether the panels have one range. By default, unless that would "
                                 "flatten some."))})
        .labelled(label);
}

Parameter where() {
    return edits("where", "A variant, an axis, a part of a run or the replication, and the value "
                          "or values to keep.")
        .labelled("Only");
}

Parameter width() {
    return text("width", "one-column, two-columns, slide, or a number of inches.");
}

Parameter labels() {
    return edits("labels", "What to call a variant, metric, axis or value, here alone.");
}

Parameter relativeTo() {
    return text("relative_to", "A variant. Values become differences from it, in percent.");
}

Parameters panelFields() {
    const auto showing = [](FigureKind::Data data) {
        return kindsThat([=](const FigureKind& kind) { return kind.data == data; });
    };
    const Names kinds = kindsThat([](const FigureKind& /*kind*/) { return true; });
    const Names of_means = showing(FigureKind::Data::Means);
    const auto limit = [&](const char* key, const char* help) {
        return forKinds(edits(key, help), of_means).rare();
    };
    Names accounts;
    for (const AccountKind& account : accountKinds())
        accounts.emplace_back(account.name);
    Parameter lab = labParameter();
    lab.help = "The Lotka-Volterra system to draw.";
    return {
        automatic(choice("kind", kinds, "What to draw.")),
        forKinds(names("y", "A metric or several; for a timeline, its columns.").labelled("y"),
                 kindsThat(&FigureKind::takesY)),
        forKinds(
            text("x",
                 "variant, an axis of the sweep, source, category, datacenter, group, service or "
                 "metric. For a scatter, a metric.")
                .labelled("x"),
            kindsThat([](const FigureKind& kind) {
                return kind.marks != FigureKind::Marks::None &&
                       kind.marks != FigureKind::Marks::Ranks;
            })),
        forSome(choice("of", accounts,
                       "The account to stack: the time of all cloudlets, of the late ones or of "
                       "workflows, the cost, or the energy.")
                    .labelled("Account of")),
        withResults(text("series", "What colours tell apart, or a heat map's rows. As for x.")
                        .labelled("Colours by")),
        withResults(text("facet", "A panel for each of these. As for x.").labelled("Panels by")),
        forSome(relativeTo()),
        withResults(where()),
        withResults(names("split_by", "The axes of the sweep that it may show. Any other is held "
                                      "at the scenario's own value, or else at its first."))
            .rare(),
        forSome(flag("stacked", false, "The series on top of one another.")),
        forSome(automatic(flag("lying", false, "By default, if the labels are long."))
                    .labelled("Horizontal")),
        forSome(flag("values", false, "Writes each value on its bar or cell.")),
        forSome(flag("significance", false, "Marks what differs from the baseline with *.")),
        forSome(flag("front", false, "Joins the points that no other beats on both axes.")),
        forSome(flag("names", false, "Names each point.")),
        forSome(flag("band", false, "The mean and its 95% interval over up to 20 replications.")),
        forSome(seconds("window_s",
                        "Curves over time are means over windows of this length; 0 "
                        "draws every sample. By default, if they are too noisy to read.")
                    .labelled("Means over")
                    .atLeast(0))
            .rare(),
        forKinds(std::move(lab), showing(FigureKind::Data::Lab)),
        withKind(axis("x_axis", "x axis", "The axis of x.")),
        withKind(axis("y_axis", "y axis", "The axis of y, or a heat map's colours.")),
        forSome(names("y2", "As y, against a second axis.").labelled("Second y")).rare(),
        forSome(axis("y2_axis", "Second y axis", "The axis of y2."), "y2").rare(),
        withKind(
            list("guides", "Lines across the plot, in place of those at a limit or a deadline.",
                 group("guide", "",
                       {number("x", "In the unit of what x shows: seconds for time.").labelled("x"),
                        number("y", "In the metric's own unit: 0.01 for 1%.").labelled("y"),
                        text("label", "Its name in the legend.")})))
            .rare(),
        limit("at_most", "Metrics and their limits. A case with a higher mean is masked."),
        limit("at_least", "Metrics and their limits. A case with a lower mean is masked."),
        withKind(names("hide", "Series to leave out.")).rare(),
        text("title", "Above it. A paper's figure has its caption instead.").rare()};
}

} // namespace

const Parameter& figureParameter() {
    static const Parameter figure = group(
        "figure", "A figure to draw from the results.",
        Parameters{text("name", "Of its files.").required()} + panelFields() +
            Parameters{
                list("panels", "Several plots, lettered, with one legend.",
                     group("panel", "One of a figure's plots.", panelFields()))
                    .when("without a kind", [](const Node& given) { return !given.has("kind"); }),
                width(),
                number("height_in", "It grows if the labels need more.")
                    .labelled("Height")
                    .in("in")
                    .atLeast(0.8)
                    .atMost(14)
                    .rare(),
                integer("columns", "Panels side by side.").atLeast(1).atMost(12).rare(),
                text("note", "Below it.").rare(),
                text("caption", "In place of the suggested one.").rare(), labels().rare()});
    return figure;
}

const Parameter& tableParameter() {
    static const Parameter table = group(
        "table", "A table to make from the results.",
        {text("name", "Of its files.").required(),
         names("metrics", "A column for each.").required(),
         names("rows", "What has a row each. By default the axes of the sweep and the variant."),
         text("columns", "Repeats the metrics' columns for each of these, such as variant."),
         relativeTo(), where(), edits("units", "Metrics, and the unit to show each in."), labels(),
         flag("intervals", true, "Gives each mean its 95% interval."),
         flag("best", true, "Sets the best variant in bold."),
         flag("significance", true, "Marks what differs from the baseline with *."),
         automatic(choice("width", {"one-column", "two-columns"}, "By default, one if it fits.")),
         text("caption", "In place of the suggested one.").rare()});
    return table;
}

} // namespace lotka
