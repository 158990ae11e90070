#include "engine/sim/machines/cpus.hpp"

namespace lotka {

void Cpus::grant(Vm& vm, double speed_mips) {
    const double before_mips = vm.grantedMips();
    vm.speed_mips = speed_mips;
    vm.processor.changeRate(run_.state.now, vm.rate());
    const double more_mips = vm.grantedMips() - before_mips;
    publish(vm, more_mips);
    if (vm.state == VmState::Draining)
        run_.meters.note(change::DrainChanged{vm, more_mips});
}

[[gnu::noinline]] void Cpus::shareOut(std::uint32_t number) {
    RunState& state = run_.state;
    const Host& host = state.hosts.all()[number];
    const HostGroup& machine = *host.group;
    const auto runsHere = [&](const Vm& vm) { return vm.host == number && vm.busy_pes > 0; };
    const auto cappedMips = [&](const Vm& vm) { return std::min(vm.mips * vm.load, machine.mips); };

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
    const double scale =
        capped_mips > machine.capacity.mips * rounding ? machine.capacity.mips / capped_mips : 1;
    use.is_short = use.asked_mips > std::min(capped_mips, machine.capacity.mips) * rounding;

    double granted_mips = 0;
    for (const VmId id : host.residents) {
        Vm& vm = state.vms[id];
        if (!runsHere(vm))
            continue;
        const double speed_mips =
            cappedMips(vm) * scale * (vm.is_copied ? state.scenario.migration.speed : 1);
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
    state.hosts.share(number, use, granted_mips);
    run_.meters.note(shared);
}

} // namespace lotka
