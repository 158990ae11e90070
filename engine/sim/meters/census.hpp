#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Keeps one Totals: the whole cloud's or, for DatacenterCensus, a datacenter's.
class Census {
public:
    explicit Census(const MeterContext& context) : Census(context.state, context.state.totals) {}
    Census(const RunState& state, Totals& totals) : state_(state), totals_(totals) {
        totals.pools.resize(state.scenario.vms.size());
    }

    void on(const change::Entered& entered) {
        ++totals_.present;
        totals_.demand_pes += entered.demand.pes;
        totals_.arrival_sum_s += entered.arrival_s;
        totals_.unassigned_mi += entered.demand.nominalMi();
    }
    void on(const change::Left& left) {
        leave(state_.workload.arrival_s[left.demand.cloudlet], left.demand.pes);
        totals_.unassigned_mi -= left.demand.nominalMi();
    }
    void on(const change::Held& held) { totals_.held += held.more; }
    void on(const change::Assigned& assigned) {
        countBusy(assigned.vm, 1);
        totals_.unassigned_mi -= assigned.demand.nominalMi();
    }
    void on(const change::Unassigned& unassigned) {
        countBusy(unassigned.vm, -1);
        totals_.unassigned_mi += unassigned.demand.nominalMi();
    }
    void on(const change::Started& /*started*/) { ++totals_.running; }
    void on(const change::Interrupted& /*interrupted*/) { --totals_.running; }
    void on(const change::Completed& completed) {
        countBusy(completed.vm, -1);
        leave(completed.arrival_s, completed.pes);
        --totals_.running;
        ++totals_.completed;
        totals_.response_sum_s += completed.finish_s - completed.arrival_s;
    }
    void on(const change::Answered& answer) { totals_.response_sum_s += answer.back_s; }
    void on(const change::TurnedAway& /*ended*/) { ++totals_.turned_away; }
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
    void on(const change::VmChanged& changed);
    void on(const change::SparesChanged& pool) {
        totals_.pools[pool.group] += static_cast<std::size_t>(pool.more);
        totals_.spare += pool.more;
    }
    void on(const change::Scaled& /*scaled*/) { ++totals_.scaling_actions; }

    void sample(Sample& sample) const;
    void measure(Results& results) const;
    /// Used over leased MIPS-seconds, so far.
    double utilization() const;

private:
    void leave(double arrival_s, int pes) {
        --totals_.present;
        totals_.demand_pes -= pes;
        totals_.arrival_sum_s -= arrival_s;
    }
    /// The VM has just gained a cloudlet, or lost one.
    void countBusy(const Vm& vm, int sign) {
        const bool is_first_or_last = vm.cloudlets == (sign > 0 ? 1 : 0);
        if (vm.state == VmState::Ready)
            totals_.busy += sign * static_cast<std::int64_t>(is_first_or_last);
    }
    void countVm(const Vm& vm, VmState state, int sign);

    const RunState& state_;
    Totals& totals_;
};

} // namespace lotka
