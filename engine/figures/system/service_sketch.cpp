#include "engine/figures/system/service_sketch.hpp"

#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"

#include <fmt/format.h>

#include <map>

namespace lotka {
namespace {

std::string detailOf(const Node& tree, std::size_t service,
                     const std::vector<std::size_t>& groups) {
    const Node scaler =
        policyAt(tree, Path{"services"} + service + "policies" + "scaler", builtInSchema());
    const std::string kind = lowercase(scaler.isScalar() ? scaler.value : scaler.text("kind"));
    const double pes =
        groups.size() == 1 ? tree["vms"].children[groups[0]].numberOr("pes", 1) : absent;
    const std::string size = std::isnan(pes)
                                 ? counted(groups.size(), "VM group")
                                 : fmt::format("{} PE{}", roundedText(pes), pes == 1 ? "" : "s");
    return size + " · " + (kind == "none" ? "not scaled" : kind);
}

/// A call that would close a cycle is passed over.
void findDepths(const std::vector<std::vector<std::size_t>>& callees,
                std::vector<ServiceSketch>& services) {
    std::vector<std::size_t> order; // Callees before their callers.
    std::vector<bool> is_seen(services.size());
    for (std::size_t first = 0; first < services.size(); ++first) {
        std::vector<std::pair<std::size_t, std::size_t>> open; // A service, and its next callee.
        if (!is_seen[first])
            open.emplace_back(first, 0);
        while (!open.empty()) {
            auto& [service, next] = open.back();
            is_seen[service] = true;
            if (next == callees[service].size()) {
                order.push_back(service);
                open.pop_back();
            } else if (const std::size_t callee = callees[service][next++]; !is_seen[callee]) {
                open.emplace_back(callee, 0);
            }
        }
    }
    std::vector<bool> is_placed(services.size());
    for (auto caller = order.rbegin(); caller != order.rend(); ++caller) {
        is_placed[*caller] = true;
        for (const std::size_t callee : callees[*caller])
            if (!is_placed[callee])
                services[callee].depth =
                    std::max(services[callee].depth, services[*caller].depth + 1);
    }
}

} // namespace

std::vector<std::string> namesIn(const Node& setting) {
    std::vector<std::string> names;
    if (setting.isScalar())
        names.push_back(setting.value);
    for (const Node& name : setting.children)
        names.push_back(name.value);
    return names;
}

std::string serviceIn(const std::string& operation) {
    return operation.substr(0, operation.find('/'));
}

std::set<std::string> calleesOf(const Node& part) {
    std::set<std::string> callees;
    if (!part.isMap())
        return callees;
    if (part["service"].isScalar())
        callees.insert(serviceIn(part.text("service")));
    for (const Node& call : part["calls"].children)
        for (const std::string& name : namesIn(call["to"]))
            callees.insert(serviceIn(name));
    for (const Node& operation : part["operations"].children)
        callees.merge(calleesOf(operation));
    return callees;
}

std::vector<ServiceSketch> sketchServices(const Node& tree) {
    if (!tree["services"].isList())
        return {};
    const auto placesIn = [&](const char* list) {
        std::map<std::string, std::size_t> places;
        for (std::size_t i = 0; const Node& item : tree[list].children) {
            places.emplace(nameOfItem(item, stemOfList(list), i), i);
            ++i;
        }
        return places;
    };
    const std::map<std::string, std::size_t> groups = placesIn("vms"), named = placesIn("services");
    std::vector<ServiceSketch> services;
    std::vector<std::vector<std::size_t>> callees;
    for (const Node& item : tree["services"].children) {
        ServiceSketch& service = services.emplace_back();
        for (const std::string& name : namesIn(item[item.has("vms") ? "vms" : "name"]))
            if (groups.contains(name))
                service.groups.push_back(groups.at(name));
        service.detail = detailOf(tree, services.size() - 1, service.groups);
        callees.emplace_back();
        for (const std::string& name : calleesOf(item))
            if (named.contains(name))
                callees.back().push_back(named.at(name));
    }
    findDepths(callees, services);
    return services;
}

} // namespace lotka
