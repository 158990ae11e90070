#pragma once

#include "engine/sim/cloudlets/lifecycle.hpp"

/// The two ways to close a run's books and get its results. Both end cloudlets in the books alone:
/// they stay on their VMs and in their queues, so the run itself cannot go on from these books.
namespace lotka {

/// Ends every cloudlet that has arrived and is not done, for no fault of its own.
inline Results cutOff(Books& books, const std::string& reason) {
    const RunState& state = books.state;
    for (CloudletId cloudlet = 0; cloudlet < state.workload.size() && !state.allEnded(); ++cloudlet)
        if (state.hasArrived(cloudlet) && !hasEnded(state.stateOf(cloudlet)))
            Lifecycle(books).end(cloudlet, Status::Unfinished, reason, true);
    if (state.is_open)
        books.results.accrued = books.meters.accrued();
    books.meters.measure(books.results);
    books.results.horizon_s = state.now;
    return std::move(books.results);
}

/// Ends every cloudlet that waits, as one that will never run.
inline Results giveUp(Books& books, const std::function<std::string(CloudletId)>& reasonOf) {
    const RunState& state = books.state;
    for (CloudletId cloudlet = 0; cloudlet < state.workload.size(); ++cloudlet)
        if (const CloudletState place = state.stateOf(cloudlet); isPresent(place))
            Lifecycle(books).endWithDescendants(cloudlet, Status::Unfinished,
                                                place == CloudletState::Held
                                                    ? "the admission policy never released it"
                                                    : reasonOf(cloudlet),
                                                [](CloudletId /*ending*/) {});
    if (!state.allEnded())
        throw std::logic_error("the simulator lost track of a cloudlet");
    return cutOff(books, {});
}

} // namespace lotka
