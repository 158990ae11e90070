#include "engine/sim/meters/census.hpp"

namespace lotka {

void Census::on(const change::VmChanged& changed) {
    const Vm& vm = changed.vm;
    if (changed.from == VmState::Unleased)
        totals_.leased_mips.add(state_.now, vm.capacityMips());
    if (vm.state == VmState::Released)
        totals_.leased_mips.add(state_.now, -vm.capacityMips());
    countVm(vm, changed.from, -1);
    countVm(vm, vm.state, 1);
}

void Census::countVm(const Vm& vm, VmState state, int sign) {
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
    sample.vms =
        static_cast<double>(totals_.ready + totals_.booting + totals_.draining + totals_.tenants);
    sample.booting = static_cast<double>(totals_.booting);
    sample.draining = static_cast<double>(totals_.draining);
    sample.running = static_cast<double>(totals_.running);
    sample.waiting = static_cast<double>(totals_.present - totals_.running);
    if (sample.vms > 0)
        sample.utilization = std::clamp((totals_.used_mips.value() + totals_.tenant_mips.value()) /
                                            totals_.leased_mips.value(),
                                        0.0, 1.0);
    sample.completed = static_cast<double>(totals_.completed);
    sample.response_sum_s = totals_.response_sum_s;
}

double Census::utilization() const {
    const double leased = totals_.leased_mips.until(state_.now);
    const double used = totals_.used_mips.until(state_.now) + totals_.tenant_mips.until(state_.now);
    return leased > 0 ? std::clamp(used / leased, 0.0, 1.0) : absent;
}

void Census::measure(Results& results) const {
    results.metrics.utilization = utilization();
    results.metrics.scaling_actions = static_cast<double>(totals_.scaling_actions);
}

} // namespace lotka
