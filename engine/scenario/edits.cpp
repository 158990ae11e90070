#include "engine/scenario/edits.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"

#include <set>

namespace lotka {
namespace {

using Type = Parameter::Type;

std::optional<Parameters> fieldsAt(const Parameter& declaration, const Node& value,
                                   const Origin& origin) {
    return fieldsOf(declaration, value,
                    [&](const Node& settings) { return origin.ownParameters(settings); });
}

/// The keys that have a meaning in the map `value`; nothing if that cannot be told.
std::optional<std::set<std::string>> meaningfulKeys(const Parameter& declaration, const Node& value,
                                                    const Origin& origin) {
    const std::optional<Parameters> fields = fieldsAt(declaration, value, origin);
    if (!fields)
        return std::nullopt;
    const Node complete = withDefaults(*fields, value);
    std::set<std::string> keys;
    for (const Parameter& field : *fields)
        if (field.appliesTo(complete))
            keys.insert(field.key);
    return keys;
}

/// The keys of `value` that an edit may leave without a meaning. Any key of a script that cannot be
/// read may be one that it declares.
std::optional<std::set<std::string>> keysInUse(const Parameter& declaration, const Node& value,
                                               const Origin& origin) {
    std::optional<std::set<std::string>> keys = meaningfulKeys(declaration, value, origin);
    if (!keys && declaration.findKind(lowercase(declaration.kindOf(value)))) {
        keys.emplace();
        for (const Node& entry : value.children)
            if (entry.key != "kind")
                keys->insert(entry.key);
    }
    return keys;
}

/// The map from paths to values, with each path respelled for `after`.
Node followEdits(const Node& edits, const Node& before, const Node& after,
                 const std::function<std::optional<Path>(Path)>& follow,
                 std::vector<std::string>& dropped) {
    Node result = edits;
    result.children.clear();
    for (Node edit : edits.children) {
        try {
            const std::optional<Path> path = follow(parsePath(before, edit.key));
            if (!path) {
                dropped.push_back(edit.key);
                continue;
            }
            edit.key = spellPath(after, *path);
        } catch (
            const InputError&) { // It pointed at nothing before either, and stays to be reported.
        }
        result.children.push_back(std::move(edit));
    }
    return result;
}

/// An item without a name goes by its place in its list, and a call by what it calls.
std::string titleOfItem(const Node& item, const Parameter& declaration, const std::string& index) {
    if (item.has("name"))
        return item.text("name");
    const Node& to = item["to"].children.size() == 1 ? item["to"].children[0] : item["to"];
    return titleOf(declaration) + (to.isScalar() ? " to " + to.value : " " + index);
}

/// Carries the new names of services, operations and VM groups to the settings that name them.
void followServices(const Node& before, Node& after,
                    const std::function<std::optional<Path>(Path)>& follow) {
    const auto newName = [&](const Path& item) {
        const std::optional<Path> path = follow(item);
        return (path && after.at(*path).has("name") ? after.at(*path) : before.at(item))
            .text("name");
    };
    std::map<std::string, std::string> groups, operations;
    for (std::size_t i = 0; i < before["vms"].children.size(); ++i)
        if (const std::optional<Path> moved = follow(Path{"vms"} + i))
            groups.emplace(
                nameOfItem(before["vms"].children[i], stemOfList("vms"), i),
                nameOfItem(after.at(*moved), stemOfList("vms"), std::stoul(moved->back())));
    std::map<Path, std::string> implied_groups;
    for (std::size_t i = 0; const Node& service : before["services"].children) {
        const Path path = Path{"services"} + i++;
        const std::string& name = service.text("name");
        operations.emplace(name, newName(path));
        for (std::size_t j = 0; const Node& operation : service["operations"].children)
            operations.emplace(name + "/" + operation.text("name"),
                               newName(path) + "/" + newName(path + "operations" + j++));
        if (const std::optional<Path> moved = follow(path);
            moved && !after.at(*moved).has("vms") && !service.has("vms") && groups.contains(name) &&
            groups[name] != newName(path))
            implied_groups.emplace(*moved + "vms", groups[name]);
    }
    const auto renameBy = [](const std::map<std::string, std::string>& names) {
        return [&](std::string& name) { name = names.contains(name) ? names.at(name) : name; };
    };
    if (after.has("functions"))
        forEachValue(after.child("functions"), "like", renameBy(groups));
    if (after.has("services")) {
        forEachValue(after.child("services"), "vms", renameBy(groups));
        forEachValue(after.child("services"), "to", renameBy(operations));
    }
    for (const char* section : {"workload", "variants"})
        if (after.has(section) && after.has("services"))
            forEachValue(after.child(section), "service", renameBy(operations));
    for (const auto& [path, group] : implied_groups)
        after.set(path, Node::list({Node::scalar(group)}));
}

} // namespace

std::optional<Parameter> parameterAt(const Node& tree, const Path& path, const Origin& origin) {
    const Parameter* declaration = &origin.schema->scenario;
    const Node* node = &tree;
    Parameters kind_fields;
    const Path policy_path = policyPathIn(path);
    const Node policy = policy_path.empty() ? Node() : policyAt(tree, policy_path, *origin.schema);
    for (const std::string& step : path) {
        if (declaration->type == Type::List) {
            declaration = declaration->fields.data();
        } else if (declaration->type == Type::Group) {
            declaration = findParameter(declaration->fields, step);
        } else if (declaration->type == Type::Kinded) {
            kind_fields = Parameters{declare::text("kind", "")} +
                          fieldsAt(*declaration, *node, origin).value_or(Parameters());
            declaration = findParameter(kind_fields, step);
        } else {
            declaration = nullptr;
        }
        if (!declaration)
            return std::nullopt;
        node =
            std::cmp_equal(&step - path.data() + 1, policy_path.size()) ? &policy : &(*node)[step];
    }
    return *declaration;
}

std::string titleOfSetting(const Node& tree, const Path& path, const Origin& origin) {
    std::vector<std::string> parts;
    for (Path part; const std::string& step : path) {
        const bool is_item = tree.at(part).isList();
        part.push_back(step);
        const std::optional<Parameter> declared = parameterAt(tree, part, origin);
        if (!declared)
            return spellPath(tree, path);
        const bool leads_on = part.size() < path.size();
        if (is_item)
            parts.push_back(titleOfItem(tree.at(part), *declared, step));
        else if (step != "kind" &&
                 !(leads_on && (declared->type == Type::List || step == "policies")))
            parts.push_back(titleOf(*declared));
    }
    return joined(parts, ": ");
}

void applyEdit(Node& tree, const Path& path, Node value, const Origin& origin) {
    const Path parent_path = parentOf(path);
    const std::optional<Parameter> parent = parameterAt(tree, parent_path, origin);
    if (path.empty() || !parent || (parent->type != Type::Kinded && parent->type != Type::Group))
        return tree.set(path, std::move(value));

    Node settings = tree.at(parent_path);
    if (value.isEmpty() && !settings.has(path.back()))
        return;
    if (const std::string kind =
            parent->type == Type::Kinded && !settings.has("kind") ? parent->kindOf(settings) : "";
        !kind.empty())
        settings.set({"kind"}, Node::scalar(kind));
    // A service's policy without a kind has the keys of the scenario's.
    const auto withInherited = [&](const Node& own) {
        if (parent_path != policyPathIn(path) || own.has("kind"))
            return own;
        tree.set(parent_path, own);
        return policyAt(tree, parent_path, *origin.schema);
    };
    const auto before = keysInUse(*parent, withInherited(settings), origin);
    settings.set({path.back()}, std::move(value));
    if (const auto after = meaningfulKeys(*parent, withInherited(settings), origin);
        before && after)
        std::erase_if(settings.children, [&](const Node& entry) {
            return before->contains(entry.key) && !after->contains(entry.key);
        });
    tree.set(parent_path, std::move(settings));
}

std::vector<std::string> restructure(Node& tree, Node changed,
                                     const std::function<std::optional<Path>(Path)>& follow) {
    std::vector<std::string> dropped;
    for (std::size_t i = 0; i < changed["variants"].children.size(); ++i)
        if (const Path path = Path{"variants"} + i + "set"; changed.at(path).isMap())
            changed.set(path, followEdits(changed.at(path), tree, changed, follow, dropped));
    for (const Path& path : {Path{"sweep"}, Path{"tune", "vary"}, Path{"sensitivity", "vary"}})
        if (changed.at(path).isMap())
            changed.set(path, followEdits(changed.at(path), tree, changed, follow, dropped));

    if (std::vector<std::string> unplaced; changed["canvas"].isMap()) {
        const Node places = followEdits(changed["canvas"], tree, changed, follow, unplaced);
        changed.set({"canvas"}, places.children.empty() ? Node() : places);
    }

    std::map<std::string, std::string> renamed;
    for (std::size_t i = 0; i < tree["datacenters"].children.size(); ++i)
        if (const std::optional<Path> path = follow(Path{"datacenters"} + i);
            path && changed.at(*path).has("name"))
            renamed.emplace(tree["datacenters"].children[i].text("name"),
                            changed.at(*path).text("name"));
    followServices(tree, changed, follow);
    forEachValue(changed, "datacenter",
                 [&](std::string& name) { name = renamed.contains(name) ? renamed[name] : name; });
    tree = std::move(changed);
    return dropped;
}

} // namespace lotka
