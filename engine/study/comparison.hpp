#pragma once

#include "engine/study/score.hpp"

#include <cmath>

namespace lotka {

/// A variant against the baseline at the same point. If some run of either has no value, there is
/// no difference and no test, as the runs that survive are no fair sample.
struct Comparison {
    Estimate difference;
    double percent = absent;
    /// The 95% interval of `percent`. There is none if the baseline's mean may be 0.
    double percent_low = absent, percent_high = absent;
    double p_value = absent;
    double p_wilcoxon = absent;  ///< Only if paired.
    double p_adjusted = absent;  ///< By Holm's method, over the variants at this point.
    double effect_size = absent; ///< Only if paired: Cohen's d_z.
    bool is_paired = true;       ///< By replication. Otherwise the test is Welch's.
    Score own, baseline;
    Better better = Better::Neither;

    /// Whether the variant's mean is the better one.
    bool isAhead() const { return (difference.mean > 0) == (better == Better::Higher); }
    /// Whether the better mean is that of a short case, and so counts for nothing.
    bool favoursShort() const {
        return std::abs(difference.mean) > 0 && (isAhead() ? own : baseline).served.isShort();
    }
    /// Whether the difference earns a star.
    bool isSignificant() const { return p_adjusted < 0.05 && !favoursShort(); }
    /// The difference in percent of the baseline's mean, with the interval of that ratio.
    Estimate inPercent() const;
    /// Whether the difference is real, in words.
    std::string verdict() const;
};

/// "p = 0.012", or "p < 0.001".
std::string pText(double p_value);

} // namespace lotka
