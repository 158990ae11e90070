#pragma once

#include "app/document/document.hpp"

/// Edits to the lists of a scenario. Each is one step to undo, also changes the lists that variants
/// give for themselves, and keeps variants and sweeps pointing at the same things. Paths are as the
/// shown variant sees them. Those that return a path give the item's new one.
namespace lotka {

/// The item's name, numbered if any variant already has that name in one of `lists`.
Node freeName(const Document& document, const Node& item, const std::vector<Path>& lists);
/// Appends an item that has no name.
void appendItem(Document& document, const Path& list, const Node& item);
/// Appends `item`, changing its name if that is taken.
Path addItem(Document& document, const Path& list, Node item);
/// Appends a variant. If it is the first, the scenario as it is becomes one too, named `original`.
Path addVariant(Document& document, Node variant, const std::string& original);
Path duplicateItem(Document& document, const Path& item);
/// Returns the paths of the variants' and the sweep's edits that went with it.
std::vector<std::string> removeItem(Document& document, const Path& item);
/// The same for the items that `is_unwanted` takes, as each variant has them.
std::vector<std::string> removeItems(Document& document, const Path& list,
                                     const std::function<bool(const Node&)>& is_unwanted);
/// `by` is -1 or 1.
Path moveItem(Document& document, const Path& item, int by);
/// False, changing nothing, if another item has that name. Figures and tables follow a variant.
bool renameItem(Document& document, const Path& item, const std::string& name);
/// Gives the list the names and order of `items`. The items that it has already keep their
/// settings.
void restoreItems(Document& document, const Path& list, const Node& items);

// In summaries.cpp.

/// "20 × 2 PEs", for an item of the list with this key.
std::string summaryOf(const std::string& list, const Node& item);
QString iconOfList(const std::string& list);
/// Whether the problem is only that a new scenario has no VMs or no workload yet.
bool isNotBegun(const Problem& problem);
/// The role of the policy that the scenario seems to be about.
std::string mainRoleOf(const Node& tree);

} // namespace lotka
