#pragma once

#include "engine/sim/state/run_state.hpp"

/// Tells early that a run will pass a limit, so that its refusal does not have to wait for that.
namespace lotka {

/// A time that the run will reach: its duration, its last arrival, or when all its possible VMs
/// together would be through the work that they, the broker and the schedulers hold. It reads every
/// cloudlet.
double sureEnd(const RunState& state);

/// A time that any run will reach: the duration, the last of the arrivals that are not drawn, or
/// when the VMs would be through the cloudlets whose length is a number.
double sureEnd(const Scenario& scenario);

/// A time that a run will reach, known without drawing its cloudlets: half the expected time of
/// its last arrival. Only sources of a million or more count, which are slow to draw and stray
/// little.
double leastEndOfLargeWorkload(const Scenario& scenario);

/// These throw InputError past `limits::samples`.
void refuseTooManySamples(const Scenario& scenario, double lasts_s);
void refuseTooManyWindows(const Scenario& scenario, double windows);

/// The refusal of a periodic role, or of a drawn load, past `limits::ticks`.
std::string tooManyTicks(double interval_s, double lasts_s);
/// That refusal for a group of tenants in a run of `lasts_s`; empty if its load is within the
/// limit.
std::string tooManyDraws(const VmGroup& group, double lasts_s);

} // namespace lotka
