#pragma once

#include "engine/sim/state/hosts.hpp"

#include <stop_token>

namespace lotka {

/// Where the starting VMs are placed, found by running the fleet without cloudlets or failures.
struct Layout {
    struct Group {
        std::vector<std::uint32_t> hosts; ///< Of each VM that fits.
        std::string misfit;               ///< Why the next VM fits no host; empty if all fit.
        /// How much of the pool would fit after all starting VMs, with every host that a host
        /// scaler may lease.
        std::size_t pool_placed = 0;
        std::string pool_misfit;
    };

    std::vector<Host> hosts; ///< They point into the scenario.
    std::vector<Group> groups;
};

/// The scenario must have datacenters.
Layout layOut(const Scenario& scenario, const std::stop_token& stop = {});

} // namespace lotka
