#pragma once

#include <vector>

namespace lotka::policies {

/// A value of each objective. Lower is better.
using Goals = std::vector<double>;

/// The points that no other is as good as in every objective, each once.
std::vector<Goals> undominated(std::vector<Goals> points);

/// The share of the box from 0 to 1 in every objective that some point dominates (Zitzler and
/// Thiele 1999). The points (0.2, 0.6) and (0.5, 0.1) give 0.8 × 0.4 + 0.5 × 0.5 = 0.57.
double hypervolumeOf(std::vector<Goals> points);

} // namespace lotka::policies
