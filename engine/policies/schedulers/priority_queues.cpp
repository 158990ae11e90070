#include "engine/policies/schedulers/room_scheduler.hpp"

#include <queue>

namespace lotka::policies {
namespace {

/// Serves the least `sign` * length first, and equal ones as they came. A head that fits nowhere
/// holds the queue.
template <int sign>
class ByLength : public RoomScheduler {
public:
    void enqueue(const Cloud& cloud, CloudletId cloudlet) override {
        queue_.emplace(sign * cloud.workload().length_mi[cloudlet], turn_++, cloudlet);
    }

    /// Its entry stays until it comes to the top. Any entry of it from before now is out of date.
    void withdraw(const Cloud& /*cloud*/, CloudletId cloudlet) override {
        valid_from_[cloudlet] = turn_;
        ++withdrawn_;
        skipWithdrawn();
    }

    std::optional<Assignment> next(const Cloud& cloud) override {
        const VmId vm = vmWithRoom(cloud.workload().pes[std::get<2>(queue_.top())]);
        return vm == no_vm ? std::nullopt : std::optional(Assignment{take(), vm});
    }

    std::vector<CloudletId> takeAll() override {
        std::vector<CloudletId> all;
        while (!queue_.empty())
            all.push_back(take());
        return all;
    }

private:
    using Entry = std::tuple<double, std::uint32_t, CloudletId>;

    CloudletId take() {
        const CloudletId cloudlet = std::get<2>(queue_.top());
        queue_.pop();
        skipWithdrawn();
        return cloudlet;
    }

    void skipWithdrawn() {
        for (; withdrawn_ > 0 &&
               std::get<1>(queue_.top()) < std::as_const(valid_from_)[std::get<2>(queue_.top())];
             --withdrawn_)
            queue_.pop();
    }

    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
    std::uint32_t turn_ = 0;
    ById<std::uint32_t> valid_from_; ///< By cloudlet: the first turn that was not withdrawn.
    std::size_t withdrawn_ = 0;      ///< The entries in `queue_` that are out of date.
};

} // namespace

Declared<Scheduler> fcfs() {
    return {{"fcfs", "One central queue in order of arrival, served as VMs have room."},
            make<Scheduler, ByLength<0>>};
}

Declared<Scheduler> sjf() {
    return {{"sjf", "One central queue, the shortest cloudlet first, served as VMs have room."},
            make<Scheduler, ByLength<1>>};
}

Declared<Scheduler> ljf() {
    return {{"ljf", "One central queue, the longest cloudlet first, served as VMs have room."},
            make<Scheduler, ByLength<-1>>};
}

} // namespace lotka::policies
