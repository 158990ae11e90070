#include "engine/policies/consolidators/detector.hpp"

#include <cmath>

namespace lotka::policies {
namespace {

double medianOfSorted(std::span<const double> values) {
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double medianDeviation(std::span<double> sorted) {
    const double median = medianOfSorted(sorted);
    // The deviations rise both ways from the middle, so they are taken in order from there.
    std::size_t low = sorted.size() / 2;
    std::size_t high = low;
    double before = 0;
    double deviation = 0;
    for (std::size_t taken = 0; taken <= sorted.size() / 2; ++taken) {
        const bool goes_down =
            high == sorted.size() || (low > 0 && median - sorted[low - 1] < sorted[high] - median);
        before = deviation;
        deviation = goes_down ? median - sorted[--low] : sorted[high++] - median;
    }
    return sorted.size() % 2 == 1 ? deviation : (before + deviation) / 2;
}

/// By the ranks, from 1, nearest to a quarter and three quarters of n + 1.
double quartileRange(std::span<const double> sorted) {
    const auto at = [&](double share) {
        return sorted[std::lround(share * static_cast<double>(sorted.size() + 1)) - 1];
    };
    return at(0.75) - at(0.25);
}

/// The least-squares line through `values`, `steps` after the last.
double extrapolated(std::span<const double> values, double steps) {
    const auto count = static_cast<double>(values.size());
    const double middle = (count - 1) / 2;
    double sum = 0;
    double moment = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        sum += values[i];
        moment += (static_cast<double>(i) - middle) * values[i];
    }
    const double slope = moment / (count * (count * count - 1) / 12);
    return sum / count + slope * (middle + steps);
}

} // namespace

bool Detector::isOverloaded(const LoadSeries& series, double capacity_mips,
                            double steps_ahead) const {
    constexpr std::size_t fitted_readings = 10;
    constexpr std::size_t least_for_spread = 12;
    const double nothing = 1e-9 * capacity_mips; // what rounding leaves of a VM that was taken out
    if (rule == Rule::Threshold)
        return series.latest() > upper * capacity_mips + nothing;
    const auto count = static_cast<std::size_t>(
        series.mips.end() -
        std::ranges::find_if(series.mips, [&](double mips) { return mips > nothing; }));
    if (count < (rule == Rule::Lr ? fitted_readings : least_for_spread))
        return series.latest() > upper * capacity_mips + nothing;
    if (rule == Rule::Lr)
        return safety * extrapolated(std::span(series.mips).last(fitted_readings), steps_ahead) >=
               capacity_mips;
    LoadSeries copy = series;
    const std::span<double> sorted = std::span(copy.mips).last(count);
    std::ranges::sort(sorted);
    const double spread = rule == Rule::Mad ? medianDeviation(sorted) : quartileRange(sorted);
    return series.latest() > capacity_mips - safety * spread + nothing;
}

} // namespace lotka::policies
