#include "engine/figures/run/catalogue.hpp"

#include "engine/core/limits.hpp"
#include "engine/figures/run/vm_rows.hpp"

namespace lotka::figures {
namespace {

std::vector<Point> loadOverTime(const Results& results, std::vector<float> LoadSample::*values,
                                std::size_t index) {
    std::vector<Point> points;
    for (const LoadSample& sample : results.loads)
        points.push_back({sample.time_s, (sample.*values)[index]});
    return points;
}

bool hasDatacenters(const Scenario& scenario, const Results& /*results*/) {
    return scenario.datacenters.size() > 1;
}

bool hasPower(const Scenario& /*scenario*/, const Results& results) {
    return !results.timeline.empty() && results.timeline[0].power_w >= 0;
}

/// A heat map, with a dot where a VM received a migration.
Figure vmLoadFigure(const LiveRun& run, const RunView& /*view*/) {
    const Results& results = (run.whole ? *run.whole : run).results;
    Figure figure = timedFigure(run, "VM");
    if (results.loads.size() < 2)
        return figure;
    const VmRows rows(run);
    const std::size_t vms = results.loads.back().vms.size();
    const std::size_t stride = results.loads.size() / 400 + 1;
    figure.cells = {{.title = "PEs asked per PE"},
                    (results.loads.size() - 1) / stride + 1,
                    results.loads[stride].time_s};
    for (VmId vm = 0; vm < vms; ++vm)
        for (std::size_t i = 0; rows.of(vm) && i < results.loads.size(); i += stride)
            figure.cells.values.push_back(
                vm < results.loads[i].vms.size() ? results.loads[i].vms[vm] : absent);
    const std::size_t shown = figure.cells.values.size() / figure.cells.columns;
    figure.y = {.title = rows.title(),
                .range = Range{-0.5, static_cast<double>(shown) - 0.5},
                .whole = true,
                .reversed = true};
    if (vms == limits::sampled_vms)
        figure.note = "The first " + counted(vms, "VM") + (run.whole ? " of the run." : ".");
    if (results.migrations.empty())
        return figure;
    const std::size_t every = results.migrations.size() / 2000 + 1;
    Figure::Dots& moves = figure.dots.emplace_back(Figure::Dots{
        every == 1 ? "migration received" : "one in " + counted(every, "migration") + " received",
        {},
        1,
        1.3});
    for (std::size_t i = 0; i < results.migrations.size(); i += every)
        if (const std::optional<std::size_t> row = rows.of(results.migrations[i].to))
            moves.dots.push_back({{results.migrations[i].time_s, static_cast<double>(*row)}});
    return figure;
}

Figure partitionFigure(const LiveRun& run, const RunView& /*view*/) {
    constexpr std::size_t most_drawn = 8;
    const std::vector<Datacenter>& datacenters = run.scenario->datacenters;
    Figure figure = timedFigure(run, "PEs asked per PE");
    if (datacenters.size() < 2 || run.results.loads.empty()) {
        figure.note = "Add a second datacenter to compare partitions.";
        return figure;
    }
    for (std::size_t i = 0; i < std::min(datacenters.size(), most_drawn); ++i)
        figure.lines.push_back({datacenters[i].name,
                                loadOverTime(run.results, &LoadSample::datacenters, i),
                                static_cast<Colour>(i)});
    if (datacenters.size() > most_drawn)
        figure.note = "The first " + counted(most_drawn, "datacenter") + ".";
    return figure;
}

Figure queueFigure(const LiveRun& run, const RunView& /*view*/) {
    Figure figure = timedFigure(run, "Cloudlets");
    figure.y.whole = true;
    const auto add = [&](const std::string& name, std::vector<Point> points) {
        if (std::ranges::any_of(points, [](Point point) { return point.y > 0; }))
            figure.lines.push_back(
                {name, std::move(points), static_cast<Colour>(figure.lines.size())});
    };
    for (std::size_t i = 0; i < run.results.queue_names.size(); ++i)
        add(run.results.queue_names[i], loadOverTime(run.results, &LoadSample::queues, i));
    if (run.whole)
        add("waiting to run", overTime(run.results, &Sample::waiting));
    add("waiting for calls", overTime(run.results, &Sample::calling));
    if (figure.lines.empty() && !run.isPartial())
        figure.note = "No cloudlet was waiting at any sample.";
    return figure;
}

Figure powerFigure(const LiveRun& run, const RunView& /*view*/) {
    Figure figure = timedFigure(run, "Power (W)");
    if (hasPower(*run.scenario, run.results))
        figure.lines.push_back(
            {.points = overTime(run.results, &Sample::power_w), .steps = true, .is_lead = true});
    else
        figure.note = "Give the hosts a power model to see what they draw.";
    return figure;
}

} // namespace

RunFigure vmLoad() {
    return RunFigure{"vm-load",    "Load on each VM", vmLoadFigure,
                     {"Schedule"}, RunFigure::always, RunFigure::always}
        .splitting();
}

RunFigure partitionLoad() {
    return {"partition-load", "Load on each datacenter",
            partitionFigure,  {"Schedule"},
            hasDatacenters,   hasDatacenters};
}

RunFigure queues() {
    return RunFigure{"queues",     "Queues",          queueFigure,
                     {"Schedule"}, RunFigure::always, RunFigure::always}
        .splitting();
}

RunFigure power() {
    return {"power", "Power", powerFigure, {"Datacenter"}, hasPower, hasPower, true};
}

} // namespace lotka::figures
