#pragma once

#include "engine/sim/requests/requests.hpp"

namespace lotka {

/// Brings cloudlets to the broker: those of the workload at their times, and tasks as their last
/// parent finishes. At one instant they come in order of number, after those that already wait.
class Arrivals {
public:
    static constexpr EventKind event_kind{.is_stated = true, .is_work = true};

    Arrivals(RunContext& run, Brokers& brokers, Requests& requests, Deliveries& deliveries)
        : run_(run), workload_(run.state.workload), brokers_(brokers), broker_(brokers.first()),
          requests_(requests), deliveries_(deliveries) {
        findNext();
    }

    Pace pace() const { return workload_.isPlain() ? Pace::Plain : Pace::Fast; }
    double nextEvent() const { return next_s_; }

    void advance(double until_s) {
        brokers_.followFleet();
        std::vector<CloudletId>& due = deliveries_.freed();
        while (next_s_ <= until_s) {
            run_.heartbeat();
            if (workload_.runs.empty())
                bring(take());
            else
                collectNext(due);
        }
        if (!due.empty())
            bringInOrder(due);
    }

    /// The cloudlet of `nextEvent`, which the caller is to bring to the broker.
    CloudletId take() {
        const CloudletId cloudlet = next_++;
        findNext();
        return cloudlet;
    }

private:
    void findNext() { next_s_ = next_ < workload_.drawn ? workload_.arrival_s[next_] : infinity; }

    void bring(CloudletId cloudlet) {
        if (workload_.isRequest(cloudlet)) [[unlikely]]
            requests_.begin(cloudlet);
        else
            broker_.arrive(cloudlet);
    }

    [[gnu::noinline]] void bringInOrder(std::vector<CloudletId>& due) {
        std::ranges::sort(due, {},
                          [&](CloudletId cloudlet) { return workload_.numberOf(cloudlet); });
        for (const CloudletId cloudlet : due)
            bring(cloudlet);
        due.clear();
    }

    /// Adds the next cloudlet to `due`, or of the next workflow the tasks without parents.
    void collectNext(std::vector<CloudletId>& due) {
        if (!workload_.isTask(next_))
            return due.push_back(take());
        broker_.announce(next_);
        for (const CloudletId end = workload_.runOf(next_).end(); next_ < end; ++next_)
            if (workload_.taskOf(next_).parents.empty())
                due.push_back(next_);
        findNext();
    }

    RunContext& run_;
    const Workload& workload_;
    Brokers& brokers_;
    Broker& broker_; ///< That of plain cloudlets, which exist only without services.
    Requests& requests_;
    Deliveries& deliveries_;
    CloudletId next_ = 0;
    double next_s_ = infinity;
};

} // namespace lotka
