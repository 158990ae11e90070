#pragma once

#include "engine/sim/machines/fleet.hpp"

namespace lotka {

/// The hosts and VMs of a run. Each part calls only those that are listed before it.
struct Machines {
    explicit Machines(RunContext& run)
        : pools(run), placer(run), cpus(run, pools), migrations(run, placer, cpus),
          fleet(run, pools, placer, cpus, migrations) {}

    Pools pools;
    Placer placer;
    Cpus cpus;
    Migrations migrations;
    Fleet fleet;
};

} // namespace lotka
