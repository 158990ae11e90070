#pragma once

#include "engine/figures/figure.hpp"

namespace lotka {

/// The figure's data, a row for each mark. That of a declared figure has the columns `panel,
/// series, x, y, low, high`, and then those that its kind needs. Any other's are named after its
/// axes.
std::string figureCsv(const Figure& figure);

} // namespace lotka
