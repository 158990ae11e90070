#pragma once

#include "engine/sim/loop/agenda.hpp"
#include "engine/sim/meters/cloudlets/deadlines.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// The time that cloudlets have spent in the system and how many are late, at any moment of an
/// open run. The metrics count these as a cloudlet ends; here they count as they come about. Both
/// leave out the warm-up, and so agree at the end.
class OpenAccount : public Meter {
public:
    using Meter::Meter;

    bool isOn() const { return state_->is_open; }

    void on(const change::Born& born) { is_late_[born.cloudlet] = false; }

    void on(const change::Transition& passed) {
        const CloudletId cloudlet = passed.demand.cloudlet;
        const bool arrives = passed.from == CloudletState::Expected;
        if (arrives == hasEnded(passed.to) || !counts(cloudlet) ||
            state_->workload.isCall(cloudlet))
            return;
        in_system_.add(state_->now, arrives ? 1 : -1);
        if (const double due_s = state_->workload.dueOf(cloudlet); arrives && due_s < infinity)
            dues_.add(due_s, cloudlet);
    }

    void on(const change::Ended& ended) {
        if (!counts(ended.cloudlet))
            return;
        completed_ += ended.completed() ? 1 : 0;
        if (timelinessOf(ended, *state_) == Timeliness::Late)
            countLate(ended.cloudlet);
    }

    void accrue(Accrued& accrued) {
        while (timelinessOf(state_->now, dues_.nextTime()) == Timeliness::Late)
            if (const CloudletId cloudlet = dues_.take(); isOverdue(cloudlet))
                countLate(cloudlet);
        accrued.in_system_s = in_system_.until(state_->now);
        accrued.completed = completed_;
        accrued.late = late_;
    }

private:
    bool counts(CloudletId cloudlet) const {
        return state_->workload.originOf(cloudlet) >= state_->scenario.warmup_s;
    }

    /// The position of a closed loop's request may have gone to another cloudlet since.
    bool isOverdue(CloudletId cloudlet) const {
        return !hasEnded(state_->stateOf(cloudlet)) && !state_->workload.isCall(cloudlet) &&
               counts(cloudlet) &&
               timelinessOf(state_->now, state_->workload.dueOf(cloudlet)) == Timeliness::Late;
    }

    /// A workflow counts once, under its first task.
    void countLate(CloudletId cloudlet) {
        const Workload& workload = state_->workload;
        auto is_late =
            is_late_[workload.isTask(cloudlet) ? workload.runOf(cloudlet).first : cloudlet];
        late_ += is_late ? 0 : 1;
        is_late = true;
    }

    Integral in_system_;
    Agenda dues_; ///< The deadlines of the cloudlets that have arrived.
    ById<bool> is_late_;
    double completed_ = 0, late_ = 0;
};

} // namespace lotka
