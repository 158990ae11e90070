#include "engine/sim/requests/requests.hpp"

namespace lotka {

Requests::Requests(RunContext& run, Brokers& brokers, Deliveries& deliveries, Executor& executor)
    : state_(run.state), brokers_(brokers), trips_(deliveries.trips()) {
    if (!state_.has_calls)
        return;
    parts_ = std::make_unique<Parts>(run, brokers, deliveries, executor);
    findNext();
}

[[gnu::noinline, gnu::flatten]] void Requests::begin(CloudletId request) {
    parts_->calls.begin(request);
    next_s_ = std::min(next_s_, parts_->calls.nextTimer());
}

[[gnu::noinline]] void Requests::cancel(CloudletId request, const std::string& reason) {
    parts_->calls.cancelRequest(request, reason);
    findNext();
}

std::vector<CloudletId> Requests::interruptCallers(Vm& vm) {
    std::vector<CloudletId> callers = parts_->calls.interruptCallers(vm);
    findNext();
    return callers;
}

/// An answer at the instant of a timeout counts, even if it takes several steps at that instant, as
/// work of no length does. So timeouts wait for a second step in which nothing else has happened.
[[gnu::noinline, gnu::flatten]] void Requests::act(double until_s) {
    auto& [tree, calls, users] = *parts_;
    tree.recycle();
    brokers_.followFleet();
    const bool has_acted = calls.proceed(until_s);
    if (calls.hasTimeouts(until_s) && std::exchange(looked_s_, state_.now) == state_.now &&
        !has_acted && std::min(state_.finishes.least(), trips_.nextEvent()) > until_s) {
        calls.timeOut(until_s);
        calls.proceed(until_s);
    }
    while (users.proceed(until_s))
        calls.proceed(until_s);
    next_s_ = std::min(calls.nextTimer(), users.nextEvent());
}

void Requests::findNext() {
    parts_->calls.tidy();
    next_s_ = std::min(parts_->calls.nextTimer(), parts_->users.nextEvent());
}

} // namespace lotka
