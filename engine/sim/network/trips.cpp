#include "engine/sim/network/trips.hpp"

namespace lotka {

Trips::Trips(RunContext& run)
    : state_(run.state), lifecycle_(run), trips_(areOn() ? state_.workload.drawn : 0),
      links_(state_.scenario) {}

[[gnu::noinline]] bool Trips::reach(CloudletId cloudlet, std::uint32_t datacenter) {
    Trip& trip = trips_[cloudlet];
    if (trip.leg == Leg::Out || trip.leg == Leg::Input)
        return false;
    const Workload& workload = state_.workload;
    const bool needs_no_trip =
        (trip.leg == Leg::There && trip.datacenter == datacenter) ||
        (workload.isTask(cloudlet) && !workload.taskOf(cloudlet).parents.empty());
    trip = {state_.now, trip.out_s, datacenter, needs_no_trip ? Leg::There : Leg::Unsent};
    return needs_no_trip || proceed(cloudlet);
}

[[gnu::noinline]] void Trips::answer(CloudletId cloudlet) {
    const Workload& workload = state_.workload;
    trips_[cloudlet].since_s = state_.now;
    forgetData(cloudlet);
    if (workload.isTask(cloudlet) && !workload.taskOf(cloudlet).children.empty())
        trips_[cloudlet].leg = Leg::Back;
    proceed(cloudlet);
}

void Trips::forgetData(CloudletId task) {
    const auto forgotten = awaited_.extract(task);
    if (!forgotten)
        return;
    for (const auto& [number, link] : forgotten.mapped().links) {
        links_.stop(state_.now, link, number);
        crossings_.erase(number);
    }
    findNext();
}

void Trips::carry(CloudletId task, double bytes, std::uint32_t from, std::uint32_t to) {
    const Scenario& scenario = state_.scenario;
    const double latency_s = scenario.network.latencySeconds(scenario.datacenters[from].region,
                                                             scenario.datacenters[to].region);
    for (const std::size_t link : {Links::outOf(from), Links::into(to)}) {
        if (!transfer(next_crossing_, link, bytes / 1e6))
            continue;
        awaited_[task].links[next_crossing_] = link;
        crossings_[next_crossing_++] = {task, latency_s};
    }
}

double Trips::dataArrival(CloudletId task) const {
    const auto found = awaited_.find(task);
    return found == awaited_.end()        ? 0
           : !found->second.links.empty() ? infinity
                                          : found->second.arrival_s;
}

CloudletId Trips::endCrossing(std::uint32_t number) {
    const Crossing crossing = crossings_.extract(number).mapped();
    AwaitedData& data = awaited_.at(crossing.task);
    data.links.erase(number);
    data.arrival_s = std::max(data.arrival_s, state_.now + crossing.latency_s);
    return data.links.empty() ? crossing.task : no_cloudlet;
}

[[gnu::noinline]] CloudletId Trips::moveNext() {
    const std::uint32_t number =
        latency_ends_.nextTime() == next_s_ ? latency_ends_.take() : links_.endNext(state_.now);
    findNext();
    if (number >= limits::cloudlets)
        return endCrossing(number);
    return proceed(number) ? number : no_cloudlet;
}

bool Trips::proceed(CloudletId cloudlet) {
    Trip& trip = trips_[cloudlet];
    const Workload& workload = state_.workload;
    switch (trip.leg) {
    case Leg::Unsent:
        trip.leg = Leg::Out;
        if (travel(cloudlet, state_.latencyOut(cloudlet, trip.datacenter)))
            return false;
        [[fallthrough]];
    case Leg::Out:
        trip.leg = Leg::Input;
        if (transfer(cloudlet, Links::into(trip.datacenter), workload.input_mb[cloudlet]))
            return false;
        [[fallthrough]];
    case Leg::Input:
        trip.leg = Leg::There;
        trip.out_s += state_.now - trip.since_s;
        return true;
    case Leg::There:
        trip.leg = Leg::Output;
        if (transfer(cloudlet, Links::outOf(trip.datacenter), workload.output_mb[cloudlet]))
            return false;
        [[fallthrough]];
    case Leg::Output:
        trip.leg = Leg::Back;
        if (travel(cloudlet, state_.latencyBack(cloudlet, trip.datacenter)))
            return false;
        [[fallthrough]];
    case Leg::Back:
    case Leg::Home:
        arriveHome(cloudlet);
    }
    return false;
}

bool Trips::travel(CloudletId cloudlet, double latency_s) {
    if (latency_s == 0)
        return false;
    latency_ends_.add(state_.now + latency_s, cloudlet);
    findNext();
    return true;
}

bool Trips::transfer(std::uint32_t number, std::size_t link, double mb) {
    if (mb > 0)
        lifecycle_.note(change::Transferred{Links::datacenterOf(link), mb});
    if (!links_.start(state_.now, link, number, mb))
        return false;
    findNext();
    return true;
}

void Trips::arriveHome(CloudletId cloudlet) {
    Trip& trip = trips_[cloudlet];
    trip.leg = Leg::Home;
    if (hasEnded(state_.stateOf(cloudlet)))
        return; // It was cancelled on its way back.
    lifecycle_.complete(cloudlet, trip.datacenter, trip.out_s, state_.now - trip.since_s);
}

} // namespace lotka
