#pragma once

#include "engine/sim/simulation.hpp"
#include "widgets/figure/figure.hpp"

namespace lotka {

/// A run with everything that its figures need.
struct LiveRun {
    /// A run with more has no record of each cloudlet, and so no Gantt chart or table.
    static constexpr std::size_t most_recorded = 2'000'000;

    std::shared_ptr<const Scenario> scenario;
    Results results;
    Figure gantt;                   ///< Made with the run, as it may have a million spans.
    std::optional<double> progress; ///< The share completed, while it is still computing.

    bool isPartial() const { return progress.has_value(); }
    /// A figure over this run's time.
    Figure timedFigure(std::string name, std::string title, std::string y_title) const;
};

std::shared_ptr<const LiveRun> liveRun(std::shared_ptr<const Scenario> scenario,
                                       std::size_t replication = 0,
                                       const std::stop_token& stop = {},
                                       const decltype(RunOptions::observer)& observer = {});
/// The curves of a run that is still computing.
std::shared_ptr<const LiveRun> partialRun(std::shared_ptr<const Scenario> scenario,
                                          const Results& so_far, double done);

/// A point for each sample of the timeline, or for every few of a very long one.
std::vector<Point> overTime(const Results& results, double (*value)(const Sample&));
double leasedVms(const Sample& sample);
double presentCloudlets(const Sample& sample);

} // namespace lotka
