#pragma once

#include "engine/workload/distribution.hpp"
#include "engine/workload/workload.hpp"

namespace lotka {

/// What each request of one replication calls, and how long each call is.
///
/// Every request and call has a key, from which its draws follow. A request's key comes from its
/// source's name and its number there, and a call's from its caller's key and the name that it
/// calls. So a call is the same in every variant and at every try, whenever it is made.
class CallGraph {
public:
    struct Target;

    /// An entry of an operation's `calls`, or the sending of a source's requests.
    struct Step {
        std::vector<Target> targets;
        double share = 1;
        std::uint32_t times = 1;
        Client client;
        std::uint32_t number = 0; ///< Among all steps. Those of the sources come first.

        /// Whether the call with this key makes the step.
        bool isMadeBy(std::uint64_t key) const {
            return share == 1 || KeyedRandom(~key ^ targets[0].salt).uniform() < share;
        }
    };

    /// An operation, ready to draw from. Without services there is one, which does a request's
    /// work.
    struct Work {
        std::optional<Distribution> length_mi; ///< Absent if it has the length of its request.
        std::vector<Step> steps;
        std::uint32_t number = 0; ///< In `Scenario::operations`.
        std::uint32_t service = 0;
        double latency_s = 0;
        double unit_mips = 0; ///< The speed of a PE of its service's first group.

        double lengthOf(std::uint64_t key, double of_request_mi) const {
            return length_mi ? length_mi->drawFor(key) : of_request_mi;
        }
    };

    struct Target {
        const Work* work;
        std::uint64_t salt;
        std::uint32_t number; ///< Among the targets of all steps.

        std::uint64_t keyFrom(std::uint64_t caller_key, std::uint32_t repeat) const {
            return subKey(caller_key ^ salt, repeat);
        }
    };

    CallGraph(const Scenario& scenario, std::size_t replication);
    CallGraph(const CallGraph&) = delete;
    CallGraph& operator=(const CallGraph&) = delete;

    const Step& entryOf(std::uint32_t source) const { return entries_[source]; }
    std::span<const Work> works() const { return works_; }
    std::size_t steps() const { return steps_; }
    std::size_t targets() const { return targets_; }
    /// Whether any client cancels what it abandons.
    bool cancels() const { return cancels_; }
    std::uint64_t keyOfSource(std::uint32_t source) const { return source_keys_[source]; }
    /// The key of a request that no user of a closed loop sent.
    std::uint64_t keyOf(const Workload& workload, CloudletId request) const {
        const std::uint32_t source = workload.source[request];
        return subKey(source_keys_[source],
                      workload.numberOf(request) - workload.sources[source].first);
    }

    /// A call as it would be if every first try succeeded, and started as it arrived.
    struct Unhindered {
        std::uint32_t service;
        int pes;
        double length_mi, from_s, to_s;
    };

    /// Calls `visit` with each Unhindered call of a request.
    template <class Visit>
    void forEachCall(const Workload& workload, CloudletId request, std::uint64_t key,
                     const Visit& visit) const {
        const Target& entry = entries_[workload.source[request]].targets[0];
        walk(*entry.work, entry.keyFrom(key, 0), workload.length_mi[request], workload.pes[request],
             workload.arrival_s[request], visit);
    }

private:
    /// Returns when the answer is back.
    template <class Visit>
    static double walk(const Work& work, std::uint64_t key, double of_request_mi, int pes,
                       double sent_s, const Visit& visit) {
        const double length_mi = work.lengthOf(key, of_request_mi);
        const double from_s = sent_s + work.latency_s;
        double time_s = from_s + length_mi / work.unit_mips;
        visit(Unhindered{work.service, pes, length_mi, from_s, time_s});
        for (const Step& step : work.steps) {
            for (std::uint32_t repeat = 0; repeat < step.times && step.isMadeBy(key); ++repeat) {
                const double called_s = time_s;
                for (const Target& target : step.targets)
                    time_s = std::max(time_s, walk(*target.work, target.keyFrom(key, repeat), 0, 1,
                                                   called_s, visit));
            }
        }
        return time_s + work.latency_s;
    }

    std::vector<Work> works_;
    std::vector<Step> entries_; ///< By source.
    std::vector<std::uint64_t> source_keys_;
    std::uint32_t steps_ = 0, targets_ = 0;
    bool cancels_ = false;
};

} // namespace lotka
