#pragma once

#include "engine/model/metrics.hpp"

/// Doing less is not a win. A case that serves less of its work than the best one is *short*, and
/// on a metric that doing less improves it can lose, but not win.
namespace lotka {

/// How far a mean `served_share` may lie below the best without being short.
constexpr double served_margin = 0.01;

/// A case's mean `served_share`, and the best among the cases that it is compared with.
struct Served {
    double share = absent;
    double best = absent;

    /// False if either share is absent. Rounding does not tip a share that is on the margin.
    bool isShort() const { return best - share > served_margin + 1e-12; }
};

/// True of every metric with a better direction, but for the two that count the work done. Even
/// those that count losses can gain: rejecting a cloudlet keeps it out of `unfinished`, and
/// dropping those without a deadline lowers `sla_violation_rate`.
inline bool gainsByDoingLess(const Metric& metric) {
    return metric.better != Better::Neither && metric.member != &Metrics::completed &&
           metric.member != &Metrics::served_share;
}

} // namespace lotka
