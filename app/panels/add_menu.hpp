#pragma once

#include "app/document/parts.hpp"
#include "app/run/workbench.hpp"

#include <QMenu>

namespace lotka {

/// Adds an action for each thing that can join `list`: its presets, or for "policies" a menu for
/// each role, or for "network" the kinds of network. `site` is asked when one is chosen.
void offerAdditions(QMenu& menu, Workbench& bench, const std::string& list,
                    const std::function<Site()>& site);

} // namespace lotka
