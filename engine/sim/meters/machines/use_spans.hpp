#pragma once

#include "engine/sim/meters/machines/billing.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Keeps `RunState::use_spans`, if some VM is billed by its use or idle time is measured or priced.
class UseSpans : public Meter {
public:
    using Meter::Meter;
    static constexpr bool is_inlined = true;

    bool isOn() const {
        return state_->scenario.hasColdStarts() ||
               (state_->keeps_accounts && hasPrices(state_->scenario)) ||
               std::ranges::any_of(state_->scenario.vms, [](const VmGroup& group) {
                   return group.billing.billed != Billed::Leased || group.billing.per_call;
               });
    }

    void on(const change::Transition& passed) {
        if (passed.vm)
            follow(*passed.vm).starts += passed.starts() ? 1 : 0;
    }
    void on(const change::PlaceLeft& left) { follow(left.vm); }

private:
    UseSpan& follow(const Vm& vm) {
        UseSpan& span = state_->use_spans[vm.id];
        const double now = state_->now;
        if (state_->keeps_accounts)
            state_->executing[vm.id].set(now, vm.processor.size() > 0 ? 1 : 0);
        const bool is_in_use = vm.processor.size() > 0 || vm.callers > 0;
        if (is_in_use && !span.isOpen()) {
            span.from_s = std::isnan(span.from_s) ? now : span.from_s;
            span.stretch_from_s = now;
            span.to_s = infinity;
        } else if (!is_in_use && span.isOpen()) {
            span.busy_s += now - span.stretch_from_s;
            span.billed_s += billedSeconds(vm.group->billing, now - span.stretch_from_s, now);
            span.to_s = now;
        }
        return span;
    }
};

} // namespace lotka
