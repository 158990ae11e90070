#include "engine/study/design.hpp"

#include "engine/study/earlier_defaults.hpp"

#include "engine/scenario/edits.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace lotka {
namespace {

std::string labelOf(const Node& value) {
    if (isKeptTable(value.value))
        return std::filesystem::path(value.value).filename().string();
    if (value.children.empty())
        return value.isEmpty() ? "null" : value.value;
    std::vector<std::string> parts;
    for (const Node& child : value.children)
        parts.push_back((value.isMap() ? child.key + ": " : "") + labelOf(child));
    return (value.isMap() ? "{" : "[") + joined(parts) + (value.isMap() ? "}" : "]");
}

std::vector<Axis> readAxes(const Node& tree, Reporter& reporter) {
    std::vector<Axis> axes;
    for (const Node& values :
         tree["sweep"].isMap() ? tree["sweep"].children : std::vector<Node>()) {
        Axis axis{values.key,
                  {},
                  values.isMap() ? valuesOfRange(tree, values.key, reporter) : values.children};
        for (const Node& value : axis.values)
            axis.labels.push_back(labelOf(value));
        if (values.isMap() && axis.values.empty())
            continue;
        if (axis.labels.empty())
            reporter.error({"sweep", values.key},
                           "an axis needs a list of values; write one such as [10, 20, 30], or a "
                           "range such as {from: 10, to: 30, step: 10}");
        else if (std::set(axis.labels.begin(), axis.labels.end()).size() < axis.labels.size())
            reporter.error({"sweep", values.key}, "a value is listed twice; remove one");
        else
            axes.push_back(std::move(axis));
    }
    return axes;
}

/// Parses the path of a variant's or a sweep's edit.
Path pathOfEdit(const Node& tree, const std::string& dotted) {
    Path path = parsePath(tree, dotted);
    constexpr std::array fixed{"variants", "sweep", "replications", "version", "manifest"};
    if (isPresentation(path) || std::ranges::count(fixed, path[0]) > 0)
        throw InputError({}, path[0] + " is the same for every case; set it at the top level");
    return path;
}

bool isPolicyParameter(const Path& path) {
    return path.size() > 2 && policyPathIn(path) == parentOf(path) && path.back() != "kind";
}

/// The entries of `tree` that `wanted` takes. The others, which may be long, are never copied.
template <class Wanted>
Node entriesOf(const Node& tree, const Wanted& wanted) {
    Node part{.shape = tree.shape, .value = tree.value, .line = tree.line, .column = tree.column};
    for (const Node& entry : tree.children)
        if (wanted(entry.key))
            part.children.push_back(entry);
    return part;
}

bool isSimulated(const std::string& key) {
    return !isPresentation({key});
}

} // namespace

std::size_t Design::points() const {
    return axes.empty() ? 1 : strideOf(0) * axes[0].labels.size();
}

std::size_t Design::strideOf(std::size_t axis) const {
    std::size_t stride = 1;
    while (++axis < axes.size())
        stride *= axes[axis].labels.size();
    return stride;
}

std::vector<std::string> Design::labelsOf(std::size_t case_index) const {
    std::vector<std::string> labels{variants[variantOf(case_index)]};
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        labels.push_back((axes[axis].labels_in_tables.empty()
                              ? axes[axis].labels
                              : axes[axis].labels_in_tables)[stepOf(case_index, axis)]);
    return labels;
}

std::string Design::shortName(std::size_t axis) const {
    const std::string& path = axes[axis].path;
    for (std::size_t dot = path.rfind('.'); dot != std::string::npos && dot > 0;
         dot = path.rfind('.', dot - 1)) {
        const std::string ending = path.substr(dot);
        const bool is_vague = ending == ".count" || ending == ".kind" || ending == ".mean";
        if (!is_vague && std::ranges::count_if(axes, [&](const Axis& other) {
                             return other.path.ends_with(ending);
                         }) == 1)
            return ending.substr(1);
    }
    return path;
}

std::string Design::pointTitle(std::size_t case_index) const {
    std::vector<std::string> parts;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        parts.push_back(shortName(axis) + " = " + axes[axis].labels[stepOf(case_index, axis)]);
    return joined(parts);
}

std::string Design::titleOf(std::size_t case_index) const {
    const std::string& variant = variants[variantOf(case_index)];
    return axes.empty() ? variant
                        : (variants.size() > 1 ? variant + ", " : "") + pointTitle(case_index);
}

