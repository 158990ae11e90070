#pragma once

#include "engine/core/parameter.hpp"
#include "engine/model/scenario.hpp"

namespace lotka {

/// Reads each datacenter's prices but `kwh`, and fills in those that are left out as `Prices` says.
/// The VM groups must have been read.
void readPrices(const Node& settings, Scenario& scenario);

/// Warns of each price, rate and power model whose lack may leave a metric empty.
void warnOfMissingRates(const Scenario& scenario, Reporter& reporter);

} // namespace lotka
