#include "engine/figures/run/catalogue.hpp"
#include "engine/figures/system/service_facts.hpp"
#include "engine/figures/system/system_diagram.hpp"
#include "engine/model/shown_unit.hpp"

namespace lotka::figures {
namespace {

/// How fast a sum of the samples grows, in each of about 120 stretches.
std::vector<Point> rateOf(const Results& results, double Sample::*sum) {
    const std::vector<Sample>& timeline = results.timeline;
    const std::size_t stride = timeline.size() / 120 + 1;
    std::vector<Point> points;
    for (std::size_t i = stride; i < timeline.size(); i += stride)
        points.push_back(
            {timeline[i].time_s, (timeline[i].*sum - timeline[i - stride].*sum) /
                                     (timeline[i].time_s - timeline[i - stride].time_s)});
    return points;
}

Figure goodputFigure(const LiveRun& run, const RunView& view) {
    Figure figure = timedFigure(run, run.whole ? "Calls (1/s)" : "Requests (1/s)");
    if (!run.whole && !run.scenario->hasRequests()) {
        figure.note = "Give a source a client, users or a service to see its tries.";
        return figure;
    }
    if (view.previous)
        figure.lines.push_back(
            {"", rateOf(view.previous->results, &Sample::heard), 0, Figure::Line::Style::Ghost});
    figure.lines.push_back({"tries", rateOf(run.results, &Sample::tries), 1});
    figure.lines.push_back(
        {.name = "goodput", .points = rateOf(run.results, &Sample::heard), .is_lead = true});
    return figure;
}

Figure serviceVmsFigure(const LiveRun& run, const RunView& /*view*/) {
    constexpr std::size_t most_drawn = 8;
    Figure figure = timedFigure(run, "VMs");
    figure.y.whole = true;
    for (const ServiceHistory& history : run.results.service_histories) {
        if (figure.lines.size() == most_drawn) {
            figure.note = "The first " + counted(most_drawn, "service") + ".";
            break;
        }
        figure.lines.push_back({.name = history.name,
                                .points = overTime(history.timeline, leasedVms),
                                .colour = static_cast<Colour>(figure.lines.size()),
                                .steps = true});
    }
    if (run.scenario->services.empty())
        figure.note = "Add services to see the VMs of each.";
    return figure;
}

/// Each service's count is the mean of its VMs.
SystemFacts factsOfWholeRun(const LiveRun& run, const RunView& view) {
    SystemFacts facts = systemFacts(*run.scenario, &run, currencyOf(*view.tree), view.stop);
    for (const auto& [name, metrics] : run.results.services)
        if (const double mean = metrics.vm_seconds / run.results.horizon_s; mean > 0)
            facts.parts["services." + name].count = "× " + roundedText(std::round(10 * mean) / 10);
    return facts;
}

/// With the figures of the whole run or, during playback, of that moment.
Figure callGraphFigure(const LiveRun& run, const RunView& view) {
    if (!view.tree || run.scenario->statedServices().empty())
        return {.note = "Add services to see their calls."};
    const double time_s = run.isPartial() ? run.results.horizon_s : view.until_s;
    Figure figure = systemFigure(callDiagram(
        *view.tree, time_s < infinity ? serviceFactsAt(run, time_s) : factsOfWholeRun(run, view)));
    figure.title.clear();
    return figure;
}

bool hasServices(const Scenario& scenario, const Results& /*results*/) {
    return !scenario.statedServices().empty();
}

/// False if every request has one try that completes, as both lines of the figure of tries would
/// then be the arrivals.
bool hasFailedTries(const Scenario& scenario, const Results& results) {
    return scenario.hasClosedLoops() || results.metrics.timeouts > 0 ||
           results.metrics.tries_per_request > 1;
}

} // namespace

RunFigure callGraph() {
    return {"call-graph", "Calls between services", callGraphFigure, {"Services"},
            hasServices,  RunFigure::never,         false,           true};
}

RunFigure serviceVms() {
    return {"service-vms", "VMs of each service", serviceVmsFigure,
            {"Services"},  hasServices,           hasServices};
}

RunFigure goodput() {
    return RunFigure{
        "goodput",      "Tries and goodput", goodputFigure, {"Services", "Scaling", "Schedule"},
        hasFailedTries, hasFailedTries,      true}
        .splitting();
}

} // namespace lotka::figures
