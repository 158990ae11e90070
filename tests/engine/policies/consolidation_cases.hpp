#pragma once

#include "tests/support/harness.hpp"

#include <fmt/format.h>

namespace lotka::test {

/// Hosts of 1,000 MIPS that draw 100 to 200 W, and between which a move takes a few seconds.
inline std::string linearHosts(int count, int cpu = 10) {
    return fmt::format("datacenters: [{{hosts: [{{count: {}, mips: 1000, bandwidth_mbps: 10000, "
                       "sleep_when_empty: true, power: {{idle_w: 100, max_w: 200}}, overcommit: "
                       "{{cpu: {}}}}}]}}]\n",
                       count, cpu);
}

/// "2>1 0>3": each VM and its target.
inline std::string movesOf(const Results& results) {
    std::vector<std::string> moves;
    for (const VmMigration& move : results.vm_migrations)
        moves.push_back(fmt::format("{}>{}", move.vm, move.to));
    return joined(moves, " ");
}

} // namespace lotka::test
