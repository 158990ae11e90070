#pragma once

#include "engine/core/spread.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// How evenly the work was spread over the VMs, and how many moves that took.
class LoadMeter : public Meter {
public:
    using Meter::Meter;

    void on(const change::Moved& /*moved*/) { ++moves_; }

    /// `measure` takes the last size for all of a VM's work, so the difference so far is kept.
    void on(const change::Resized& resized) {
        const Vm& vm = resized.vm;
        resized_s_[vm.id] +=
            doneMi(vm) / resized.before.capacityMips() - doneMi(vm) / vm.capacityMips();
    }

    void measure(Results& results) const {
        Metrics& metrics = results.metrics;
        metrics.migrations = static_cast<double>(moves_);
        std::vector<double> loads_s(state_->vms.size(), absent);
        for (const Vm& vm : state_->vms)
            if (vm.state != VmState::Unleased && !vm.isTenant())
                loads_s[vm.original] = std::fmax(loads_s[vm.original], 0) +
                                       doneMi(vm) / vm.capacityMips() + resized_s_[vm.id];
        std::erase_if(loads_s, [](double load_s) { return std::isnan(load_s); });
        if (loads_s.empty())
            return;
        const Spread spread = spreadOf(loads_s);
        metrics.load_stddev_s = spread.stddev;
        if (spread.mean == 0)
            return;
        metrics.imbalance = (std::ranges::max(loads_s) - std::ranges::min(loads_s)) / spread.mean;
        // (Σx)² / (n Σx²) = 1 / (1 + (σ / μ)²)
        metrics.jain_index = 1 / (1 + std::pow(spread.stddev / spread.mean, 2));
    }

private:
    /// A run that is cut off leaves a backlog, which is no part of a VM's load.
    double doneMi(const Vm& vm) const {
        return std::max(0.0, vm.assigned_mi - vm.backlogMi(state_->now));
    }
    std::size_t moves_ = 0;
    ById<double> resized_s_; ///< By VM.
};

} // namespace lotka
