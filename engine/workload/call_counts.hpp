#pragma once

#include "engine/model/scenario.hpp"

namespace lotka {

/// What one call of an operation sets off at its first tries, itself included.
struct CallCount {
    double mean = 1;
    double most = 1; ///< If every `share` comes true.
    std::size_t depth = 1;
    bool takes_time = false; ///< Some call has a length or a latency.
};

/// The operations with every callee before its callers. It is shorter than `operations` if there is
/// a cycle: those on it, and those that lead to it, are left out.
std::vector<std::uint32_t> calleesFirst(const std::vector<Operation>& operations);

/// The CallCount of each operation. The calls must have no cycle.
std::vector<CallCount> callCounts(const Scenario& scenario);

/// About how many first tries the requests of a run make. Closed loops count only by their `count`.
double expectedCalls(const Scenario& scenario);

} // namespace lotka
