#pragma once

#include "engine/core/text.hpp"

#include <span>
#include <vector>

namespace lotka {

/// A mean with its 95% t interval. One value, or values that are all the same, give no interval.
struct Estimate {
    std::size_t n = 0;
    double mean = absent;
    double stddev = absent;
    double ci_low = absent;
    double ci_high = absent;

    bool hasInterval() const { return ci_low <= ci_high; }
    /// In another unit; `factor` is above 0.
    Estimate times(double factor) const {
        return {n, mean * factor, stddev * factor, ci_low * factor, ci_high * factor};
    }
};

/// Values that differ by less than rounding at the size `scale` count as the same.
Estimate estimate(std::span<const double> values, double scale = 0);

/// `second` less `first`, or 0 if they differ only by rounding.
double differenceOf(double first, double second);

/// The two-sided p of the t-test that the mean is 0; `absent` without an interval.
double tTest(const Estimate& differences);

struct WelchTest {
    Estimate difference; ///< Its `n` is that of the smaller sample.
    double p_value = absent;
};
/// `second` less `first`, for independent samples whose variances may differ. There is no interval
/// and no p if either has one value, or if neither varies.
WelchTest welchTest(const Estimate& first, const Estimate& second);

/// The `difference` of a mean from a baseline's over that baseline's mean, with Fieller's interval.
/// That interval contains 0 if and only if the interval of `difference` does. There is none if the
/// baseline's mean may be 0. `differences` are from each of `bases` if they `are_paired`, and else
/// from their mean.
Estimate relativeChange(std::span<const double> bases, std::span<const double> differences,
                        bool are_paired, const Estimate& difference);

/// The two-sided p of Wilcoxon's signed-rank test. Zeros are dropped and ties share their ranks. It
/// is exact for up to 50 differences, and above that a normal approximation corrected for ties.
double signedRankTest(std::vector<double> differences);
/// Holm's step-down correction. Absent values stay so, and are not counted.
std::vector<double> holm(std::span<const double> p_values);
/// Linear between order statistics, as R's default. `sorted` must not be empty.
double quantile(std::span<const double> sorted, double share);

} // namespace lotka
