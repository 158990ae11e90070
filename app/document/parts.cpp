#include "app/document/parts.hpp"

#include "app/document/network_edits.hpp"
#include "app/document/service_edits.hpp"
#include "app/document/structure.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/scenario/sections.hpp"
#include "engine/workload/source.hpp"
#include "widgets/qt_text.hpp"

#include <QResource>

namespace lotka {
namespace {

/// Makes the edits during its life one step to undo.
class UndoStep {
public:
    UndoStep(Document& document, const QString& description) : stack_(document.undoStack()) {
        stack_.beginMacro(description);
    }
    UndoStep(const UndoStep&) = delete;
    UndoStep& operator=(const UndoStep&) = delete;
    ~UndoStep() { stack_.endMacro(); }

private:
    QUndoStack& stack_;
};

bool isDatacenter(const Path& path) {
    return path.size() == 2 && path[0] == "datacenters";
}

Node nameOfDatacenter(const Node& tree, const Path& datacenter) {
    return Node::scalar(nameOfItem(tree.at(datacenter), "datacenter", std::stoul(datacenter[1])));
}

/// The VM groups that are tied to the part, if it is a datacenter or a service.
std::vector<Path> groupsTiedTo(const Node& tree, const Path& part) {
    std::vector<Path> groups = groupsOfService(tree, part);
    for (std::size_t i = 0; isDatacenter(part) && i < tree["vms"].children.size(); ++i)
        if (tree["vms"].children[i]["datacenter"] == nameOfDatacenter(tree, part))
            groups.push_back(Path{"vms"} + i);
    return groups;
}

/// The part, and the VM groups that go with it, each in its list.
Node partsAt(const Node& tree, const Path& part) {
    Node parts = Node::map({{parentOf(part).back(), Node::list({tree.at(part)})}});
    for (const Path& group : groupsTiedTo(tree, part)) {
        parts.child("vms").shape = Node::Shape::List;
        parts.child("vms").children.push_back(tree.at(group));
    }
    return parts;
}

Path addHosts(Document& document, const Node& hosts, const Site& site) {
    const std::size_t datacenters = document.shownTree()["datacenters"].children.size();
    if (datacenters > 0)
        return addItem(
            document,
            (site.datacenter.empty() ? Path{"datacenters"} + (datacenters - 1) : site.datacenter) +
                "hosts",
            hosts);
    const Node datacenter =
        Node::map({{"name", Node::scalar("datacenter")}, {"hosts", Node::list({hosts})}});
    return addPreset(document, {.list = "datacenters", .item = datacenter}, site) + "hosts" + "0";
}

/// Puts the item at `site`. It keeps its own region or datacenter only if the scenario has that.
Node atSite(Node item, const std::string& list, const Node& tree, const Site& site) {
    const Network network = networkIn(tree["network"]);
    if (list == "workload" || list == "datacenters") {
        if (!site.region.empty())
            item.set({"region"}, Node::scalar(site.region));
        item.set({"region"}, network.regions.empty()
                                 ? Node()
                                 : Node::scalar(network.regions[regionOf(item, network)]));
    }
    if (list == "workload")
        item = sendingToService(std::move(item), tree);
    if (list == "vms" && !site.datacenter.empty())
        item.set({"datacenter"}, nameOfDatacenter(tree, site.datacenter));
    else if (std::ranges::none_of(tree["datacenters"].children, [&](const Node& known) {
                 return known["name"] == item["datacenter"];
             }))
        item.set({"datacenter"}, {});
    return item;
}

Path addPart(Document& document, const std::string& list, const Node& item, const Site& site) {
    if (list == "hosts")
        return addHosts(document, item, site);
    const Node tree = document.shownTree();
    Path added = addItem(document, {list}, atSite(item, list, tree, site));
    // Without a router, users would be sent to datacenters on the other side of the world.
    if (list == "datacenters" && tree.has("network") && tree["datacenters"].children.size() == 1 &&
        !tree["policies"].has("router"))
        document.edit({"policies", "router"}, Node::scalar("nearest"));
    return added;
}

constexpr std::array part_lists{"datacenters", "hosts", "vms", "services", "workload"};

/// VM groups and hosts that come with a datacenter go into it, and VM groups that come with one
/// service are that service's.
std::optional<Path> addParts(Document& document, Node parts, Site site) {
    std::optional<Path> first;
    if (parts["services"].children.size() == 1) {
        std::vector<Node> groups;
        for (const Node& group : parts["vms"].children)
            groups.push_back(atSite(group, "vms", document.shownTree(), site));
        first = addService(document, parts["services"].children[0], groups);
        parts.set({"services"}, {});
        parts.set({"vms"}, {});
    }
    for (const std::string list : part_lists) {
        for (const Node& item : parts[list].children) {
            const Path added = addPart(document, list, item, site);
            first = first.value_or(added);
            if (isDatacenter(added) && parts[list].children.size() == 1)
                site.datacenter = added;
        }
    }
    return first;
}

} // namespace

const std::vector<Preset>& presets() {
    static const std::vector<Preset> all = [] {
        const QByteArray text = QResource(":/presets.yaml").uncompressedData();
        std::vector<Preset> read;
        for (const Node& preset : parseYaml(text.toStdString(), "presets.yaml").children)
            read.push_back({qs(preset.text("title")), preset.text("list"), preset["item"],
                            qs(preset.text("source")), preset["vms"], preset["in_region"]});
        return read;
    }();
    return all;
}

Path addPreset(Document& document, const Preset& preset, const Site& site) {
    const UndoStep step(document, Document::tr("Add %1").arg(qs(preset.item.text("name"))));
    if (preset.list == "services") {
        if (const std::optional<Path> taken =
                turnVmsIntoService(document, preset.item.text("name")))
            return *taken;
        Node service = preset.item;
        if (const Node tree = document.shownTree(); tree.has("workload") && !tree.has("services"))
            service.set({"length_mi"}, {}); // The requests have theirs.
        return addService(document, std::move(service),
                          {atSite(preset.vms, "vms", document.shownTree(), site)});
    }
    Node item = preset.item;
    for (const Node& edit : preset.in_region[site.region].children)
        item.set(parsePath(item, edit.key), edit);
    Path added = addPart(document, preset.list, item, site);
    if (!preset.vms.isEmpty())
        addPart(document, "vms", preset.vms, {added});
    return added;
}

bool isItem(const Node& tree, const Path& path) {
    return path.size() > 1 && tree.at(parentOf(path)).isList() && !tree.at(path).isEmpty();
}

Path datacenterOf(const Path& part) {
    return part.size() >= 2 && part[0] == "datacenters" ? Path{part[0], part[1]} : Path();
}

Path duplicatePart(Document& document, const Path& part) {
    const Node tree = document.shownTree();
    if (!isDatacenter(part) && !isService(part))
        return duplicateItem(document, part);
    const UndoStep step(document, Document::tr("Duplicate %1").arg(qs(tree.at(part).text("name"))));
    return addParts(document, partsAt(tree, part), {}).value_or(part);
}

std::vector<std::string> removePart(Document& document, const Path& part) {
    if (isService(part)) {
        const UndoStep step(
            document,
            Document::tr("Delete %1").arg(qs(document.shownTree().at(part).text("name"))));
        return removeService(document, part);
    }
    if (!isDatacenter(part))
        return removeItem(document, part);
    const Node name = nameOfDatacenter(document.shownTree(), part);
    const UndoStep step(document, Document::tr("Delete %1").arg(qs(name.value)));
    std::vector<std::string> dropped = removeItems(
        document, {"vms"}, [&](const Node& group) { return group["datacenter"] == name; });
    std::ranges::copy(removeItem(document, part), std::back_inserter(dropped));
    return dropped;
}

bool renamePart(Document& document, const Path& part, const std::string& name) {
    const Node tree = document.shownTree();
    const std::vector<Path> groups = groupsOfService(tree, part);
    const Node named = Node::map({{"name", Node::scalar(name)}});
    if (groups.empty() || tree.at(part).has("vms") || name.empty() ||
        freeName(document, named, {{"services"}, {"vms"}}) != named["name"])
        return renameItem(document, part, name);
    const UndoStep step(document, Document::tr("Rename"));
    renameItem(document, part, name);
    renameItem(document, groups[0], name);
    document.edit(part + "vms", {});
    return true;
}

Path moveInto(Document& document, const Path& part, const Path& datacenter) {
    const Node tree = document.shownTree();
    if (part[0] == "vms") {
        document.edit(part + "datacenter",
                      datacenter.empty() ? Node() : nameOfDatacenter(tree, datacenter));
        return part;
    }
    if (datacenter.empty() || startsWith(part, datacenter))
        return part;
    const UndoStep step(document, Document::tr("Move %1").arg(qs(tree.at(part).text("name"))));
    removeItem(document, part);
    return addItem(document, datacenter + "hosts", tree.at(part));
}

void connectCall(Document& document, const Path& caller, const std::string& operation) {
    const UndoStep step(document, Document::tr("Call %1").arg(qs(operation)));
    addCall(document, caller, operation);
}

std::vector<std::string> disconnectCalls(Document& document, const Path& caller,
                                         const std::string& service) {
    const UndoStep step(document, Document::tr("Stop calling %1").arg(qs(service)));
    return removeCalls(document, caller, service);
}

std::string textOfPart(const Document& document, const Path& part) {
    Node parts = partsAt(document.shownTree(), part);
    renameFiles(parts,
                [&](const std::string& name) { return document.origin().locate(name).string(); });
    return writeYaml(parts);
}

std::optional<Path> pasteParts(Document& document, const std::string& text, const Site& site) {
    Node parts;
    try {
        parts = parseYaml(text, "");
    } catch (const InputError&) {
        return std::nullopt;
    }
    std::size_t count = 0;
    for (const char* list : part_lists) {
        if (!parts[list].isList() || !std::ranges::all_of(parts[list].children, &Node::isMap))
            parts.set({list}, {});
        count += parts[list].children.size();
    }
    if (count == 0)
        return std::nullopt;
    renameFiles(parts, [&](const std::string& name) {
        return document.nameFor(document.origin().locate(name));
    });
    const UndoStep step(document, Document::tr("Paste"));
    return addParts(document, parts, site);
}

Nature natureOf(const Node& source) {
    const Node& arrival = source["arrival"];
    if (namesWorkflow(source))
        return source.has("file") ? Nature::WorkflowFile : Nature::Workflow;
    if (source.has("file"))
        return Nature::Table;
    return lowercase(arrival.isScalar() ? arrival.value : arrival.text("kind")) == "rates"
               ? Nature::Series
               : Nature::Generated;
}

Node withTraitsOf(const Node& before, Node fresh) {
    fresh.set({"name"}, before["name"]);
    for (const char* key : {"region", "deadline_s", "category", "input_mb", "output_mb", "retries",
                            "checkpoint", "service", "client"})
        if (!fresh.has(key))
            fresh.set({key}, before[key]);
    return fresh;
}

} // namespace lotka
