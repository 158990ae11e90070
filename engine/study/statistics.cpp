#include "engine/study/statistics.hpp"

#include "engine/core/spread.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <numeric>

namespace lotka {
namespace {

// Long double would differ between processors, and is slow.
using Doubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

using Student = boost::math::students_t_distribution<double, Doubles>;

Student studentOf(std::size_t n) {
    return {static_cast<double>(n - 1)};
}

/// The chance that ranks given random signs have a positive part of at most `most`.
double exactLowerTail(const std::vector<std::size_t>& doubled_ranks, std::size_t most) {
    std::vector<double> chance(most + 1);
    chance[0] = 1;
    for (const std::size_t rank : doubled_ranks)
        for (std::size_t sum = most + 1; sum-- > 0;)
            chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
    return std::accumulate(chance.begin(), chance.end(), 0.0);
}

} // namespace

Estimate estimate(std::span<const double> values, double scale) {
    if (values.empty())
        return {};
    const auto n = static_cast<double>(values.size());
    const Spread spread = spreadOf(values);
    Estimate result{values.size(), spread.mean};
    if (values.size() == 1)
        return result;
    if (spread.stddev <= 1e-12 * std::max(scale, std::abs(spread.mean))) {
        result.stddev = 0;
        return result;
    }
    result.stddev = spread.stddev * std::sqrt(n / (n - 1));
    const double half =
        boost::math::quantile(studentOf(values.size()), 0.975) * result.stddev / std::sqrt(n);
    result.ci_low = result.mean - half;
    result.ci_high = result.mean + half;
    return result;
}

double differenceOf(double first, double second) {
    return std::abs(second - first) <= 1e-12 * std::abs(first) ? 0 : second - first;
}

double tTest(const Estimate& differences) {
    if (!differences.hasInterval())
        return absent;
    const double t =
        differences.mean / differences.stddev * std::sqrt(static_cast<double>(differences.n));
    return 2 * boost::math::cdf(studentOf(differences.n), -std::abs(t));
}

WelchTest welchTest(const Estimate& first, const Estimate& second) {
    WelchTest test{{std::min(first.n, second.n), differenceOf(first.mean, second.mean)}};
    // The variances of the two means.
    const double a = first.stddev * first.stddev / static_cast<double>(first.n);
    const double b = second.stddev * second.stddev / static_cast<double>(second.n);
    if (!std::isnormal(a + b))
        return test;
    // Welch-Satterthwaite: the degrees of freedom are (a + b)² / (a² / (n₁ - 1) + b² / (n₂ - 1)).
    const Student student(1 / (std::pow(a / (a + b), 2) / static_cast<double>(first.n - 1) +
                               std::pow(b / (a + b), 2) / static_cast<double>(second.n - 1)));
    const double error = std::sqrt(a + b);
    const double half = boost::math::quantile(student, 0.975) * error;
    test.difference.ci_low = test.difference.mean - half;
    test.difference.ci_high = test.difference.mean + half;
    test.p_value = 2 * boost::math::cdf(student, -std::abs(test.difference.mean) / error);
    return test;
}

/// The interval has each c with (d - c b)² ≤ t² Var(d - c b), for the means d and b.
Estimate relativeChange(std::span<const double> bases, std::span<const double> differences,
                        bool are_paired, const Estimate& difference) {
    const auto varianceOfMean = [](std::span<const double> values) {
        return std::pow(spreadOf(values).stddev, 2) / (static_cast<double>(values.size()) - 1);
    };
    const double b = spreadOf(bases).mean;
    const double d = difference.mean;
    Estimate change{difference.n, d / b};
    if (!difference.hasInterval())
        return change;
    const double of_b = varianceOfMean(bases);
    const double of_d = varianceOfMean(differences) + (are_paired ? 0 : of_b);
    const auto n = static_cast<double>(bases.size());
    double covariance = are_paired ? 0 : -of_b;
    for (std::size_t i = 0; are_paired && i < bases.size(); ++i)
        covariance += (differences[i] - d) * (bases[i] - b) / (n * (n - 1));
    const double t_squared = std::pow(difference.ci_high - d, 2) / of_d;
    const double square = b * b - t_squared * of_b;
    if (square <= 0)
        return change;
    const double middle = (d * b - t_squared * covariance) / square;
    const double half =
        std::sqrt(std::max(0.0, middle * middle - (d * d - t_squared * of_d) / square));
    change.ci_low = std::min(middle - half, change.mean);
    change.ci_high = std::max(middle + half, change.mean);
    return change;
}

double signedRankTest(std::vector<double> differences) {
    std::erase(differences, 0.0);
    const std::size_t n = differences.size();
    if (n == 0)
        return absent;
    std::ranges::sort(differences, {}, [](double value) { return std::abs(value); });
    std::vector<std::size_t> doubled_ranks; // so that shared ranks are whole
    std::size_t positive = 0;
    double variance = 0;
    for (std::size_t first = 0, end = 0; first < n; first = end) {
        while (end < n && std::abs(differences[end]) <= std::abs(differences[first]) * (1 + 1e-12))
            ++end;
        for (std::size_t i = first; i < end; ++i) {
            const std::size_t rank = doubled_ranks.emplace_back(first + end + 1);
            positive += differences[i] > 0 ? rank : 0;
            variance += static_cast<double>(rank * rank) / 4;
        }
    }
    const std::size_t smaller = std::min(positive, n * (n + 1) - positive);
    if (n <= 50)
        return std::min(1.0, 2 * exactLowerTail(doubled_ranks, smaller));
    const double z =
        (static_cast<double>(smaller) - static_cast<double>(n * (n + 1)) / 2) / std::sqrt(variance);
    return 2 * boost::math::cdf(boost::math::normal_distribution<double, Doubles>(), z);
}

std::vector<double> holm(std::span<const double> p_values) {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < p_values.size(); ++i)
        if (!std::isnan(p_values[i]))
            order.push_back(i);
    std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
    std::vector<double> adjusted(p_values.size(), absent);
    double highest = 0;
    for (std::size_t rank = 0; rank < order.size(); ++rank)
        adjusted[order[rank]] = highest = std::clamp(
            static_cast<double>(order.size() - rank) * p_values[order[rank]], highest, 1.0);
    return adjusted;
}

double quantile(std::span<const double> sorted, double share) {
    const double position = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                     position - static_cast<double>(below));
}

} // namespace lotka
