#pragma once

#include "engine/sim/cloudlets/lifecycle.hpp"
#include "engine/sim/loop/agenda.hpp"
#include "engine/sim/machines/pools.hpp"
#include "engine/sim/network/links.hpp"

#include <map>
#include <unordered_map>

namespace lotka {

/// Carries cloudlets from their users to a datacenter, and their answers back. The way out is the
/// latency and then the input; the way back is the output and then the latency. Of a workflow, only
/// tasks without parents travel out, and only those without children answer.
///
/// It also carries a parent's data to a task in another datacenter. That crosses the links of both
/// at once, and then waits out the latency.
class Trips {
public:
    explicit Trips(RunContext& run);

    bool areOn() const { return state_.answers_travel; }

    /// True if the cloudlet is in `datacenter` now. If not, it is under way, and `moveNext` tells
    /// when it lands. A trip that has begun is never cut short, so it may land in another.
    bool reach(CloudletId cloudlet, std::uint32_t datacenter);
    /// The cloudlet has just finished.
    void answer(CloudletId cloudlet);
    /// Sends `bytes` for `task` between two datacenters.
    void carry(CloudletId task, double bytes, std::uint32_t from, std::uint32_t to);
    /// When all that was carried for `task` is there: infinite while some is on a link, and 0 if
    /// none used one.
    double dataArrival(CloudletId task) const;
    /// The task no longer needs what was carried for it, so that leaves the links.
    void forgetData(CloudletId task);

    /// True if `moveNext` will yet come to the cloudlet, even if that has ended.
    bool isUnderWay(CloudletId cloudlet) const {
        const Leg leg = trips_[cloudlet].leg;
        return leg != Leg::Unsent && leg != Leg::There && leg != Leg::Home;
    }
    void forget(CloudletId cloudlet) { trips_[cloudlet] = {}; }

    double nextEvent() const { return next_s_; }
    /// Moves on the trip of `nextEvent`. Returns its cloudlet if that has landed, or if the last of
    /// its data has left the links.
    CloudletId moveNext();
    std::uint32_t datacenterOf(CloudletId cloudlet) const { return trips_[cloudlet].datacenter; }

private:
    enum class Leg : std::uint8_t { Unsent, Out, Input, There, Output, Back, Home };

    struct Trip {
        double since_s = 0; ///< When the cloudlet, or its answer, set out.
        double out_s = 0;   ///< The time that it has spent on trips to datacenters.
        std::uint32_t datacenter = 0;
        Leg leg = Leg::Unsent;
    };

    /// A parent's data on one link.
    struct Crossing {
        CloudletId task;
        double latency_s;
    };

    struct AwaitedData {
        std::map<std::uint32_t, std::size_t> links; ///< The link of each unfinished crossing.
        double arrival_s = 0;
    };

    /// Begins the next leg, and the one after if that takes no time. Returns whether it has landed.
    bool proceed(CloudletId cloudlet);
    // These begin a leg, and return false if it takes no time.
    bool travel(CloudletId cloudlet, double latency_s);
    bool transfer(std::uint32_t number, std::size_t link, double mb);
    /// Ends a crossing, and returns its task if that waits for no other.
    CloudletId endCrossing(std::uint32_t number);
    void findNext() { next_s_ = std::min(latency_ends_.nextTime(), links_.nextEnd()); }
    void arriveHome(CloudletId cloudlet);

    RunState& state_;
    Lifecycle lifecycle_;
    ById<Trip> trips_; ///< By cloudlet.
    Links links_; ///< Transfers are numbered by cloudlet, and crossings from `limits::cloudlets`.
    std::unordered_map<std::uint32_t, Crossing> crossings_;
    std::uint32_t next_crossing_ = limits::cloudlets;
    std::unordered_map<CloudletId, AwaitedData> awaited_;
    Agenda latency_ends_;
    double next_s_ = infinity;
};

} // namespace lotka
