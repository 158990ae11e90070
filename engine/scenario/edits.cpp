#include "engine/scenario/edits.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"

#include <set>

namespace lotka {
namespace {

namespace fs = std::filesystem;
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

/// Calls `visit` with every value, or swept value, of the setting `key` anywhere in the tree.
void forEachValue(Node& node, const std::string& key,
                  const std::function<void(std::string&)>& visit) {
    const bool named = node.key == key || node.key.ends_with("." + key);
    if (named && node.isScalar())
        visit(node.value);
    for (Node& child : node.children) {
        if (named && node.isList() && child.isScalar())
            visit(child.value);
        else
            forEachValue(child, key, visit);
    }
}

/// An item without a name goes by its place in its list, and a call by what it calls.
std::string titleOfItem(const Node& item, const Parameter& declaration, const std::string& index) {
    if (item.has("name"))
        return item.text("name");
    const Node& to = item["to"].children.size() == 1 ? item["to"].children[0] : item["to"];
    return titleOf(declaration) + (to.isScalar() ? " to " + to.value : " " + index);
}

/// Figures and tables only choose among the files that the rest of the tree names.
constexpr std::array sections_that_show{"style", "figures", "tables"};

void forEachFile(Node& tree, const std::function<void(std::string&)>& visit) {
    const std::function<void(Node&)> visitFunctions = [&](Node& node) {
        for (const char* key : {"invocations", "durations", "memory"})
            if (node.key == "functions")
                forEachValue(node, key, visit);
        std::ranges::for_each(node.children, visitFunctions);
    };
    for (Node& section : tree.children) {
        if (std::ranges::count(sections_that_show, section.key) > 0)
            continue;
        for (const char* key :
             {"file", "functions.invocations", "functions.durations", "functions.memory"})
            forEachValue(section, key, visit);
        visitFunctions(section);
    }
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

std::vector<std::string> filesNamedIn(Node tree) {
    std::set<std::string> names;
    forEachFile(tree, [&](const std::string& name) { names.insert(name); });
    return {names.begin(), names.end()};
}

bool isKeptTable(const fs::path& file) {
    constexpr std::size_t stem_size = 22;
    const std::string stem = file.stem().string();
    return stem.size() == stem_size && stem.starts_with("table-") && file.extension() == ".csv" &&
           file.parent_path().filename() == "inputs";
}

void renameFiles(Node& tree, const std::function<std::string(const std::string&)>& rename) {
    std::map<std::string, std::string> renamed;
    forEachFile(tree, [&](std::string& name) {
        std::string& new_name = renamed[name];
        name = new_name = rename(name);
    });
    const auto follow = [&](std::string& name) {
        name = renamed.contains(name) ? renamed.at(name) : name;
    };
    const std::function<void(Node&)> followLabels = [&](Node& node) {
        for (Node& child : node.children) {
            if (node.key == "labels")
                follow(child.key);
            else if (node.key == "order" || node.key == "hide" || node.key == "where" ||
                     node.key.ends_with("file"))
                follow(child.value);
            followLabels(child);
        }
    };
    for (const char* section : sections_that_show)
        if (tree.has(section) && !renamed.empty())
            followLabels(tree.child(section));
}

std::size_t sharedEndOf(const fs::path& one, const fs::path& other) {
    const std::vector<fs::path> a(one.begin(), one.end()), b(other.begin(), other.end());
    return static_cast<std::size_t>(
        std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
}

std::string shortestName(const std::string& file, const std::vector<std::string>& all) {
    const fs::path own = fs::path(file).lexically_normal();
    std::size_t shared = 0;
    for (const std::string& each : all)
        if (each.ends_with(own.filename().string()) && fs::path(each).lexically_normal() != own)
            shared = std::max(shared, sharedEndOf(own, fs::path(each).lexically_normal()));
    fs::path name = own.filename();
    for (fs::path rest = own.parent_path();
         shared-- > 0 && rest.has_filename() && rest.filename() != ".."; rest = rest.parent_path())
        name = rest.filename() / name;
    return name.generic_string();
}

std::string withoutFolders(std::string text, const std::vector<std::string>& names,
                           const fs::path& folder) {
    for (const std::string& name : names) {
        const std::string file = fs::path(name).filename().string();
        // A folder's name may hold spaces, so the known spellings go first.
        for (const fs::path& spelt : {fs::absolute(folder / name).lexically_normal(),
                                      fs::absolute(folder / name), folder / name, fs::path(name)})
            for (std::size_t at = 0;
                 spelt != file && (at = text.find(spelt.string(), at)) != std::string::npos;)
                text.replace(at, spelt.string().size(), file);
        for (std::size_t at = 0;
             !file.empty() && (at = text.find("/" + file, at)) != std::string::npos;) {
            const std::size_t start = text.find_last_of(" \"',\n(", at) + 1;
            text.erase(start, at + 1 - start);
            at = start;
        }
    }
    return text;
}

void relocateFiles(Node& tree, const fs::path& from, const fs::path& to) {
    const fs::path old_folder = fs::weakly_canonical(fs::absolute(from / "."));
    const fs::path new_folder = fs::weakly_canonical(fs::absolute(to / "."));
    if (old_folder == new_folder)
        return;
    renameFiles(tree, [&](const std::string& name) {
        return fs::path(name).is_absolute() ? name
                                            : (old_folder / name)
                                                  .lexically_normal()
                                                  .lexically_relative(new_folder)
                                                  .generic_string();
    });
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
