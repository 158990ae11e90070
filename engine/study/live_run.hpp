#pragma once

#include "engine/sim/simulation.hpp"
#include "engine/study/served.hpp"

namespace lotka {

/// A run with everything recorded that its figures need.
struct LiveRun {
    /// A run with more has no record of each cloudlet, and so no Gantt chart or table.
    static constexpr std::size_t most_recorded = 2'000'000;

    std::shared_ptr<const Scenario> scenario;
    Results results;
    std::optional<double> progress; ///< The share completed, while it is still computing.
    std::size_t replication = 0;

    /// Set if this is only one service's part of a run: that run, and the service's place in it.
    std::shared_ptr<const LiveRun> whole;
    std::uint32_t service = no_service;

    bool isPartial() const { return progress.has_value(); }
    Shares shares() const { return {results.metrics, populationOf(*scenario)}; }
};

/// How much a LiveRun keeps. Each includes the one before.
enum class Detail : std::uint8_t { Curves, Records, Accounts };
std::shared_ptr<const LiveRun> liveRun(std::shared_ptr<const Scenario> scenario,
                                       std::size_t replication = 0,
                                       const std::stop_token& stop = {},
                                       const decltype(RunOptions::observer)& observer = {},
                                       Detail detail = Detail::Records);
/// The curves of a run that is still computing.
std::shared_ptr<const LiveRun> partialRun(std::shared_ptr<const Scenario> scenario,
                                          const Results& so_far, double done);

/// One service's metrics, curves and decisions, as if they were those of a run.
Results resultsOfService(const Results& whole, const std::string& name);
/// The same of a LiveRun, with the scenario as the service sees it. Null if there is no such
/// service.
std::shared_ptr<const LiveRun> runOfService(std::shared_ptr<const LiveRun> whole,
                                            const std::string& name);

} // namespace lotka
