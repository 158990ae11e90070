#include "engine/policies/schedulers/length_ranges.hpp"

namespace lotka::policies {
namespace {

class Rb2b : public QueueScheduler {
public:
    explicit Rb2b(const PolicyContext& context)
        : ranges_(context.stop),
          local_queue_(static_cast<std::int64_t>(context.settings.number("local_queue"))) {}

    SchedulerTraits traits() const override { return {.reads_ahead = true}; }
    void withdraw(const Cloud& /*cloud*/, CloudletId cloudlet) override {
        global_.remove(cloudlet);
    }
    void enqueue(const Cloud& /*cloud*/, CloudletId cloudlet) override { global_.push(cloudlet); }
    std::vector<CloudletId> takeAll() override { return global_.takeAll(); }

    std::optional<Assignment> next(const Cloud& cloud) override {
        ranges_.follow(cloud);
        const CloudletId cloudlet = global_.front();
        const int pes = cloud.workload().pes[cloudlet];
        VmId chosen = ranges_.targetOf(cloud, cloudlet);
        if (!cloud.vm(chosen).hasRoom(pes))
            chosen = earliestFinish(cloud, cloudlet, cloud.candidates(cloudlet));
        const Vm& vm = cloud.vm(chosen);
        if (!vm.hasRoom(pes) && vm.cloudlets >= vm.pes + local_queue_)
            return std::nullopt;
        return Assignment{global_.take(), chosen};
    }

private:
    LengthRanges ranges_;
    std::int64_t local_queue_;
    Fifo<CloudletId> global_;
};

} // namespace

Declared<Scheduler> rb2b() {
    return {{"rb2b",
             "Range-wise busy-checking two-way balancing: the VM that owns the length, as in "
             "acs3o, if it is free, or else the earliest finish. While that VM's local queue is "
             "full, cloudlets wait in a global queue.",
             {declare::integer("local_queue", "Cloudlets that a VM holds beyond one for each PE.")
                  .atMost(1e9)
                  .byDefault(3)
                  .slider(0, 20)}},
            make<Scheduler, Rb2b>};
}

} // namespace lotka::policies
