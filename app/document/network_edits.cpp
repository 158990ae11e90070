#include "app/document/network_edits.hpp"

#include "engine/core/text.hpp"

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

constexpr double near_ms = 25;
constexpr double far_ms = 150;

/// Renames the region `before` wherever it is named, also in variants and sweeps. An empty `after`
/// removes every `region` setting, whatever it names.
void replaceRegion(Node& node, const std::string& before, const std::string& after) {
    const auto isRegion = [](const Node& of) {
        return of.key == "region" || of.key.ends_with(".region");
    };
    if (after.empty())
        std::erase_if(node.children, isRegion);
    for (Node& child : node.children) {
        if ((isRegion(node) || isRegion(child)) && child.isScalar() &&
            lowercase(child.value) == lowercase(before))
            child.value = after;
        replaceRegion(child, before, after);
    }
}

/// A host for each VM, as large as the largest.
Node datacenterFor(const Node& vms) {
    double count = 0, pes = 1, mips = 1;
    for (const Node& group : vms.children) {
        count += group.numberOr("count", 1) + group.numberOr("pool", 0);
        pes = std::max(pes, group.numberOr("pes", 1));
        mips = std::max(mips, group.numberOr("mips", 1));
    }
    const Node hosts = Node::map({{"name", Node::scalar("hosts")},
                                  {"count", Node::scalar(std::max(count, 1.0))},
                                  {"pes", Node::scalar(pes)},
                                  {"mips", Node::scalar(mips)}});
    return Node::map({{"name", Node::scalar("datacenter")}, {"hosts", Node::list({hosts})}});
}

} // namespace

Network networkIn(const Node& setting) {
    const bool is_world =
        lowercase(setting.isMap() ? setting.text("kind") : setting.value) == "world";
    Network network = is_world ? worldNetwork() : Network();
    for (const Node& name : is_world ? std::vector<Node>() : setting["regions"].children)
        network.regions.push_back(name.value);
    if (is_world && !setting.has("latency_ms"))
        return network;
    const std::size_t size = network.regions.size();
    network.latency_ms.assign(size, std::vector<double>(size));
    for (std::size_t from = 0; from < size; ++from)
        for (std::size_t to = 0; to < size; ++to)
            network.latency_ms[from][to] =
                parseNumber(setting.at(Path{"latency_ms"} + from + to).value).value_or(absent);
    return network;
}

Node settingOf(const Network& network) {
    if (network.is_world && network.latency_ms == worldNetwork().latency_ms)
        return Node::scalar("world");
    Node names = Node::list();
    for (const std::string& name : network.regions)
        names.children.push_back(Node::scalar(name));
    Node matrix = Node::list();
    for (const std::vector<double>& row : network.latency_ms) {
        Node& cells = matrix.children.emplace_back(Node::list());
        for (const double latency_ms : row)
            cells.children.push_back(
                Node::scalar(std::isnan(latency_ms) ? "?" : exactText(latency_ms)));
    }
    return Node::map(
        {network.is_world ? std::pair("kind", Node::scalar("world")) : std::pair("regions", names),
         {"latency_ms", matrix}});
}

std::size_t regionOf(const Node& item, const Network& network) {
    const auto found =
        std::ranges::find(network.regions, lowercase(item.text("region")), lowercase);
    return found == network.regions.end() ? 0 : found - network.regions.begin();
}

Node withNetwork(Node tree, const Network& network) {
    tree.set({"network"}, settingOf(network));
    if (tree["datacenters"].children.empty() && tree.has("vms"))
        tree.set({"datacenters"}, Node::list({datacenterFor(tree["vms"])}));
    for (const char* list : {"datacenters", "workload"})
        for (std::size_t i = 0; i < tree[list].children.size(); ++i)
            tree.set(Path{list} + i + "region",
                     Node::scalar(network.regions[regionOf(tree[list].children[i], network)]));
    if (tree["datacenters"].children.size() > 1 && !tree["policies"].has("router"))
        tree.set({"policies", "router"}, Node::scalar("nearest"));
    return tree;
}

Node withoutNetwork(Node tree) {
    tree.set({"network"}, {});
    replaceRegion(tree, {}, {});
    return tree;
}

Node withRegionAdded(Node tree) {
    Network network = networkIn(tree["network"]);
    network.is_world = false;
    std::string name;
    for (std::size_t number = network.regions.size() + 1;
         name.empty() || std::ranges::count(network.regions, name) > 0; ++number)
        name = "region-" + std::to_string(number);
    network.regions.push_back(name);
    for (std::vector<double>& row : network.latency_ms)
        row.push_back(far_ms);
    network.latency_ms.emplace_back(network.regions.size(), far_ms).back() = near_ms;
    tree.set({"network"}, settingOf(network));
    return tree;
}

Node withRegionRemoved(Node tree, std::size_t region) {
    Network network = networkIn(tree["network"]);
    network.is_world = false;
    const std::string name = network.regions.at(region);
    const auto eraseFrom = [&](auto& items) {
        items.erase(items.begin() + static_cast<std::ptrdiff_t>(region));
    };
    eraseFrom(network.regions);
    eraseFrom(network.latency_ms);
    std::ranges::for_each(network.latency_ms, eraseFrom);
    tree.set({"network"}, settingOf(network));
    replaceRegion(tree, name, network.regions.at(0));
    return tree;
}

Node withRegionRenamed(Node tree, std::size_t region, const std::string& name) {
    Network network = networkIn(tree["network"]);
    network.is_world = false;
    replaceRegion(tree, std::exchange(network.regions.at(region), name), name);
    tree.set({"network"}, settingOf(network));
    return tree;
}

} // namespace lotka
