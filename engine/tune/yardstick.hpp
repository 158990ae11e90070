#pragma once

#include "engine/tune/trials.hpp"

namespace lotka::tune {

/// Makes the trial that serves the most the yardstick. The best of many single runs is mostly luck,
/// so the `count` that look best get `runs` runs each, within `until`, and their later runs decide.
/// It does nothing if the aim allows short settings, or no run served so little that one could be.
void chooseYardstick(Trials& trials, std::size_t count, std::size_t runs, std::size_t until);

} // namespace lotka::tune
