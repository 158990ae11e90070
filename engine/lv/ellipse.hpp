#pragma once

#include "engine/lv/system.hpp"

#include <optional>
#include <span>
#include <vector>

/// ALVEC's predictor of VMs from cloudlets (its sections 12.8 and 12.9).
namespace lotka::lv {

struct Branches {
    double lower;
    double upper;
};

/// ((Q - centre.q) / radius.q)² + ((P - centre.p) / radius.p)² = 1.
struct Ellipse {
    State centre;
    State radius;

    /// Both values of P at `q`; nothing if the ellipse does not reach it.
    std::optional<Branches> predict(double q) const;
    /// The outline, scaled about the centre for the concentric family.
    std::vector<State> outline(double scale = 1) const;
};

/// The algebraic least-squares fit; nothing if the best conic is no ellipse.
std::optional<Ellipse> fitEllipse(std::span<const State> points);

struct FitError {
    double rms; ///< In VMs, to the nearer branch.
    double mean_relative;
};

/// A point beyond the ellipse's range of Q is compared with its tip.
FitError errorOf(const Ellipse& ellipse, std::span<const State> points);
/// The outline that holds 95% of a normal distribution with the points' mean and covariance.
std::vector<State> covarianceEllipse(std::span<const State> points);

} // namespace lotka::lv
