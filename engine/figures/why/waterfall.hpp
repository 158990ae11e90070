#pragma once

#include "engine/figures/figure.hpp"
#include "engine/figures/why/critical_path.hpp"

namespace lotka {

/// A row for each call or task of the path. If it has only one, a row for each part of its time.
Figure waterfallOf(const Results& results, const CriticalPath& path);

} // namespace lotka
