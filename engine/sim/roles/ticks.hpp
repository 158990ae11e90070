#pragma once

#include "engine/sim/roles/periodic_role.hpp"

namespace lotka {

/// Lets each periodic role act at its interval, and then offers waiting cloudlets again.
class Ticks {
public:
    static constexpr EventKind event_kind{.is_stated = true, .is_work = false};

    explicit Ticks(const RunParts& parts);

    /// Runs the roles that wake at time 0, before any arrival.
    void start();

    static Pace pace() { return Pace::Plain; }
    double nextEvent() const { return next_s_; }
    void advance(double until_s) {
        if (next_s_ <= until_s)
            tick(until_s);
    }

    /// How often the roles that can add VMs have acted; nothing if there is no such role.
    std::optional<std::size_t> chancesToAddVms() const;

private:
    struct Ticker {
        const char* key;
        std::unique_ptr<PeriodicRole> role;
        std::size_t ticks = 0;

        double nextTick() const { return static_cast<double>(ticks + 1) * role->interval_s; }
        double nextTime() const { return std::min(nextTick(), role->wakeAt()); }
    };

    void tick(double until_s);
    void refuseTooMany(const Ticker& ticker) const;
    void findNext();

    RunParts parts_;
    std::vector<Ticker> tickers_;
    double last_arrival_s_;
    double next_s_ = infinity;
};

} // namespace lotka