std::optional<Path> tryPath(const Node& tree, const std::string& dotted) {
    try {
        return parsePath(tree, dotted);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

bool isPresentation(const Path& path) {
    return !path.empty() && std::ranges::count(presentation_keys, path[0]) > 0;
}

Node simulatedPart(const Node& tree) {
    return entriesOf(tree, isSimulated);
}

bool isEnabled(const Node& variant) {
    return !variant.has("enabled") || isTrue(variant["enabled"]);
}

bool hasMeaning(const Node& tree, const Path& path, const Origin& origin) {
    const std::optional<Parameter> parameter = parameterAt(tree, path, origin);
    if (!parameter || !parameter->condition)
        return parameter.has_value();
    const Node siblings = settingAt(tree, parentOf(path), *origin.schema);
    const Parameter parent = *parameterAt(tree, parentOf(path), origin);
    const Kind* kind = parent.kinds ? parent.findKind(lowercase(parent.kindOf(siblings))) : nullptr;
    return parameter->appliesTo(withDefaults(kind ? kind->parameters : parent.fields, siblings));
}

bool isSwept(const Node& tree, const std::string& role) {
    return tree["sweep"].has("policies." + role) || tree["sweep"].has("policies." + role + ".kind");
}

Design designOf(const Node& tree, const std::string& file, Problems& problems) {
    Reporter reporter(tree, file, problems);
    Design design{.axes = readAxes(tree, reporter)};
    if (tree["variants"].isList() && !tree["variants"].children.empty()) {
        design.variants.clear();
        const std::vector<Node>& listed = tree["variants"].children;
        for (std::size_t item = 0; item < listed.size(); ++item) {
            if (isEnabled(listed[item])) {
                design.variants.push_back(nameOfItem(listed[item], "variant", item));
                design.items.push_back(item);
            }
        }
        if (design.variants.empty()) {
            reporter.error({"variants"}, "none is enabled; enable at least one");
            return {};
        }
    }
    design.replications = static_cast<std::size_t>(
        std::clamp(tree.numberOr("replications", 1), 1.0, 1.0 * limits::runs));
    auto cases = static_cast<double>(design.variants.size());
    for (const Axis& axis : design.axes)
        cases *= static_cast<double>(axis.labels.size());
    if (cases > limits::cases)
        reporter.error({tree.has("sweep") ? "sweep" : "variants"},
                       fmt::format("{} combinations are past the limit of {}; use fewer values",
                                   roundedText(cases), roundedText(limits::cases)));
    else if (cases * static_cast<double>(design.replications) > limits::runs)
        reporter.error({"replications"}, "the study is past the limit of " +
                                             counted(limits::runs, "run") + "; use fewer");
    else
        return design;
    return {};
}

Node treeOfCase(const Node& tree, const Design& design, std::size_t case_index,
                const Origin& origin, Problems& problems, std::vector<bool>* swept) {
    Reporter reporter(tree, origin.file.string(), problems);
    Node result = entriesOf(tree, [](const std::string& key) {
        return isSimulated(key) && key != "variants" && key != "sweep";
    });
    const auto apply = [&](const Path& written_at, const Node& value, bool optional) {
        try {
            const Path path = pathOfEdit(result, written_at.back());
            if (optional && isPolicyParameter(path) && !hasMeaning(result, path, origin))
                return false;
            applyEdit(result, path, value, origin);
        } catch (const InputError& error) {
            reporter.adopt(written_at, error.problems());
        }
        return true;
    };
    const Path set = Path{"variants"} + design.itemOf(design.variantOf(case_index)) + "set";
    if (tree.at(set).isMap())
        for (const Node& edit : tree.at(set).children)
            apply(set + edit.key, edit, false);

    // Axes of names go first, as a kind or a signal decides which numbers a policy has.
    for (const bool numeric : {false, true}) {
        for (std::size_t axis = 0; axis < design.axes.size(); ++axis) {
            const Path at{"sweep", design.axes[axis].path};
            const Node& value = design.axes[axis].values[design.stepOf(case_index, axis)];
            if (parseNumber(value.value).has_value() == numeric && apply(at, value, true) && swept)
                (*swept)[axis] = true;
        }
    }
    restoreEarlierDefaults(result, tree);
    return result;
}

} // namespace lotka
