#pragma once

#include "engine/sim/cloudlets/lifecycle.hpp"
#include "engine/sim/functions/deadlock.hpp"

/// The two ways to close a run's books and get its results. Both end cloudlets in the books alone:
/// they stay on their VMs and in their queues, so the run itself cannot go on from these books.
namespace lotka {

/// Ends every cloudlet that has arrived and is not done, for no fault of its own.
inline Results cutOff(Books& books, const std::string& reason) {
    const RunState& state = books.state;
    Lifecycle lifecycle(books);
    warnOfDeadlock(state, books.results.warnings);
    for (CloudletId cloudlet = 0; cloudlet < state.workload.size() && !state.allEnded(); ++cloudlet)
        if (state.hasArrived(cloudlet) && !hasEnded(state.stateOf(cloudlet)))
            lifecycle.end(cloudlet, Status::Unfinished, lifecycle.numberOf(reason), true);
    if (state.is_open)
        books.results.accrued = books.meters.accrued();
    books.meters.measure(books.results);
    books.results.horizon_s = state.now;
    return std::move(books.results);
}

/// Ends the callers and the request that wait for a call which has just been given up.
inline void giveUpCallers(Books& books, CloudletId call) {
    const RunState& state = books.state;
    Lifecycle lifecycle(books);
    const std::span<const Service> services = state.scenario.services;
    const std::string cause = books.results.reasons[state.callOf(call).reason];
    const std::uint32_t reason = lifecycle.numberOf(
        services.empty() ? cause
                         : "a call to " + inQuotes(services[state.workload.service[call]].name) +
                               " never ran: " + cause);
    while (state.workload.isCall(call) && state.callOf(call).is_awaited &&
           !hasEnded(state.stateOf(call = state.callOf(call).caller)))
        lifecycle.end(call, Status::Unfinished, reason);
}

/// Ends every cloudlet that waits, as one that will never run.
inline Results giveUp(Books& books, const std::function<std::string(CloudletId)>& reasonOf) {
    const RunState& state = books.state;
    warnOfDeadlock(state, books.results.warnings);
    books.state.calls.running_loops = books.state.calls.open = 0;
    for (CloudletId cloudlet = 0; cloudlet < state.workload.size(); ++cloudlet)
        if (const CloudletState place = state.stateOf(cloudlet); isPresent(place))
            Lifecycle(books).endWithDescendants(cloudlet, Status::Unfinished,
                                                place == CloudletState::Held
                                                    ? "the admission policy never released it"
                                                    : reasonOf(cloudlet),
                                                [](CloudletId /*ending*/) {});
    for (const CloudletId call : std::exchange(books.state.calls.ended, {}))
        giveUpCallers(books, call);
    if (!state.allEnded())
        throw std::logic_error("the simulator lost track of a cloudlet");
    return cutOff(books, {});
}

} // namespace lotka
