#pragma once

#include "engine/core/settings/node.hpp"

#include <filesystem>
#include <string>

namespace lotka {

/// One YAML document, with aliases and `<<` merges expanded. Throws InputError for bad syntax or a
/// passed limit. Duplicate keys are added to `duplicates`, or thrown if that is null.
Node parseYaml(const std::string& text, const std::string& file, Problems* duplicates = nullptr);
/// Short lists and maps are written on one line.
std::string writeYaml(const Node& tree);
/// The whole tree on one line.
std::string writeYamlInline(const Node& tree);
/// Whether `text`, which parsed to `tree`, has comments, which writing the tree would lose.
bool hasComments(const std::string& text, const Node& tree);

} // namespace lotka
