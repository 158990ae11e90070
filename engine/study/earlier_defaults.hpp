#pragma once

#include "engine/core/settings/node.hpp"

namespace lotka {

/// The version whose defaults a manifest relies on, if they differ from today's; otherwise empty.
std::string earlierDefaultsOf(const Node& manifest);

/// Gives the policies of `tree` the settings that they ran with under `manifest`, where it leaves
/// out one whose default has changed since.
void restoreEarlierDefaults(Node& tree, const Node& manifest);

} // namespace lotka
