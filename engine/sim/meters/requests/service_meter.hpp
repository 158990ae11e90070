#pragma once

#include "engine/sim/meters/meter_set.hpp"
#include "engine/sim/meters/requests/percentiles.hpp"
#include "engine/sim/meters/requests/rates.hpp"

namespace lotka {

/// The counts and times of each service's calls, for the requests that arrive after the warm-up. A
/// call's response lasts from its arrival at the service until its answer, and so includes the
/// calls that it makes. Its wait and its execution are those of its own work.
class ServiceMeter : public Meter {
public:
    static constexpr bool is_inlined = true;

    explicit ServiceMeter(const MeterContext& context)
        : Meter(context), services_(state_->services.size()),
          tries_(isOn() && context.recording.loads ? state_->calls.graph->targets() : 0) {}

    bool isOn() const { return !services_.empty() && state_->has_calls; }

    void on(const change::Tried& tried) {
        if (!tries_.empty())
            ++tries_[state_->callOf(tried.call).target->number];
    }

    void on(const change::TimedOut& late) {
        if (counts(late.call))
            ++accountOf(late.call).timeouts;
    }

    void on(const change::CallEnded& call) {
        const change::Ended& ended = call.ended;
        Sums& account = accountOf(ended.cloudlet);
        const double response_s = state_->now - ended.arrival_s;
        if (ended.completed()) {
            ++account.all_completed;
            account.all_heard += state_->callOf(ended.cloudlet).is_awaited ? 1 : 0;
            account.all_response_sum_s += response_s;
        }
        if (!counts(ended.cloudlet))
            return;
        account.first_arrival_s = std::min(account.first_arrival_s, ended.arrival_s);
        if (!ended.completed()) {
            ++(ended.status == Status::Rejected ? account.rejected : account.unfinished);
            return;
        }
        const double start_s = std::as_const(state_->first_start_s)[ended.cloudlet];
        ++account.completed;
        account.last_finish_s = state_->now;
        account.response_sum_s += response_s;
        account.wait_sum_s += start_s - ended.arrival_s;
        account.execution_sum_s += state_->callOf(ended.cloudlet).own_s;
        account.responses.add(response_s);
    }

    void sample(Sample& sample) const {
        sample.calling = 0;
        for (const RunState::OfService& service : state_->services)
            sample.calling += static_cast<double>(service.callers);
    }

    void sample(std::uint32_t service, Sample& sample) const {
        sample.calling = static_cast<double>(state_->services[service].callers);
        sample.tries = static_cast<double>(state_->services[service].born.cloudlets);
        sample.completed = services_[service].all_completed;
        sample.heard = services_[service].all_heard;
        sample.response_sum_s = services_[service].all_response_sum_s;
    }

    void measure(Results& results) const {
        for (std::size_t i = 0; i < services_.size(); ++i)
            write(services_[i], results.services[i].metrics);
        for (std::size_t i = 0; i < results.service_histories.size(); ++i) {
            ServiceHistory& history = results.service_histories[i];
            deriveRates(history.timeline, history.last_sample);
            history.distribution = services_[i].responses.distribution();
        }
        if (!tries_.empty())
            listFlows(results.call_flows);
    }

private:
    struct Sums {
        double completed = 0, rejected = 0, unfinished = 0, timeouts = 0;
        double first_arrival_s = infinity, last_finish_s = 0;
        double response_sum_s = 0, wait_sum_s = 0, execution_sum_s = 0;
        double all_completed = 0, all_heard = 0,
               all_response_sum_s = 0; ///< These include the warm-up.
        Percentiles responses;
    };

    bool counts(CloudletId call) const {
        return state_->callOf(call).origin_s >= state_->scenario.warmup_s;
    }
    Sums& accountOf(CloudletId call) { return services_[state_->workload.service[call]]; }

    void write(const Sums& account, Metrics& metrics) const {
        metrics.arrived = account.completed + account.rejected + account.unfinished;
        metrics.completed = account.completed;
        metrics.rejected = account.rejected;
        metrics.unfinished = account.unfinished;
        metrics.timeouts = account.timeouts;
        const double span_s = state_->cut_s ? *state_->cut_s - state_->scenario.warmup_s
                                            : account.last_finish_s - account.first_arrival_s;
        if (span_s > 0 && metrics.arrived > 0)
            metrics.throughput_per_s = account.completed / span_s;
        if (account.completed == 0)
            return;
        metrics.response_mean_s = account.response_sum_s / account.completed;
        metrics.response_p95_s = account.responses.at(95);
        metrics.response_p99_s = account.responses.at(99);
        metrics.wait_mean_s = account.wait_sum_s / account.completed;
        metrics.execution_mean_s = account.execution_sum_s / account.completed;
    }

    void listFlows(std::vector<CallFlow>& flows) const {
        const CallGraph& graph = *state_->calls.graph;
        const auto add = [&](const CallGraph::Step& step, std::uint32_t from, bool is_source) {
            for (const CallGraph::Target& target : step.targets)
                flows.push_back({from, is_source, target.work->service, tries_[target.number]});
        };
        for (std::uint32_t source = 0; source < state_->workload.sources.size(); ++source)
            add(graph.entryOf(source), source, true);
        for (const CallGraph::Work& work : graph.works())
            for (const CallGraph::Step& step : work.steps)
                add(step, work.service, false);
    }

    std::vector<Sums> services_;
    std::vector<double> tries_; ///< By `CallGraph::Target::number`; empty unless flows are kept.
};

} // namespace lotka
