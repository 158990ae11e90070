#include "engine/lv/ellipse.hpp"

#include <boost/qvm/mat.hpp>
#include <boost/qvm/mat_operations4.hpp>
#include <boost/qvm/vec.hpp>
#include <boost/qvm/vec_mat_operations4.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace lotka::lv {
namespace {

struct Moments {
    State mean{0, 0};
    State deviation{0, 0};
    double correlation = 0;
};

Moments momentsOf(std::span<const State> points) {
    const auto n = static_cast<double>(points.size());
    State mean{0, 0};
    for (const State point : points)
        mean = {mean.p + point.p / n, mean.q + point.q / n};
    double pp = 0, qq = 0, pq = 0;
    for (const State point : points) {
        pp += (point.p - mean.p) * (point.p - mean.p);
        qq += (point.q - mean.q) * (point.q - mean.q);
        pq += (point.p - mean.p) * (point.q - mean.q);
    }
    return {mean,
            {std::sqrt(pp / (n - 1)), std::sqrt(qq / (n - 1))},
            pp * qq > 0 ? pq / std::sqrt(pp * qq) : 0};
}

std::vector<State> tiltedOutline(State centre, State radius, double correlation) {
    constexpr int points = 120;
    const double phase = std::asin(std::clamp(correlation, -1.0, 1.0));
    std::vector<State> outline;
    for (int i = 0; i <= points; ++i) {
        const double angle = 2 * std::numbers::pi * i / points;
        outline.push_back(
            {centre.p + radius.p * std::cos(angle), centre.q + radius.q * std::sin(angle + phase)});
    }
    return outline;
}

} // namespace

std::optional<Branches> Ellipse::predict(double q) const {
    const double offset = (q - centre.q) / radius.q;
    if (std::abs(offset) > 1)
        return std::nullopt;
    const double half = radius.p * std::sqrt(1 - offset * offset);
    return Branches{centre.p - half, centre.p + half};
}

std::vector<State> Ellipse::outline(double scale) const {
    return tiltedOutline(centre, {radius.p * scale, radius.q * scale}, 0);
}

// Solves a x² + b y² + c x + d y = 1 in standardised coordinates, whose origin is inside the
// points.
std::optional<Ellipse> fitEllipse(std::span<const State> points) {
    if (points.size() < 4)
        return std::nullopt;
    const auto [mean, scale, correlation] = momentsOf(points);
    if (!(scale.p > 1e-9 * mean.p && scale.q > 1e-9 * mean.q))
        return std::nullopt;
    boost::qvm::mat<double, 4, 4> normal{};
    boost::qvm::vec<double, 4> right{};
    for (const State point : points) {
        const double x = (point.p - mean.p) / scale.p;
        const double y = (point.q - mean.q) / scale.q;
        const std::array terms{x * x, y * y, x, y};
        for (std::size_t i = 0; i < terms.size(); ++i) {
            right.a[i] += terms[i];
            for (std::size_t j = 0; j < terms.size(); ++j)
                normal.a[i][j] += terms[i] * terms[j];
        }
    }
    const double determinant = boost::qvm::determinant(normal);
    if (!(determinant > 1e-9))
        return std::nullopt;
    const auto [a, b, c, d] = (boost::qvm::inverse(normal, determinant) * right).a;
    if (a <= 0 || b <= 0)
        return std::nullopt;
    const double level = 1 + c * c / (4 * a) + d * d / (4 * b);
    return Ellipse{{mean.p - scale.p * c / (2 * a), mean.q - scale.q * d / (2 * b)},
                   {scale.p * std::sqrt(level / a), scale.q * std::sqrt(level / b)}};
}

FitError errorOf(const Ellipse& ellipse, std::span<const State> points) {
    FitError error{0, 0};
    const auto n = static_cast<double>(points.size());
    for (const State point : points) {
        const auto [lower, upper] =
            ellipse.predict(point.q).value_or(Branches{ellipse.centre.p, ellipse.centre.p});
        const double miss = std::min(std::abs(point.p - lower), std::abs(point.p - upper));
        error.rms += miss * miss / n;
        error.mean_relative += miss / point.p / n;
    }
    error.rms = std::sqrt(error.rms);
    return error;
}

std::vector<State> covarianceEllipse(std::span<const State> points) {
    const double reach =
        std::sqrt(-2 * std::log(0.05)); // the 95% point of chi-squared with 2 degrees
    const auto [mean, deviation, correlation] = momentsOf(points);
    return tiltedOutline(mean, {reach * deviation.p, reach * deviation.q}, correlation);
}

} // namespace lotka::lv
