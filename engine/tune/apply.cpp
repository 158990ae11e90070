#include "engine/scenario/edits.hpp"
#include "engine/tune/plan.hpp"

#include <algorithm>

namespace lotka::tune {
namespace {

bool isWithin(const std::string& dotted, const std::string& outer) {
    return dotted == outer || dotted.starts_with(outer + ".");
}

/// Removes the edits of `dotted` and of what it holds from the map at `path`.
void forget(Node& tree, const Path& path, const std::string& dotted) {
    Node edits = tree.at(path);
    if (std::erase_if(edits.children, [&](const Node& edit) { return isWithin(edit.key, dotted); }))
        tree.set(path, edits.children.empty() ? Node() : edits);
}

} // namespace

void applySetting(Node& tree, const Plan& plan, std::size_t variant, const Setting& setting) {
    const std::vector<Knob>& knobs = plan.variants[variant].knobs;
    Problems ignored;
    Setting values = setting;
    const Node tuned = treeWith(plan, variant, knobs, values, ignored);

    // A name such as a kind changes what its neighbours mean, so they are written with it.
    std::vector<std::string> paths;
    for (std::size_t i = 0; i < knobs.size(); ++i) {
        const Path path = parsePath(tuned, knobs[i].path);
        const bool with_neighbours = !knobs[i].isOrdered() && tuned.at(parentOf(path)).has("kind");
        if (!values[i].isEmpty())
            paths.push_back(with_neighbours ? spellPath(tuned, parentOf(path)) : knobs[i].path);
    }
    for (const std::string& dotted : paths) {
        if (std::ranges::any_of(paths, [&](const std::string& outer) {
                return outer != dotted && isWithin(dotted, outer);
            }))
            continue;
        const Path path = parsePath(tuned, dotted);
        forget(tree, {"sweep"}, dotted);
        if (plan.design.items.empty()) {
            applyEdit(tree, path, tuned.at(path), plan.origin);
        } else {
            const Path set = Path{"variants"} + plan.design.itemOf(variant) + "set";
            forget(tree, set, dotted);
            tree.set(set + dotted, tuned.at(path));
        }
    }
}

} // namespace lotka::tune
