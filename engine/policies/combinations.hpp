#pragma once

#include "engine/policies/catalogue.hpp"

namespace lotka::policies {

/// Makes each scheduler once, to learn its traits. They stay absent if it cannot be made.
void findTraits(Scenario& scenario, const std::stop_token& stop);

/// Lets each chosen policy report what in the scenario does not suit it. Also reports what the
/// scheduler's traits rule out, and policies that have nothing to decide.
void checkPolicies(const Scenario& scenario, const Catalogue& catalogue, Reporter& reporter);

} // namespace lotka::policies
