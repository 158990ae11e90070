#pragma once

#include "engine/sim/loop/agenda.hpp"
#include "engine/sim/loop/calendar.hpp"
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

    /// Begins a move. Returns why it could not, or nothing.
    std::string begin(const VmMove& move) {
        if (std::string obstacle = obstacleTo(move); !obstacle.empty())
            return obstacle;
        Vm& vm = state_.vms[move.vm];
        vm.target = move.host;
        placer_.reserve(vm.target, vm.id, vm);
        meters_.note(change::MoveBegan{vm});
        if (const double awake_s = state_.hosts.all()[vm.target].awake_s; awake_s > state_.now)
            schedule(vm, awake_s);
        else
            copy(vm);
        return {};
    }

    /// The VM stays where it is, and its target is freed. Nothing happens unless it is moving.
    /// Releasing a VM calls this.
    void abort(Vm& vm) {
        if (!vm.isMoving())
            return;
        agenda_.cancel(due_s_[vm.id], vm.id);
        const std::uint32_t target = std::exchange(vm.target, no_host);
        if (std::exchange(vm.is_copied, false))
            meters_.note(change::Receiving{target, -1});
        meters_.note(change::MoveEnded{vm, false});
        cpus_.shareOut(vm.host);
        placer_.vacate(target, vm);
    }

private:
    std::string obstacleTo(const VmMove& move) const {
        const std::span<const Host> hosts = state_.hosts.all();
        if (move.vm >= state_.vms.size() || !state_.vms[move.vm].isLeased())
            return "no such VM is leased";
        const Vm& vm = state_.vms[move.vm];
        if (move.host >= hosts.size())
            return "there is no such host";
        if (vm.isMoving())
            return "the VM is moving already";
        if (move.host == vm.host)
            return "the VM is there already";
        if (hosts[move.host].datacenter != vm.datacenter)
            return "the host is in another datacenter";
        return hosts[move.host].hasRoomFor(vm) ? "" : "the VM does not fit there";
    }

    [[gnu::noinline]] void proceed(double until_s) {
        while (agenda_.nextTime() <= until_s) {
            if (Vm& vm = state_.vms[agenda_.take()]; vm.is_copied)
                arrive(vm);
            else
                copy(vm);
        }
    }

    void copy(Vm& vm) {
        const std::span<const Host> hosts = state_.hosts.all();
        vm.is_copied = true;
        schedule(vm, state_.now + copySeconds(state_.scenario.migration, vm, hosts[vm.host],
                                              hosts[vm.target]));
        cpus_.shareOut(vm.host);
        meters_.note(change::Receiving{vm.target, 1});
    }

    void arrive(Vm& vm) {
        const std::uint32_t source = std::exchange(vm.host, std::exchange(vm.target, no_host));
        vm.is_copied = false;
        meters_.note(change::Receiving{vm.host, -1});
        meters_.note(change::MoveEnded{vm, true});
        cpus_.shareOut(source);
        cpus_.shareOut(vm.host);
        placer_.vacate(source, vm);
    }

    void schedule(const Vm& vm, double time_s) {
        due_s_[vm.id] = time_s;
        agenda_.add(time_s, vm.id);
    }

    RunState& state_;
    Meters& meters_;
    Placer& placer_;
    Cpus cpus_;
    Agenda agenda_;
    ById<double> due_s_; ///< By VM: the time of its entry in the agenda, while it moves.
};

} // namespace lotka
