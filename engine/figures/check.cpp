#include "engine/core/settings/validate.hpp"
#include "engine/figures/draw.hpp"
#include "engine/figures/grammar.hpp"
#include "engine/figures/plot.hpp"
#include "engine/figures/report_table.hpp"

#include <fmt/format.h>
#include <set>

namespace lotka {
namespace {

/// The stems of the files that results have, which no figure or table may take.
bool isReserved(const std::string& name, const Node& tree) {
    const auto makesRequests = [](const Node& source) {
        return source.has("service") || source.has("users") || source.has("client");
    };
    if (name == "services" || name == "requests") // Only a scenario that has them writes these.
        return tree.has("functions") ||
               std::ranges::any_of(tree["workload"].children, makesRequests);
    static const std::set<std::string> stems{"runs",
                                             "timeline",
                                             "decisions",
                                             "responses",
                                             "convergence",
                                             "pareto",
                                             "cloudlets",
                                             "failures",
                                             "timing",
                                             "summary",
                                             "comparison",
                                             "setup",
                                             "figures",
                                             "manifest",
                                             "migrations",
                                             "hosts",
                                             "tuned",
                                             "trials",
                                             "front",
                                             "accounts",
                                             "service_accounts",
                                             "late_accounts",
                                             "workflow_accounts",
                                             "answers",
                                             "service_timeline",
                                             "service_responses"};
    return stems.contains(name) || std::ranges::any_of(run_parts, [&](const Part& part) {
               return name + ".csv" == part.file;
           });
}

void checkName(const Node& tree, const Path& path, std::set<std::string>& taken,
               Reporter& reporter) {
    const Node& item = tree.at(path);
    const std::string name = lowercase(item.text("name"));
    if (!item.has("name"))
        return;
    if (!isFileStem(name))
        reporter.error(path + "name",
                       "it names files, here and in LaTeX, so use up to 100 letters, "
                       "digits, - and _ alone; set a label or a caption for the rest");
    else if (isReserved(name, tree))
        reporter.error(path + "name", name + " is the name of a file of results; choose another");
    else if (!taken.insert(name).second)
        reporter.error(path + "name",
                       "another figure or table writes files of this name; rename one");
}

void checkUnit(const Plot& plot, const Path& path, Reporter& reporter) {
    std::map<std::string, std::vector<Measured>> shown; // By axis.
    for (const Quantity& quantity : plot.quantities)
        if (plot.kind().takesY() && !plot.baseline)
            shown[plot.shows(Plot::Data::Distribution) ? "x_axis"
                  : quantity.on_y2                     ? "y2_axis"
                                                       : "y_axis"]
                .push_back({quantity.title, quantity.measure()});
    if (plot.x_metric)
        shown["x_axis"].push_back({plot.x_metric->title(), plot.x_metric->measure});
    else if (plot.shows(Plot::Data::Timeline))
        shown["x_axis"].push_back({"Time (s)", Measure::Time});
    for (const auto& [key, measured] : shown)
        if (const std::string& unit = plot.settings[key].text("unit");
            !unit.empty() && std::ranges::count(takersOf(unit, measured), true) == 0)
            reporter.error(path + key + "unit", unitRefusal(unit, measured[0]));
}

void checkFigure(const Node& tree, const Path& path, const Dimensions& dimensions,
                 const Style& style, Reporter& reporter) {
    const Node figure = validateAt(figureParameter(), tree, path, reporter);
    const std::string& width = figure.text("width");
    const std::vector<std::string> widths{"one-column", "two-columns", "slide"};
    if (const double inches = parseNumber(width).value_or(0);
        figure.has("width") && std::ranges::count(widths, width) == 0 &&
        (inches < 1.5 || inches > 20))
        reporter.error(path + "width",
                       fmt::format("{} is not a width; give 1.5 to 20 inches, or a name: {}",
                                   inQuotes(width), suggestion(width, widths)));
    const std::vector<Node>& panels = figure["panels"].children;
    for (std::size_t i = 0; i < std::max<std::size_t>(panels.size(), 1); ++i) {
        const Path at = panels.empty() ? path : path + "panels" + i;
        const Node& panel = panels.empty() ? figure : panels[i];
        if (!tree.at(at).has("kind"))
            reporter.error(at, "'kind' is missing; add one such as bars, lines or timeline");
        for (const char* key : {"x_axis", "y_axis", "y2_axis"})
            if (panel[key].numberOr("from", absent) >= panel[key].numberOr("to", absent))
                reporter.error(at + key, "its range is empty; make from smaller or to larger");
        if (panel.has("kind") && figureKind(panel.text("kind")).hasRuns())
            checkUnit(readPlot(tree, at, panel, dimensions, style, reporter), at, reporter);
    }
}

void listValues(const Node& node, std::vector<std::string>& values) {
    if (node.isScalar())
        values.push_back(node.value);
    for (const Node& child : node.children)
        listValues(child, values);
}

/// Warns of a label or an order for something that has no such name.
void checkLabels(const Node& tree, const Path& path, const Dimensions& dimensions,
                 Reporter& reporter) {
    if (tree.at(path).children.empty())
        return;
    std::vector<std::string> known = quantityNames(Plot::Data::Distribution, dimensions.recorded());
    std::ranges::copy(quantityNames(Plot::Data::Timeline, {}), std::back_inserter(known));
    for (const AccountKind& account : accountKinds())
        for (const AccountPart& part : account.parts)
            known.emplace_back(part.name);
    for (const Dimension& dimension : dimensions) {
        known.insert(known.end(), {dimension.key, dimension.name});
        std::ranges::copy(dimension.levels, std::back_inserter(known));
        std::ranges::copy(dimension.stems, std::back_inserter(known));
    }
    for (const Node& variant : tree["variants"].children)
        known.push_back(variant.text("name"));
    for (const Node& source : tree["workload"].children)
        listValues(source["category"], known);
    for (const Node& entry : tree.at(path).children) {
        const std::string& name = tree.at(path).isList() ? entry.value : entry.key;
        // A category is known only after a run, so only a near miss is reported.
        if (const std::string fix = suggestion(name, known);
            std::ranges::count(known, name) == 0 && fix.ends_with('?'))
            reporter.warn(path, fmt::format("nothing is named {}; {}", inQuotes(name), fix));
    }
}

std::vector<Node> panelsShowing(Plot::Data data, const Node& tree) {
    std::vector<Node> panels;
    for (const Node& figure : tree["figures"].children) {
        panels.push_back(figure);
        std::ranges::copy(figure["panels"].children, std::back_inserter(panels));
    }
    std::erase_if(panels, [&](const Node& panel) {
        return figureKind(lowercase(panel.text("kind"))).data != data;
    });
    return panels;
}

/// A place that cannot be read changes no result, so it is only warned of.
void checkPlaces(const Node& canvas, Reporter& reporter) {
    if (!canvas.isEmpty() && !canvas.isMap())
        return reporter.warn(
            {"canvas"}, "it is not a map from paths to places, so it has no effect; remove it");
    for (const Node& place : canvas.children)
        if (!Diagram::placeIn(place))
            reporter.warn({"canvas", place.key},
                          "a place is [x, y], within 10,000 of 0; correct it or remove it");
}

} // namespace

Problems checkPresentation(const Node& tree, const std::string& file,
                           const Dimensions& dimensions) {
    Problems problems;
    Reporter reporter(tree, file, problems);
    const Style style(tree, &reporter);
    checkLabels(tree, {"style", "labels"}, dimensions, reporter);
    checkLabels(tree, {"style", "order"}, dimensions, reporter);
    checkPlaces(tree["canvas"], reporter);
    NameReader limits(tree, dimensions, {"style", "limits"}, reporter);
    for (const Node& limit : tree["style"]["limits"].children)
        if (limits.metric({limit.key}, limit.key) && !parseNumber(limit.value))
            limits.error({limit.key}, "a limit is a number, in the metric's own unit; give one");
    std::set<std::string> taken;
    for (const std::string list : {"figures", "tables"}) {
        for (std::size_t i = 0; tree[list].isList() && i < tree[list].children.size(); ++i) {
            const Path path = Path{list} + i;
            if (!tree.at(path).isMap())
                continue;
            checkName(tree, path, taken, reporter);
            checkLabels(tree, path + "labels", dimensions, reporter);
            if (list == "figures")
                checkFigure(tree, path, dimensions, style, reporter);
            else
                checkTable(tree, path, dimensions, reporter);
        }
    }
    return problems;
}

Problems checkPresentation(const Study& study) {
    const Node& tree = study.tree;
    if (!tree.has("figures") && !tree.has("tables") && !tree.has("style") && !tree.has("canvas"))
        return {};
    return checkPresentation(tree, study.origin.file.string(), dimensionsOf(study));
}

std::size_t timelinesWanted(const Node& tree) {
    constexpr std::size_t most_in_band = 20;
    std::size_t wanted = 1;
    for (const Node& panel : panelsShowing(Plot::Data::Timeline, tree)) {
        if (isTrue(panel["band"]))
            wanted = std::max(wanted, most_in_band);
        wanted = std::max(wanted, 1 + static_cast<std::size_t>(std::clamp(
                                          panel["where"].numberOr("replication", 0), 0.0, 1e6)));
    }
    return wanted;
}

void keepWhatFiguresNeed(Study& study) {
    study.timelines = std::min(timelinesWanted(study.tree), study.design.replications);
    study.accounts = !panelsShowing(Plot::Data::Accounts, study.tree).empty();
}

} // namespace lotka
