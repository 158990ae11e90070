#include "engine/figures/suggestions.hpp"

#include "engine/figures/run/catalogue.hpp"
#include "engine/study/friedman.hpp"
#include "engine/study/headlines.hpp"

namespace lotka {
namespace {

using Scope = Suggestion::Scope;

/// "2-min-min": the number keeps names apart, and the rest is safe in any file system and in LaTeX.
std::string slugOf(std::size_t number, const std::string& title) {
    std::string slug = std::to_string(number + 1) + "-";
    for (const char letter : lowercase(title.substr(0, 40))) {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9'))
            slug += letter;
        else if (!slug.ends_with('-'))
            slug += '-';
    }
    return slug.substr(0, slug.find_last_not_of('-') + 1);
}

Node declared(const std::vector<std::pair<std::string, std::string>>& entries) {
    Node figure = Node::map();
    for (const auto& [key, value] : entries)
        if (!value.empty())
            figure.set({key}, Node::scalar(value));
    return figure;
}

/// The cases to slice at, so that figures of this scope cover the study.
std::vector<std::size_t> slicesOf(Scope scope, const Design& design) {
    constexpr std::size_t most_points = 8; // A larger sweep is covered by its lines and heat maps.
    std::vector<std::size_t> slices{0};
    const std::size_t count = scope == Scope::Variant ? design.variants.size()
                              : scope == Scope::Point ? design.points()
                              : scope == Scope::Line  ? design.strideOf(0)
                                                      : 1;
    for (std::size_t i = 1; i < count && (scope == Scope::Variant || count <= most_points); ++i)
        slices.push_back(scope == Scope::Variant ? design.caseOf(i, 0) : i);
    return slices;
}

void addRunFigures(const StudyData& data, std::vector<Node>& figures) {
    const Design& design = data.design();
    for (std::size_t variant = 0; variant < design.variants.size(); ++variant) {
        const std::size_t i = design.caseOf(variant, 0);
        const Results* results = data.analysis().firstRun(i);
        const std::string suffix =
            design.variants.size() > 1 ? "-" + slugOf(variant, design.variants[variant]) : "";
        for (const RunFigure& kind :
             results ? runFigureCatalogue() : std::span<const RunFigure>()) {
            if (!kind.is_exported(data.study()->cases[i], *results))
                continue;
            figures.push_back(
                declared({{"name", "run-" + (kind.name + suffix)}, {"kind", kind.name}}));
            figures.back().set({"where"}, whereOf(design, i));
        }
    }
}

} // namespace

std::vector<const Metric*> tabulatedMetrics(const StudyData& data) {
    std::vector<const Metric*> found;
    for (const Node& table : data.tree()["tables"].children)
        for (const Node& name :
             table["metrics"].isList() ? table["metrics"].children : std::vector{table["metrics"]})
            for (const Metric* metric : data.analysis().metrics())
                if (metric->name == lowercase(name.value) && std::ranges::count(found, metric) == 0)
                    found.push_back(metric);
    return found;
}

Node whereOf(const Design& design, std::size_t case_index) {
    const std::vector<std::string> labels = design.labelsOf(case_index);
    Node where;
    if (design.variants.size() > 1)
        where.set({"variant"}, Node::scalar(labels[0]));
    for (std::size_t axis = 0; axis < design.axes.size(); ++axis)
        where.set({design.axes[axis].path}, Node::scalar(labels[axis + 1]));
    return where;
}

Node Suggestion::declare(const Design& design, const std::vector<const Metric*>& metrics,
                         std::size_t case_index) const {
    Node figure = Node::map(
        {{"name", Node::scalar(name + (per_metric ? "-" + std::string(metrics.at(0)->name) : ""))},
         {"kind", declaration["kind"]}});
    std::vector<Node> names;
    for (const Metric* metric : per_metric ? metrics : std::vector<const Metric*>())
        names.push_back(Node::scalar(std::string(metric->name)));
    figure.set({"y"}, names.size() > 1 ? Node::list(names) : names.empty() ? Node() : names[0]);
    for (const Node& entry : declaration.children)
        figure.set({entry.key}, entry);
    Node where = scope == Scope::Cases ? Node() : whereOf(design, case_index);
    if (scope != Scope::Variant)
        where.set({"variant"}, {});
    for (std::size_t axis = 0; axis < (scope == Scope::Variant ? 2
                                       : scope == Scope::Line  ? 1
                                                               : 0);
         ++axis)
        where.set({design.axes[axis].path}, {});
    figure.set({"where"}, where.children.empty() ? Node() : where);
    return figure;
}

std::vector<Suggestion> suggestionsFor(const Analysis& analysis) {
    const Design& design = analysis.design();
    const bool shows_all = design.cases() <= 40;
    const std::string axis = design.axes.empty() ? "" : design.axes[0].path;
    const auto has = [&](std::string_view name) {
        return std::ranges::count(analysis.metrics(), &metricNamed(name)) > 0;
    };
    std::vector<Suggestion> all;
    if (design.axes.size() >= 2)
        all.push_back({"Heat map", "heat", declared({{"kind", "heatmap"}}), true, Scope::Variant});
    if (!axis.empty() && areNumbers(design.axes[0].labels))
        all.push_back({"Sweep lines", "sweep", declared({{"kind", "lines"}}), true, Scope::Line});
    for (const auto& [title, kind] :
         {std::pair{"Means with 95% intervals", "bars"}, {"Boxes", "boxes"}})
        all.push_back({title, kind, declared({{"kind", kind}, {"x", shows_all ? axis : ""}}), true,
                       shows_all ? Scope::Cases : Scope::Point});
    all.push_back({"Response distribution", "response-distribution", declared({{"kind", "cdf"}}),
                   false, Scope::Point});
    all.push_back({"VMs over time", "timeline-vms", declared({{"kind", "timeline"}, {"y", "vms"}}),
                   false, Scope::Point});
    if (has("under_time")) {
        Node supply = declared({{"kind", "timeline"}});
        supply.set({"y"}, Node::list({Node::scalar("supply_vms"), Node::scalar("demand_vms")}));
        all.push_back({"Supply and demand", "timeline-supply", supply, false, Scope::Point});
    }
    all.push_back({"Cloudlets over time", "timeline-cloudlets",
                   declared({{"kind", "timeline"}, {"y", "cloudlets"}}), false, Scope::Point});
    if (const Results* first = analysis.firstRun(0);
        first && !first->services.empty() && first->services.size() <= 40) {
        all.push_back({"Utilization of each service", "service-utilization",
                       declared({{"kind", "bars"}, {"y", "utilization"}, {"x", "service"}}), false,
                       Scope::Point});
        if (first->services.size() <= 12)
            all.push_back({"VMs of each service", "service-timeline-vms",
                           declared({{"kind", "timeline"}, {"y", "vms"}, {"facet", "service"}}),
                           false, Scope::Point});
    }
    if (has("idle_gb_s"))
        all.push_back({"Cold starts against idle memory", "cold-starts-against-memory",
                       declared({{"kind", "scatter"},
                                 {"x", "idle_gb_s"},
                                 {"y", has("cold_start_rate_p75") ? "cold_start_rate_p75"
                                                                  : "cold_start_rate"}}),
                       false, Scope::Cases});
    if (has("timeouts"))
        all.push_back({"Goodput over time", "timeline-goodput",
                       declared({{"kind", "timeline"}, {"y", "goodput_per_s"}}), false,
                       Scope::Point});
    if (has("sla_violation_rate"))
        all.push_back({"Cost against SLA", "cost-against-sla",
                       declared({{"kind", "scatter"},
                                 {"x", has("cost") ? "cost" : "vm_seconds"},
                                 {"y", "sla_violation_rate"}}),
                       false, Scope::Cases});
    if (has("slav") && has("energy_kwh"))
        all.push_back({"Energy against SLAV", "energy-against-slav",
                       declared({{"kind", "scatter"}, {"x", "energy_kwh"}, {"y", "slav"}}), false,
                       Scope::Cases});
    for (std::size_t i = 0; i < design.cases(); ++i) {
        if (const Results* results = analysis.firstRun(i);
            results && !results->search.convergence.empty()) {
            const Scope scope = design.points() <= 8 ? Scope::Cases : Scope::Point;
            all.push_back(
                {"Convergence", "convergence", declared({{"kind", "convergence"}}), false, scope});
            all.push_back(
                {"Pareto fronts", "pareto", declared({{"kind", "pareto"}}), false, scope});
            break;
        }
    }
    if (design.variants.size() >= least_ranked_variants) {
        if (design.points() >= least_ranked_blocks)
            all.push_back(
                {"Mean ranks", "ranks", declared({{"kind", "ranks"}}), true, Scope::Cases});
        else if (analysis.replications() >= least_ranked_blocks)
            all.push_back(
                {"Mean ranks", "ranks", declared({{"kind", "ranks"}}), true, Scope::Point});
    }
    return all;
}

std::vector<const Metric*> tellingMetrics(const Analysis& analysis, std::size_t most) {
    std::vector<const Metric*> metrics;
    const auto add = [&](const Metric* metric) {
        if (metric->name != "completed" && std::ranges::count(metrics, metric) == 0)
            metrics.push_back(metric);
    };
    const std::vector<const Metric*> of_summary = analysis.headlineMetrics();
    for (std::size_t i = 0; i < analysis.design().cases() && metrics.empty(); ++i)
        if (!analysis.runsOf(i).empty())
            std::ranges::for_each(headlinesOf(analysis.runsOf(i)[0]->results.metrics), add);
    // What plans are weighed by goes before what else a batch has.
    for (const char* name : {"energy_kwh", "cost"})
        if (const auto weighed = std::ranges::find(metrics, &metricNamed(name));
            weighed != metrics.end() && metrics[0]->name == "makespan_s")
            std::rotate(metrics.begin() + 1, weighed, weighed + 1);
    metrics.resize(std::min(metrics.size(), most > 3 ? most - 2 : most));
    // Any case may have left work undone.
    for (const Metric* metric : of_summary)
        if (isShareMetric(metric->name) ||
            (isOnScaleOfSearch(metric->name) && analysis.rescaledBy(*metric).empty()))
            add(metric);
    metrics.resize(std::min(metrics.size(), most));
    return metrics;
}

std::vector<Node> tellingFigures(const StudyData& data) {
    const Analysis& analysis = data.analysis();
    const Design& design = data.design();
    const std::vector<const Metric*> metrics = tellingMetrics(analysis, 3);
    const auto any = [&](double Metrics::*metric) {
        return std::ranges::any_of(data.results().runs,
                                   [&](const Run& run) { return run.results.metrics.*metric > 0; });
    };
    const bool has_searches = any(&Metrics::score);
    const std::map<std::string_view, bool> is_telling{
        {"response-distribution", !any(&Metrics::speedup) && design.variants.size() <= 8},
        {"timeline-vms", any(&Metrics::scaling_actions) && !any(&Metrics::over_time)},
        {"timeline-supply", true},
        {"service-utilization", true},
        {"cold-starts-against-memory", design.cases() > 1},
        {"timeline-goodput", any(&Metrics::timeouts)},
        {"cost-against-sla", design.cases() > 1 && any(&Metrics::sla_violation_rate)},
        {"energy-against-slav", design.cases() > 1},
        {"convergence", has_searches},
        {"pareto", any(&Metrics::hypervolume)},
        {"ranks", has_searches}};
    const Metric& score = metricNamed("score");
    const bool ranks_by_score =
        std::ranges::all_of(data.results().runs,
                            [](const Run& run) { return run.results.metrics.score > 0; }) &&
        analysis.rescaledBy(score).empty();
    std::vector<Node> figures;
    for (const Suggestion& kind :
         metrics.empty() ? std::vector<Suggestion>() : suggestionsFor(analysis)) {
        const auto telling = is_telling.find(kind.name);
        if (figures.empty() && kind.per_metric && design.cases() > 1 &&
            !is_telling.contains(kind.name))
            figures.push_back(kind.declare(design,
                                           design.axes.empty() || kind.scope != Scope::Cases
                                               ? metrics
                                               : std::vector{metrics[0]},
                                           0));
        else if (telling != is_telling.end() && telling->second)
            figures.push_back(kind.declare(
                design, {telling->first == "ranks" && ranks_by_score ? &score : metrics[0]}, 0));
    }
    return figures;
}

std::vector<Node> everyFigure(const StudyData& data) {
    const Design& design = data.design();
    std::vector<const Metric*> metrics = data.analysis().headlineMetrics();
    if (metrics.empty())
        return {};
    std::erase(metrics, &metricNamed("completed"));
    std::vector<Node> figures;
    for (const Suggestion& kind : suggestionsFor(data.analysis())) {
        const std::vector<std::size_t> slices = slicesOf(kind.scope, design);
        for (std::size_t i = 0; i < slices.size(); ++i) {
            const std::vector<std::string> labels = design.labelsOf(slices[i]);
            const std::string which = kind.scope == Scope::Variant
                                          ? labels[0]
                                          : joined({labels.begin() + 1, labels.end()});
            for (const Metric* metric :
                 kind.per_metric ? metrics : std::vector{allMetrics().data()}) {
                Node& figure = figures.emplace_back(kind.declare(design, {metric}, slices[i]));
                figure.set({"name"},
                           Node::scalar("compare-" + figure.text("name") +
                                        (slices.size() > 1 ? "-" + slugOf(i, which) : "")));
            }
        }
    }
    if (data.study() && !data.results().stopped)
        addRunFigures(data, figures);
    return figures;
}

} // namespace lotka
