#pragma once

#include "engine/workload/workload.hpp"

#include <cmath>

namespace lotka {

/// The whole VMs that hold `vms` of work. Rounding in a sum does not make one more.
inline double wholeVms(double vms) {
    return std::max(0.0, std::ceil(vms - 1e-9));
}

/// `mips` in VMs of the size `unit`, without the rounding error of a running sum.
inline double inUnits(const VmSpec& unit, double mips) {
    return std::round(mips / unit.capacityMips() * 1e6) / 1e6;
}

/// The demand that no policy changes: what would run if every cloudlet started as it arrived, on
/// PEs as fast as those of `Scenario::unitGroup`. Of requests, only first tries count. Windows
/// start at multiples of `window_s`, and end with the last that has demand.
struct OfferedLoad {

    double window_s;
    /// The mean MIPS in use over the wanted utilization, in VMs of that group; not rounded.
    std::vector<double> vms;
    std::vector<double> arrivals;

    std::size_t windowAt(double time_s) const {
        return static_cast<std::size_t>(std::min(time_s / window_s * (1 + 1e-14), 1e18));
    }
    double startOf(std::size_t window) const { return static_cast<double>(window) * window_s; }
};

struct RunState;

/// One for each service or, without services, one for all. The first call must come before any task
/// has finished. Throws InputError if there are too many windows.
const std::vector<OfferedLoad>& offeredLoads(const RunState& state);

} // namespace lotka
