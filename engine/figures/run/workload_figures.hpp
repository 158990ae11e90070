#pragma once

#include "engine/figures/figure.hpp"
#include "engine/model/scenario.hpp"

#include <stop_token>

namespace lotka {

/// What a workload asks of the VMs, from the cloudlets of replication 0 and without a run.
struct WorkloadView {
    Figure load{.title = "Offered load",
                .note = "Add a workload to see its load against the capacity."};
    Figure lengths{.title = "Lengths", .note = "Add a workload to see its lengths."};
};

/// The view of one service's work or, with `no_service`, of the whole workload.
WorkloadView workloadView(const Scenario& scenario, const std::stop_token& stop,
                          std::uint32_t service = no_service);

} // namespace lotka
