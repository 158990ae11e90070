#pragma once

#include <limits>

namespace lotka {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double joules_per_kwh = 3.6e6;
/// A quantity that does not apply. Tables show it as an empty cell.
constexpr double absent = std::numeric_limits<double>::quiet_NaN();

} // namespace lotka
