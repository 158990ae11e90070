#pragma once

#include "engine/core/containers/thin.hpp"
#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// How busy each group of workers is, over the run and in its busiest window. The windows are
/// equal, and double in length whenever there are too many.
class GroupLoadMeter : public Meter {
public:
    explicit GroupLoadMeter(const MeterContext& context)
        : Meter(context), is_on_(context.recording.loads),
          groups_(is_on_ ? state_->scenario.vms.size() : 0) {}

    bool isOn() const { return is_on_; }

    void on(const change::UseChanged& use) {
        accountOf(use.vm).used_mips.add(state_->now, use.more_mips);
    }

    void on(const change::VmChanged& changed) {
        const int more = (changed.from == VmState::Unleased ? 1 : 0) -
                         (changed.vm.state == VmState::Released ? 1 : 0);
        accountOf(changed.vm).leased_mips.add(state_->now, more * changed.vm.capacityMips());
    }

    void on(const change::Resized& resized) {
        accountOf(resized.vm).leased_mips.add(state_->now, resized.moreMips());
    }

    void on(const change::Transition& passed) {
        if (passed.finishes())
            ++groups_[state_->groupOf(*passed.vm)].finished;
    }

    void measure(Results& results) {
        for (Sums& group : groups_) {
            group.markUntil(state_->now);
            const Mark end = group.markAt(state_->now);
            double peak = end.leased_mi > 0 ? end.used_mi / end.leased_mi : absent;
            for (std::size_t i = 1; i < group.marks.size(); ++i)
                if (const double leased_mi =
                        group.marks[i].leased_mi - group.marks[i - 1].leased_mi;
                    leased_mi > 1e-6 * end.leased_mi)
                    peak = std::max(peak, (group.marks[i].used_mi - group.marks[i - 1].used_mi) /
                                              leased_mi);
            results.group_loads.push_back(
                {end.used_mi, end.leased_mi, std::min(peak, 1.0), group.finished});
        }
    }

private:
    static constexpr double most_windows = 48;

    struct Mark {
        double used_mi, leased_mi;
    };

    struct Sums {
        Integral used_mips, leased_mips;
        std::size_t finished = 0;
        double window_s = 0x1p-30;
        double next_mark_s = 0;  ///< Before this, `markUntil` has nothing to do.
        std::vector<Mark> marks; ///< The sums at 0, and at the end of each window.

        Mark markAt(double time_s) const {
            return {used_mips.until(time_s), leased_mips.until(time_s)};
        }
        double nextMark() const { return static_cast<double>(marks.size()) * window_s; }
        void markUntil(double now) {
            while (now > most_windows * window_s) {
                window_s *= 2;
                keepEveryOther(marks);
            }
            while (nextMark() <= now)
                marks.push_back(markAt(nextMark()));
            next_mark_s = std::min(nextMark(), most_windows * window_s);
        }
    };

    Sums& accountOf(const Vm& vm) {
        Sums& account = groups_[state_->groupOf(vm)];
        if (state_->now >= account.next_mark_s) [[unlikely]]
            account.markUntil(state_->now);
        return account;
    }

    bool is_on_;
    std::vector<Sums> groups_;
};

} // namespace lotka
