#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Keeps `RunState::use_spans`, if some VM is billed by its use.
class UseSpans : public Meter {
public:
    using Meter::Meter;

    bool isOn() const {
        return std::ranges::any_of(state_->scenario.vms,
                                   [](const VmGroup& group) { return group.billing.is_by_use; });
    }

    void on(const change::Transition& passed) {
        if (passed.vm)
            follow(*passed.vm);
    }
    void on(const change::PlaceLeft& left) { follow(left.vm); }

private:
    void follow(const Vm& vm) {
        UseSpan& span = state_->use_spans[vm.id];
        const bool is_in_use = vm.processor.size() > 0 || vm.callers > 0;
        span = {std::fmin(span.from_s, state_->now), is_in_use ? infinity : state_->now};
    }
};

} // namespace lotka
