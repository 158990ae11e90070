#pragma once

#include "engine/core/settings/node.hpp"

#include <filesystem>
#include <functional>

/// The files that a scenario names, and their names when it moves.
namespace lotka {

/// Calls `visit` with every value, or swept value, of the setting `key` anywhere in the tree.
void forEachValue(Node& node, const std::string& key,
                  const std::function<void(std::string&)>& visit);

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

} // namespace lotka
