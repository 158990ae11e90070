#pragma once

#include "engine/sim/cloudlets/brokers.hpp"
#include "engine/sim/requests/call_tree.hpp"
#include "engine/sim/requests/retry_budget.hpp"
#include "engine/sim/requests/timers.hpp"

namespace lotka {

/// Takes each request through its tries, and each try through the calls of its operation.
///
/// A sender waits for one try at a time. If that times out or fails, the sender tries again while
/// its client allows, and then fails in turn. A try that is abandoned goes on, calls and all,
/// unless its client cancels it.
class Calls {
public:
    Calls(RunContext& run, CallTree& tree, Brokers& brokers, Deliveries& deliveries,
          Executor& executor);

    /// A request has arrived.
    void begin(CloudletId request);
    /// Ends a request as unfinished, and cancels its try.
    void cancelRequest(CloudletId request, const std::string& reason);
    /// Makes the callers on a VM that is being lost start again, and returns them. They are then
    /// `AtBroker`.
    std::vector<CloudletId> interruptCallers(Vm& vm);

    /// When the next latency, pause or timeout is over.
    double nextTimer() const { return std::min(delays_.nextTime(), timeouts_.nextTime()); }
    /// Acts on the calls that have worked or ended, and on the latencies and pauses that are over.
    /// Returns false if there were none.
    bool proceed(double until_s);
    bool hasTimeouts(double until_s) const { return timeouts_.nextTime() <= until_s; }
    void timeOut(double until_s);
    /// Drops the timers of calls that are over, so that those are no events.
    void tidy();

    /// The users whose requests have ended. The caller clears it.
    std::vector<std::uint32_t>& answeredUsers() { return answered_users_; }

private:
    /// What is kept for each CallGraph::Step.
    struct Sender {
        RetryBudget budget;
        std::uint32_t timeout_lane;
    };

    enum class Failure : std::uint8_t { Timeout, Rejection, Other };

    /// Makes and sends the next of the caller's calls, or answers if there is none.
    void callNext(CloudletId caller);
    /// Makes a try of `target`, for a request or a call, and sends it after any pause.
    void makeTry(CloudletId caller, const CallGraph::Step& step, const CallGraph::Target& target,
                 std::uint64_t key, std::uint32_t tries);
    void backOff(CloudletId call, double pause_s);
    void send(CloudletId call);
    void arrive(CloudletId call);
    void delay(CloudletId call, Call::Stage stage, std::uint32_t lane, double delay_s);
    void endDelay(CloudletId call);
    /// A call's cloudlet has ended, so its answer or its failure sets out.
    void answer(CloudletId call);
    /// That has reached its sender.
    void hear(CloudletId call);
    /// The sender has had no answer from a try, and has stopped waiting for it.
    void retryOrFail(CloudletId call, Failure failure);
    std::uint32_t reasonOf(const Call& call, Failure failure, bool is_budget_spent);
    void endRequest(CloudletId request);
    /// Stops waiting for the caller's calls, and cancels those whose client does that.
    void abandonCallees(CloudletId caller);
    void cancel(CloudletId call);

    RunContext& run_;
    RunState& state_;
    Lifecycle lifecycle_;
    CallTree& tree_;
    Brokers& brokers_;
    Deliveries& deliveries_;
    Executor& executor_;
    Timers delays_, timeouts_;
    std::vector<Sender> senders_;
    std::vector<std::uint32_t> latency_lanes_; ///< By operation.
    std::vector<std::uint32_t> answered_users_;
    /// The results of `reasonOf`, by target, the call's own reason, and its other arguments.
    std::map<std::tuple<std::uint32_t, std::uint32_t, Failure, bool>, std::uint32_t> reasons_;
};

} // namespace lotka
