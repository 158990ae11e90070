#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Applies changes to one Totals: the whole cloud's, or a datacenter's.
class Count {
public:
    Count(const RunState& state, Totals& totals) : state_(state), totals_(totals) {}

    void enter(const Demand& demand, double arrival_s) {
        ++totals_.present;
        totals_.demand_pes += demand.pes;
        totals_.arrival_sum_s += arrival_s;
        totals_.unassigned_mi += demand.nominalMi();
    }
    /// A present cloudlet is gone without having run to its end.
    void leave(const Demand& demand, double arrival_s) {
        forget(demand, arrival_s);
        totals_.unassigned_mi -= demand.nominalMi();
    }

    void on(const change::Transition& passed) {
        if (passed.starts()) {
            ++totals_.running;
        } else if (passed.finishes()) {
            countBusy(*passed.vm, -1);
            forget(passed.demand, passed.arrival_s);
            --totals_.running;
            ++totals_.completed;
            totals_.response_sum_s += state_.now - passed.arrival_s;
        } else if (passed.to == CloudletState::AtBroker) {
            if (passed.from == CloudletState::Expected)
                enter(passed.demand, passed.arrival_s);
            totals_.running -= passed.from == CloudletState::Running ? 1 : 0;
        } else if (hasEnded(passed.to) && isPresent(passed.from)) {
            leave(passed.demand, passed.arrival_s);
        }
    }
    void on(const change::Ended& ended) {
        if (ended.back_s > 0)
            totals_.response_sum_s += ended.back_s;
    }
    void on(const change::Assigned& assigned) {
        countBusy(assigned.vm, 1);
        totals_.unassigned_mi -= assigned.demand.nominalMi();
    }
    void on(const change::Unassigned& unassigned) {
        countBusy(unassigned.vm, -1);
        totals_.unassigned_mi += unassigned.demand.nominalMi();
    }
    void on(const change::UseChanged& use) {
        // Exactly 0 when nothing runs, whatever the rounding.
        totals_.used_mips.set(state_.now,
                              totals_.running == 0 ? 0 : totals_.used_mips.value() + use.more_mips);
    }
    void on(const change::DrainChanged& use) {
        totals_.draining_used_mips.add(state_.now, use.more_mips);
    }
    void on(const change::HostShared& shared) {
        totals_.tenant_mips.add(state_.now, state_.hosts.all()[shared.host].use.tenant_mips -
                                                shared.before.tenant_mips);
    }

    void on(const change::VmChanged& changed) {
        const Vm& vm = changed.vm;
        if (changed.from == VmState::Unleased)
            totals_.leased_mips.add(state_.now, vm.capacityMips());
        if (vm.state == VmState::Released)
            totals_.leased_mips.add(state_.now, -vm.capacityMips());
        countVm(vm, changed.from, -1);
        countVm(vm, vm.state, 1);
    }

    void on(const change::SparesChanged& spares) {
        totals_.pools[spares.group] += static_cast<std::size_t>(spares.more);
        totals_.spare += spares.more;
    }
    void on(const change::Scaled& /*scaled*/) { ++totals_.scaling_actions; }

    /// Used over leased MIPS-seconds, so far.
    double utilization() const {
        const double leased = totals_.leased_mips.until(state_.now);
        const double used =
            totals_.used_mips.until(state_.now) + totals_.tenant_mips.until(state_.now);
        return leased > 0 ? std::clamp(used / leased, 0.0, 1.0) : absent;
    }

private:
    void forget(const Demand& demand, double arrival_s) {
        --totals_.present;
        totals_.demand_pes -= demand.pes;
        totals_.arrival_sum_s -= arrival_s;
    }
    /// The VM has just gained a cloudlet, or lost one.
    void countBusy(const Vm& vm, int sign) {
        const bool is_first_or_last = vm.cloudlets == (sign > 0 ? 1 : 0);
        if (vm.state == VmState::Ready)
            totals_.busy += sign * static_cast<std::int64_t>(is_first_or_last);
    }

    void countVm(const Vm& vm, VmState state, int sign) {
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

    const RunState& state_;
    Totals& totals_;
};

/// Keeps the Totals of the whole cloud.
class Census : public Meter {
public:
    explicit Census(const MeterContext& context) : Meter(context) {
        state_->totals.pools.resize(state_->scenario.vms.size());
    }

    template <class Change>
        requires requires(Count& count, const Change& change) { count.on(change); }
    void on(const Change& change) {
        Totals& totals = state_->totals;
        Count(*state_, totals).on(change);
        if constexpr (std::is_same_v<Change, change::Ended>)
            ++totals.ended;
        if constexpr (std::is_same_v<Change, change::Transition>) {
            // A cloudlet leaves `Held` only for the broker or its end.
            if (change.to == CloudletState::Held)
                ++totals.held;
            else if (change.to == CloudletState::AtBroker || hasEnded(change.to))
                totals.held -= change.from == CloudletState::Held ? 1 : 0;
        }
    }

    void sample(Sample& sample) const {
        const Totals& totals = state_->totals;
        sample.vms =
            static_cast<double>(totals.ready + totals.booting + totals.draining + totals.tenants);
        sample.booting = static_cast<double>(totals.booting);
        sample.draining = static_cast<double>(totals.draining);
        sample.running = static_cast<double>(totals.running);
        sample.waiting = static_cast<double>(totals.present - totals.running);
        if (sample.vms > 0)
            sample.utilization =
                std::clamp((totals.used_mips.value() + totals.tenant_mips.value()) /
                               totals.leased_mips.value(),
                           0.0, 1.0);
        sample.completed = static_cast<double>(totals.completed);
        sample.response_sum_s = totals.response_sum_s;
    }

    void measure(Results& results) const {
        results.metrics.utilization = Count(*state_, state_->totals).utilization();
        results.metrics.scaling_actions = static_cast<double>(state_->totals.scaling_actions);
    }
};

} // namespace lotka
