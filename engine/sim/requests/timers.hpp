#pragma once

#include "engine/core/containers/fifo.hpp"
#include "engine/core/containers/min_tree.hpp"
#include "engine/workload/workload.hpp"

#include <map>

namespace lotka {

/// Timers for calls. Those with the same delay run out in the order in which they were set, so each
/// delay has a plain queue, and a timer costs no search.
class Timers {
public:
    /// `number` tells the call from a later one in the same position.
    struct Timer {
        double time_s;
        CloudletId call;
        std::uint32_t number;
    };

    /// The queue for a delay.
    std::uint32_t laneOf(double delay_s) {
        const auto [known, is_new] =
            by_delay_.try_emplace(delay_s, static_cast<std::uint32_t>(lanes_.size()));
        if (is_new)
            lanes_.emplace_back();
        return known->second;
    }

    void set(std::uint32_t lane, const Timer& timer) {
        if (lanes_[lane].empty())
            fronts_.set(lane, timer.time_s);
        lanes_[lane].push(timer);
    }

    double nextTime() const { return fronts_.least(); }

    CloudletId take() {
        const std::size_t lane = fronts_.leastIndex();
        const CloudletId call = lanes_[lane].take().call;
        fronts_.set(lane, lanes_[lane].empty() ? infinity : lanes_[lane].front().time_s);
        return call;
    }

    /// Drops timers until the next one is wanted. A timer is never taken out sooner.
    void skipUnless(const auto& isWanted) {
        while (nextTime() < infinity && !isWanted(lanes_[fronts_.leastIndex()].front()))
            take();
    }

private:
    std::map<double, std::uint32_t> by_delay_;
    std::vector<Fifo<Timer>> lanes_;
    MinTree fronts_; ///< By lane: when its first timer runs out.
};

} // namespace lotka
