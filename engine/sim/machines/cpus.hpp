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
    void grant(Vm& vm, double speed_mips);
    /// Divides a shared host's CPU among the VMs that run on it. Each PE is capped at the host's
    /// speed, and if the sum exceeds the host, all are scaled alike.
    void shareOut(std::uint32_t number);

private:
    RunContext& run_;
    const Pools& pools_;
};

} // namespace lotka
