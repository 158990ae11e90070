#pragma once

#include "engine/core/settings/node.hpp"
#include "engine/model/network.hpp"

/// A scenario's network as the window reads and changes it. Each edit returns the whole tree.
namespace lotka {

/// Reads as much of `setting` as it can. The matrix is always square: a missing latency is absent.
Network networkIn(const Node& setting);
Node settingOf(const Network& network);
/// The place of a datacenter's or source's region; the first, if it names none that is known.
std::size_t regionOf(const Node& item, const Network& network);

/// Everything starts in the first region. VMs without a datacenter get one.
Node withNetwork(Node tree, const Network& network);
Node withoutNetwork(Node tree);
Node withRegionAdded(Node tree);
/// The region's sources and datacenters move to the first region that is left.
Node withRegionRemoved(Node tree, std::size_t region);
Node withRegionRenamed(Node tree, std::size_t region, const std::string& name);

} // namespace lotka
