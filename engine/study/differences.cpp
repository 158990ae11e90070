#include "engine/study/differences.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/scenario/schema.hpp"

#include <numeric>
#include <set>

namespace lotka {
namespace {

/// One setting, as each of some variants has it.
using SettingByVariant = std::map<std::size_t, const Node*>;

bool isListOfItems(const Node& node) {
    return node.isList() && !node.children.empty() && node.children[0].isMap();
}

/// The step of a path that leads to a child.
std::string stepTo(const Node& parent, std::size_t child) {
    const Node& node = parent.children[child];
    return parent.isMap() ? node.key : node.has("name") ? node.text("name") : std::to_string(child);
}

/// The setting as text, without what lies inside a map or an item.
std::string outlineOf(const Node& node) {
    if (node.isScalar())
        return parseNumber(node.value) ? exactText(*parseNumber(node.value)) : node.value;
    if (node.isMap())
        return node.has("kind") ? node.text("kind") : "set";
    if (node.children.empty())
        return "unset";
    const bool has_names =
        std::ranges::any_of(node.children, [](const Node& item) { return item.has("name"); });
    if (isListOfItems(node) && !has_names)
        return counted(node.children.size(), "item");
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < node.children.size(); ++i)
        parts.push_back(has_names ? stepTo(node, i) : outlineOf(node.children[i]));
    return has_names ? joined(parts, " + ") : "[" + joined(parts) + "]";
}

void addDifferences(const SettingByVariant& setting, const Parameter* declaration, const Path& path,
                    bool applies_to_all, std::vector<Difference>& found);

/// The children of all the parents, in order, each with the step that leads to it.
std::vector<std::pair<std::string, SettingByVariant>> childrenOf(const SettingByVariant& parents) {
    std::vector<std::pair<std::string, SettingByVariant>> children;
    std::map<std::string, std::size_t> places;
    for (const auto& [variant, parent] : parents) {
        for (std::size_t i = 0; i < parent->children.size(); ++i) {
            const auto [place, is_new] = places.emplace(stepTo(*parent, i), children.size());
            if (is_new)
                children.emplace_back(place->first, SettingByVariant());
            children[place->second].second[variant] = &parent->children[i];
        }
    }
    return children;
}

Parameters declaredFieldsOf(const Parameter* declaration, const Node& map) {
    const OwnParameters none = [](const Node&) { return Parameters(); };
    return declaration ? fieldsOf(*declaration, map, none).value_or(Parameters()) : Parameters();
}

/// Compares the terms of the contest, the interval and the start among policies of several kinds.
void addDifferencesAcrossKinds(const SettingByVariant& policies, const Parameter* declaration,
                               const Path& path, std::vector<Difference>& found) {
    std::vector<std::string> keys(terms_of_contest.begin(), terms_of_contest.end());
    keys.insert(keys.end(), {"interval_s", "start"});
    std::map<std::string, SettingByVariant> entries;
    for (const auto& [variant, policy] : policies)
        for (const Parameter& field : declaredFieldsOf(declaration, *policy))
            if (std::ranges::count(keys, field.key) > 0)
                entries[field.key][variant] = &(*policy)[field.key];
    for (const auto& [key, entry] : entries) {
        const Path setting = path + key;
        std::erase_if(found, [&](const Difference& other) { return other.path == setting; });
        std::set<std::string> kinds;
        for (const auto& [variant, value] : entry)
            kinds.insert(policies.at(variant)->text("kind"));
        const std::size_t before = found.size();
        addDifferences(entry, nullptr, setting, true, found);
        if (found.size() > before)
            found[before].spans_kinds = kinds.size() > 1;
    }
}

/// Compares the entries of maps of one kind. `declaration` is null within a script's own
/// parameters.
void addEntryDifferences(const SettingByVariant& maps, const Parameter* declaration,
                         const Path& path, std::vector<Difference>& found) {
    if (maps.size() < 2)
        return;
    const Parameters fields = declaredFieldsOf(declaration, *maps.begin()->second);
    for (auto& [key, entry] : childrenOf(maps)) {
        if (path.empty() &&
            (key == "name" || key == "description" || key == "sample_s" || key == "manifest"))
            continue; // These change no result.
        const Parameter* field = findParameter(fields, key);
        for (const auto& [variant, map] : maps)
            if (!field || field->appliesTo(*map))
                entry.try_emplace(variant, &(*map)[key]);
        addDifferences(entry, field, path + key, entry.size() == maps.size(), found);
    }
}

void addDifferences(const SettingByVariant& setting, const Parameter* declaration, const Path& path,
                    bool applies_to_all, std::vector<Difference>& found) {
    if (path.size() == 3 && path[0] == "services" && path[2] == "policies")
        return addEntryDifferences(setting, declaration, path, found);
    Difference difference{path};
    std::map<std::string, SettingByVariant> maps_by_kind;
    SettingByVariant lists;
    for (const auto& [variant, node] : setting) {
        const std::string text = outlineOf(*node);
        const auto same = std::ranges::find(difference.values, text, &Difference::Value::text);
        if (same == difference.values.end())
            difference.values.push_back({text, {variant}});
        else
            same->variants.push_back(variant);
        if (node->isMap())
            maps_by_kind[text][variant] = node;
        else if (isListOfItems(*node))
            lists[variant] = node;
    }
    if (difference.values.size() > 1 || !applies_to_all)
        found.push_back(std::move(difference));
    for (const auto& [kind, maps] : maps_by_kind)
        addEntryDifferences(maps, declaration, path, found);
    if (maps_by_kind.size() > 1 && namesPolicy(path))
        addDifferencesAcrossKinds(setting, declaration, path, found);
    for (const auto& [step, item] : childrenOf(lists))
        addDifferences(item, declaration ? declaration->fields.data() : nullptr, path + step, true,
                       found);
}

} // namespace

