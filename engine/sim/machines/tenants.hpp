#pragma once

#include "engine/sim/calendar.hpp"
#include "engine/sim/machines/cpus.hpp"
#include "engine/workload/loads/load_player.hpp"

namespace lotka {

/// Changes the loads of tenants. A load goes on whether or not its VM has a host, so that every
/// policy meets the same draws.
class Tenants {
public:
    static constexpr EventKind event_kind{.is_stated = true, .is_work = false};

    Tenants(RunContext& run, Cpus cpus);

    static Pace pace() { return Pace::Plain; }
    double nextEvent() const { return next_s_; }
    void advance(double until_s) {
        if (next_s_ <= until_s)
            changeLoads(until_s);
    }

private:
    struct Member {
        VmId vm;
        std::uint32_t player;
        std::uint32_t number; ///< Within its group.
    };

    void changeLoads(double until_s);
    void refuseTooMany() const;

    RunContext& run_;
    RunState& state_;
    Cpus cpus_;
    std::vector<LoadPlayer> players_;
    std::map<double, std::vector<Member>> due_; ///< Most loads change at the same few times.
    double next_s_ = infinity;
    std::size_t instants_ = 0; ///< Times at which loads have changed.
    std::vector<std::uint32_t> changed_hosts_;
    std::vector<bool> is_changed_; ///< By host.
};

} // namespace lotka
