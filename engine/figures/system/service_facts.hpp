#pragma once

#include "engine/figures/system/system_facts.hpp"

namespace lotka {

/// The service that holds the others back.
///
/// In a stretch of time, a service is saturated if its VMs are at least 80% busy, and more of its
/// calls wait for a PE, or share one, than one on average. The one with most such calls is the
/// bottleneck. If none is saturated, it is the one at which most calls wait for places, unless
/// calls wait for places at a service that it calls too.
struct Bottleneck {
    std::uint32_t service;
    std::string reason;
};

/// The bottleneck of the whole run, judged over 48 equal stretches of it.
std::optional<Bottleneck> bottleneckOfRun(const Scenario& scenario, const Results& results);

/// The load, VMs and response of each service in the last 48th of the run before `time_s`, and the
/// bottleneck then.
SystemFacts serviceFactsAt(const LiveRun& run, double time_s);

/// "82% busy · 35 ms".
std::string loadText(double utilization, double response_s);

} // namespace lotka
