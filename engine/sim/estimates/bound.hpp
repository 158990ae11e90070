#pragma once

#include "engine/workload/workload.hpp"

namespace lotka {

/// A makespan that no schedule of the whole workload can beat, with every VM of every pool ready
/// from the start and transfers free: the larger of the total work over the total capacity, and the
/// latest end of a cloudlet or chain of tasks on its fastest VMs.
double makespanBound(const Scenario& scenario, const Workload& workload);

/// The time that the one best VM would compute for, if it ran every cloudlet in turn. `absent`
/// unless the workload has workflows or arrives all at once, as gaps would otherwise decide the
/// makespan.
double sequentialSeconds(const Scenario& scenario, const Workload& workload);

} // namespace lotka
