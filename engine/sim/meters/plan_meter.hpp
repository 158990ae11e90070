#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// Holds the run to its planner's `deadline_s` and `budget`, and warns of each that it missed. It
/// reads `cost`, so it is listed after the meters that add to that.
class PlanMeter : public Meter {
public:
    explicit PlanMeter(const MeterContext& context);

    bool isOn() const { return deadline_s_ < infinity || budget_ < infinity; }

    void on(const change::Planned& planned);
    void on(const change::Ended& ended) {
        longest_s_ = std::fmax(longest_s_, state_->now - batch_arrival_s_[ended.cloudlet]);
    }

    void measure(Results& results) const;

private:
    double deadline_s_, budget_;
    /// By cloudlet: the first arrival in its batch. A plan that is made again does not change it.
    ById<double> batch_arrival_s_{0, absent};
    std::size_t batches_ = 0;
    double longest_s_ = 0;
};

} // namespace lotka
