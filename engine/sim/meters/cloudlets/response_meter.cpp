#include "engine/sim/meters/cloudlets/response_meter.hpp"

#include "engine/sim/estimates/bound.hpp"
#include "engine/sim/loop/calendar.hpp"
#include "engine/sim/meters/cloudlets/first_starts.hpp"

#include <bit>

namespace lotka {
namespace {

/// Work without a deadline that arrives in this last share of `duration_s` need not be done.
constexpr double excused_share = 0.1;

// The leading bits of a double make a logarithmic histogram, here with 32 bins to an octave.
constexpr int bin_shift = 47;
constexpr double least_binned_s = 0x1p-30;
constexpr double most_binned_s = 0x1p60;

constexpr std::uint64_t leadingBits(double value) {
    return std::bit_cast<std::uint64_t>(value) >> bin_shift;
}

/// Bins include their upper edge.
constexpr std::size_t binOf(double seconds) {
    const auto bits =
        std::bit_cast<std::uint64_t>(std::clamp(seconds, least_binned_s, most_binned_s));
    return ((bits - 1) >> bin_shift) + 1 - leadingBits(least_binned_s);
}

double upperEdge(std::size_t bin) {
    return std::bit_cast<double>((bin + leadingBits(least_binned_s)) << bin_shift);
}

} // namespace

ResponseMeter::ResponseMeter(const MeterContext& context)
    : Meter(context), breakdown_(context.state), workflows_(state_->workload),
      simple_from_s_(!state_->finishes_plainly || !state_->workload.runs.empty() ||
                             !breakdown_.isEmpty()
                         ? infinity
                         : state_->scenario.warmup_s),
      bound_s_(makespanBound(state_->scenario, state_->workload)),
      sequential_s_(sequentialSeconds(state_->scenario, state_->workload)),
      tally_(state_->mostOf(state_->workload.drawn)),
      histogram_(context.recording.samples > 0 ? binOf(most_binned_s) + 1 : 0) {}

void ResponseMeter::on(const change::Transition& passed) {
    if (!passed.is_first_start)
        return;
    if (passed.arrival_s >= simple_from_s_) [[likely]]
        tally_.wait_sum_s += state_->now - passed.arrival_s;
    else if (!state_->workload.isCall(passed.demand.cloudlet))
        countWait(passed.demand.cloudlet);
}

[[gnu::noinline]] void ResponseMeter::countWait(CloudletId started) {
    if (!counts(started))
        return;
    const double wait_s = state_->now - state_->workload.arrival_s[started];
    tally_.wait_sum_s += wait_s;
    breakdown_.countInGroups(started, [&](Tally& tally) { tally.wait_sum_s += wait_s; });
}

void ResponseMeter::addToHistogram(double response_s) {
    if (!histogram_.empty())
        ++histogram_[binOf(response_s)];
}

void ResponseMeter::on(const change::Ended& ended) {
    if (!ended.completed())
        return countLoss(ended);
    const double arrival_s = ended.arrival_s;
    const double now = state_->now;
    if (arrival_s < simple_from_s_) [[unlikely]]
        return countCompletion(ended);
    addToHistogram(now - arrival_s);
    tally_.complete(arrival_s, now);
    if (const double deadline_s = state_->workload.deadline_s[ended.cloudlet];
        deadline_s < infinity)
        tally_.judge(timelinessOf(now, arrival_s + deadline_s));
}

[[gnu::noinline]] void ResponseMeter::countCompletion(change::Ended ended) {
    const CloudletId cloudlet = ended.cloudlet;
    if (!counts(cloudlet))
        return;
    // A plain cloudlet's wait was counted as it started.
    const double uncounted_wait_s = state_->workload.isRequest(cloudlet) ? waitOfRequest(ended) : 0;
    const auto update = [&](Tally& tally) {
        tally.complete(ended.arrival_s, state_->now);
        tally.wait_sum_s += uncounted_wait_s;
        tally.out_sum_s += ended.out_s;
        tally.back_sum_s += ended.back_s;
    };
    addToHistogram(state_->now - ended.arrival_s);
    update(tally_);
    breakdown_.countInGroups(cloudlet, update);
    Tally* of_datacenter = breakdown_.ofDatacenter(ended.datacenter);
    if (of_datacenter) {
        update(*of_datacenter);
        of_datacenter->wait_sum_s += waitOf(*state_, cloudlet);
    }
    judge(cloudlet, timelinessOf(ended, *state_), of_datacenter);
}

[[gnu::noinline]] void ResponseMeter::countLoss(change::Ended ended) {
    const CloudletId cloudlet = ended.cloudlet;
    if (!counts(cloudlet))
        return;
    const Timeliness timeliness = timelinessOf(ended, *state_);
    const bool came_last = state_->workload.originOf(cloudlet) >= (1 - excused_share) * state_->now;
    const bool is_excused = timeliness == Timeliness::NoDeadline
                                ? ended.is_cut_off && came_last
                                : timeliness == Timeliness::Undecided;
    const auto update = [&](Tally& tally) {
        tally.turnAway(ended.status, ended.arrival_s, waitOf(*state_, cloudlet), is_excused);
    };
    update(tally_);
    breakdown_.countInGroups(cloudlet, update);
    judge(cloudlet, timeliness, nullptr);
}

void ResponseMeter::judge(CloudletId cloudlet, Timeliness own, Tally* of_datacenter) {
    const Workload& workload = state_->workload;
    const Timeliness timeliness = workflows_.settle(cloudlet, own);
    tally_.judge(timeliness);
    breakdown_.countInGroups(workload.isTask(cloudlet) ? workload.runOf(cloudlet).first : cloudlet,
                             [&](Tally& tally) { tally.judge(timeliness); });
    if (of_datacenter)
        of_datacenter->judge(timeliness);
}

void ResponseMeter::measure(Results& results) {
    const Workload& workload = state_->workload;
    tally_.measure(*state_, results.metrics);
    if (workload.sources.size() == 1)
        tally_.measure(
            *state_, results.sources.emplace_back(NamedMetrics{workload.sources[0].name}).metrics);
    breakdown_.measure(*state_, results);
    if (tally_.completed == std::ssize(workload) && !state_->has_calls)
        results.metrics.makespan_bound_s = bound_s_;
    if (results.metrics.makespan_bound_s > 0 && workload.size() == workload.drawn)
        results.metrics.speedup = sequential_s_ / results.metrics.makespan_s;
    if (results.metrics.arrived == 0 && workload.size() > 0 && !counts(0))
        results.warnings.emplace_back("warmup_s: every cloudlet arrived before it, so the metrics "
                                      "of cloudlets count nothing; lower it");
    double so_far = 0;
    for (std::size_t bin = 0; bin < histogram_.size(); ++bin) {
        so_far += histogram_[bin];
        if (histogram_[bin] > 0)
            results.distribution.push_back(
                {bin == 0 ? 0 : upperEdge(bin), so_far / static_cast<double>(tally_.completed)});
    }
}

} // namespace lotka
