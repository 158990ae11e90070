#pragma once

#include "app/document/document.hpp"

/// Edits to the parts of a system, which may take several lists: a datacenter or a service goes
/// with its VM groups. Each is one step to undo.
namespace lotka {

struct Preset {
    QString title;
    std::string list; ///< The key of the list that it joins.
    Node item;
    QString source; ///< Where its figures come from.
    Node vms;       ///< For a datacenter or a service: a VM group that comes with it, if any.
    Node in_region; ///< For some regions, the edits that suit the item to them.
};

/// Where a new part goes. Either may be empty.
struct Site {
    Path datacenter;
    std::string region;
};

const std::vector<Preset>& presets();
/// Hosts join the site's datacenter, or else the last one, and VMs are tied to it. With a network,
/// sources and datacenters are in its region, or else the first. The first service takes over any
/// VMs that there are, and brings none.
Path addPreset(Document& document, const Preset& preset, const Site& site);

bool isItem(const Node& tree, const Path& path);
/// The datacenter that a part is, or lies in; empty if there is none.
Path datacenterOf(const Path& part);
/// Returns the path of the copy.
Path duplicatePart(Document& document, const Path& part);
/// Returns the paths of the variants' and the sweep's edits that went with it.
std::vector<std::string> removePart(Document& document, const Path& part);
/// A service's VM group that has its name is renamed with it. Returns as renameItem does.
bool renamePart(Document& document, const Path& part, const std::string& name);
/// Ties a VM group to a datacenter, or to none, or moves hosts there. Returns the part's path.
Path moveInto(Document& document, const Path& part, const Path& datacenter);

/// Has a source send to an operation, or a service call it.
void connectCall(Document& document, const Path& caller, const std::string& operation);
/// Removes a service's calls to another. Returns as removePart does.
std::vector<std::string> disconnectCalls(Document& document, const Path& caller,
                                         const std::string& service);

/// The part as the YAML of a scenario that has nothing else, for the clipboard.
std::string textOfPart(const Document& document, const Path& part);
/// Adds the parts that such text holds, and returns the first; nothing if it holds none.
std::optional<Path> pasteParts(Document& document, const std::string& text, const Site& site);

/// What a source is, which decides the settings that it needs.
enum class Nature : std::uint8_t { Generated, Table, Series, Workflow, WorkflowFile };

Nature natureOf(const Node& source);
/// `fresh`, with the name, place and other settings of `before` that suit a source of any nature.
Node withTraitsOf(const Node& before, Node fresh);

} // namespace lotka
