#pragma once

#include "engine/scenario/inputs.hpp"

#include <optional>

namespace lotka {

/// The declaration of the setting at `path`, given the kinds that `tree` chooses on the way.
std::optional<Parameter> parameterAt(const Node& tree, const Path& path, const Origin& origin);

/// "Scaler: α" or "web: Boot (s)": whose setting it is, and its label. What is not declared keeps
/// its path.
std::string titleOfSetting(const Node& tree, const Path& path, const Origin& origin);

/// Sets the value at `path`, or removes it if `value` is empty. Settings beside it that the change
/// leaves without a meaning go too: a new `kind` keeps the parameters that it also has.
void applyEdit(Node& tree, const Path& path, Node value, const Origin& origin);

/// Replaces `tree` with `changed`, in which list items were renamed, moved or removed, and keeps
/// variants, sweeps, the canvas and VM groups pointing at the same things. `follow` gives the new
/// path of an old one, or nothing if it is gone. Returns the paths of the edits that went with it.
std::vector<std::string> restructure(Node& tree, Node changed,
                                     const std::function<std::optional<Path>(Path)>& follow);

} // namespace lotka
