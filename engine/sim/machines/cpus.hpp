#pragma once

#include "engine/sim/machines/pools.hpp"

namespace lotka {

/// Decides how fast each VM runs. It holds no state, so each part may keep its own copy.
class Cpus {
public:
    Cpus(RunContext& run, const Pools& pools) : run_(run), pools_(pools) {}

    /// Call when the VM's cloudlets or speed have changed, and it uses `more_mips` than before.
    void publish(Vm& vm, double more_mips, Pace pace = Pace::Fast) {
        run_.state.finishes.set(vm.id, vm.processor.nextFinish());
        run_.meters.note(change::UseChanged{vm, more_mips}, pace);
        pools_.changed(vm);
    }
    /// From now each PE of the VM runs at `speed_mips`, which is above 0.
    void grant(Vm& vm, double speed_mips) {
        const double before_mips = vm.grantedMips();
        vm.speed_mips = speed_mips;
        vm.processor.changeRate(run_.state.now, vm.rate());
        const double more_mips = vm.grantedMips() - before_mips;
        publish(vm, more_mips);
        if (vm.state == VmState::Draining)
            run_.meters.note(change::DrainChanged{vm, more_mips});
    }

    /// Divides a shared host's CPU among the VMs that run on it. Each PE is capped at the host's
    /// speed, and if the sum exceeds the host, all are scaled alike; or where VMs state requests,
    /// each gets a share by its request, and what one does not need goes to the others.
    [[gnu::noinline]] void shareOut(std::uint32_t number) {
        RunState& state = run_.state;
        const Host& host = state.hosts.all()[number];
        const HostGroup& machine = *host.group;
        const auto runsHere = [&](const Vm& vm) { return vm.host == number && vm.busy_pes > 0; };
        const auto cappedMips = [&](const Vm& vm) {
            return std::min(vm.mips * vm.load, machine.mips);
        };

        change::HostShared shared{.host = number, .before = host.use};
        HostUse use;
        double capped_mips = 0;
        for (const VmId id : host.residents) {
            if (const Vm& vm = state.vms[id]; runsHere(vm)) {
                use.asked_mips += vm.askedMips();
                capped_mips += cappedMips(vm) * static_cast<double>(vm.busy_pes);
            }
        }
        constexpr double rounding = 1 + 1e-9; // as much as a reservation may be off by
        const double scale = capped_mips > machine.capacity.mips * rounding
                                 ? machine.capacity.mips / capped_mips
                                 : 1;
        use.is_short = use.asked_mips > std::min(capped_mips, machine.capacity.mips) * rounding;

        const bool weighs = scale < 1 && state.weighs_requests;
        const double level =
            weighs ? levelOf(host,
                             [&](const Vm& vm) {
                                 return runsHere(vm)
                                            ? cappedMips(vm) * static_cast<double>(vm.busy_pes)
                                            : 0;
                             })
                   : 0;

        double granted_mips = 0;
        for (const VmId id : host.residents) {
            Vm& vm = state.vms[id];
            if (!runsHere(vm))
                continue;
            const double speed_mips =
                (weighs ? std::min(cappedMips(vm), level * vm.needs.mips / vm.busy_pes)
                        : cappedMips(vm) * scale) *
                (vm.is_copied ? state.scenario.migration.speed : 1);
            if (vm.isTenant()) {
                vm.speed_mips = speed_mips;
                use.tenant_mips += vm.grantedMips();
            } else if (speed_mips != vm.speed_mips) {
                grant(vm, speed_mips);
            }
            granted_mips += vm.grantedMips();
            if (vm.is_copied)
                use.denied_mips += vm.askedMips() - vm.grantedMips();
        }
        if (use.is_short != host.use.is_short)
            state.short_hosts[host.datacenter].add(state.now, use.is_short ? 1 : -1);
        state.hosts.share(number, use, granted_mips);
        run_.meters.note(shared);
    }

private:
    /// The x at which a host is full, if each VM gets what it asks for, but at most x times its
    /// request. Each round settles the VMs that ask for less than that.
    double levelOf(const Host& host, const auto& askedBy) const {
        for (double level = 0;;) {
            double left_mips = host.group->capacity.mips, requests = 0;
            for (const VmId id : host.residents) {
                if (const Vm& vm = run_.state.vms[id]; askedBy(vm) <= level * vm.needs.mips)
                    left_mips -= askedBy(vm);
                else
                    requests += vm.needs.mips;
            }
            if (requests == 0 || left_mips / requests <= level)
                return level;
            level = left_mips / requests;
        }
    }
    RunContext& run_;
    const Pools& pools_;
};

} // namespace lotka