namespace {

/// Where only some variants give a service a policy of its own, the others get the shared one
/// there.
void spellOutInherited(std::vector<Node>& settings) {
    std::set<std::pair<std::string, std::string>> own; // Services, and roles.
    for (const Node& variant : settings)
        for (const Node& service : variant["services"].children)
            for (const Node& policy : service["policies"].children)
                own.emplace(service.text("name"), policy.key);
    for (Node& variant : settings)
        for (std::size_t i = 0; i < variant["services"].children.size(); ++i)
            for (const auto& [name, role] : own)
                if (const Path path = Path{"services"} + i + "policies" + role;
                    variant["services"].children[i].text("name") == name &&
                    variant.at(path).isEmpty())
                    variant.set(path, Node(variant["policies"][role]));
}

} // namespace

std::vector<Node> variantSettings(const Node& tree, const Design& design, const Origin& origin) {
    Problems ignored; // Preparing the study reports them.
    std::vector<Node> settings;
    for (std::size_t variant = 0; variant < design.variants.size(); ++variant)
        settings.push_back(validated(
            treeOfCase(tree, design, design.caseOf(variant, 0), origin, ignored), origin, ignored));
    spellOutInherited(settings);
    return settings;
}

std::string Difference::setting() const {
    Path steps = path;
    if (isPolicy() && path.back() != "policies")
        steps.erase(steps.begin() + (path[0] == "services" ? 2 : 0));
    return joined(steps, ".");
}

std::vector<Difference> differencesAmong(const std::vector<Node>& settings,
                                         const std::vector<std::size_t>& variants) {
    SettingByVariant roots;
    for (const std::size_t variant : variants)
        if (variant < settings.size())
            roots[variant] = &settings[variant];
    std::vector<Difference> found;
    addEntryDifferences(roots, &builtInSchema().scenario, {}, found);
    return found;
}

std::vector<Difference> differencesAmong(const std::vector<Node>& settings) {
    std::vector<std::size_t> all(settings.size());
    std::iota(all.begin(), all.end(), 0);
    return differencesAmong(settings, all);
}

bool changesScaleOfSearch(std::string_view key) {
    return key.ends_with("_weight") || key == "budget" || key == "deadline_s" || key == "window_s";
}

} // namespace lotka
