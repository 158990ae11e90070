#pragma once

#include "engine/sim/requests/requests.hpp"

namespace lotka {

/// Adds cloudlets to an open run, and cancels them. At one instant the births come first.
class Interventions {
public:
    static constexpr EventKind event_kind{.is_stated = true, .is_work = true};

    Interventions(RunContext& run, Brokers& brokers, Requests& requests, Deliveries& deliveries)
        : run_(run), broker_(brokers.first()), requests_(requests), deliveries_(deliveries) {}

    // `time_s` must not be in the past. These throw InputError for other values out of range.
    CloudletId add(NewCloudlet cloudlet, double time_s) {
        const auto require = [](bool holds, const char* fault) {
            if (!holds)
                throw InputError({}, std::string("a cloudlet cannot be added: ").append(fault));
        };
        const Workload& workload = run_.state.workload;
        require(cloudlet.source < workload.sources.size(), "the scenario has no such source");
        require(cloudlet.length_mi >= 0 && cloudlet.length_mi <= limits::magnitude,
                "its length_mi must be from 0 to 1e15");
        require(cloudlet.pes >= 1 && cloudlet.deadline_s >= 0,
                "its pes must be at least 1, and its deadline_s at least 0");
        require(cloudlet.input_mb >= 0 && cloudlet.output_mb >= 0 &&
                    cloudlet.input_mb + cloudlet.output_mb <= limits::magnitude,
                "its input_mb and output_mb must be from 0 to 1e15");
        require(cloudlet.category < workload.categories.size(), "the run has no such category");
        require(workload.size() < limits::cloudlets, "the run is at its limit of cloudlets");
        const Scenario& scenario = run_.state.scenario;
        const Source& source = scenario.workload[cloudlet.source];
        cloudlet.kind = source.makesRequests() ? CloudletKind::Request : CloudletKind::Plain;
        cloudlet.service = source.operation ? scenario.operations[*source.operation].service : 0;
        const CloudletId born = Lifecycle(run_).extend();
        Lifecycle(run_).add(born, cloudlet, time_s);
        births_.add(time_s, born);
        return born;
    }

    void cancel(CloudletId cloudlet, double time_s) {
        if (cloudlet >= run_.state.workload.size())
            throw InputError({}, "there is no cloudlet " + std::to_string(cloudlet) + " to cancel");
        if (const RunState& state = run_.state;
            state.workload.isCall(cloudlet) ||
            (state.has_calls && cloudlet >= state.workload.drawn &&
             state.callOf(cloudlet).user != no_user))
            throw InputError({},
                             "a call, or a user's request, cannot be cancelled from outside; give "
                             "its client a timeout_s, and cancels: true");
        if (!hasEnded(run_.state.stateOf(cloudlet)))
            cancellations_.add(time_s, cloudlet);
    }

    /// How many births and cancellations have taken effect.
    std::size_t carriedOut() const { return carried_out_; }

    Pace pace() const { return run_.state.is_open ? Pace::Stepwise : Pace::Plain; }
    double nextEvent() const { return std::min(births_.nextTime(), cancellations_.nextTime()); }
    void advance(double until_s) {
        while (nextEvent() <= until_s) [[unlikely]]
            carryOutNext(until_s);
        // The cancellation of a cloudlet that has ended is no work for the run to wait for.
        while (!cancellations_.empty() && hasEnded(run_.state.stateOf(cancellations_.next())))
            cancellations_.take();
    }

private:
    [[gnu::noinline]] void carryOutNext(double until_s) {
        run_.heartbeat();
        if (births_.nextTime() <= until_s) {
            const CloudletId born = births_.take();
            ++carried_out_;
            if (run_.state.workload.isRequest(born))
                return requests_.begin(born);
            run_.state.born.add(run_.state.workload, born);
            return broker_.arrive(born);
        }
        const CloudletId cloudlet = cancellations_.take();
        if (const CloudletState state = run_.state.stateOf(cloudlet);
            state == CloudletState::Expected || hasEnded(state))
            return;
        ++carried_out_;
        if (run_.state.workload.isRequest(cloudlet))
            return requests_.cancel(cloudlet, "it was cancelled");
        broker_.withdraw(cloudlet);
        deliveries_.abandon(cloudlet, Status::Unfinished, "it was cancelled");
    }

    RunContext& run_;
    Broker& broker_; ///< That of plain cloudlets.
    Requests& requests_;
    Deliveries& deliveries_;
    Agenda births_, cancellations_;
    std::size_t carried_out_ = 0;
};

} // namespace lotka
