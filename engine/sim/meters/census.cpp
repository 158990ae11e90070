#include "engine/sim/meters/census.hpp"

namespace lotka {

void Count::on(const change::VmChanged& changed) {
    const Vm& vm = changed.vm;
    if (changed.from == VmState::Unleased)
        totals_.leased_mips.add(state_.now, vm.capacityMips());
    if (vm.state == VmState::Released)
        totals_.leased_mips.add(state_.now, -vm.capacityMips());
    countVm(vm, changed.from, -1);
    countVm(vm, vm.state, 1);
}

void Count::countVm(const Vm& vm, VmState state, int sign) {
    if (vm.isTenant()) {
        totals_.tenants += state == VmState::Booting || state == VmState::Ready ? sign : 0;
    } else if (state == VmState::Booting) {
        totals_.booting += sign;
        totals_.booting_mips += sign * vm.capacityMips();
    } else if (state == VmState::Ready) {
        totals_.ready += sign;
        totals_.ready_pes += std::int64_t{sign} * vm.pes;
        totals_.busy += vm.isIdle() ? 0 : sign;
        totals_.ready_mips.add(state_.now, sign * vm.capacityMips());
    } else if (state == VmState::Draining) {
        totals_.draining += sign;
        totals_.draining_used_mips.add(state_.now, sign * vm.grantedMips());
    }
}

void Census::sample(Sample& sample) const {
    const Totals& totals = state_->totals;
    sample.vms =
        static_cast<double>(totals.ready + totals.booting + totals.draining + totals.tenants);
    sample.booting = static_cast<double>(totals.booting);
    sample.draining = static_cast<double>(totals.draining);
    sample.running = static_cast<double>(totals.running);
    sample.waiting = static_cast<double>(totals.present - totals.running);
    if (sample.vms > 0)
        sample.utilization = std::clamp((totals.used_mips.value() + totals.tenant_mips.value()) /
                                            totals.leased_mips.value(),
                                        0.0, 1.0);
    sample.completed = static_cast<double>(totals.completed);
    sample.response_sum_s = totals.response_sum_s;
}

double Count::utilization() const {
    const double leased = totals_.leased_mips.until(state_.now);
    const double used = totals_.used_mips.until(state_.now) + totals_.tenant_mips.until(state_.now);
    return leased > 0 ? std::clamp(used / leased, 0.0, 1.0) : absent;
}

void Census::measure(Results& results) const {
    results.metrics.utilization = Count(*state_, state_->totals).utilization();
    results.metrics.scaling_actions = static_cast<double>(state_->totals.scaling_actions);
}

} // namespace lotka
