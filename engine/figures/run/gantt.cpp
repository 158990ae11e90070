#include "engine/figures/run/catalogue.hpp"

#include "engine/core/cancel.hpp"
#include "engine/figures/run/vm_rows.hpp"

#include <set>

namespace lotka::figures {
namespace {

using Spans = std::vector<Figure::Span>;

/// Appends `row` to `spans` with each in a lane of the band from `top`. Past `most_lanes`,
/// overlapping spans merge, which bounds the work of drawing them.
void packLanes(Spans row, float top, float height, std::size_t most_lanes, Spans& spans) {
    std::ranges::stable_sort(row, {}, &Figure::Span::from);
    const std::size_t first = spans.size();
    std::vector<std::size_t> lasts;
    for (Figure::Span span : row) {
        auto lane = std::ranges::find_if(
            lasts, [&](std::size_t last) { return spans[last].to <= span.from; });
        if (lane == lasts.end() && lasts.size() == most_lanes) {
            Figure::Span& earliest = spans[std::ranges::min(
                lasts, {}, [&](std::size_t last) { return spans[last].to; })];
            earliest.to = std::max(earliest.to, span.to);
            continue;
        }
        if (lane == lasts.end())
            lane = lasts.emplace(lasts.end());
        *lane = spans.size();
        span.top = static_cast<float>(lane - lasts.begin());
        spans.push_back(span);
    }
    for (Figure::Span& span : std::span(spans).subspan(first)) {
        span.height = height / static_cast<float>(lasts.size());
        span.top = top + span.top * span.height;
    }
}

/// Each cloudlet's colour: by service, else by source, or with one source of workflows, whether it
/// is on a critical path.
std::vector<Colour> coloursOf(const Scenario& scenario, const Results& results, Figure& figure) {
    constexpr std::size_t last_colour = 7;
    std::vector<Colour> colours(results.cloudlets.size());
    const auto colourOf = [&](std::size_t i) {
        return static_cast<Colour>(std::min(i, last_colour));
    };
    const auto name = [&](const auto& parts, const char* others) {
        for (std::size_t i = 0; i < std::min(parts.size(), last_colour + 1); ++i)
            figure.span_names.emplace_back(
                i == last_colour && parts.size() > i + 1 ? others : parts[i].name, colourOf(i));
    };
    if (scenario.functions && scenario.services.size() > last_colour + 1)
        return colours;
    if (!scenario.services.empty()) {
        name(scenario.services, "other services");
        std::ranges::transform(results.cloudlets, colours.begin(), [&](const CloudletRecord& call) {
            return colourOf(scenario.operations[call.operation].service);
        });
        return colours;
    }
    if (scenario.workload.size() > 1) {
        name(scenario.workload, "other sources");
        for (const SourceRange& range : results.ranges)
            std::fill_n(colours.begin() + range.first, range.count,
                        colourOf(std::ranges::find(scenario.workload, range.name, &Source::name) -
                                 scenario.workload.begin()));
        return colours;
    }
    std::size_t first = 0;
    for (const auto& workflow : results.ranges[0].workflows) {
        figure.span_names = {{"task", 0}, {"critical path", 1}};
        for (const std::uint32_t task : workflow->critical_path)
            colours[first + task] = 1;
        first += workflow->tasks.size();
    }
    return colours;
}

/// A row for each VM, split into lanes where its cloudlets overlap.
Figure ganttFigure(const LiveRun& run, const RunView& view) {
    const std::stop_token& stop = view.stop;
    const LiveRun& whole = run.whole ? *run.whole : run;
    const Results& results = whole.results;
    Figure figure = timedFigure(run, "VM");
    if (results.cloudlets.empty()) {
        figure.note = run.isPartial() ? "It appears when the run ends."
                                      : "This chart is drawn for 1 to " +
                                            counted(LiveRun::most_recorded, "cloudlet") + ".";
        return figure;
    }
    const std::vector<Colour> colours = coloursOf(*whole.scenario, results, figure);
    constexpr std::size_t most_with_own_rows = 60; // Functions lease thousands, a few at a time.
    const bool has_cold_starts = whole.scenario->hasColdStarts();
    const VmRows rows_of_vms(run, has_cold_starts && results.leases.size() > most_with_own_rows);
    if (run.whole)
        figure.span_names = {{run.scenario->name, static_cast<Colour>(std::min(run.service, 7U))}};
    std::vector<Spans> work(1), data(1), boots;
    StopPoll poll(stop);
    const auto add = [&](std::vector<Spans>& rows, const Stint& stint, Colour colour) {
        poll();
        if (const std::optional<std::size_t> row = rows_of_vms.of(stint.vm)) {
            rows.resize(std::max(rows.size(), *row + 1));
            rows[*row].push_back({stint.from_s, stint.to_s, 0, 0, colour, stint.cloudlet});
        }
    };
    std::set<std::uint32_t> swapped;
    // Where sources or the critical path have the colours, a loss takes the ink.
    const Colour lost = figure.span_names.empty() ? 1 : ink;
    for (std::size_t i = 0; const Stint& stint : results.stints) {
        swapped.insert(stint.cloudlet);
        add(work, stint,
            std::ranges::binary_search(results.lost_stints, i++) ? lost : colours[stint.cloudlet]);
    }
    if (!results.lost_stints.empty()) {
        if (figure.span_names.empty())
            figure.span_names.emplace_back("cloudlet", 0);
        figure.span_names.emplace_back("lost attempt", lost);
    }
    for (std::uint32_t i = 0; i < results.cloudlets.size(); ++i)
        if (const CloudletRecord& record = results.cloudlets[i];
            (record.status == Status::Completed || isCall(record.kind)) &&
            !std::isnan(record.finish_s) && !swapped.contains(i))
            add(work, {i, record.vm, record.start_s, record.finish_s}, colours[i]);
    const auto has_booted = [](const Lease& lease) { return lease.ready_s > lease.leased_s; };
    if (has_cold_starts && std::ranges::any_of(results.leases, has_booted)) {
        const auto isFree = [&](Colour colour) {
            return std::ranges::count(figure.span_names, colour,
                                      &std::pair<std::string, Colour>::second) == 0;
        };
        const Colour cold = isFree(1) ? 1 : isFree(ink) ? ink : faint;
        for (const Lease& lease : results.leases)
            if (!whole.scenario->vms[lease.group].isTenant() && has_booted(lease))
                add(boots,
                    {UINT32_MAX, lease.vm, lease.leased_s,
                     std::min(lease.ready_s, lease.released_s)},
                    cold);
        if (figure.span_names.empty())
            figure.span_names.emplace_back("cloudlet", 0);
        figure.span_names.emplace_back("cold start", cold);
    }
    for (const Stint& transfer : results.transfers)
        add(data, transfer, faint);

    Spans spans;
    const float work_height = results.transfers.empty() ? 0.84F : 0.62F;
    data.resize(std::max({data.size(), work.size(), boots.size()}));
    work.resize(data.size());
    for (std::size_t vm = 0; vm < work.size(); ++vm) {
        throwIfStopped(stop);
        const float top = static_cast<float>(vm) - 0.42F;
        packLanes(std::move(work[vm]), top, work_height, 12, spans);
        packLanes(std::move(data[vm]), top + work_height + 0.03F, 0.19F, 1, spans);
    }
    // A boot is often less than a pixel long, so it is drawn over the work that follows it.
    for (std::size_t vm = 0; vm < boots.size(); ++vm)
        packLanes(std::move(boots[vm]), static_cast<float>(vm) - 0.42F, work_height, 1, spans);
    if (!results.transfers.empty())
        figure.span_names.emplace_back("data on its way", faint);
    figure.spans = std::make_shared<const Spans>(std::move(spans));
    figure.y = {.title = rows_of_vms.title(),
                .range = Range{-0.5, static_cast<double>(work.size()) - 0.5},
                .whole = true,
                .reversed = true};
    return figure;
}

} // namespace

RunFigure gantt() {
    return RunFigure{"gantt",           "Schedule",       ganttFigure, {"Schedule", "Workflow"},
                     RunFigure::always, RunFigure::always}
        .splitting();
}

} // namespace lotka::figures
