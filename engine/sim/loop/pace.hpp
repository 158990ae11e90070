#pragma once

#include <cstdint>

namespace lotka {

/// How much the event loop may leave out, slowest first. Each source of events says what it allows,
/// and the loop takes the slowest of those answers.
enum class Pace : std::uint8_t {
    /// Every source of events is asked at every instant.
    Stepwise,
    /// An instant that has only completions, or only arrivals, skips the other sources.
    Fast,
    /// As `Fast`, in a copy of the loop that is compiled for plain cloudlets. Each needs one PE,
    /// has no run-time matrix or checkpoint work, goes straight from its arrival to a VM and has
    /// never been interrupted. No VM backfills, and no optional meter follows cloudlets.
    Plain,
};

} // namespace lotka
