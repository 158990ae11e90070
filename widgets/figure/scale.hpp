#pragma once

#include "engine/figures/figure.hpp"

#include <QString>

#include <cmath>

namespace lotka {

struct Tick {
    double value;
    QString label;
};

/// Maps one axis' values to positions.
struct Scale {
    Range range;  ///< In powers of ten if logarithmic.
    Range pixels; ///< Where the two ends of `range` lie.
    bool logarithmic = false;
    std::vector<Tick> ticks;

    /// 0 and 1 at the ends of the range. On a log scale, what is not above 0 is at its start.
    double shareOf(double value) const {
        return logarithmic && value <= 0
                   ? 0
                   : ((logarithmic ? std::log10(value) : value) - range.from) / range.size();
    }
    double operator()(double value) const { return pixels.from + shareOf(value) * pixels.size(); }
    double valueAt(double pixel) const {
        const double value = range.from + (pixel - pixels.from) / pixels.size() * range.size();
        return logarithmic ? std::pow(10, value) : value;
    }
};

/// A scale for data of that `extent`, with at most about `most_ticks` ticks at 1, 2 or 5 times a
/// power of ten.
Scale scaleFor(const Figure::Axis& axis, Range extent, double most_ticks);

} // namespace lotka
