#include "engine/io/yaml/yaml_patch.hpp"

#include "engine/io/yaml/yaml.hpp"
#include "engine/io/yaml/yaml_outline.hpp"

#include <map>

namespace lotka {
namespace {

const Node* entryOf(const Node& map, const std::string& key) {
    const auto found = std::ranges::find(map.children, key, &Node::key);
    return found == map.children.end() ? nullptr : &*found;
}

/// Equal but for the order of keys, where that has no meaning.
bool saysTheSame(const Node& a, const Node& b) {
    if (a.shape != b.shape || a.value != b.value || a.children.size() != b.children.size())
        return false;
    if (a.key == "set" || a.key == "sweep" || !a.isMap())
        return std::ranges::equal(a.children, b.children, [](const Node& x, const Node& y) {
            return x.key == y.key && saysTheSame(x, y);
        });
    return std::ranges::all_of(a.children, [&](const Node& entry) {
        const Node* other = entryOf(b, entry.key);
        return other && saysTheSame(entry, *other);
    });
}

class Patcher {
public:
    explicit Patcher(const std::string& text)
        : text_(text), newline_(text.find("\r\n") == std::string::npos ? "\n" : "\r\n") {}

    std::string patched(const Node& before, const Node& after) {
        patch(outlineOf(text_), before, after);
        std::ranges::stable_sort(
            changes_, {}, [](const Change& change) { return std::pair(change.start, change.end); });
        std::string result;
        std::size_t done = 0;
        for (const Change& change : changes_) {
            result += text_.substr(done, std::max(change.start, done) - done) + change.text;
            done = std::max(done, change.end);
        }
        return result + text_.substr(done);
    }

private:
    struct Change {
        std::size_t start, end;
        std::string text;
    };
    /// For each child of the new value, the written one that it comes from, if any.
    using Sources = std::vector<std::optional<std::size_t>>;

    std::size_t lineStart(std::size_t at) const {
        return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1;
    }
    std::size_t lineEnd(std::size_t at) const {
        return std::min(text_.find_first_of("\r\n", at), text_.size());
    }
    bool startsLine(std::size_t at) const {
        return text_.find_first_not_of(' ', lineStart(at)) == at;
    }

    void patch(const YamlSpan& span, const Node& before, const Node& after) {
        if (span.anchor != 0)
            anchors_[span.anchor] = &after;
        if (span.aliased != 0) {
            if (!anchors_.contains(span.aliased) || *anchors_[span.aliased] != after)
                replace(span, after);
        } else if (span.children.empty() || after.children.empty() || before.shape != after.shape) {
            if (before != after)
                replace(span, after);
        } else if (!patchChildren(span, before, after)) {
            replace(span, after);
        }
    }

    void replace(const YamlSpan& span, const Node& value) {
        // Inside brackets, as the value may stand there.
        const std::string listed = writeYamlInline(Node::list({value}));
        std::string text = listed.substr(1, listed.size() - 2);
        std::size_t start = span.start;
        if (!span.is_flow && !span.children.empty() && !span.key.empty() && span.anchor == 0) {
            start = text_.find(':', span.entry + span.key.size()) + 1;
            text.insert(0, " ");
        }
        changes_.push_back({start, span.end, (span.start == span.end ? " " : "") + text});
    }

    static Sources sourcesInMap(const YamlSpan& span, const Node& after) {
        Sources sources;
        for (const Node& entry : after.children) {
            const auto found = std::ranges::find(span.children, entry.key, &YamlSpan::key);
            sources.push_back(found == span.children.end()
                                  ? std::nullopt
                                  : std::optional<std::size_t>(found - span.children.begin()));
        }
        return sources;
    }

    /// An item comes from the next that is equal, or has its name, or else stands in its place.
    static Sources sourcesInList(const Node& before, const Node& after) {
        const std::vector<Node>& old = before.children;
        const auto isLike = [](const Node& item) {
            return [&item](const Node& other) {
                return other == item || (item.has("name") && item["name"] == other["name"]);
            };
        };
        Sources sources;
        auto next = old.begin();
        for (const Node& item : after.children) {
            auto found = std::find_if(next, old.end(), isLike(item));
            if (old.size() == after.children.size() && !item.has("name"))
                found = std::max(next, old.begin() + std::ssize(sources));
            else if (found == old.end() && next != old.end() &&
                     old.size() == after.children.size() &&
                     std::ranges::none_of(after.children, isLike(*next)))
                found = next;
            sources.push_back(found == old.end() ? std::nullopt
                                                 : std::optional<std::size_t>(found - old.begin()));
            next = found == old.end() ? next : found + 1;
        }
        return sources;
    }

