#pragma once

#include "engine/sim/cloudlets/broker.hpp"

namespace lotka {

/// Adds cloudlets to an open run, and cancels them. At one instant the births come first.
class Interventions {
public:
    static constexpr EventKind event_kind{.is_stated = true, .is_work = true};

    Interventions(RunContext& run, Broker& broker, Deliveries& deliveries)
        : run_(run), broker_(broker), deliveries_(deliveries) {}

    // `time_s` must not be in the past. These throw InputError for other values out of range.
    CloudletId add(const NewCloudlet& cloudlet, double time_s);
    void cancel(CloudletId cloudlet, double time_s);

    Pace pace() const { return run_.state.is_open ? Pace::Stepwise : Pace::Plain; }
    double nextEvent() const { return std::min(births_.nextTime(), cancellations_.nextTime()); }
    void advance(double until_s) {
        while (nextEvent() <= until_s) [[unlikely]]
            carryOutNext(until_s);
    }

private:
    void carryOutNext(double until_s);

    RunContext& run_;
    Broker& broker_;
    Deliveries& deliveries_;
    Agenda births_, cancellations_;
};

} // namespace lotka
