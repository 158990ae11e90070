#pragma once

#include "engine/core/settings/problem.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lotka {

/// A tree of settings that remembers where each one was written. Scalars stay text until a
/// parameter declaration gives them a type.
struct Node {
    enum class Shape { Empty, Scalar, List, Map };
    /// The `line` of a value given with --set.
    static constexpr int command_line = -1;

    Shape shape = Shape::Empty;
    std::string key; ///< Its key in the parent, if that is a map.
    std::string value;
    std::vector<Node> children;
    int line = 0;
    int column = 0;

    static Node scalar(std::string text);
    static Node scalar(double number);
    static Node list(std::vector<Node> items = {});
    static Node map(const std::vector<std::pair<std::string, Node>>& entries = {});

    bool isEmpty() const { return shape == Shape::Empty; }
    bool isScalar() const { return shape == Shape::Scalar; }
    bool isList() const { return shape == Shape::List; }
    bool isMap() const { return shape == Shape::Map; }

    /// The entry of a map, or the item of a list by its index; an empty node if there is none.
    const Node& operator[](std::string_view step) const;
    const Node& at(const Path& path) const;
    bool has(std::string_view step) const { return !(*this)[step].isEmpty(); }
    /// The same child for writing. A missing entry is added, and a scalar becomes a map.
    Node& child(const std::string& step);
    /// Replaces what is at `path`, adding maps on the way. An empty `replacement` removes it.
    void set(const Path& path, Node replacement);

    // Typed reads of a map that has passed validation.
    const std::string& text(std::string_view name) const { return (*this)[name].value; }
    double number(std::string_view name) const;
    double numberOr(std::string_view name, double otherwise) const;
    std::size_t count(std::string_view name) const;
    bool flag(std::string_view name) const { return text(name) == "true"; }
    std::vector<double> numbers(std::string_view name) const;

    /// Compares content, not positions.
    bool operator==(const Node& other) const;
};

Path operator+(Path path, std::string step);
Path operator+(Path path, std::size_t index);
Path parentOf(Path path);
bool startsWith(const Path& path, const Path& prefix);

/// Reads a dotted path such as `vms.m5.large.count`, which steps into a list by an item's name or
/// index. Throws InputError if a list has no such item.
Path parsePath(const Node& root, std::string_view dotted);
/// The inverse of parsePath, with names wherever items have them.
std::string spellPath(const Node& root, const Path& path);

/// Collects problems with the settings of one tree, each at the line that it came from.
class Reporter {
public:
    static constexpr std::size_t most_kept = 200;

    Reporter(const Node& root, std::string file, Problems& problems)
        : root_(root), file_(std::move(file)), problems_(problems) {}

    void error(const Path& path, const std::string& message) {
        add(path, message, Severity::Error);
    }
    void warn(const Path& path, const std::string& message) {
        add(path, message, Severity::Warning);
    }
    /// Whether the user wrote the setting, rather than leaving it to its default.
    bool isStated(const Path& path) const { return !root_.at(path).isEmpty(); }
    /// The setting as the user wrote it.
    const Node& stated(const Path& path) const { return root_.at(path); }
    /// A reporter on the same tree that collects in `problems`, from which `take` can pick.
    Reporter into(Problems& problems) const { return {root_, file_, problems}; }
    void take(const Problem& problem) { problems_.push_back(problem); }
    /// Adds the problems of a file that the setting at `path` names.
    void adopt(const Path& path, const Problems& problems);

private:
    void add(const Path& path, const std::string& message, Severity severity);
    Place placeOf(const Path& path) const;

    const Node& root_;
    std::string file_;
    Problems& problems_;
};

} // namespace lotka
