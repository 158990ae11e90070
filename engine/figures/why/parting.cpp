// How the gap between two cases comes about in one replication.
#include "engine/core/parallel.hpp"
#include "engine/figures/style.hpp"
#include "engine/figures/why/gap.hpp"
#include "engine/figures/why/parts.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

struct Side {
    std::string name;
    std::shared_ptr<const LiveRun> run;
    Colour colour;
};

struct Parting {
    double time_s = infinity;
    std::string how;
};

/// The decisions that changed something. The failures in the log are none.
std::vector<const Decision*> changesIn(const Results& results) {
    std::vector<const Decision*> changes;
    for (const Decision& made : results.decisions)
        if (made.policy != "failure" && made.vms_before != made.vms_after)
            changes.push_back(&made);
    return changes;
}

std::string decisionText(const Side& side, const Decision* made, double time_s) {
    if (!made || made->time_s > time_s)
        return side.name + " does nothing";
    const std::vector<NamedMetrics>& services = side.run->results.services;
    const std::string where =
        made->service < services.size() ? " of " + inQuotes(services[made->service].name) : "";
    if (std::isnan(made->vms_after) || std::isnan(made->vms_before))
        return fmt::format("{}'s {} decides \"{}\"", side.name, made->policy, made->reason);
    return fmt::format("{} goes from {} to {}{}", side.name, roundedText(made->vms_before),
                       counted(static_cast<std::size_t>(made->vms_after), "VM"), where);
}

Parting firstOtherDecision(const std::array<Side, 2>& sides) {
    const std::vector<const Decision*> first = changesIn(sides[0].run->results);
    const std::vector<const Decision*> second = changesIn(sides[1].run->results);
    const auto [one, other] =
        std::ranges::mismatch(first, second, [](const Decision* a, const Decision* b) {
            return a->time_s == b->time_s && a->service == b->service &&
                   (std::isnan(a->vms_after) ? a->reason == b->reason
                                             : a->vms_after == b->vms_after);
        });
    const std::array made{one == first.end() ? nullptr : *one,
                          other == second.end() ? nullptr : *other};
    Parting parting;
    for (const Decision* each : made)
        parting.time_s = std::min(parting.time_s, each ? each->time_s : infinity);
    if (parting.time_s < infinity)
        parting.how = decisionText(sides[1], made[1], parting.time_s) + ", while " +
                      decisionText(sides[0], made[0], parting.time_s);
    return parting;
}

/// Calls have other numbers in each run, so only what was drawn before it is compared.
Parting firstOtherStart(const std::array<Side, 2>& sides) {
    const std::vector<CloudletRecord>& first = sides[0].run->results.cloudlets;
    const std::vector<CloudletRecord>& second = sides[1].run->results.cloudlets;
    Parting parting;
    std::size_t found = 0;
    for (std::size_t i = 0; i < std::min(first.size(), second.size()) && !isCall(first[i].kind);
         ++i) {
        const double time_s = std::fmin(first[i].start_s, second[i].start_s);
        if (time_s < parting.time_s &&
            (first[i].vm != second[i].vm || first[i].start_s != second[i].start_s)) {
            parting.time_s = time_s;
            found = i;
        }
    }
    if (parting.time_s == infinity)
        return parting;
    const auto startText = [&](const Side& side) {
        const Results& results = side.run->results;
        const CloudletRecord& record = results.cloudlets[found];
        return std::isnan(record.start_s)
                   ? "never under " + side.name
                   : fmt::format("{}at {} under {}",
                                 record.vm == no_vm ? "" : fmt::format("on VM {} ", record.vm),
                                 timeText(record.start_s, results.horizon_s), side.name);
    };
    parting.how = fmt::format("{} {} starts {}, and {}",
                              first[found].kind == CloudletKind::Request ? "request" : "cloudlet",
                              idOf(sourceOf(sides[0].run->results, found), found),
                              startText(sides[1]), startText(sides[0]));
    return parting;
}

Parting firstParting(const std::array<Side, 2>& sides, bool meet_same_draws) {
    const auto startingVms = [&](std::size_t side) {
        return static_cast<std::size_t>(
            std::ranges::count(sides.at(side).run->results.leases, 0.0, &Lease::leased_s));
    };
    if (startingVms(0) != startingVms(1))
        return {0, fmt::format("{} begins with {}, and {} with {}", sides[1].name,
                               counted(startingVms(1), "VM"), sides[0].name, startingVms(0))};
    if (!meet_same_draws)
        return {0, "they do not meet the same workload"};
    const Parting by_decision = firstOtherDecision(sides);
    const Parting by_start = firstOtherStart(sides);
    return by_start.time_s < by_decision.time_s ? by_start : by_decision;
}

