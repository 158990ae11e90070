#pragma once

#include "engine/workload/distribution.hpp"

/// The settings of a source that concern its trips, its retries and its client.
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

/// The `client` of a source, or of an entry of an operation's `calls`.
inline Parameter clientParameter() {
    using namespace declare;
    const auto with_retries = [](Parameter parameter) {
        return std::move(parameter).when("with retries",
                                         [](const Node& client) { return client.has("retries"); });
    };
    return group("client", "How the sender waits for an answer, and what it does without one.",
                 {seconds("timeout_s",
                          "A try that has no answer by then is abandoned. An answer at that "
                          "instant counts.")
                      .above(0)
                      .ifUnset("none")
                      .slider(0.1, 30),
                  integer("retries", "Further tries after a timeout, a rejection or a failed call.")
                      .atMost(1000)
                      .ifUnset("none")
                      .slider(0, 10),
                  with_retries(seconds("backoff_s", "The pause before the first retry.")
                                   .byDefault(0)
                                   .slider(0, 10)),
                  with_retries(
                      number("backoff_factor", "Each pause is this many times the one before.")
                          .atLeast(1)
                          .byDefault(1)
                          .slider(1, 4)),
                  with_retries(
                      number("retry_budget",
                             "The most retries, as a share of the first tries of the last 10 s "
                             "and one timeout.")
                          .atLeast(0)
                          .ifUnset("no limit")
                          .slider(0, 1)),
                  flag("cancels", false,
                       "Stops the work of a try that it abandons, with all its calls. Otherwise "
                       "that goes "
                       "on, as in most servers, and is wasted.")})
        .rare();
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
