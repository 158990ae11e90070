#include "engine/study/live_run.hpp"

#include "engine/study/study.hpp"

namespace lotka {

std::shared_ptr<const LiveRun> liveRun(std::shared_ptr<const Scenario> scenario,
                                       std::size_t replication, const std::stop_token& stop,
                                       const decltype(RunOptions::observer)& observer,
                                       bool in_brief) {
    auto run = std::make_shared<LiveRun>();
    run->results = simulate(
        *scenario,
        {replication, {1000, in_brief ? 0 : LiveRun::most_recorded, !in_brief}, stop, observer});
    run->scenario = std::move(scenario);
    run->replication = replication;
    return run;
}

std::shared_ptr<const LiveRun> partialRun(std::shared_ptr<const Scenario> scenario,
                                          const Results& so_far, double done) {
    return std::make_shared<LiveRun>(LiveRun{std::move(scenario),
                                             {.horizon_s = so_far.timeline.back().time_s,
                                              .timeline = so_far.timeline,
                                              .signal = so_far.signal},
                                             done});
}

} // namespace lotka
