#include "engine/study/served.hpp"

#include <algorithm>
#include <cmath>

namespace lotka {

Shares::Shares(const Metrics& run) : Shares() {
    for (std::size_t measure = 0; measure < size(); ++measure)
        at(measure) = metricNamed(share_metrics.at(measure)).of(run);
}

void Shares::raiseTo(const Shares& other) {
    for (std::size_t measure = 0; measure < size(); ++measure)
        at(measure) = std::fmax(at(measure), other[measure]);
}

std::string Served::byWhat() const {
    return measure == 0 ? "" : std::string(" by ") + share_metrics.at(measure);
}

Served servedBeside(const Shares& own, const Shares& best) {
    for (std::size_t measure = 0; measure < own.size(); ++measure)
        if (const double whole = measure == counted_measure ? best[measure] : 1;
            Served{own[measure] / whole, best[measure] / whole}.isShort())
            return {own[measure] / whole, best[measure] / whole, measure};
    return {own[0], best[0]};
}

bool isShareMetric(std::string_view name) {
    return std::ranges::count(share_metrics, name) > 0;
}

} // namespace lotka