    /// Where a child starts, with its dash in a block list.
    std::size_t startOf(const YamlSpan& parent, const YamlSpan& child) const {
        return parent.shape == Node::Shape::List && !parent.is_flow
                   ? text_.rfind('-', child.entry - 1)
                   : child.entry;
    }

    /// False, having changed nothing, if the value must be written anew.
    bool patchChildren(const YamlSpan& span, const Node& before, const Node& after) {
        const Sources sources =
            after.isMap() ? sourcesInMap(span, after) : sourcesInList(before, after);
        std::vector<std::size_t> kept;
        for (const auto& source : sources)
            if (source)
                kept.push_back(*source);
        const auto merge = std::ranges::find(span.children, "<<", &YamlSpan::key);
        const bool has_merge = merge != span.children.end();
        if ((kept.empty() && !has_merge) ||
            ((after.key == "set" || after.key == "sweep") && !std::ranges::is_sorted(kept)))
            return false;
        if (has_merge)
            kept.push_back(static_cast<std::size_t>(merge - span.children.begin()));
        std::ranges::sort(kept);
        for (std::size_t i = 0; i < span.children.size(); ++i) {
            const auto source = std::ranges::find(sources, std::optional(i));
            if (source != sources.end()) {
                const Node& value =
                    after.children[static_cast<std::size_t>(source - sources.begin())];
                patch(span.children[i], after.isMap() ? before[value.key] : before.children[i],
                      value);
            } else if (!std::ranges::binary_search(kept, i)) {
                remove(span, i, i < kept[0]);
            }
        }
        std::optional<std::size_t> previous;
        for (std::size_t i = 0; i < sources.size(); ++i) {
            const Node& value = after.children[i];
            const Node* inherited =
                has_merge && anchors_.contains(merge->aliased) ? anchors_[merge->aliased] : &before;
            if (sources[i])
                previous = sources[i];
            else if (!has_merge || (*inherited)[value.key] != value)
                insert(span, has_merge ? kept.back() : previous, kept[0], value);
        }
        return true;
    }

    void remove(const YamlSpan& parent, std::size_t i, bool is_leading) {
        const YamlSpan& child = parent.children[i];
        const std::size_t start = startOf(parent, child);
        if (!parent.is_flow && startsLine(start))
            changes_.push_back({lineStart(start),
                                std::min(text_.find('\n', child.end), text_.size() - 1) + 1, ""});
        else if (is_leading)
            changes_.push_back({start, startOf(parent, parent.children[i + 1]), ""});
        else
            changes_.push_back({parent.children[i - 1].end, child.end, ""});
    }

    /// After the child `previous`, or else before the child `first`.
    void insert(const YamlSpan& parent, std::optional<std::size_t> previous, std::size_t first,
                const Node& value) {
        Node holder{.shape = parent.shape, .children = {value}};
        const std::size_t start = startOf(parent, parent.children[first]);
        if (parent.is_flow) {
            const std::string text = writeYamlInline(holder);
            const std::size_t at = previous ? parent.children[*previous].end : start;
            changes_.push_back({at, at,
                                (previous ? ", " : "") + text.substr(1, text.size() - 2) +
                                    (previous ? "" : ", ")});
            return;
        }
        const std::string indent = newline_ + std::string(start - lineStart(start), ' ');
        const std::string inline_text = writeYamlInline(holder);
        const std::string block = holder.isList() && inline_text.size() < 110
                                      ? "- " + inline_text.substr(1, inline_text.size() - 2) + "\n"
                                      : writeYaml(holder);
        std::string text;
        for (const char letter : block.substr(0, block.size() - 1))
            text += letter == '\n' ? indent : std::string(1, letter);
        const std::size_t at = previous ? lineEnd(parent.children[*previous].end) : start;
        changes_.push_back({at, at, previous ? indent + text : text + indent});
    }

    const std::string& text_;
    std::string newline_;
    std::map<std::size_t, const Node*> anchors_; ///< What each says after the change.
    std::vector<Change> changes_;
};

} // namespace

std::optional<std::string> patchYaml(const std::string& text, const Node& tree) {
    try {
        const Node before = parseYaml(text, "");
        std::string result =
            before.children.empty()
                ? (before.isEmpty() ? text : "") +
                      (text.empty() || text.ends_with('\n') || !before.isEmpty() ? "" : "\n") +
                      writeYaml(tree)
                : Patcher(text).patched(before, tree);
        if (saysTheSame(parseYaml(result, ""), tree))
            return result;
    } catch (const InputError&) { // The change broke the text, which so stays unpatched.
    }
    return std::nullopt;
}

} // namespace lotka
