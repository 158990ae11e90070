#include "engine/core/settings/node.hpp"

#include "engine/core/limits.hpp"
#include "engine/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace lotka {
namespace {

/// The position of the child that `step` names, or the number of children.
std::size_t positionOf(const Node& node, std::string_view step) {
    if (!node.isList())
        return std::ranges::find(node.children, step, &Node::key) - node.children.begin();
    std::size_t index = 0;
    const auto [stop, error] = std::from_chars(step.data(), step.data() + step.size(), index);
    const bool whole = error == std::errc() && stop == step.data() + step.size();
    return whole ? std::min(index, node.children.size()) : node.children.size();
}

const std::string& labelOf(const Node& parent, const Node& child) {
    return parent.isList() ? child.text("name") : child.key;
}

/// Names may contain dots, so the longest one that begins `dotted` is meant.
const Node* longestMatch(const Node& node, std::string_view dotted) {
    const Node* best = nullptr;
    for (const Node& child : node.children) {
        const std::string& label = labelOf(node, child);
        const bool begins = !label.empty() && dotted.starts_with(label) &&
                            (dotted.size() == label.size() || dotted[label.size()] == '.');
        if (begins && (!best || label.size() > labelOf(node, *best).size()))
            best = &child;
    }
    return best;
}

[[noreturn]] void refuseItem(const Node& list, std::string_view where, std::string_view step) {
    std::vector<std::string> labels;
    for (const Node& item : list.children)
        labels.push_back(item.has("name") ? item.text("name") : std::to_string(labels.size()));
    throw InputError(
        {}, fmt::format("{} has no item {}; {}", where, inQuotes(step), suggestion(step, labels)));
}

} // namespace

Node Node::scalar(std::string text) {
    return {.shape = Shape::Scalar, .value = std::move(text)};
}

Node Node::scalar(double number) {
    return scalar(exactText(number));
}

Node Node::list(std::vector<Node> items) {
    for (Node& item : items)
        item.key.clear();
    return {.shape = Shape::List, .children = std::move(items)};
}

Node Node::map(const std::vector<std::pair<std::string, Node>>& entries) {
    Node result{.shape = Shape::Map};
    for (const auto& [name, entry] : entries)
        result.set({name}, entry);
    return result;
}

const Node& Node::operator[](std::string_view step) const {
    static const Node nothing;
    const std::size_t position = positionOf(*this, step);
    return position < children.size() ? children[position] : nothing;
}

const Node& Node::at(const Path& path) const {
    const Node* node = this;
    for (const std::string& step : path)
        node = &(*node)[step];
    return *node;
}

Node& Node::child(const std::string& step) {
    if (!isList()) {
        shape = Shape::Map;
        value.clear();
    }
    const std::size_t position = positionOf(*this, step);
    if (position == children.size())
        children.push_back({.key = isMap() ? step : ""});
    return children[position];
}

void Node::set(const Path& path, Node replacement) {
    if (replacement.isEmpty() && !path.empty() && at(parentOf(path)).children.empty())
        return;
    Node* parent = nullptr;
    Node* target = this;
    for (const std::string& step : path) {
        parent = target;
        target = &target->child(step);
    }
    if (parent && replacement.isEmpty()) {
        parent->children.erase(parent->children.begin() + (target - parent->children.data()));
        return;
    }
    replacement.key = target->key;
    *target = std::move(replacement);
}

double Node::number(std::string_view name) const {
    if (const auto parsed = parseNumber(text(name)))
        return *parsed;
    throw std::logic_error(fmt::format("the setting '{}' is not declared as a number", name));
}

double Node::numberOr(std::string_view name, double otherwise) const {
    return parseNumber(text(name)).value_or(otherwise);
}

std::size_t Node::count(std::string_view name) const {
    return static_cast<std::size_t>(number(name));
}

std::vector<double> Node::numbers(std::string_view name) const {
    std::vector<double> result;
    for (const Node& item : (*this)[name].children)
        result.push_back(parseNumber(item.value).value_or(absent));
    return result;
}

bool Node::operator==(const Node& other) const {
    return shape == other.shape && value == other.value &&
           std::ranges::equal(children, other.children, [](const Node& a, const Node& b) {
               return a.key == b.key && a == b;
           });
}

Path operator+(Path path, std::string step) {
    path.push_back(std::move(step));
    return path;
}

Path operator+(Path path, std::size_t index) {
    return std::move(path) + std::to_string(index);
}

Path parentOf(Path path) {
    if (!path.empty())
        path.pop_back();
    return path;
}

bool startsWith(const Path& path, const Path& prefix) {
    return path.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), path.begin());
}

Path parsePath(const Node& root, std::string_view dotted) {
    Path path;
    const Node* node = &root;
    for (std::string_view rest = dotted;;) {
        const Node* match = longestMatch(*node, rest);
        const std::string_view step =
            rest.substr(0, match ? labelOf(*node, *match).size() : rest.find('.'));
        if (step.empty() || path.size() >= limits::nesting)
            throw InputError(
                {}, fmt::format("{} is not a path; write one such as policies.scaler.gamma",
                                inQuotes(dotted)));
        if (node->isList()) {
            const std::size_t index = match
                                          ? static_cast<std::size_t>(match - node->children.data())
                                          : positionOf(*node, step);
            if (index == node->children.size())
                refuseItem(*node, spellPath(root, path), step);
            path.push_back(std::to_string(index));
        } else {
            path.emplace_back(step);
        }
        node = &(*node)[path.back()];
        if (step.size() == rest.size())
            return path;
        rest.remove_prefix(step.size() + 1);
    }
}

std::string spellPath(const Node& root, const Path& path) {
    std::vector<std::string> steps;
    const Node* node = &root;
    for (const std::string& step : path) {
        const Node& child = (*node)[step];
        steps.push_back(node->isList() && !child.text("name").empty() ? child.text("name") : step);
        node = &child;
    }
    return joined(steps, ".");
}

} // namespace lotka
