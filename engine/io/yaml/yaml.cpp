#include "engine/io/yaml/yaml.hpp"

#include "engine/core/limits.hpp"
#include "engine/core/text.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

namespace lotka {
namespace {

struct Size {
    std::size_t nodes = 0;
    std::size_t bytes = 0;
    std::size_t depth = 0;
};

Size sizeOf(const Node& node) {
    Size size{1, node.key.size() + node.value.size(), 1};
    for (const Node& child : node.children) {
        const Size inner = sizeOf(child);
        size = {size.nodes + inner.nodes, size.bytes + inner.bytes,
                std::max(size.depth, inner.depth + 1)};
    }
    return size;
}

/// Builds the tree from yaml-cpp's events, as its own nodes hide duplicate keys and have no limits.
class TreeBuilder : public YAML::EventHandler {
public:
    TreeBuilder(const std::string& file, Problems& duplicates)
        : file_(file), duplicates_(duplicates) {}

    Node root;

    void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        addCounted(placed({}, mark), anchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  const std::string& value) override {
        addCounted(placed(Node::scalar(value), mark), anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (!anchors_.contains(anchor))
            refuse(placed({}, mark), "this alias refers to something that contains it; remove it");
        addCounted(placed(anchors_.at(anchor), mark), YAML::NullAnchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(placed(Node::list(), mark), anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(placed(Node::map(), mark), anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Frame {
        Node node;
        YAML::anchor_t anchor;
        std::optional<Node> key;
        std::map<std::string, int> key_lines;
        std::vector<Node> merged;
    };

    static Node placed(Node node, const YAML::Mark& mark) {
        node.line = mark.line + 1;
        node.column = mark.column + 1;
        return node;
    }

    [[noreturn]] void refuse(const Node& at, const std::string& message) const {
        throw InputError({file_, at.line, at.column}, message);
    }

    void count(const Node& node) {
        const Size size = sizeOf(node);
        total_ = {total_.nodes + size.nodes, total_.bytes + size.bytes};
        if (frames_.size() + size.depth > limits::nesting)
            refuse(node, fmt::format("the nesting is past the limit of {} levels; flatten it",
                                     limits::nesting));
        if (total_.nodes > limits::settings || total_.bytes > 8 * limits::scenario_bytes)
            refuse(node, "with its aliases expanded, the file is past the limit of " +
                             counted(limits::settings, "value") + " or 32 MB; cut it down");
        if (documents_ > 1 && !node.isEmpty())
            refuse(node, "a second document starts here; keep one scenario in a file");
    }

    void open(Node node, YAML::anchor_t anchor) {
        count(node);
        frames_.push_back({std::move(node), anchor});
    }

    void close() {
        Frame frame = std::move(frames_.back());
        frames_.pop_back();
        for (Node& entry : frame.merged)
            if (frame.key_lines.emplace(entry.key, entry.line).second)
                frame.node.children.push_back(std::move(entry));
        add(std::move(frame.node), frame.anchor);
    }

    void addCounted(Node node, YAML::anchor_t anchor) {
        count(node);
        add(std::move(node), anchor);
    }

    void add(Node node, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor)
            anchors_[anchor] = node;
        if (frames_.empty()) {
            if (documents_ == 1)
                root = std::move(node);
        } else if (Frame& frame = frames_.back(); frame.node.isList()) {
            frame.node.children.push_back(std::move(node));
        } else if (frame.key) {
            addEntry(frame, *std::exchange(frame.key, std::nullopt), std::move(node));
        } else if (node.isScalar()) {
            frame.key = std::move(node);
        } else {
            refuse(node, "a key must be text; check the colons and brackets here");
        }
    }

    void addEntry(Frame& frame, const Node& key, Node value) {
        if (key.value == "<<") {
            for (const Node& source : value.isList() ? value.children : std::vector{value}) {
                if (!source.isMap())
                    refuse(key, "<< merges maps only; give it a map or a list of maps");
                std::ranges::copy(source.children, std::back_inserter(frame.merged));
            }
        } else if (const auto [first, is_new] = frame.key_lines.emplace(key.value, key.line);
                   !is_new) {
            if (duplicates_.size() < Reporter::most_kept)
                duplicates_.push_back(
                    {{file_, key.line, key.column},
                     fmt::format("duplicate key {}, first given on line {}; keep one",
                                 inQuotes(key.value), first->second)});
        } else {
            value.key = key.value;
            value.line = key.line;
            value.column = key.column;
            frame.node.children.push_back(std::move(value));
        }
    }

    const std::string& file_;
    Problems& duplicates_;
    std::vector<Frame> frames_;
    std::map<YAML::anchor_t, Node> anchors_;
    Size total_;
    int documents_ = 0;
};

/// Writes in flow style from `flow_depth` down, and before that wherever a line has room.
void emit(YAML::Emitter& out, const Node& node, int flow_depth) {
    if (node.isEmpty()) {
        out << YAML::Null;
        return;
    }
    if (node.isScalar()) {
        out << node.value;
        return;
    }
    const Size size = sizeOf(node);
    const bool is_top = flow_depth == limits::nesting;
    if (flow_depth <= 0 || node.children.empty() ||
        (!is_top && size.depth == 2 && (node.isList() || size.bytes + 4 * size.nodes < 80)))
        out << YAML::Flow;
    out << (node.isMap() ? YAML::BeginMap : YAML::BeginSeq);
    for (const Node& child : node.children) {
        if (node.isMap())
            out << YAML::Key << child.key << YAML::Value;
        emit(out, child, flow_depth - 1);
    }
    out << (node.isMap() ? YAML::EndMap : YAML::EndSeq);
}

std::ptrdiff_t hashSigns(const Node& node) {
    std::ptrdiff_t count = std::ranges::count(node.key, '#') + std::ranges::count(node.value, '#');
    for (const Node& child : node.children)
        count += hashSigns(child);
    return count;
}

Node buildTree(const std::string& text, const std::string& file, Problems& duplicates) {
    TreeBuilder builder(file, duplicates);
    // yaml-cpp notices an unclosed quote only if the text ends in the middle of a line.
    const std::string body = text.substr(0, text.find_last_not_of(" \t") + 1);
    std::istringstream stream(body + (body.ends_with('\n') || body.ends_with('\r') ? "#" : ""));
    try {
        YAML::Parser parser(stream);
        if (parser.HandleNextDocument(builder))
            parser.HandleNextDocument(builder);
    } catch (const YAML::Exception& error) {
        const auto last_line = static_cast<int>(
            std::ranges::count(text.substr(0, text.find_last_not_of(" \t\r\n") + 1), '\n'));
        throw InputError(
            {file, std::clamp(error.mark.line, 0, last_line) + 1, error.mark.column + 1},
            error.msg == YAML::ErrorMsg::EOF_IN_SCALAR
                ? "the file ends inside a quote; close it where it should end"
                : "this is not valid YAML (" + error.msg +
                      "); check the indentation, brackets and quotes, and use spaces, not tabs");
    }
    return std::move(builder.root);
}

} // namespace

Node parseYaml(const std::string& text, const std::string& file, Problems* duplicates) {
    Problems found;

    Node root = buildTree(text, file, found);
    if (!duplicates && !found.empty())
        throw InputError(std::move(found));
    if (duplicates)
        *duplicates = std::move(found);
    return root;
}

std::string writeYaml(const Node& tree) {
    YAML::Emitter out;
    emit(out, tree, limits::nesting);
    return std::string(out.c_str()) + "\n";
}

std::string writeYamlInline(const Node& tree) {
    YAML::Emitter out;
    emit(out, tree, 0);
    return out.c_str();
}

bool hasComments(const std::string& text, const Node& tree) {
    return std::ranges::count(text, '#') > hashSigns(tree);
}

} // namespace lotka
