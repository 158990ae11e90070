#include "engine/policies/consolidators/detector.hpp"

#include <bit>
#include <cmath>

namespace lotka::policies {
namespace {

/// Readings, then infinities up to a power of two.
using Padded = std::array<double, std::bit_ceil(LoadHistory::length)>;

/// The 191 comparisons of Batcher's odd-even merge sort of 32 values.
constexpr auto comparisons = [] {
    constexpr std::size_t n = std::tuple_size_v<Padded>;
    std::array<std::pair<std::size_t, std::size_t>, 191> pairs;
    std::size_t count = 0;
    for (std::size_t p = 1; p < n; p *= 2)
        for (std::size_t k = p; k > 0; k /= 2)
            for (std::size_t j = k % p; j + k < n; j += 2 * k)
                for (std::size_t i = j; i < j + k && i + k < n; ++i)
                    if (i / (2 * p) == (i + k) / (2 * p))
                        pairs.at(count++) = {i, i + k};
    return pairs;
}();

/// Every host that is tried for a VM needs a sort, and a network does it without a branch.
void sortByNetwork(Padded& values) {
#pragma GCC unroll 191
    for (const auto& [first, second] : comparisons) {
        const double a = values[first], b = values[second];
        values[first] = b < a ? b : a;
        values[second] = b > a ? b : a;
    }
}

double medianDeviation(std::span<const double> sorted) {
    const std::size_t low = (sorted.size() - 1) / 2, high = sorted.size() / 2;
    const double median = (sorted[low] + sorted[high]) / 2;
    // The values nearest to the median are neighbours, so the deviation of a rank, from 0, is the
    // least that any run of rank + 1 values reaches.
    const auto deviationOfRank = [&](std::size_t rank) {
        double least = infinity;
        for (std::size_t i = 0; i + rank < sorted.size(); ++i)
            least = std::min(least, std::max(median - sorted[i], sorted[i + rank] - median));
        return least;
    };
    return (deviationOfRank(low) + deviationOfRank(high)) / 2;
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

constexpr std::size_t fitted_readings = 10;

/// What rounding leaves of a VM that was taken out of a host's load.
double nothingOn(double capacity_mips) {
    return 1e-9 * capacity_mips;
}

/// The readings from the first that is more than nothing.
std::span<const double> historyOf(const LoadSeries& series, double capacity_mips) {
    const auto isLoad = [&](double mips) { return mips > nothingOn(capacity_mips); };
    return {std::ranges::find_if(series.mips, isLoad), series.mips.end()};
}

} // namespace

double Detector::forecastOf(const LoadSeries& series, double steps_ahead) {
    return extrapolated(std::span(series.mips).last(fitted_readings), steps_ahead);
}

double Detector::forecastRoom(const LoadSeries& series, double capacity_mips,
                              double steps_ahead) const {
    if (rule != Rule::Lr || safety == 0 ||
        historyOf(series, capacity_mips).size() < fitted_readings)
        return infinity;
    return capacity_mips / safety - forecastOf(series, steps_ahead) + nothingOn(capacity_mips);
}

bool Detector::isOverloaded(const LoadSeries& series, double capacity_mips,
                            double steps_ahead) const {
    constexpr std::size_t least_for_spread = 12;
    const double nothing = nothingOn(capacity_mips);
    if (rule == Rule::Threshold)
        return series.latest() > upper * capacity_mips + nothing;
    const std::span<const double> history = historyOf(series, capacity_mips);
    if (history.size() < (rule == Rule::Lr ? fitted_readings : least_for_spread))
        return series.latest() > upper * capacity_mips + nothing;
    if (rule == Rule::Lr)
        return safety * forecastOf(series, steps_ahead) >= capacity_mips;
    Padded padded;
    std::fill(std::ranges::copy(history, padded.begin()).out, padded.end(), infinity);
    sortByNetwork(padded);
    const std::span<const double> sorted = std::span(padded).first(history.size());
    const double spread = rule == Rule::Mad ? medianDeviation(sorted) : quartileRange(sorted);
    return series.latest() > capacity_mips - safety * spread + nothing;
}

} // namespace lotka::policies
