#pragma once

#include "engine/sim/requests/users.hpp"

namespace lotka {

/// The events of requests, their calls and their users. In a run without requests it holds nothing.
class Requests {
public:
    static constexpr EventKind event_kind{.is_stated = false, .is_work = true};

    Requests(RunContext& run, Brokers& brokers, Deliveries& deliveries, Executor& executor);

    // These are as in Calls.
    void begin(CloudletId request);
    void cancel(CloudletId request, const std::string& reason);
    std::vector<CloudletId> interruptCallers(Vm& vm);

    Pace pace() const { return parts_ ? Pace::Stepwise : Pace::Plain; }
    double nextEvent() const { return state_.calls.hasNews() ? state_.now : next_s_; }
    void advance(double until_s) {
        if (state_.calls.hasNews() || next_s_ <= until_s)
            act(until_s);
    }

private:
    struct Parts {
        Parts(RunContext& run, Brokers& brokers, Deliveries& deliveries, Executor& executor)
            : tree(run, deliveries), calls(run, tree, brokers, deliveries, executor),
              users(run, tree, calls) {}

        CallTree tree;
        Calls calls;
        Users users;
    };

    void act(double until_s);
    void findNext();

    const RunState& state_;
    Brokers& brokers_;
    const Trips& trips_;
    std::unique_ptr<Parts> parts_;
    double next_s_ = infinity;
    double looked_s_ = absent; ///< The time of the last step in which timeouts were due.
};

} // namespace lotka
