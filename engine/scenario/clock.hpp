#pragma once

#include "engine/model/scenario.hpp"

namespace lotka {

/// Puts files that describe the same time on one clock; each is read with its own first row at 0.
///
/// Sources whose dates overlap keep their distance from the earliest. Series of carbon and prices
/// start at the first time that they all cover, or with the workload if that is dated within them.
/// Files with different `cut_from_s` are where the user put them, and stay there.
void alignClocks(const Node& settings, Scenario& scenario, Reporter& reporter);

} // namespace lotka
