#pragma once

#include "engine/study/statistics.hpp"
#include "engine/tune/sensitivity/survey.hpp"

namespace lotka::sensitivity {

enum class Direction : std::uint8_t { None, Rises, Falls, Mixed };

/// Shares of a metric's variance over the worlds, with 95% intervals.
struct Influence {
    Estimate first; ///< What the knob explains alone.
    Estimate total; ///< What would go if it were fixed: that, and its part in every interaction.
    Direction direction = Direction::None; ///< Of the metric, as the knob rises.
};

/// Sobol's indices of one variant and metric.
struct Indices {
    /// By knob. Their estimates are empty if the metric lacks values or never varies.
    std::vector<Influence> of_knobs;
    Estimate chance; ///< The total index of the draws: what is left if every knob is fixed.
    std::size_t empty_worlds = 0;

    bool areKnown() const { return chance.n > 0; }
};

Indices indicesOf(const Survey& survey, std::size_t variant, std::size_t metric);

/// Whether any variant's run differs from its twin with another value of the knob.
bool changesAnything(const Survey& survey, std::size_t knob);

/// The share that the sum of `parts` is of the sum of `wholes`, each with a value for every sample.
/// Its interval is by the delta method, and all of it is kept from 0 to 1.
Estimate shareOf(std::span<const double> parts, std::span<const double> wholes);

} // namespace lotka::sensitivity
