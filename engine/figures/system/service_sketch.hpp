#pragma once

#include "engine/core/settings/node.hpp"

#include <set>

/// What the picture needs of the services of a scenario's tree, which need not be sound.
namespace lotka {

struct ServiceSketch {
    std::vector<std::size_t> groups; ///< Its VM groups, in `vms`.
    std::string detail;              ///< "2 PEs · alvec".
    int depth = 0;                   ///< The longest chain of services that leads to it.
};

/// One for each item of `services`.
std::vector<ServiceSketch> sketchServices(const Node& tree);

/// The names of the services that a source sends to, or that a service's operations call.
std::set<std::string> calleesOf(const Node& part);

/// The names in a setting that takes one or a list.
std::vector<std::string> namesIn(const Node& setting);
/// "db" of "db/read".
std::string serviceIn(const std::string& operation);

} // namespace lotka
