#pragma once

#include "engine/figures/figure.hpp"

/// Finds curves over time that cannot be read as they are, and calms them.
namespace lotka {

/// Whether the part of a curve within `view` goes up and down so often that it prints as a blot.
/// Either end of `view` may be absent.
bool isNoisy(const std::vector<Point>& points, Range view);
/// A round length of time, of which about 50 to 120 fill `span_s`.
double roundWindow(double span_s);
/// The mean of the points in each window from time 0, at their mean time. 0 leaves them as they
/// are.
std::vector<Point> meansOverWindows(const std::vector<Point>& points, double window_s);
/// "15 min".
std::string windowText(double window_s);
/// Whether a plot has three or more curves that cross or touch so much that none can be followed.
bool hasTangledCurves(const Figure& plot);

} // namespace lotka
