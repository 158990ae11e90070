#pragma once

#include "engine/sim/loop/calendar.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// The tenants' served share: the MI that they were granted, over those that they would have asked
/// for had each found a host at once and never been lost. It lowers the share of the cloudlets, so
/// it is listed after ResponseMeter.
class TenantMeter : public Meter {
public:
    using Meter::Meter;

    bool isOn() const { return state_->scenario.hasTenants(); }

    void on(const change::LoadChanged& changed) {
        accrue(state_->vms[changed.vm.original]);
        loads_[changed.vm.original].share = changed.vm.load;
    }

    void measure(Results& results) {
        for (const Vm& vm : state_->vms)
            if (vm.isTenant() && vm.original == vm.id)
                accrue(vm);
        results.metrics.tenant_share = share();
        results.metrics.served_share =
            std::fmin(results.metrics.served_share, results.metrics.tenant_share);
    }

private:
    struct Load {
        double share = 1; ///< The tenant's `Vm::load` since `since_s`.
        double since_s = 0;
    };

    double share() const {
        if (asked_mi_ > 0) {
            const double granted = state_->totals.tenant_mips.until(state_->now) / asked_mi_;
            return granted > 1 - 1e-9 ? 1 : granted;
        }
        if (any_has_stayed_)
            return 1;                     // Tenants that asked for nothing lacked nothing.
        return any_was_due_ ? 0 : absent; // Either none was through its boot, or none was due.
    }

    /// Brings `asked_mi_` up to now for the tenant that began as the VM `first`.
    void accrue(const Vm& first) {
        const VmGroup& group = *first.group;
        const bool started_on_time =
            first.state != VmState::Unleased && first.leased_s <= group.start_s * same_instant;
        // Its own boot is no shortfall, but the wait for its host to wake is.
        const double stay_from_s = group.start_s + (started_on_time ? first.boot_s : group.boot_s);
        any_was_due_ = any_was_due_ || group.start_s < state_->now;
        any_has_stayed_ = any_has_stayed_ || stay_from_s < state_->now;
        Load& load = loads_[first.id];
        const double from_s = std::max(stay_from_s, std::exchange(load.since_s, state_->now));
        const double to_s = std::min(stay_from_s + group.lifetime_s, state_->now);
        asked_mi_ += load.share * first.capacityMips() * std::max(0.0, to_s - from_s);
    }

    ById<Load> loads_; ///< By `Vm::original`.
    double asked_mi_ = 0;
    bool any_was_due_ = false, any_has_stayed_ = false;
};

} // namespace lotka
