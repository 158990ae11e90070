#include "app/pages/live/live_figures.hpp"

#include "engine/figures/suggestions.hpp"

namespace lotka {
namespace {

bool isInView(const RunFigure& kind, const std::string& view, const LiveRun& run) {
    return std::ranges::count(kind.views, view) > 0 && kind.is_shown(*run.scenario, run.results);
}

/// Up to four panels stand in one row, and more in two.
std::size_t columnsFor(std::size_t panels) {
    return panels > 4 ? (panels + 1) / 2 : panels;
}

/// A panel for each run, on the same axes.
Figure sideBySide(const RunFigure& kind, std::vector<NamedRun> runs, const RunView& view) {
    Figure figure{.name = kind.name, .title = kind.title, .columns = columnsFor(runs.size())};
    std::ranges::sort(runs, {}, &NamedRun::colour);
    Range time{0, 0};
    for (const NamedRun& run : runs) {
        Figure& panel = figure.panels.emplace_back(
            overlaid(kind, {run}, {.until_s = view.until_s, .stop = view.stop, .tree = view.tree}));
        panel.title = run.name;
        panel.x_group = panel.y_group = 1;
        time = unionOf(time, {0, run.run->results.horizon_s});
    }
    for (Figure& panel : figure.panels)
        if (panel.is_timed)
            panel.x.range = time;
    return figure;
}

/// The place of one of a run's decisions among those of `part`, if it is one of them.
Target decisionIn(const LiveRun& part, Target decision) {
    if (!decision || !part.whole)
        return decision;
    const std::vector<Decision>& all = part.whole->results.decisions;
    if (all.at(*decision).service != part.service)
        return std::nullopt;
    return std::ranges::count(std::span(all).first(*decision), part.service, &Decision::service);
}

} // namespace

std::vector<std::string> viewsOf(const LiveRun& run) {
    const auto shows = [&](const char* name) {
        return findRunFigure(name)->is_shown(*run.scenario, run.results);
    };
    std::vector<std::string> views;
    if (run.scenario->workload.empty())
        return shows("recorded") ? std::vector<std::string>{datacenter_view, "Recorded"}
                                 : std::vector<std::string>{datacenter_view};
    if (shows("workflow"))
        views.emplace_back("Workflow");
    if (shows("call-graph"))
        views.emplace_back(services_view);
    if (shows("cold-shares"))
        views.emplace_back(functions_view);
    if (shows("phase-plane"))
        views.emplace_back(scaling_view);
    views.insert(views.end(), {"Schedule", datacenter_view});
    for (const RunFigure& kind : runFigureCatalogue())
        for (const std::string& view : kind.views)
            if (view != scaling_view && view != "Workflow" && view != services_view &&
                view != functions_view && !(view == "Search" && views[0] == "Workflow") &&
                isInView(kind, view, run) && std::ranges::count(views, view) == 0)
                views.push_back(view);
    return views;
}

bool LiveFigures::splitsByService() const {
    return view == scaling_view && service.empty() && !is_side_by_side &&
           !runs[0].run->scenario->statedServices().empty();
}

std::vector<const RunFigure*> LiveFigures::kinds() const {
    if (splitsByService())
        return {findRunFigure("fleet"), findRunFigure("phase-plane")};
    const bool needs_service = service.empty() && !runs[0].run->scenario->services.empty();
    std::vector<const RunFigure*> shown;
    for (const RunFigure& kind : runFigureCatalogue())
        if (isInView(kind, view, *runs[0].run) &&
            !(needs_service && kind.by_service == RunFigure::ByService::Always))
            shown.push_back(&kind);
    if (is_side_by_side)
        std::ranges::stable_partition(shown,
                                      [](const RunFigure* kind) { return !kind->follows_time; });
    shown.resize(std::min<std::size_t>(shown.size(), is_side_by_side           ? 2
                                                     : view == datacenter_view ? 3
                                                                               : 6));
    return shown;
}

Figure LiveFigures::plotOf(const RunFigure& kind, const std::string& of_service,
                           const std::stop_token& stop) const {
    const auto partOf = [&](const std::shared_ptr<const LiveRun>& run) {
        return run && !of_service.empty() ? runOfService(run, of_service) : run;
    };
    std::vector<NamedRun> parts;
    for (const NamedRun& run : runs)
        if (auto part = partOf(run.run)) // Another variant may lack the service.
            parts.push_back({run.name, run.colour, std::move(part)});
    const std::shared_ptr<const LiveRun> before = partOf(previous);
    const RunView seen{before.get(), until_s,   decisionIn(*parts.at(0).run, decision), 0,
                       stop,         tree.get()};
    return is_side_by_side ? sideBySide(kind, parts, seen) : overlaid(kind, parts, seen);
}

Figure LiveFigures::panelsOfServices(const RunFigure& kind, const std::stop_token& stop) const {
    const std::vector<Service>& all = runs[0].run->scenario->services;
    const std::size_t count = std::min(all.size(), most_services);
    Figure figure{.name = kind.name, .title = kind.title, .columns = columnsFor(count)};
    for (const Service& each : std::span(all).first(count)) {
        Figure& panel = figure.panels.emplace_back(plotOf(kind, each.name, stop));
        panel.title = each.name;
        panel.x_group = panel.is_timed ? 1 : 0;
    }
    return figure;
}

Figure LiveFigures::make(const RunFigure& kind, const std::stop_token& stop) const {
    const std::string of_service = kind.by_service == RunFigure::ByService::Never ? "" : service;
    Figure figure =
        splitsByService() ? panelsOfServices(kind, stop) : plotOf(kind, of_service, stop);
    showInUsualUnits(figure);
    Node own = where;
    if (!is_side_by_side && !kind.overlays && own["variant"].isList())
        own.set({"variant"}, Node::scalar(runs[0].name));
    if (!of_service.empty())
        own.set({"service"}, Node::scalar(of_service));
    // Unless it names one, a figure of searches is of every replication.
    if (const std::string_view name = kind.name; name == "convergence" || name == "pareto")
        own.set({"replication"}, Node::scalar(static_cast<double>(runs[0].run->replication)));
    figure.declaration = Node::map({{"kind", Node::scalar(kind.name)},
                                    {"facet", is_side_by_side     ? Node::scalar("variant")
                                              : splitsByService() ? Node::scalar("service")
                                                                  : Node()},
                                    {"where", own.children.empty() ? Node() : own}});
    return figure;
}

} // namespace lotka
