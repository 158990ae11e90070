#pragma once

#include "engine/sim/cloudlets/brokers.hpp"

namespace lotka {

/// Moves trips on, and hands each cloudlet that lands to its scheduler or, if it has one, its VM.
class NetworkEvents {
public:
    static constexpr EventKind event_kind{.is_stated = false, .is_work = true};

    NetworkEvents(RunContext& run, Brokers& brokers, Deliveries& deliveries)
        : run_(run), trips_(deliveries.trips()), brokers_(brokers), deliveries_(deliveries) {}

    Pace pace() const { return trips_.areOn() ? Pace::Stepwise : Pace::Plain; }
    double nextEvent() const { return trips_.nextEvent(); }
    void advance(double until_s) {
        while (trips_.nextEvent() <= until_s) [[unlikely]]
            moveNext();
    }

private:
    [[gnu::noinline]] void moveNext() {
        run_.heartbeat();
        const CloudletId cloudlet = trips_.moveNext();
        if (cloudlet == no_cloudlet)
            return;
        brokers_.followFleet();
        if (run_.state.stateOf(cloudlet) == CloudletState::Outbound)
            brokers_.of(cloudlet).handTo(trips_.datacenterOf(cloudlet), cloudlet);
        else
            deliveries_.landed(cloudlet);
    }

    RunContext& run_;
    Trips& trips_;
    Brokers& brokers_;
    Deliveries& deliveries_;
};

} // namespace lotka
