#pragma once

#include "engine/tune/sensitivity/worlds.hpp"

namespace lotka::sensitivity {

/// A sum of Legendre polynomials in one or two knobs that follows a metric over the worlds. Its own
/// indices are known exactly, so it serves as a control variate: only what it misses has to be
/// estimated. Terms that do not stand out from chance are left out, so it may have none.
class Polynomial {
public:
    /// `values` has one for each world, and a mean of 0.
    Polynomial(std::span<const World> worlds, std::span<const double> values);

    double at(const tune::Position& position) const;
    double variance() const;
    /// The variance of the terms in this knob alone, and of all that have it.
    double firstOf(std::size_t knob) const;
    double totalOf(std::size_t knob) const;

private:
    /// In one knob, `other_degree` is 0.
    struct Term {
        std::size_t knob, degree, other, other_degree;
        double weight = 0;
    };

    std::vector<Term> terms_;
};

} // namespace lotka::sensitivity
