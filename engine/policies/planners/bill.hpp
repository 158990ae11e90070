#pragma once

#include "engine/sim/cloud.hpp"

#include <unordered_map>

namespace lotka::policies {

/// A VM's work, for `billed: busy` and `price_per_call`.
struct Stretches {
    double from_s = absent; ///< When the latest stretch with work began.
    double billed_s = 0;    ///< Of those before it.
    double calls = 0;
};

/// What a VM has been promised by earlier plans.
struct Commitments {
    double last_start_s = 0;
    /// Finish and PEs of the cloudlets that end after that.
    std::vector<std::pair<double, int>> running;
    double first_start_s = absent;
    double last_finish_s = absent;
    Stretches stretches;
    double billed = 0; ///< What it would have cost, had the run ended with those plans.
};

using CommitmentsByVm = std::unordered_map<VmId, Commitments>;

/// What a scheduler's plans so far come to.
struct EarlierPlans {
    CommitmentsByVm commitments;
    double horizon_s = 0; ///< When the run would end with them.
    /// The VMs whose rent could still change at the last plan. Those from `next_vm` on are newer.
    std::vector<VmId> unsettled;
    VmId next_vm = 0;
};

/// What a plan adds to the rent of a run that ends with it, by the simulator's own billing. The
/// costs of a run's plans so add up to the run's.
class Bill {
public:
    Bill(const Cloud& cloud, const EarlierPlans& earlier);

    /// Goes back to the earlier plans alone.
    void clear() {
        leases_ = before_;
        stretches_ = stretches_before_;
    }
    /// The place by which `addUse` knows a leased worker.
    std::size_t placeOf(VmId vm) const;
    /// A VM's uses must come in the order of their starts.
    void addUse(std::size_t place, double start_s, double finish_s);
    double cost(double horizon_s) const;
    /// Adds the uses to the `earlier` plans, whose horizon must already include them.
    void commit(EarlierPlans& earlier) const;

private:
    double costUntil(std::size_t place, double horizon_s) const;

    const Cloud& cloud_;
    std::vector<Lease> before_, leases_; ///< `released_s` is infinite for those that are kept.
    std::vector<Stretches> stretches_before_, stretches_; ///< Of each of those.
    std::vector<VmId> open_; ///< The VMs of those leases, and those that wait for a host.
    double billed_ = 0;
};

} // namespace lotka::policies
