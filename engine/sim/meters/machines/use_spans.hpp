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
        if (!passed.vm)
            return;
        UseSpan& span = state_->use_spans[passed.vm->id];
        span = {std::fmin(span.from_s, state_->now),
                passed.vm->processor.size() > 0 ? infinity : state_->now};
    }
};

} // namespace lotka
