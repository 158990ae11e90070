#include "engine/policies/schedulers/length_ranges.hpp"

namespace lotka::policies {
namespace {

/// The comments give the steps of Lavanya, Santhi and Saravanan's algorithm.
class Acs3o : public ArrivalScheduler {
public:
    explicit Acs3o(const PolicyContext& context) : ranges_(context.stop) {}

    SchedulerTraits traits() const override { return {.reads_ahead = true}; }

    VmId schedule(const Cloud& cloud, CloudletId cloudlet, std::span<const VmId> vms) override {
        ranges_.follow(cloud);
        const VmId target = ranges_.targetOf(cloud, cloudlet);
        if (cloud.vm(target).hasRoom(cloud.workload().pes[cloudlet])) // 10.1
            return target;
        if (ranges_.isLeastLoaded(target)) // 10.2.1
            return target;
        const VmId chosen = earliestFinish(cloud, cloudlet, vms); // 10.2.2
        if (ranges_.isLeastLoaded(chosen))                        // 10.2.2.1
            return chosen;
        const double load_s = ranges_.load(chosen) + cloud.seconds(cloudlet, chosen); // 10.2.2.2
        return load_s >= ranges_.greatestLoad() ? target : chosen;
    }

private:
    LengthRanges ranges_;
};

} // namespace

Declared<Scheduler> acs3o() {
    return {{"acs3o",
             "Three-phase adaptive scheduling. Each VM owns a range of lengths, cut by speed from "
             "every length in the run. If that VM is busy and not the least loaded, the "
             "earliest finish among all VMs takes the cloudlet, unless its load would reach the "
             "greatest."},
            make<Scheduler, Acs3o>};
}

} // namespace lotka::policies
