#pragma once

#include "engine/tune/tuner.hpp"

namespace lotka::tune {

struct TuningTable {
    std::string file;
    std::string (*text)(const Tuning& tuning);
};

/// The CSV files that a tuning by this plan has.
std::vector<TuningTable> tablesOf(const Plan& plan);

} // namespace lotka::tune
