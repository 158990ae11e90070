#pragma once

#include "engine/policies/declared.hpp"

#include <array>
#include <set>
#include <unordered_map>

namespace lotka::policies {

/// The two-level paper's high, medium and low queues. Each is served in order of entry.
class RankQueues {
public:
    static constexpr std::array names{"high", "medium", "low"};

    /// `latest_start_s` is when the cloudlet must start to meet its deadline.
    void push(CloudletId cloudlet, std::size_t rank, double latest_start_s, double service_s,
              double now) {
        const Entry& entry = entries_[cloudlet] = {turns_++, rank, latest_start_s, service_s, now};
        queues_[rank].emplace(entry.turn, cloudlet);
        if (rank > 0)
            by_urgency_.emplace(latest_start_s, cloudlet);
        service_s_ += service_s;
    }

    /// Moves to the high queue every cloudlet that must start by `start_by_s`, or entered by
    /// `entered_by_s`.
    void promote(double start_by_s, double entered_by_s) {
        while (!by_urgency_.empty() && by_urgency_.begin()->first <= start_by_s)
            raise(by_urgency_.begin()->second);
        for (std::size_t rank = 1; rank < queues_.size(); ++rank)
            while (!queues_[rank].empty() &&
                   entries_.at(queues_[rank].begin()->second).entered_s <= entered_by_s)
                raise(queues_[rank].begin()->second);
    }

    bool empty() const { return entries_.empty(); }
    std::size_t size(std::size_t rank) const { return queues_[rank].size(); }
    /// The estimated service of all that wait.
    double serviceSeconds() const { return service_s_; }

    CloudletId front() const {
        return std::ranges::find_if_not(queues_, [](const auto& queue) { return queue.empty(); })
            ->begin()
            ->second;
    }

    CloudletId take() { return take(front()); }
    CloudletId take(CloudletId cloudlet) {
        service_s_ -= unlist(cloudlet).service_s;
        entries_.erase(cloudlet);
        return cloudlet;
    }

private:
    struct Entry {
        std::uint64_t turn;
        std::size_t rank;
        double latest_start_s, service_s, entered_s;
    };

    Entry& unlist(CloudletId cloudlet) {
        Entry& entry = entries_.at(cloudlet);
        queues_[entry.rank].erase({entry.turn, cloudlet});
        by_urgency_.erase({entry.latest_start_s, cloudlet});
        return entry;
    }

    void raise(CloudletId cloudlet) {
        Entry& entry = unlist(cloudlet);
        entry.rank = 0;
        queues_[0].emplace(entry.turn, cloudlet);
    }

    std::unordered_map<CloudletId, Entry> entries_;
    std::array<std::set<std::pair<std::uint64_t, CloudletId>>, 3> queues_;
    std::set<std::pair<double, CloudletId>> by_urgency_; ///< Those below the high queue.
    std::uint64_t turns_ = 0;
    double service_s_ = 0;
};

} // namespace lotka::policies
