#pragma once

#include "engine/sim/agenda.hpp"
#include "engine/sim/calendar.hpp"
#include "engine/sim/machines/cpus.hpp"
#include "engine/sim/machines/placer.hpp"

namespace lotka {

/// Live migration. A moving VM is reserved on both hosts, and runs on the source until its RAM has
/// been copied. The copy begins once the target is awake.
class Migrations {
public:
    static constexpr EventKind event_kind{.is_stated = false, .is_work = false};

    Migrations(RunContext& run, Placer& placer, Cpus cpus)
        : state_(run.state), meters_(run.meters), placer_(placer), cpus_(cpus) {}

    static Pace pace() { return Pace::Plain; }
    double nextEvent() const { return agenda_.nextTime(); }
    void advance(double until_s) {
        if (agenda_.nextTime() <= until_s)
            proceed(until_s);
    }

    /// Returns why it could not, or nothing.
    std::string begin(const VmMove& move);
    /// The VM stays where it is, and its target is freed. Nothing happens unless it is moving.
    /// Releasing a VM calls this.
    void abort(Vm& vm);

private:
    std::string obstacleTo(const VmMove& move) const;
    void proceed(double until_s);
    void copy(Vm& vm);
    void arrive(Vm& vm);
    void schedule(const Vm& vm, double time_s);

    RunState& state_;
    Meters& meters_;
    Placer& placer_;
    Cpus cpus_;
    Agenda agenda_;
    ById<double> due_s_; ///< By VM: its entry in the agenda, while it moves.
};

} // namespace lotka
