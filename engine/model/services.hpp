#pragma once

#include "engine/core/limits.hpp"
#include "engine/core/numbers.hpp"
#include "engine/model/policy_set.hpp"

#include <cmath>
#include <cstdint>
#include <set>

namespace lotka {

constexpr std::uint32_t no_service = UINT32_MAX;

/// How the sender of a request or a call waits for its answer, and what it does without one.
struct Client {
    double timeout_s = infinity;
    std::uint32_t retries = 0;
    double backoff_s = 0; ///< The pause before the first retry.
    double backoff_factor = 1;
    double retry_budget = infinity;
    bool cancels = false;

    /// `retry` counts from 1. With 0.1 s and a factor of 2, the third waits 0.4 s.
    double pauseBefore(std::uint32_t retry) const {
        return backoff_s == 0
                   ? 0
                   : std::min(backoff_s * std::pow(backoff_factor, retry - 1), limits::magnitude);
    }
};

/// One entry of an operation's `calls`.
struct CallRule {
    std::vector<std::uint32_t> to; ///< In `Scenario::operations`. They are called at once.
    double share = 1;
    std::uint32_t times = 1;
    Client client;
};

struct Operation {
    std::string name; ///< As `to` spells it: "cart", or "db/read".
    std::uint32_t service = 0;
    Node length_mi; ///< A number or a distribution; empty if each request brings its own.
    std::vector<CallRule> calls;
};

struct Service {
    std::string name;
    std::vector<std::uint32_t> groups; ///< In `Scenario::vms`, rising.
    double latency_s = 0;              ///< Each way.
    PolicySet policies;                ///< Its own, and the scenario's for the other roles.
    std::set<std::string> own_roles;
};

} // namespace lotka
