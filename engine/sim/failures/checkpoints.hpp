#pragma once

#include "engine/sim/state/run_state.hpp"

#include <cmath>

namespace lotka {

/// The checkpoints of one cloudlet, in shares of its length. 100 MI, saved every 40 at a cost of 5,
/// are 110 MI with checkpoints complete at 45 and 90; a loss at 89 leaves 65 to do.
class Checkpoints {
public:
    Checkpoints(const RunState& state, CloudletId cloudlet) {
        const Workload& workload = state.workload;
        const std::optional<CheckpointRule>& rule =
            state.scenario.workload[workload.source[cloudlet]].checkpoint;
        const double length_mi = workload.length_mi[cloudlet];
        if (!rule || length_mi <= rule->every_mi)
            return;
        count_ = std::ceil(length_mi / rule->every_mi * (1 - 1e-12)) - 1;
        stride_ = (rule->every_mi + rule->takes_mi) / length_mi;
        whole_ = 1 + count_ * rule->takes_mi / length_mi;
    }

    /// The cloudlet's whole work: its length, and the saving of every checkpoint.
    double whole() const { return whole_; }
    /// What is left to do after a loss that came with `share_left` to go.
    double leftAfterLoss(double share_left) const {
        const double saved = std::floor((whole_ - share_left) / stride_ + 1e-9);
        return whole_ - std::clamp(saved, 0.0, count_) * stride_;
    }

private:
    double count_ = 0;
    double stride_ = 1; ///< The work from the end of one checkpoint to the end of the next.
    double whole_ = 1;
};

/// Lengthens each cloudlet by the work of its checkpoints. Call before any arrives.
inline void addCheckpointWork(RunState& state) {
    if (std::ranges::none_of(state.scenario.workload, [](const Source& source) {
            return source.checkpoint && source.checkpoint->takes_mi > 0;
        }))
        return;
    for (CloudletId cloudlet = 0; cloudlet < state.workload.size(); ++cloudlet)
        state.cloudlets.share_left.set(cloudlet, Checkpoints(state, cloudlet).whole());
}

} // namespace lotka
