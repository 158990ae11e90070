#pragma once

#include "engine/figures/study_data.hpp"
#include "engine/io/report/report.hpp"

/// What a report says of a study's results in words.
namespace lotka {

/// The verdict on each variant against the first, for each of `metrics` in which any differs.
std::vector<Report::Block>
verdictsOf(const StudyData& data, const std::vector<const Metric*>& metrics, const Style& style);
/// All that limits what the results show.
std::vector<std::string> caveatsOf(const StudyData& data);

} // namespace lotka
