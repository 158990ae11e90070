#pragma once

#include "engine/core/cancel.hpp"
#include "engine/core/random.hpp"
#include "engine/core/settings/parameter.hpp"
#include "engine/model/scenario.hpp"

namespace lotka {

Parameter arrivalParameter();

/// About how many arrivals the source's process gives before it ends by time or with its file;
/// infinite if it never does.
double expectedArrivals(const Source& source);

/// When the last of up to `count` arrivals comes, if they come at their mean rate.
double expectedLastArrival(const Source& source, double count);

/// The arrival times in the order drawn, which is sorted for every kind but `uniform`.
std::vector<double> drawArrivals(const Source& source, std::optional<std::size_t> count,
                                 Random& random, StopPoll& poll);

} // namespace lotka
