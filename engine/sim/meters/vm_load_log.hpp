#pragma once

#include "engine/core/limits.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Records each change of what a VM is asked for, so that the window can play the run.
class VmLoadLog : public Meter {
public:
    explicit VmLoadLog(const MeterContext& context)
        : Meter(context), is_on_(context.recording.loads &&
                                 state_->workload.size() <= context.recording.cloudlets) {}

    bool isOn() const { return is_on_; }

    void on(const change::UseChanged& use) {
        record(use.vm, static_cast<double>(use.vm.processor.pesInUse()) / use.vm.pes);
    }
    void on(const change::LoadChanged& changed) {
        if (changed.vm.isLeased())
            record(changed.vm, changed.vm.askedMips() / changed.vm.capacityMips());
    }

    void measure(Results& /*results*/) {
        if (results_->vm_loads.size() > limits::logged_vm_loads)
            results_->vm_loads = std::vector<VmLoadStep>();
    }

private:
    void record(const Vm& vm, double share) {
        if (results_->vm_loads.size() <= limits::logged_vm_loads)
            results_->vm_loads.push_back({state_->now, vm.id, static_cast<float>(share)});
    }

    bool is_on_;
};

} // namespace lotka
