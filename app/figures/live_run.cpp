#include "app/figures/live_run.hpp"

#include "app/figures/gantt.hpp"
#include "engine/core/limits.hpp"
#include "engine/study/study.hpp"

namespace lotka {

Figure LiveRun::timedFigure(std::string name, std::string title, std::string y_title) const {
    return {.name = std::move(name),
            .title = std::move(title),
            .x = {.title = "Time (s)",
                  .range = Range{0, results.horizon_s > 0 ? results.horizon_s : 1}},
            .y = {.title = std::move(y_title)},
            .is_timed = true};
}

std::shared_ptr<const LiveRun> liveRun(std::shared_ptr<const Scenario> scenario,
                                       std::size_t replication, const std::stop_token& stop,
                                       const decltype(RunOptions::observer)& observer) {
    auto run = std::make_shared<LiveRun>();
    run->results =
        runOnce(*scenario, {replication, {1000, LiveRun::most_recorded, true}, stop, observer});
    run->scenario = std::move(scenario);
    run->gantt = ganttFigure(*run, stop);
    return run;
}

std::shared_ptr<const LiveRun> partialRun(std::shared_ptr<const Scenario> scenario,
                                          const Results& so_far, double done) {
    auto run = std::make_shared<LiveRun>(LiveRun{std::move(scenario),
                                                 {.horizon_s = so_far.timeline.back().time_s,
                                                  .timeline = so_far.timeline,
                                                  .signal = so_far.signal}});
    run->gantt = {.title = "Schedule", .note = "It appears when the run ends."};
    run->progress = done;
    return run;
}

std::vector<Point> overTime(const Results& results, double (*value)(const Sample&)) {
    const std::size_t stride = results.timeline.size() / (limits::drawn_samples + 1) + 1;
    std::vector<Point> points;
    for (std::size_t i = 0; i < results.timeline.size(); i += stride)
        points.push_back({results.timeline[i].time_s, value(results.timeline[i])});
    return points;
}

double leasedVms(const Sample& sample) {
    return sample.vms;
}

double presentCloudlets(const Sample& sample) {
    return sample.running + sample.waiting;
}

} // namespace lotka
