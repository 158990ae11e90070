#pragma once

#include "engine/core/settings/node.hpp"

namespace lotka {

/// `text`, changed only where it must be to say `tree`, so that its comments, anchors and layout
/// stay. Nothing if no such change was found; the result is always read back to be sure.
std::optional<std::string> patchYaml(const std::string& text, const Node& tree);

} // namespace lotka
