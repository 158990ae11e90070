#pragma once

#include "engine/study/design.hpp"

/// Changing one variant, and leaving the others as they are. A variant is given by its place in the
/// scenario's list.
namespace lotka {

using Edit = std::pair<Path, Node>;

/// The scenario as the variant sees it, without the sweep.
Node treeOfVariant(const Node& tree, std::size_t item, const Origin& origin);
/// The same for each variant, enabled or not.
std::vector<Node> treesOfVariants(const Node& tree, const Origin& origin);
/// The path in `to` of what `from` has at `path`; nothing if `to` lacks an item on the way. Items
/// match by name, or else by place if their lists are equally long.
std::optional<Path> counterpartOf(const Node& from, Path path, const Node& to);

/// Sets the value at `path` for this variant alone; an empty one leaves it to its default. If the
/// other variants have that value, the variant no longer sets it.
void editVariant(Node& tree, std::size_t item, const Path& path, const Node& value,
                 const Origin& origin);
/// Edits the variant until it sees the scenario as `wanted`.
void conformVariant(Node& tree, std::size_t item, const Node& wanted, const Origin& origin);
/// Has the variant follow the scenario again in the setting at `path`.
void resetVariant(Node& tree, std::size_t item, const Path& path, const Origin& origin);
/// Whether one of the variant's edits decides the setting at `path`.
bool overrides(const Node& tree, std::size_t item, const Path& path);
/// The axis of the sweep that decides the setting at `path`, if any.
std::optional<std::size_t> axisOver(const Node& tree, const Design& design, const Path& path);

/// The fewest edits that turn `before` into `after`.
std::vector<Edit> editsBetween(const Node& before, const Node& after);

} // namespace lotka
