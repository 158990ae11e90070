#pragma once

#include "engine/figures/plot.hpp"

/// The words with which a caption begins.
namespace lotka {

/// "Cost, SLA violation rate and mean response".
std::string listOfLabels(std::vector<std::string> labels);
/// " under step and ALVEC, for each source", for those of the dimensions `shown` that
/// tell anything.
std::string splitText(const Dimensions& dimensions, const Selection& selection,
                      const std::vector<std::size_t>& shown, const Style& style);
/// "For router nearest and Boot = 60 s.", with the levels that `cell` has in the `fixed`
/// dimensions.
std::string confinementText(const Dimensions& dimensions, const CellIndex& cell,
                            const std::vector<std::size_t>& fixed, const Style& style);
/// What a plot shows, without a full stop.
std::string subjectOf(const Plot& plot);

} // namespace lotka
