#include "engine/figures/run/catalogue.hpp"

namespace lotka::figures {
namespace {

Figure demandFigure(const LiveRun& run, const RunView& view) {
    Figure figure = timedFigure(run, "VMs");
    if (!run.scenario->elasticity) {
        figure.note = "Turn on elasticity in the scenario's settings to see the demand.";
        return figure;
    }
    figure.y.whole = true;
    if (view.previous && view.previous->scenario->elasticity)
        figure.lines.push_back({"", overTime(view.previous->results, &Sample::supply_vms),
                                view.colour, Figure::Line::Style::Ghost, true});
    figure.lines.push_back({.name = "demand",
                            .points = overTime(run.results, &Sample::demand_vms),
                            .colour = faint,
                            .style = Figure::Line::Style::Area,
                            .steps = true});
    figure.lines.push_back({.name = "supply",
                            .points = overTime(run.results, &Sample::supply_vms),
                            .colour = view.colour,
                            .steps = true,
                            .is_lead = true});
    return figure;
}

bool hasDemand(const Scenario& scenario, const Results& /*results*/) {
    return scenario.elasticity.has_value();
}

} // namespace

RunFigure demand() {
    return RunFigure{"demand",  "Demand and supply", demandFigure, {"Scaling"},
                     hasDemand, hasDemand,           true}
        .splitting();
}

} // namespace lotka::figures
