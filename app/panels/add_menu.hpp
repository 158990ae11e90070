#pragma once

#include "app/document/parts.hpp"
#include "app/run/workbench.hpp"

#include <QMenu>

namespace lotka {

/// Adds an action for each thing that can join `list`: its presets, or for "policies" a menu for
/// each role, or for "network" the kinds of network. `site` is asked when one is chosen.
void offerAdditions(QMenu& menu, Workbench& bench, const std::string& list,
                    const std::function<Site()>& site);

/// The policies of a role that the variants have.
std::vector<std::string> kindsInUse(const Document& document, const std::string& role);
/// Adds a variant for each of `kinds` that none has yet, as one step to undo.
void addVariantsWith(Document& document, const std::string& role,
                     const std::vector<std::string>& kinds);
/// Adds an action that compares CloudAnalyst's three, if the scenario has regions.
void offerLoadBalancers(QMenu& menu, Workbench& bench);

} // namespace lotka
