#pragma once

#include "engine/core/limits.hpp"
#include "engine/sim/meters/cloudlets/deadlines.hpp"
#include "engine/sim/meters/meter_set.hpp"

#include "engine/workload/call_counts.hpp"

#include <ranges>
#include <unordered_map>

namespace lotka {

/// Records each cloudlet, with its stints, transfers and moves, if the run is small enough.
class CloudletLog : public Meter {
public:
    explicit CloudletLog(const MeterContext& context)
        : Meter(context), most_(context.recording.cloudlets) {
        const double expected =
            (most_ > 0 && state_->has_calls ? expectedCalls(state_->scenario) : 0) +
            static_cast<double>(state_->workload.size());
        is_on_ = most_ > 0 && expected <= static_cast<double>(most_);
        if (!is_on_)
            return;
        const Scenario& scenario = state_->scenario;
        for (const Datacenter& datacenter : scenario.datacenters)
            results_->datacenter_names.push_back(datacenter.name);
        for (const Operation& operation : scenario.operations)
            results_->operations.push_back(
                {operation.name, scenario.services[operation.service].name});
        results_->category_names = state_->workload.categories;
        results_->ranges = state_->workload.sources;
        results_->cloudlets = roomFor<CloudletRecord>(
            static_cast<std::size_t>(expected * (state_->has_calls ? 1.1 : 1)));
        results_->cloudlets.resize(state_->workload.drawn);
        for (CloudletId cloudlet = 0; cloudlet < state_->workload.drawn; ++cloudlet)
            fillRecord(cloudlet);
    }

    bool isOn() const { return is_on_; }

    void on(const change::Born& born) {
        const Workload& workload = state_->workload;
        if (state_->has_calls && workload.known > most_ && is_on_)
            giveUp();
        if (!is_on_)
            return;
        results_->cloudlets.emplace_back();
        fillRecord(born.cloudlet);
        std::vector<SourceRange>& ranges = results_->ranges;
        if (const std::uint32_t source = workload.source[born.cloudlet];
            std::exchange(last_born_source_, source) != source)
            ranges.push_back({workload.sources[source].name, workload.numberOf(born.cloudlet)});
        ++ranges.back().count;
    }

    void on(const change::Tried& tried) {
        if (const Call& call = state_->callOf(tried.call); is_on_ && call.isEntry())
            recordOf(call.request).tries = call.tries;
    }

    void on(const change::Answered& answered) {
        if (is_on_)
            recordOf(answered.call).is_critical = true;
    }

    void on(const change::Wasted& wasted) {
        if (is_on_ && wasted.is_unheard_answer)
            recordOf(wasted.call).is_unheard = true;
    }

    void on(const change::Transition& passed) {
        if (!is_on_)
            return;
        const CloudletId cloudlet = passed.demand.cloudlet;
        CloudletRecord& record = recordOf(cloudlet);
        if (passed.finishes())
            record.finish_s = state_->now;
        // A cloudlet that runs to its end in one go needs no stint beside its record.
        if (passed.from == CloudletState::Running &&
            (!passed.finishes() || state_->cloudlets.interruptions[cloudlet] > 0))
            endStint(cloudlet);
        if (!passed.starts())
            return;
        record.last_vm = passed.vm->id;
        record.attempts = state_->cloudlets.attempt[cloudlet];
        record.datacenter = passed.vm->datacenter;
        if (passed.is_first_start) {
            record.vm = passed.vm->id;
            record.start_s = state_->now;
            if (isCall(record.kind) && record.caller == record.request)
                noteFirstStart(results_->cloudlets[record.request]);
        } else {
            resumed_s_[cloudlet] = state_->now;
        }
    }

    void on(const change::CallEnded& call) { on(call.ended); }
    void on(const change::Ended& ended) {
        if (!is_on_)
            return;
        CloudletRecord& record = recordOf(ended.cloudlet);
        if (record.kind == CloudletKind::Request)
            record.datacenter = ended.datacenter;
        record.arrival_s = ended.arrival_s;
        record.answered_s = ended.completed() ? state_->now : absent;
        record.reason = ended.reason;
        record.status = ended.status;
        record.is_late = !isCall(record.kind) && timelinessOf(ended, *state_) == Timeliness::Late;
    }

    void on(const change::DataAwaited& awaited) {
        if (is_on_)
            results_->transfers.push_back({state_->workload.numberOf(awaited.cloudlet), awaited.vm,
                                           awaited.from_s, awaited.to_s});
    }

    void on(const change::WorkLost& lost) {
        if (!is_on_)
            return;
        // A caller whose VM is lost ended its stint as it finished, and may have kept none.
        std::vector<Stint>& stints = results_->stints;
        CloudletRecord& record = recordOf(lost.cloudlet);
        const double finish_s = std::exchange(record.finish_s, absent);
        const std::uint32_t number = state_->workload.numberOf(lost.cloudlet);
        if (!std::isnan(finish_s) && state_->cloudlets.interruptions[lost.cloudlet] == 1)
            stints.push_back({number, record.last_vm, record.start_s, finish_s});
        const auto last = static_cast<std::size_t>(
            stints.rend() -
            std::ranges::find(stints | std::views::reverse, number, &Stint::cloudlet) - 1);
        results_->lost_stints.insert(std::ranges::upper_bound(results_->lost_stints, last), last);
    }

    void on(const change::Moved& moved) {
        if (results_->migrations.size() < limits::logged_decisions)
            results_->migrations.push_back({state_->now, moved.from, moved.to});
    }

private:
    void fillRecord(CloudletId cloudlet) {
        const Workload& workload = state_->workload;
        CloudletRecord& record = recordOf(cloudlet);
        record = {.arrival_s = workload.arrival_s[cloudlet],
                  .kind = workload.kind[cloudlet],
                  .category = workload.category[cloudlet],
                  .length_mi = workload.length_mi[cloudlet],
                  .pes = workload.pes[cloudlet],
                  .due_s = workload.dueOf(cloudlet)};
        if (!isCall(record.kind))
            return;
        const Call& call = state_->callOf(cloudlet);
        record.due_s = workload.dueOf(call.request);
        record.tries = call.tries;
        record.request = workload.numberOf(call.request);
        record.caller = workload.numberOf(call.caller);
        record.operation = call.work().number;
    }

    /// A request starts with the first of its tries that does, unless it has ended by then.
    void noteFirstStart(CloudletRecord& request) const {
        if (request.status == Status::Expected && std::isnan(request.start_s))
            request.start_s = state_->now;
    }

    /// A run with calls has turned out to have too many, so it keeps none.
    void giveUp() {
        is_on_ = false;
        results_->cloudlets = {};
        results_->ranges = {};
        results_->times = results_->own_times = {};
        results_->stints = results_->transfers = {};
        results_->lost_stints = {};
    }

    CloudletRecord& recordOf(CloudletId cloudlet) {
        return results_->cloudlets[state_->workload.numberOf(cloudlet)];
    }

    void endStint(CloudletId cloudlet) {
        const CloudletRecord& record = recordOf(cloudlet);
        const auto resumed = resumed_s_.extract(cloudlet);
        results_->stints.push_back({state_->workload.numberOf(cloudlet), record.last_vm,
                                    resumed ? resumed.mapped() : record.start_s, state_->now});
    }

    std::size_t most_;
    bool is_on_;
    std::uint32_t last_born_source_ = UINT32_MAX;
    std::unordered_map<CloudletId, double> resumed_s_; ///< When interrupted cloudlets resumed.
};

} // namespace lotka
