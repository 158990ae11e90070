#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// What became of the tenants that arrived after the warm-up: in all, and for each group.
class StreamMeter : public Meter {
public:
    using Meter::Meter;

    bool isOn() const { return state_->scenario.hasStreams(); }

    void on(const change::VmRejected& rejected) {
        if (rejected.stay.from_s < state_->scenario.warmup_s)
            return;
        ++whole_.rejected;
        ++groups_[rejected.group].rejected;
    }

    void accrue(Accrued& accrued) const { accrued.vms_rejected = whole_.rejected; }

    void measure(Results& results) {
        for (const Vm& vm : state_->vms) {
            if (!vm.group->stream || vm.original != vm.id)
                continue;
            const double from_s = state_->stayOf(vm).from_s;
            if (from_s < state_->scenario.warmup_s)
                continue;
            for (Sums* account : {&whole_, &groups_[state_->groupOf(vm)]}) {
                ++account->admitted;
                account->wait_s += std::max(
                    0.0, (vm.state == VmState::Unleased ? state_->now : vm.leased_s) - from_s);
            }
        }
        write(whole_, results.metrics);
        for (std::size_t i = 0; i < results.groups.size(); ++i)
            write(groups_[i], results.groups[i].metrics);
    }

private:
    struct Sums {
        double admitted = 0, rejected = 0, wait_s = 0;
    };

    static void write(const Sums& account, Metrics& metrics) {
        if (account.admitted + account.rejected > 0)
            metrics.vm_rejection_rate = account.rejected / (account.admitted + account.rejected);
        if (account.admitted > 0)
            metrics.vm_wait_mean_s = account.wait_s / account.admitted;
    }

    Sums whole_;
    ById<Sums> groups_;
};

} // namespace lotka
