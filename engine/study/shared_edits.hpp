#pragma once

#include "engine/study/variant_edits.hpp"

/// Edits that keep a comparison fair: variants that agreed before one agree after it. They reach
/// the variants that are not enabled too. A path is as the variant at `item` sees it.
namespace lotka {

/// Whether `path` is about the study as a whole, so that variants cannot differ in it.
bool isStudyWide(const Path& path);

/// Where the tree `other` has the setting that `shown` has at `path`, if the two share it. They do
/// if it has the same value in both. A policy's setting needs the same policy as well, unless it is
/// one of the terms on which policies compete, such as a search's budget.
std::optional<Path> sharedSetting(const Node& shown, const Path& path, const Node& other,
                                  const Origin& origin);

/// Sets the value at `path` in every variant that shares it, and leaves the others as they are.
void editShared(Node& tree, std::size_t item, const Path& path, const Node& value,
                const Origin& origin);
/// Has every variant that shares the setting at `path` follow the scenario again in it.
void resetShared(Node& tree, std::size_t item, const Path& path, const Origin& origin);
/// Makes `change` to the scenario, and to each variant as that sees the scenario.
void changeAll(Node& tree, const std::function<void(Node&)>& change, const Origin& origin);

/// If the sweep decides the case's setting at `path`, changes it there for every variant, and
/// returns true.
bool editSwept(Node& tree, const Design& design, std::size_t case_index, const Path& path,
               const Node& value, const Origin& origin);
/// Removes the sweep, and gives every variant the settings that it had at `point`.
void settleSweep(Node& tree, const Design& design, std::size_t point, const Origin& origin);

} // namespace lotka