/// The metrics of the run as if it were cut off at each of `steps` equal steps up to `until_s`.
std::vector<Metrics> metricsOverTime(const LiveRun& run, double until_s, std::size_t steps,
                                     const std::stop_token& stop) {
    Simulation again(*run.scenario, {.replication = run.replication, .stop = stop});
    std::vector<Metrics> all;
    for (std::size_t step = 1; step <= steps; ++step) {
        const double time_s = until_s * static_cast<double>(step) / static_cast<double>(steps);
        const bool has_ended = step == steps || time_s >= run.results.horizon_s;
        if (!has_ended)
            again.advance(time_s);
        all.push_back(has_ended ? run.results.metrics : again.measure().metrics);
    }
    return all;
}

Figure growthFigure(const std::array<Side, 2>& sides, const Metric& metric, double parted_s,
                    const std::string& currency, const std::stop_token& stop) {
    const double until_s =
        std::max(sides[0].run->results.horizon_s, sides[1].run->results.horizon_s);
    // Each measure copies the run's state.
    const auto steps = static_cast<std::size_t>(
        std::clamp(2e7 / std::fmax(sides[0].run->results.metrics.arrived, 1), 12.0, 48.0));
    const double step_s = until_s / static_cast<double>(steps);
    std::array<std::vector<Metrics>, 2> so_far;
    parallelFor(2, coreCount(), [&](std::size_t i) {
        so_far.at(i) = metricsOverTime(*sides.at(i).run, until_s, steps, stop);
    });
    Figure figure{.name = "gap-over-time",
                  .title = "The gap so far, and the load",
                  .x = {.title = "Time (s)", .range = Range{0, until_s}, .measure = Measure::Time},
                  .y = {.title = withUnit("Gap", metric.unit), .measure = metric.measure},
                  .y2 = {.title = "Arrivals (1/s)"},
                  .is_timed = true};
    Figure::Line gap{fmt::format("{}, {} less {}", metric.label, sides[1].name, sides[0].name),
                     {},
                     sides[1].colour};
    Figure::Line load{
        .name = "arrivals", .colour = faint, .style = Figure::Line::Style::Series, .on_y2 = true};
    for (std::size_t i = 0; i < steps; ++i) {
        const double time_s = step_s * static_cast<double>(i + 1);
        gap.points.push_back(
            {time_s, differenceOf(metric.of(so_far[0][i]), metric.of(so_far[1][i]))});
        if (time_s - step_s >= sides[0].run->scenario->warmup_s)
            load.points.push_back(
                {time_s - step_s / 2,
                 (so_far[0][i].arrived - (i > 0 ? so_far[0][i - 1].arrived : 0)) / step_s});
    }
    if (sides[0].run->results.metrics.arrived > 0)
        figure.lines.push_back(std::move(load));
    figure.lines.push_back(std::move(gap));
    if (parted_s > 0 && parted_s < infinity)
        figure.lines.push_back(uprightGuide("they part", parted_s));
    showInUsualUnit(figure.x, std::array{until_s}, currency);
    showInUsualUnit(figure.y, {}, currency);
    figure.note = fmt::format("Replication {}, as if both runs were cut off at each time.",
                              sides[0].run->replication);
    return figure;
}

} // namespace

Explanation gapOverTime(const StudyData& data, CasePair cases, AccountOf of,
                        const std::stop_token& stop) {
    const Design& design = data.design();
    const auto sideOf = [&](std::size_t case_index) {
        const std::size_t variant = design.variantOf(case_index);
        return Side{design.variants[variant], data.replay(case_index, 0, stop),
                    static_cast<Colour>(design.itemOf(variant))};
    };
    const std::array sides{sideOf(cases.baseline), sideOf(cases.other)};
    const Parting parting =
        firstParting(sides, data.analysis().arePaired(design.variantOf(cases.baseline),
                                                      design.variantOf(cases.other)));
    const std::string run = design.replications > 1 ? "In replication 0 they" : "They";
    Explanation made{
        parting.time_s == infinity
            ? run + " log the same decisions" +
                  (sides[0].run->results.cloudlets.empty() ? "." : ", and start all work alike.")
        : parting.time_s == 0 ? fmt::format("{} differ from the start: {}.", run, parting.how)
                              : fmt::format("{} first part at {}: {}.", run,
                                            timeText(parting.time_s, parting.time_s), parting.how),
        growthFigure(sides, metricBehind(of), parting.time_s, data.analysis().currency(), stop)};
    made.figure.caption = made.text;
    return made;
}

} // namespace lotka
