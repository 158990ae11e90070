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

/// Every file name in `tree`, once each.
std::vector<std::string> filesNamedIn(Node tree);

/// Whether a file is a table that came from Python. Those have no home but the folder `inputs` of
/// results, and are named after their content: "inputs/table-0123456789abcdef.csv".
bool isKeptTable(const std::filesystem::path& file);

/// Replaces each file name in `tree` with what `rename` makes of it. Figures and tables follow.
void renameFiles(Node& tree, const std::function<std::string(const std::string&)>& rename);

/// How many steps two paths have in common at their ends.
std::size_t sharedEndOf(const std::filesystem::path& one, const std::filesystem::path& other);
/// The name of `file`, after no more of its folders than tell it from its namesakes among `all`.
std::string shortestName(const std::string& file, const std::vector<std::string>& all);

/// `text` with each of the files `names`, which lie relative to `folder`, called by its name alone.
std::string withoutFolders(std::string text, const std::vector<std::string>& names,
                           const std::filesystem::path& folder);

/// Rewrites the relative file names in `tree`, which lay in the folder `from`, for the folder `to`.
void relocateFiles(Node& tree, const std::filesystem::path& from, const std::filesystem::path& to);

/// Replaces `tree` with `changed`, in which list items were renamed, moved or removed, and keeps
/// variants, sweeps, the canvas and VM groups pointing at the same things. `follow` gives the new
/// path of an old one, or nothing if it is gone. Returns the paths of the edits that went with it.
std::vector<std::string> restructure(Node& tree, Node changed,
                                     const std::function<std::optional<Path>(Path)>& follow);

} // namespace lotka
