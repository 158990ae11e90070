#include "app/document/service_edits.hpp"

#include "app/document/structure.hpp"
#include "engine/figures/system/service_sketch.hpp"
#include "engine/scenario/sections.hpp"

namespace lotka {
namespace {

/// The service, and each of its operations.
std::vector<Path> callersIn(const Node& tree, const Path& service) {
    std::vector<Path> callers{service};
    for (std::size_t i = 0; i < tree.at(service)["operations"].children.size(); ++i)
        callers.push_back(service + "operations" + i);
    return callers;
}

/// The length of the operation with this name, SERVICE or SERVICE/OPERATION. It is empty if each
/// request brings its own.
Node lengthOf(const Node& tree, const std::string& operation) {
    for (const Node& service : tree["services"].children) {
        if (service.text("name") == operation)
            return service["length_mi"];
        for (const Node& own : service["operations"].children)
            if (service.text("name") + "/" + own.text("name") == operation)
                return own["length_mi"];
    }
    return {};
}

Node listOfNames(const std::vector<std::string>& names) {
    std::vector<Node> items;
    for (const std::string& name : names)
        items.push_back(Node::scalar(name));
    return Node::list(std::move(items));
}

void changeSources(Document& document, const std::function<void(Node&, const Node& tree)>& change) {
    document.change(
        [&](Node& tree) {
            const Node before = tree;
            if (tree["workload"].isList())
                for (Node& source : tree.child("workload").children)
                    if (source.isMap())
                        change(source, before);
        },
        {});
}

void sendStraySources(Document& document) {
    changeSources(document, [](Node& source, const Node& tree) {
        if (!source.has("service"))
            source.set({"service"}, sendingToService(source, tree)["service"]);
    });
}

} // namespace

std::vector<std::string> operationsOf(const Node& service) {
    std::vector<std::string> names;
    if (hasOwnWork(service))
        names.push_back(service.text("name"));
    for (const Node& operation : service["operations"].children)
        names.push_back(service.text("name") + "/" + operation.text("name"));
    return names;
}

std::vector<std::string> operationsIn(const Node& tree) {
    std::vector<std::string> names;
    for (const Node& service : tree["services"].children)
        std::ranges::copy(operationsOf(service), std::back_inserter(names));
    return names;
}

std::vector<Path> groupsOfService(const Node& tree, const Path& part) {
    std::vector<Path> groups;
    if (isService(part))
        for (const std::vector<ServiceSketch> all = sketchServices(tree);
             const std::size_t group : all.at(std::stoul(part[1])).groups)
            groups.push_back(Path{"vms"} + group);
    return groups;
}

Path addService(Document& document, Node service, const std::vector<Node>& groups) {
    const bool is_first = !document.shownTree().has("services");
    service.set({"name"}, freeName(document, service, {{"services"}, {"vms"}}));
    std::vector<std::string> names;
    for (Node group : groups) {
        if (groups.size() == 1)
            group.set({"name"}, service["name"]);
        // Without a price beside VMs that have one, it would leave the run's cost empty.
        for (const Node tree = document.shownTree(); const Node& other : tree["vms"].children)
            if (other.has("price_per_hour") && !group.has("price_per_hour"))
                group.set({"price_per_hour"}, other["price_per_hour"]);
        const Path added = addItem(document, {"vms"}, std::move(group));
        names.push_back(document.shownTree().at(added).text("name"));
    }
    service.set({"vms"}, groups.size() > 1 ? listOfNames(names) : Node());
    Path added = addItem(document, {"services"}, std::move(service));
    if (is_first)
        sendStraySources(document);
    return added;
}

std::optional<Path> turnVmsIntoService(Document& document, const std::string& name) {
    const Node tree = document.shownTree();
    std::vector<std::string> groups;
    for (std::size_t i = 0; i < tree["vms"].children.size(); ++i)
        if (!areTenants(tree["vms"].children[i]))
            groups.push_back(nameOfItem(tree["vms"].children[i], stemOfList("vms"), i));
    if (tree.has("services") || groups.empty())
        return std::nullopt;
    Path added =
        addItem(document, {"services"},
                groups.size() == 1 && tree["vms"].children[0].text("name") == groups[0]
                    ? Node::map({{"name", Node::scalar(groups[0])}})
                    : Node::map({{"name", Node::scalar(name)}, {"vms", listOfNames(groups)}}));
    sendStraySources(document);
    return added;
}

std::vector<std::string> removeService(Document& document, const Path& service) {
    const Node tree = document.shownTree();
    const std::string& name = tree.at(service).text("name");
    const bool is_last = tree["services"].children.size() == 1;
    changeSources(document, [&](Node& source, const Node& of) {
        const std::string operation = source.text("service");
        if (serviceIn(operation) != name)
            return;
        source.set({"service"}, {});
        if (is_last && !source.has("length_mi") && !source.has("file"))
            source.set({"length_mi"}, lengthOf(of, operation));
    });
    std::vector<std::string> dropped;
    const auto note = [&](const std::vector<std::string>& paths) {
        dropped.insert(dropped.end(), paths.begin(), paths.end());
    };
    for (std::size_t i = 0; i < tree["services"].children.size(); ++i)
        note(removeCalls(document, Path{"services"} + i, name));
    note(removeItem(document, service));
    const std::vector<Path> groups = is_last ? std::vector<Path>() : groupsOfService(tree, service);
    for (const Path& group : groups)
        note(removeItems(document, {"vms"}, [&](const Node& each) {
            return each.has("name") ? each["name"] == tree.at(group)["name"]
                                    : each == tree.at(group);
        }));
    return dropped;
}

void addCall(Document& document, const Path& caller, const std::string& operation) {
    if (caller[0] == "workload")
        return document.edit(caller + "service", Node::scalar(operation));
    const Path own =
        hasOwnWork(document.shownTree().at(caller)) ? caller : caller + "operations" + "0";
    appendItem(document, own + "calls", Node::map({{"to", Node::scalar(operation)}}));
}

std::vector<std::string> removeCalls(Document& document, const Path& caller,
                                     const std::string& service) {
    const auto othersIn = [&](const Node& call) {
        std::vector<std::string> names = namesIn(call["to"]);
        std::erase_if(names, [&](const std::string& name) { return serviceIn(name) == service; });
        return names;
    };
    const Node tree = document.shownTree();
    std::vector<std::string> dropped;
    if (!calleesOf(tree.at(caller)).contains(service))
        return dropped;
    for (const Path& operation : callersIn(tree, caller)) {
        for (std::size_t i = 0; const Node& call : tree.at(operation)["calls"].children) {
            const std::vector<std::string> others = othersIn(call);
            if (!others.empty() && others != namesIn(call["to"]))
                document.edit(operation + "calls" + i + "to", listOfNames(others));
            ++i;
        }
        std::ranges::copy(
            removeItems(document, operation + "calls",
                        [&](const Node& call) { return call.has("to") && othersIn(call).empty(); }),
            std::back_inserter(dropped));
    }
    return dropped;
}

Node sendingToService(Node source, const Node& tree) {
    const std::vector<std::string> operations = operationsIn(tree);
    if (std::ranges::count(operations, source.text("service")) > 0)
        return source;
    const std::vector<Node>& sources = tree["workload"].children;
    const auto sender =
        std::ranges::find_if(sources, [](const Node& of) { return of.has("service"); });
    source.set({"service"}, operations.empty()        ? Node()
                            : sender != sources.end() ? (*sender)["service"]
                                                      : Node::scalar(operations[0]));
    if (!lengthOf(tree, source.text("service")).isEmpty())
        source.set({"length_mi"}, {});
    return source;
}

} // namespace lotka
