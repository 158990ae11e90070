#pragma once

#include "engine/figures/figure.hpp"

namespace lotka {

struct NamedSearch {
    std::string name;
    Colour colour;
    std::vector<const Results*> runs; ///< Its replications; at least one.
};

/// The best score so far, or the best makespan for single runs that weigh nothing else. Several
/// replications give their mean and its 95% interval.
Figure convergenceFigure(const std::vector<NamedSearch>& searches, bool are_scores_alike = true);
/// With one search and one run, a dot's target is its `front_point`, and the plan that ran is
/// marked. Several replications give the median and the quartiles of what their fronts attain.
Figure paretoFigure(const std::vector<NamedSearch>& searches);

} // namespace lotka
