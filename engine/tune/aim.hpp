#pragma once

#include "engine/model/metrics.hpp"
#include "engine/study/served.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace lotka::tune {

/// What one run measured: the goal, then what each limit bounds, then anything else.
using Measures = std::vector<double>;

constexpr const char* share_metric = share_metrics[0];

/// What a search is for. The goal and the limits apply to means over replications.
struct Aim {
    std::string goal;
    bool maximizes = false;
    std::vector<Limit> limits;
    /// The places of `share_metrics` among a run's measures, as far as those have them.
    std::vector<std::size_t> share_columns;
    bool avoids_short = false; ///< Settings that are short are passed over.

    /// The number of measures that the aim judges: the goal, and one for each limit.
    std::size_t columns() const { return 1 + limits.size(); }
    const std::string& nameOf(std::size_t column) const {
        return column == 0 ? goal : limits[column - 1].metric;
    }
    Metric metricOf(std::size_t column) const { return ownOrRecordedMetric(nameOf(column)); }
    /// False for a tuning that was read from files which do not say what its limits were.
    bool knowsBounds() const {
        return std::ranges::none_of(limits,
                                    [](const Limit& limit) { return std::isnan(limit.bound); });
    }
    /// Whether the served share is the goal or has a limit, and so is reported as those are.
    bool namesShare() const { return !share_columns.empty() && share_columns[0] < columns(); }
    bool isCount(std::size_t column) const {
        return share_columns.size() > counted_measure && column == share_columns[counted_measure];
    }
    /// The mean of the shares that a run has; 0 if it has none. A count goes by its logarithm,
    /// whose differences are shares.
    double servedIn(const Measures& run) const {
        double sum = 0, count = 0;
        for (const std::size_t column : share_columns) {
            sum += std::fmax(isCount(column) ? std::log(run[column]) : run[column], 0);
            count += std::isnan(run[column]) ? 0 : 1;
        }
        return count > 0 ? sum / count : 0;
    }
    /// A measure turned so that lower is better, and so that a limit holds up to 0.
    double loss(std::size_t column, double value) const {
        return column > 0 ? limits[column - 1].excess(value) : maximizes ? -value : value;
    }
};

/// An excess this small is rounding.
constexpr double negligible_excess = 1e-12;

} // namespace lotka::tune
