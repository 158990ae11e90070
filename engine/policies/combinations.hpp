#pragma once

#include "engine/policies/catalogue.hpp"

namespace lotka::policies {

/// A script's traits depend on its hooks, so they are asked of an instance. Nothing if none can be
/// made, which the run then reports.
std::optional<SchedulerTraits> traitsOfScheduler(const Scenario& scenario,
                                                 const std::stop_token& stop);

/// Lets each chosen policy report what in the scenario does not suit it. Also reports what the
/// scheduler's traits rule out, and policies that have nothing to decide.
void checkPolicies(const Scenario& scenario, const Catalogue& catalogue, Reporter& reporter);

} // namespace lotka::policies
