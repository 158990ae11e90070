#pragma once

#include <cstdint>

namespace lotka {

/// What a step of the event loop may take for granted. The loop is inlined once with each value, so
/// that a plain run does not test at every event for the features that it lacks.
enum class RunForm : std::uint8_t {
    General,
    /// Each cloudlet needs one PE, has no run-time matrix or checkpoint work, goes straight from
    /// its arrival to a VM and has never been interrupted. No VM backfills, and no optional meter
    /// follows cloudlets.
    Plain,
};

} // namespace lotka
