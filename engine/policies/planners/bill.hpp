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
};

/// What a plan adds to the rent of a run that ends with it, by the simulator's own billing. The
/// costs of a run's plans so add up to the run's.
class Bill {
public:
    Bill(const Cloud& cloud, const CommitmentsByVm& commitments);

    /// Goes back to the earlier plans alone.
    void clear() {
        leases_ = before_;
        stretches_ = stretches_before_;
    }
    /// A VM's uses must come in the order of their starts.
    void addUse(VmId vm, double start_s, double finish_s);
    double cost(double horizon_s) const;
    void commit(CommitmentsByVm& commitments, double horizon_s) const;

private:
    double costUntil(std::size_t place, double horizon_s) const;

    const Cloud& cloud_;
    std::vector<Lease> before_, leases_; ///< `released_s` is infinite for those that are kept.
    std::vector<Stretches> stretches_before_, stretches_; ///< Of each of those.
    std::vector<std::size_t> places_;                     ///< Of each VM in those.
    double billed_ = 0;
};

} // namespace lotka::policies
