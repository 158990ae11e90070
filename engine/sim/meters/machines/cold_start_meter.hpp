#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Cold starts and idle memory: in all, and for each service. A start is cold if its VM was not yet
/// ready as the cloudlet arrived, whichever scaler leased it, so that all are measured alike.
class ColdStartMeter : public Meter {
public:
    static constexpr bool is_inlined = true;

    explicit ColdStartMeter(const MeterContext& context)
        : Meter(context), accounts_(isOn() ? std::max<std::size_t>(state_->services.size(), 1) : 0),
          starting_vms_(state_->scenario.startingVms()) {}

    bool isOn() const { return state_->scenario.hasColdStarts(); }

    void on(const change::Transition& passed) {
        if (!passed.is_first_start || originOf(passed.demand.cloudlet) < state_->scenario.warmup_s)
            return;
        const Vm& vm = *passed.vm;
        Sums& account = accounts_[vm.service];
        ++account.starts;
        // A VM that takes no time to boot is still new to the cloudlet that it was leased for.
        if (vm.ready_s > passed.arrival_s * same_instant ||
            (vm.id >= starting_vms_ && vm.leased_s >= passed.arrival_s))
            ++account.cold;
    }

    /// `measure` takes the last size for the whole lease, so the difference so far is added here.
    void on(const change::Resized& resized) {
        const Vm& vm = resized.vm;
        accounts_[vm.service].idle_mb_s +=
            (resized.before.needs.ram_mb - vm.needs.ram_mb) * idleSeconds(vm);
    }

    void measure(Results& results) {
        for (const Vm& vm : state_->vms)
            if (vm.state != VmState::Unleased && vm.service != no_service)
                accounts_[vm.service].idle_mb_s += vm.needs.ram_mb * idleSeconds(vm);
        Sums whole;
        std::vector<double> rates;
        for (std::size_t i = 0; const Sums& account : accounts_) {
            whole = {whole.starts + account.starts, whole.cold + account.cold,
                     whole.idle_mb_s + account.idle_mb_s};
            if (i < results.services.size())
                write(account, results.services[i++].metrics);
            if (account.starts > 0)
                rates.push_back(account.cold / account.starts);
        }
        write(whole, results.metrics);
        std::ranges::sort(rates);
        if (results.services.size() > 1 && !rates.empty())
            results.metrics.cold_start_rate_p75 = rates[(3 * rates.size() + 3) / 4 - 1];
    }

private:
    struct Sums {
        double starts = 0, cold = 0, idle_mb_s = 0;
    };

    double idleSeconds(const Vm& vm) const {
        return std::max(0.0, std::min(state_->now, vm.released_s) - vm.ready_s -
                                 std::as_const(state_->use_spans)[vm.id].busyUntil(state_->now));
    }

    double originOf(CloudletId cloudlet) const {
        return state_->workload.isCall(cloudlet) ? state_->callOf(cloudlet).origin_s
                                                 : state_->workload.originOf(cloudlet);
    }

    /// VMs that state no RAM would all have none idle, and tie.
    void write(const Sums& account, Metrics& metrics) const {
        metrics.cold_starts = account.cold;
        if (account.starts > 0)
            metrics.cold_start_rate = account.cold / account.starts;
        if (states_ram_)
            metrics.idle_gb_s = account.idle_mb_s / 1024;
    }

    std::vector<Sums> accounts_;
    std::size_t starting_vms_;
    bool states_ram_ = std::ranges::any_of(state_->scenario.vms, [](const VmGroup& group) {
        return group.workers() > 0 && group.needs.ram_mb > 0;
    });
};

} // namespace lotka
