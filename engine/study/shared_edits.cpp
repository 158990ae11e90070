#include "engine/study/shared_edits.hpp"

#include "engine/study/differences.hpp"

#include "engine/scenario/edits.hpp"
#include "engine/scenario/schema.hpp"

namespace lotka {
namespace {

bool isWithinPolicy(const Path& path) {
    return !policyPathIn(path).empty();
}

/// The kind of the policy that `path` leads into, and its file if it is a script.
std::pair<std::string, std::string> policyOf(const Node& tree, const Path& path) {
    const Node policy = policyAt(tree, policyPathIn(path), builtInSchema());
    const Parameter* declared =
        findParameter(builtInSchema().policies().fields, policyPathIn(path).back());
    return {declared ? lowercase(declared->kindOf(policy)) : "", policy.text("file")};
}

/// Whether `other` lacks a group, such as `power`, that holds the setting in `shown`.
bool lacksHolder(const Node& shown, Path path, const Node& other, Path own, const Origin& origin) {
    while (path.size() > 1 && !isWithinPolicy(path)) {
        path.pop_back();
        own.pop_back();
        if (other.at(own).isEmpty() && !shown.at(path).isEmpty())
            if (const auto holder = parameterAt(shown, path, origin); holder && !holder->kinds)
                return true;
    }
    return false;
}

/// What the setting comes to, however it is written. Of a group, only whether it is there counts.
Node gistOf(const Node& tree, const Path& path, const Origin& origin) {
    const bool is_kind = path.back() == "kind";
    const Path whole = is_kind ? parentOf(path) : path;
    Node stated = settingAt(tree, whole, *origin.schema);
    const std::optional<Parameter> parameter = parameterAt(tree, whole, origin);
    if (!parameter || whole == Path{"policies"})
        return stated;
    if (parameter->type == Parameter::Type::Group)
        return stated.isEmpty() ? Node() : Node::map();
    if (is_kind && !parameter->kindOf(stated).empty())
        return Node::scalar(lowercase(parameter->kindOf(stated)));
    const Node& value = stated.isEmpty() ? parameter->fallback : stated;
    const std::optional<double> number = parseNumber(value.value);
    return number ? Node::scalar(*number) : value;
}

bool isAlike(const Node& a, const Node& b) {
    return editsBetween(a, b).empty();
}

} // namespace

bool isStudyWide(const Path& path) {
    static constexpr std::array keys{"version",  "name",  "description", "replications",
                                     "variants", "sweep", "manifest"};
    return isPresentation(path) || (!path.empty() && std::ranges::count(keys, path[0]) > 0);
}

std::optional<Path> sharedSetting(const Node& shown, const Path& path, const Node& other,
                                  const Origin& origin) {
    std::optional<Path> own = counterpartOf(shown, path, other);
    const Node& siblings = shown.at(parentOf(path));
    if (!own || (!siblings.isEmpty() && siblings == other.at(parentOf(*own))))
        return own;
    if (isWithinPolicy(path) && std::ranges::count(terms_of_contest, path.back()) == 0 &&
        policyOf(shown, path) != policyOf(other, *own))
        return std::nullopt;
    if (other.at(*own).isEmpty() &&
        (lacksHolder(shown, path, other, *own, origin) || !hasMeaning(other, *own, origin)))
        return std::nullopt;
    return isAlike(gistOf(shown, path, origin), gistOf(other, *own, origin)) ? own : std::nullopt;
}

void editShared(Node& tree, std::size_t item, const Path& path, const Node& value,
                const Origin& origin) {
    const Node shown = treeOfVariant(tree, item, origin);
    std::vector<Node> wanted = treesOfVariants(tree, origin);
    Node edited = tree;
    if (const std::optional<Path> own = sharedSetting(shown, path, tree, origin))
        applyEdit(edited, *own, value, origin);

    std::vector<std::optional<Path>> places;
    bool spreads_too_far = false;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (places.emplace_back(sharedSetting(shown, path, wanted[i], origin)))
            applyEdit(wanted[i], *places[i], value, origin);
        else if (!isAlike(wanted[i], treeOfVariant(edited, i, origin)))
            spreads_too_far = true;
    }
    // What other kinds of policy inherit stays as it is, and the variants get the edit instead.
    if (!spreads_too_far || !isWithinPolicy(path))
        tree = std::move(edited);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (places[i] && !isAlike(wanted[i], treeOfVariant(tree, i, origin)))
            editVariant(tree, i, *places[i], value, origin);
        conformVariant(tree, i, wanted[i], origin);
    }
}

void resetShared(Node& tree, std::size_t item, const Path& path, const Origin& origin) {
    const std::vector<Node> variants = treesOfVariants(tree, origin);
    for (std::size_t i = 0; i < variants.size(); ++i)
        if (const std::optional<Path> own =
                sharedSetting(variants.at(item), path, variants[i], origin))
            resetVariant(tree, i, *own, origin);
}

void changeAll(Node& tree, const std::function<void(Node&)>& change, const Origin& origin) {
    std::vector<Node> wanted = treesOfVariants(tree, origin);
    change(tree);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        change(wanted[i]);
        conformVariant(tree, i, wanted[i], origin);
    }
}

bool editSwept(Node& tree, const Design& design, std::size_t case_index, const Path& path,
               const Node& value, const Origin& origin) {
    Problems ignored; // A run reports them.
    Node seen = treeOfCase(tree, design, case_index, origin, ignored);
    if (const std::optional<std::size_t> axis = axisOver(seen, design, path)) {
        const std::string& key = design.axes[*axis].path;
        const Path swept = parsePath(seen, key);
        applyEdit(seen, path, value, origin);
        const Node& edited = seen.at(swept);
        std::vector<Node> values = design.axes[*axis].values;
        values[design.stepOf(case_index, *axis)] =
            edited.children.size() == 1 && edited.has("kind") ? edited["kind"] : edited;
        tree.set({"sweep", key}, Node::list(std::move(values)));
        return true;
    }
    // A setting that only the swept kind has would be an error in the scenario. An axis of one
    // value reaches just the kinds that have it.
    const Node unswept = treeOfVariant(tree, design.itemOf(design.variantOf(case_index)), origin);
    if (path.size() != 3 || path[0] != "policies" || !isSwept(tree, path[1]) ||
        hasMeaning(unswept, path, origin))
        return false;
    tree.set({"sweep", spellPath(seen, path)}, value.isEmpty() ? Node() : Node::list({value}));
    return true;
}

void settleSweep(Node& tree, const Design& design, std::size_t point, const Origin& origin) {
    const std::size_t no_variant = tree["variants"].children.size();
    const Design sweep_alone{.axes = design.axes, .items = {no_variant}};
    tree.set({"sweep"}, {});
    changeAll(
        tree,
        [&](Node& each) {
            Problems ignored; // A run reports them.
            for (const auto& [path, value] :
                 editsBetween(treeOfVariant(each, no_variant, origin),
                              treeOfCase(each, sweep_alone, point, origin, ignored)))
                each.set(path, value);
        },
        origin);
}

} // namespace lotka
