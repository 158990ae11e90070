#pragma once

#include "engine/figures/figure.hpp"
#include "engine/figures/system/system_facts.hpp"

namespace lotka {

/// "vms.web": the key by which `SystemFacts` knows the item at `path`.
std::string keyOfPart(const Node& tree, const Path& path);

/// The picture of one case of a scenario, which need not be sound: its sources, then its policies,
/// then its VM groups in their datacenters. With services, their call graph takes the place of the
/// policies. `places` is the scenario's `canvas`.
Diagram systemDiagram(const Node& tree, const SystemFacts& facts, const Node& places,
                      const Problems& problems = {});

/// Only its sources and services, with the calls between them.
Diagram callDiagram(const Node& tree, const SystemFacts& facts);

/// The picture as a figure, with a caption that says how to read it.
Figure systemFigure(Diagram diagram);

} // namespace lotka
