#pragma once

#include "engine/workload/distribution.hpp"

/// The settings of a source that concern its trips and its retries.
namespace lotka {

inline Parameter regionParameter(const char* help) {
    return declare::text("region", help).rare();
}

/// Where a source is, and what its cloudlets carry.
inline Parameters tripParameters() {
    const auto size = [](const char* key, const char* help) {
        return Distribution::parameter(declare::number(key, help).in("MB").atLeast(0)).rare();
    };
    return {regionParameter("Where its users are, among the network's regions."),
            size("input_mb", "Sent to the datacenter before a cloudlet can start."),
            size("output_mb", "Sent back once it has finished.")};
}

/// What a source's cloudlets do about lost VMs.
inline Parameters retryParameters() {
    using namespace declare;
    return {integer("retries", "Further attempts after one is lost; unlimited if left out.").rare(),
            group("checkpoint", "Saved progress survives a loss. None is taken at the very end.",
                  {number("every_mi", "The work between two checkpoints, on each PE.")
                       .in("MI")
                       .atLeast(1e-6)
                       .required(),
                   number("takes_mi", "The work that saving one takes.")
                       .in("MI")
                       .atLeast(0)
                       .byDefault(0)})
                .rare()};
}

} // namespace lotka
