#include "engine/sim/requests/call_tree.hpp"

#include <fmt/format.h>

namespace lotka {

[[gnu::noinline]] CloudletId CallTree::extend() {
    if (state_.workload.size() - state_.workload.drawn >= limits::open_calls)
        throw InputError(
            {state_.scenario.file},
            fmt::format("at t = {} s, the calls under way are past the limit of {}; "
                        "allow fewer retries, bound the queues with an admission policy, "
                        "or lower the load",
                        roundedText(state_.now), exactText(limits::open_calls)));
    return lifecycle_.extend();
}

[[gnu::noinline]] void CallTree::refuseTooMany() {
    const auto made = static_cast<std::size_t>(state_.calls.made);
    next_check_ = state_.workload.known + limits::calls_of_request;
    if (made >= limits::calls)
        throw InputError({state_.scenario.file},
                         "the run is past the limit of " + counted(limits::calls, "call") +
                             "; allow fewer retries, or shorten or scale the workload");
    if (made > limits::calls_of_request * (state_.calls.requests + 1))
        throw InputError(
            {state_.scenario.file},
            fmt::format("at t = {} s, retries have taken the requests past the limit of "
                        "{} each; allow fewer retries, or give them a retry_budget",
                        roundedText(state_.now), counted(limits::calls_of_request, "call")));
}

} // namespace lotka
