#pragma once

#include "engine/sim/requests/requests.hpp"

#include <unordered_map>

namespace lotka {

/// Takes the cloudlets off VMs that are being lost, and gives each another attempt or ends it.
class Retries {
public:
    Retries(RunContext& run, Machines& machines, Deliveries& deliveries, Brokers& brokers,
            Requests& requests)
        : state_(run.state), pools_(machines.pools), fleet_(machines.fleet),
          deliveries_(deliveries), brokers_(brokers), requests_(requests) {}

    /// Takes every cloudlet off a VM that is being lost, and returns how many there were.
    std::size_t strip(Vm& vm);
    /// Retries or ends those cloudlets. Call it after all of an instant's losses and replacements.
    void resubmit();

private:
    struct Orphan {
        CloudletId cloudlet;
        std::uint32_t datacenter;
    };

    /// A cloudlet's losses since the run last completed one, saved a checkpoint or used up one of a
    /// stated number of retries.
    struct Futility {
        std::uint32_t losses = 0, attempts = 0;
        std::uint32_t attempt = 0; ///< `attempt` and `share_left` are as of its latest loss.
        double share_left = 0;
    };

    /// Why the cloudlet gets no further attempt; empty if it does.
    std::string verdictOn(CloudletId cloudlet);
    double retriesOf(CloudletId cloudlet) const {
        return state_.scenario.workload[state_.workload.source[cloudlet]].retries;
    }
    std::size_t mostFutileAttempts() const;
    void noteProgress();
    /// Takes back what has not started of the plans that the orphans were in.
    void recallPlans();
    bool keepsPlans() const { return state_.scenario.keepsPlans(); }

    RunState& state_;
    const Pools& pools_;
    Fleet& fleet_;
    Deliveries& deliveries_;
    Brokers& brokers_;
    Requests& requests_;
    std::vector<Orphan> orphans_;
    std::unordered_map<std::uint32_t, Futility> futile_; ///< By a cloudlet's number.
    std::size_t given_up_ = 0; ///< Cloudlets given up since the run last made progress.
    bool any_has_started_ = false;
    std::int64_t completed_ = 0;
};

} // namespace lotka
