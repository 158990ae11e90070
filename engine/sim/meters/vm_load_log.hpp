#pragma once

#include "engine/core/limits.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Records each change of what a VM is asked for, so that the window can play the run.
class VmLoadLog {
public:
    explicit VmLoadLog(const MeterContext& context)
        : state_(context.state), steps_(context.results.vm_loads),
          is_on_(context.recording.loads && state_.workload.size() <= context.recording.cloudlets) {
    }

    bool isOn() const { return is_on_; }

    void on(const change::UseChanged& use) {
        record(use.vm, static_cast<double>(use.vm.processor.pesInUse()) / use.vm.pes);
    }
    void on(const change::LoadChanged& changed) {
        if (changed.vm.isLeased())
            record(changed.vm, changed.vm.askedMips() / changed.vm.capacityMips());
    }

    void measure(Results& /*results*/) {
        if (steps_.size() > limits::logged_vm_loads)
            steps_ = std::vector<VmLoadStep>();
    }

private:
    void record(const Vm& vm, double share) {
        if (steps_.size() <= limits::logged_vm_loads)
            steps_.push_back({state_.now, vm.id, static_cast<float>(share)});
    }

    const RunState& state_;
    std::vector<VmLoadStep>& steps_;
    bool is_on_;
};

} // namespace lotka
