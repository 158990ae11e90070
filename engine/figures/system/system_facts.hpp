#pragma once

#include "engine/figures/system/diagram.hpp"
#include "engine/study/live_run.hpp"

#include <map>
#include <set>

namespace lotka {

/// What a run showed of each part of the system. Parts go by their paths with names, such as
/// `vms.web`, so the facts still fit a scenario that has been edited since.
struct SystemFacts {
    std::map<std::string, PartFacts> parts;
    /// Each VM group, with each datacenter in which it had a VM.
    std::set<std::pair<std::string, std::string>> placements;
    std::vector<Flow> flows;
    /// The tries that a source or a service sent to a service, by the keys of both.
    std::map<std::pair<std::string, std::string>, double> calls;
    double span_s = 0; ///< From the first arrival to the last.

    const PartFacts& of(const std::string& key) const;
    /// "0.32/s" over `span_s`; their number, if all arrived at once.
    std::string rateText(double cloudlets) const;
};

/// "63%", or "<1%".
std::string wholePercent(double share);

/// `run` is null if the scenario cannot run, and then only its hosts have facts.
SystemFacts systemFacts(const Scenario& scenario, const LiveRun* run, const std::string& currency,
                        const std::stop_token& stop);

} // namespace lotka
