#pragma once

#include "engine/sim/cloudlets/broker.hpp"

namespace lotka {

/// Brings cloudlets to the broker: those of the workload at their times, and tasks as their last
/// parent finishes. At one instant they come in order of number, after those that already wait.
class Arrivals {
public:
    static constexpr EventKind event_kind{.is_stated = true, .is_work = true};

    Arrivals(RunContext& run, Broker& broker, Deliveries& deliveries)
        : workload_(run.state.workload), broker_(broker), deliveries_(deliveries),
          heartbeat_(run.heartbeat) {
        findNext();
    }

    Pace pace() const { return workload_.isPlain() ? Pace::Plain : Pace::Fast; }
    double nextEvent() const { return next_s_; }
    void advance(double until_s);

    /// The cloudlet of `nextEvent`, which the caller is to bring to the broker.
    CloudletId take() {
        const CloudletId cloudlet = next_++;
        findNext();
        return cloudlet;
    }

private:
    void findNext() { next_s_ = next_ < workload_.drawn ? workload_.arrival_s[next_] : infinity; }
    void bringInOrder(std::vector<CloudletId>& due);
    void collectNext(std::vector<CloudletId>& due);

    const Workload& workload_;
    Broker& broker_;
    Deliveries& deliveries_;
    Heartbeat& heartbeat_;
    CloudletId next_ = 0;
    double next_s_ = infinity;
};

} // namespace lotka
