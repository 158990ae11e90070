#pragma once

#include "engine/study/study.hpp"
#include "widgets/figure/export.hpp"

namespace lotka {

/// Every figure that the results give, each with a name of its own.
std::vector<Figure> comparisonFigures(const StudyResults& results);
/// The Live page's figures for replication 0 of each variant that gave results, at the first point.
/// This runs those again.
std::vector<Figure> runFigures(const Study& study, const StudyResults& results,
                               const std::stop_token& stop = {});

} // namespace lotka
