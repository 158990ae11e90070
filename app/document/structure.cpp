#include "app/document/structure.hpp"

#include "engine/scenario/edits.hpp"
#include "engine/study/shared_edits.hpp"
#include "widgets/qt_text.hpp"

#include <set>

namespace lotka {
namespace {

struct ListItem {
    Node node;
    std::optional<std::size_t> old_place; ///< Nothing if it is new.
};
using Items = std::vector<ListItem>;
using ListChange = std::function<void(Items&)>;

Node listOf(const Items& items) {
    std::vector<Node> nodes;
    std::ranges::transform(items, std::back_inserter(nodes), &ListItem::node);
    return Node::list(std::move(nodes));
}

/// The tree that the window's paths into `list` refer to.
Node treeWith(const Document& document, const Path& list) {
    return isStudyWide(list) ? document.tree() : document.shownTree();
}

/// The names in `list`, in the scenario and in any variant.
std::set<std::string> namesIn(const Document& document, const Path& list) {
    const Node shown = treeWith(document, list);
    std::vector<Node> trees = treesOfVariants(document.tree(), document.origin());
    trees.push_back(document.tree());
    std::set<std::string> names;
    for (const Node& tree : trees)
        if (const std::optional<Path> own = counterpartOf(shown, list, tree))
            for (const Node& item : tree.at(*own).children)
                names.insert(item.text("name"));
    return names;
}

Node freeNameFor(const Node& item, const std::set<std::string>& taken) {
    std::string name = item.has("name") ? item.text("name") : "item";
    // After web2 comes web3, but after m5 comes m5-2.
    const std::string unnumbered = name.substr(0, name.find_last_not_of("0123456789") + 1);
    const std::string stem =
        unnumbered == name || taken.contains(unnumbered) ? unnumbered : name + "-";
    for (int number = 2; taken.contains(name); ++number)
        name = stem + std::to_string(number);
    return Node::scalar(name);
}

/// Changes the list in one tree. Returns the paths of the edits that went with its items.
std::vector<std::string> rearrange(Node& tree, const Path& list, const ListChange& change) {
    Items items;
    for (const Node& item : tree.at(list).children)
        items.push_back({item, items.size()});
    change(items);
    Node changed = tree;
    changed.set(list, items.empty() ? Node() : listOf(items));
    return restructure(tree, std::move(changed), [&](Path path) -> std::optional<Path> {
        if (path.size() <= list.size() || !startsWith(path, list) || !tree.at(list).isList())
            return path;
        std::string& step = path[list.size()];
        const auto moved = std::ranges::find_if(items, [&](const ListItem& item) {
            return item.old_place && std::to_string(*item.old_place) == step;
        });
        step = std::to_string(moved - items.begin());
        return moved == items.end() ? std::nullopt : std::optional(path);
    });
}

/// Rearranges the list wherever the document's edits reach.
std::vector<std::string> changeList(Document& document, const Path& list,
                                    const QString& description, const ListChange& change) {
    Node shown = treeWith(document, list);
    std::vector<std::string> dropped;
    if (isStudyWide(list)) {
        dropped = rearrange(shown, list, change);
        document.replace(std::move(shown), description);
        return dropped;
    }
    document.change(
        [&](Node& tree) {
            if (const std::optional<Path> own = counterpartOf(shown, list, tree))
                std::ranges::copy(rearrange(tree, *own, change), std::back_inserter(dropped));
        },
        description);
    return dropped;
}

/// Calls `change` for each list that has the item, with the item's place there.
std::vector<std::string> changeItem(Document& document, const Path& item,
                                    const QString& description,
                                    const std::function<void(Items&, Items::iterator)>& change) {
    const Node name = treeWith(document, item).at(item)["name"];
    return changeList(document, parentOf(item), description, [&](Items& items) {
        const auto own = std::ranges::find_if(items, [&](const ListItem& each) {
            return each.node["name"] == name &&
                   (!name.isEmpty() || std::to_string(*each.old_place) == item.back());
        });
        if (own != items.end())
            change(items, own);
    });
}

void renameVariant(Node& node, const std::string& before, const std::string& after) {
    const bool names_variants = node.key == "variant" || node.key == "relative_to" ||
                                node.key == "hide" || node.key == "order";
    if (names_variants && node.value == before)
        node.value = after;
    for (Node& child : node.children) {
        if (names_variants && child.value == before)
            child.value = after;
        if (node.key == "labels" && child.key == before)
            child.key = after;
        renameVariant(child, before, after);
    }
}

} // namespace

Node freeName(const Document& document, const Node& item, const std::vector<Path>& lists) {
    std::set<std::string> taken;
    for (const Path& list : lists)
        taken.merge(namesIn(document, list));
    return freeNameFor(item, taken);
}

void appendItem(Document& document, const Path& list, const Node& item) {
    changeList(document, list, Document::tr("Add %1").arg(qs(item.text("name"))),
               [&](Items& items) { items.push_back({item}); });
}

Path addItem(Document& document, const Path& list, Node item) {
    const std::size_t place = treeWith(document, list).at(list).children.size();
    item.set({"name"}, freeName(document, item, {list}));
    appendItem(document, list, item);
    return list + place;
}

Path addVariant(Document& document, Node variant, const std::string& original) {
    document.undoStack().beginMacro(Document::tr("Add %1").arg(qs(variant.text("name"))));
    if (document.tree()["variants"].children.empty())
        addItem(document, {"variants"}, Node::map({{"name", Node::scalar(original)}}));
    Path path = addItem(document, {"variants"}, std::move(variant));
    document.undoStack().endMacro();
    return path;
}

Path duplicateItem(Document& document, const Path& item) {
    const Node name = freeName(document, treeWith(document, item).at(item), {parentOf(item)});
    changeItem(document, item, Document::tr("Add %1").arg(qs(name.value)),
               [&](Items& items, Items::iterator original) {
                   items.insert(original + 1, {original->node})->node.set({"name"}, name);
               });
    return parentOf(item) + (std::stoul(item.back()) + 1);
}

std::vector<std::string> removeItem(Document& document, const Path& item) {
    const QString name = qs(treeWith(document, item).at(item).text("name"));
    return changeItem(document, item, Document::tr("Delete %1").arg(name),
                      [](Items& items, Items::iterator removed) { items.erase(removed); });
}

std::vector<std::string> removeItems(Document& document, const Path& list,
                                     const std::function<bool(const Node&)>& is_unwanted) {
    return changeList(document, list, Document::tr("Delete"), [&](Items& items) {
        std::erase_if(items, [&](const ListItem& item) { return is_unwanted(item.node); });
    });
}

Path moveItem(Document& document, const Path& item, int by) {
    const std::size_t to = std::stoul(item.back()) + static_cast<std::size_t>(by);
    if (to >= treeWith(document, item).at(parentOf(item)).children.size())
        return item;
    changeItem(document, item, Document::tr("Reorder"), [&](Items& items, Items::iterator moved) {
        if (moved != (by < 0 ? items.begin() : items.end() - 1))
            std::iter_swap(moved, moved + by);
    });
    return parentOf(item) + to;
}

bool renameItem(Document& document, const Path& item, const std::string& name) {
    const std::string before = treeWith(document, item).at(item).text("name");
    if (before != name && namesIn(document, parentOf(item)).contains(name))
        return false;
    document.undoStack().beginMacro(Document::tr("Rename"));
    changeItem(document, item, {}, [&](Items& /*items*/, Items::iterator renamed) {
        renamed->node.set({"name"}, name.empty() ? Node() : Node::scalar(name));
    });
    if (item[0] == "variants" && !before.empty() && !name.empty()) {
        Node tree = document.tree();
        for (Node& part : tree.children)
            if (part.key == "figures" || part.key == "tables" || part.key == "style")
                renameVariant(part, before, name);
        document.replace(std::move(tree), {});
    }
    document.undoStack().endMacro();
    return true;
}

void restoreItems(Document& document, const Path& list, const Node& items) {
    const Node shown = document.shownTree().at(list);
    const auto nameOf = [](const Node& item) { return item["name"]; };
    changeList(document, list, {}, [&](Items& present) {
        const Node own = listOf(present);
        if (!std::ranges::equal(own.children, shown.children, {}, nameOf, nameOf))
            return; // A variant with other items keeps them.
        Items restored;
        for (const Node& item : items.children) {
            const std::optional<Path> kept = counterpartOf(items, Path() + restored.size(), own);
            restored.push_back(kept ? present[std::stoul(kept->back())] : ListItem{item});
            restored.back().node.set({"name"}, item["name"]);
        }
        present = std::move(restored);
    });
}

} // namespace lotka
