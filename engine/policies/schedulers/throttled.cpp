#include "engine/policies/schedulers/vm_index.hpp"

#include <utility>

namespace lotka::policies {
namespace {

class Throttled : public QueueScheduler {
public:
    explicit Throttled(const PolicyContext& context) : limit_(context.settings.count("limit")) {}

    SchedulerTraits traits() const override { return {.queues_on_vms = limit_ > 1}; }
    bool watchesVms() const override { return true; }
    void vmChanged(const Cloud& /*cloud*/, const Vm& vm) override {
        available_.set(vm, std::cmp_less(vm.placesTaken(), limit_) ? 0 : infinity);
    }

    void enqueue(const Cloud& /*cloud*/, CloudletId cloudlet) override { queue_.push(cloudlet); }
    std::vector<CloudletId> takeAll() override { return queue_.takeAll(); }

    void withdraw(const Cloud& /*cloud*/, CloudletId cloudlet) override { queue_.remove(cloudlet); }

    std::optional<Assignment> next(const Cloud& cloud) override {
        const VmId vm = available_.least(cloud.workload().pes[queue_.front()]);
        return vm == no_vm ? std::nullopt : std::optional(Assignment{queue_.take(), vm});
    }

private:
    std::size_t limit_;
    VmIndex available_;
    Fifo<CloudletId> queue_;
};

} // namespace

Declared<Scheduler> throttled() {
    return {{"throttled",
             "The first VM with fewer cloudlets than the limit, whatever its PEs. The others wait "
             "in order of arrival.",
             {declare::integer("limit", "The most cloudlets on one VM.")
                  .atLeast(1)
                  .byDefault(1)
                  .slider(1, 20)}},
            make<Scheduler, Throttled>};
}

} // namespace lotka::policies
