#pragma once

#include "engine/core/random.hpp"
#include "tests/support/harness.hpp"

namespace lotka::test {

std::string anyOf(Random& random, std::initializer_list<const char*> choices);

/// A small scenario that is drawn from every feature at once. Each feature is in about half of the
/// scenarios, and one in five is a plain stream of cloudlets. A third of the others have requests,
/// and most of those services. A new feature is added here.
struct RandomScenario {
    explicit RandomScenario(std::size_t seed);

    /// Writes the scripts and tables that the scenarios name. Call it once for the folder that
    /// loads them.
    static void writeFiles(const Folder& folder);

    std::string yaml() const;

    // The lines or items of each part, as YAML. Every item has a name.
    std::vector<std::string> general, datacenters, vms, services, workload, policies;
};

} // namespace lotka::test
