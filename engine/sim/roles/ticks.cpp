#include "engine/sim/roles/ticks.hpp"

#include "engine/sim/estimates/run_length.hpp"

#include <fmt/format.h>

#include <bit>

namespace lotka {

Ticks::Ticks(const RunParts& parts)
    : parts_(parts), last_arrival_s_(parts.run.state.workload.lastArrival()) {
#define ROLE(...)
#define PERIODIC_ROLE(Interface, key, ...)                                                         \
    for (std::unique_ptr<PeriodicRole> & role : key##Roles(parts))                                 \
        tickers_.push_back({#key, std::move(role)});
#include "engine/model/roles.inc"
    findNext();
}

void Ticks::start() {
    for (const Ticker& ticker : tickers_)
        if (ticker.role->wakeAt() <= 0)
            ticker.role->act();
    findNext();
}

void Ticks::findNext() {
    next_s_ = infinity;
    for (const Ticker& ticker : tickers_)
        next_s_ = std::min(next_s_, ticker.nextTime());
}

[[gnu::noinline]] void Ticks::tick(double until_s) {
    const RunState& state = parts_.run.state;
    // Cloudlets of no length end first, and the roles then act in a further step at this time.
    if (state.isAtHorizon(until_s) || state.finishes.least() <= until_s || state.calls.hasNews())
        return;
    throwIfStopped(parts_.run.options.stop);
    parts_.run.heartbeat();
    for (Ticker& ticker : tickers_) {
        if (ticker.nextTime() > until_s)
            continue;
        refuseTooMany(ticker);
        ticker.ticks += ticker.nextTick() <= until_s ? 1 : 0;
        ticker.role->act();
    }
    findNext();
    parts_.brokers.followFleet();
    parts_.brokers.touchAll();
    parts_.brokers.advance(until_s);
}

/// Goes by a time that the run is sure to reach, so that the refusal comes at once.
void Ticks::refuseTooMany(const Ticker& ticker) const {
    const RunState& state = parts_.run.state;
    const double finish_s = state.finishes.least();
    double lasts_s = state.scenario.duration_s.value_or(
        std::max({state.now, last_arrival_s_, finish_s < infinity ? finish_s : 0}));
    if (ticker.ticks >= 1024 && std::has_single_bit(ticker.ticks))
        lasts_s = std::max(lasts_s, sureEnd(state));
    const double period_s = std::min(ticker.role->interval_s, ticker.role->wakePeriod());
    if (lasts_s / period_s <= limits::ticks)
        return;
    const Service* service =
        ticker.role->service ? &state.scenario.services[*ticker.role->service] : nullptr;
    const bool is_own = service && service->own_roles.contains(ticker.key);
    throw InputError({state.scenario.file},
                     fmt::format("{}policies.{}.{}: {}",
                                 is_own ? "services." + service->name + "." : "", ticker.key,
                                 period_s < ticker.role->interval_s ? "repeat_s" : "interval_s",
                                 tooManyTicks(period_s, lasts_s)));
}

std::optional<std::size_t> Ticks::chancesToAddVms() const {
    std::optional<std::size_t> chances;
    for (const Ticker& ticker : tickers_)
        if (ticker.role->addsVms())
            chances = chances.value_or(0) + ticker.ticks;
    return chances;
}

} // namespace lotka
