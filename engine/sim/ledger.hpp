#pragma once

#include "engine/sim/cloud.hpp"
#include "engine/sim/tally.hpp"

#include <unordered_map>

namespace lotka {

/// Accounts for every cloudlet, from its arrival to its end.
class Ledger {
public:
    Ledger(World& world, Results& results, const Recording& recording);

    bool allEnded() const {
        return world_.totals.completed + turned_away_ == std::ssize(world_.workload);
    }

    /// It is present from now.
    void enter(const Demand& demand);
    void start(CloudletId cloudlet, VmId vm);
    void swapOut(CloudletId cloudlet);
    void complete(CloudletId cloudlet, int pes);
    /// Ends a cloudlet that never entered.
    void turnAway(CloudletId cloudlet, Status status, const std::string& reason);
    /// Ends a present cloudlet as unfinished.
    void giveUp(CloudletId cloudlet, const std::string& reason);
    void awaitData(CloudletId cloudlet, VmId vm, double from_s, double to_s);
    void migrate(VmId from, VmId to);

    /// Writes the per-cloudlet metrics into the results.
    void close();

private:
    /// Calls `update` with the tallies of the cloudlet's source and category, if it counts there.
    template <class Update>
    void countInGroups(CloudletId cloudlet, const Update& update);
    void leave(double arrival_s, int pes);
    /// False if the cloudlet resumes after a swap.
    bool startInDetail(CloudletId cloudlet, VmId vm);
    void completeInDetail(CloudletId cloudlet);
    CloudletRecord& recordOf(CloudletId cloudlet) {
        return results_.cloudlets[world_.workload.numberOf(cloudlet)];
    }
    void endStint(CloudletId cloudlet);
    void closeDistribution();

    World& world_;
    Results& results_;
    double warmup_s_;
    bool keeps_records_;
    bool is_detailed_; ///< Records, groups or swaps need more than the tally of the whole.
    std::int64_t turned_away_ = 0;
    std::size_t migrations_ = 0;
    Tally whole_;
    std::vector<Tally> sources_;    ///< Empty if there is one source.
    std::vector<Tally> categories_; ///< Empty if no cloudlet has one.
    std::vector<std::uint32_t> histogram_;
    std::unordered_map<CloudletId, double> resumed_s_; ///< Cloudlets that have been swapped out.
    std::unordered_map<std::string, std::uint32_t> reasons_;
};

} // namespace lotka
