#pragma once

#include "engine/model/metrics.hpp"

#include <vector>

namespace lotka {

/// The metrics that tell most about a run, the most telling first.
std::vector<const Metric*> headlinesOf(const Metrics& metrics);

} // namespace lotka
