#include "engine/io/yaml/yaml_outline.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <sstream>

namespace lotka {
namespace {

/// yaml-cpp tells where each value starts. Where it ends is read off the text.
class Outliner : public YAML::EventHandler {
public:
    explicit Outliner(const std::string& text) : text_(text) {}

    YamlSpan root;

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        YamlSpan span = begin(mark, Node::Shape::Empty, anchor);
        const std::string word = text_.substr(span.start, plainEnd(span.start) - span.start);
        if (word == "~" || word == "null" || word == "Null" || word == "NULL")
            span.end += word.size();
        else if (key_) // Nothing is written, and the mark is that of what follows.
            span.start = span.end = std::min(text_.find(':', key_->end), text_.size() - 1) + 1;
        add(std::move(span));
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        YamlSpan span = begin(mark, Node::Shape::Scalar, 0);
        span.aliased = anchor;
        span.end = plainEnd(span.start);
        add(std::move(span));
    }
    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  const std::string& value) override {
        YamlSpan span = begin(mark, Node::Shape::Scalar, anchor);
        const char first = text_[span.start];
        span.end = first == '"' || first == '\'' ? quotedEnd(span.start)
                   : first == '|' || first == '>'
                       ? blockEnd(span.start, key_ ? key_->entry : span.start)
                   : text_.compare(span.start, value.size(), value) == 0 ? span.start + value.size()
                   : key_ ? blockEnd(span.start, key_->entry)
                          : plainEnd(span.start);
        span.key = value;
        add(std::move(span));
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        open(begin(mark, Node::Shape::List, anchor), style);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        open(begin(mark, Node::Shape::Map, anchor), style);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    std::size_t orEnd(std::size_t position) const { return std::min(position, text_.size()); }

    YamlSpan begin(const YAML::Mark& mark, Node::Shape shape, YAML::anchor_t anchor) const {
        const std::size_t at = orEnd(static_cast<std::size_t>(mark.pos));
        std::size_t start = at;
        while (text_[start] == '!' || (text_[start] == '&' && anchor != YAML::NullAnchor))
            start = skipBlank(orEnd(text_.find_first_of(" \t\r\n", start)));
        return {.shape = shape, .entry = at, .start = start, .end = start, .anchor = anchor};
    }

    /// Past white space, comments and the letters `also`.
    std::size_t skipBlank(std::size_t at, const std::string& also = {}) const {
        while (at = orEnd(text_.find_first_not_of(" \t\r\n" + also, at)), text_[at] == '#')
            at = orEnd(text_.find('\n', at));
        return at;
    }

    std::size_t plainEnd(std::size_t start) const {
        return orEnd(text_.find_first_of(" \t\r\n,]}", start));
    }

    std::size_t quotedEnd(std::size_t start) const {
        const char quote = text_[start];
        std::size_t at = start + 1;
        for (;
             at < text_.size() && (text_[at] != quote || (quote == '\'' && text_[at + 1] == quote));
             ++at)
            at += text_[at] == (quote == '"' ? '\\' : quote) ? 1 : 0;
        return orEnd(at + 1);
    }

    /// The end of the lines that are indented further than `parent`.
    std::size_t blockEnd(std::size_t start, std::size_t parent) const {
        const auto columnOf = [&](std::size_t at) {
            return at - (at == 0 ? 0 : text_.rfind('\n', at - 1) + 1);
        };
        for (std::size_t end = start;;) {
            end = orEnd(text_.find_first_of("\r\n", end));
            const std::size_t next = text_.find_first_not_of(" \t\r\n", end);
            if (next == std::string::npos || columnOf(next) <= columnOf(parent))
                return end;
            end = next;
        }
    }

    void open(YamlSpan span, YAML::EmitterStyle::value style) {
        span.is_flow = style == YAML::EmitterStyle::Flow;
        open_.emplace_back(std::move(span), std::exchange(key_, std::nullopt));
    }

    void close() {
        auto [span, key] = std::move(open_.back());
        open_.pop_back();
        span.end = span.children.empty() ? span.start + 1 : span.children.back().end;
        if (span.is_flow)
            span.end = orEnd(skipBlank(span.end, ",") + 1);
        key_ = std::move(key);
        add(std::move(span));
    }

    void add(YamlSpan span) {
        if (open_.empty()) {
            root = std::move(span);
        } else if (open_.back().first.shape == Node::Shape::Map && !key_) {
            key_ = std::move(span);
        } else {
            span.key = key_ ? key_->key : "";
            span.entry = key_ ? key_->entry : span.entry;
            key_.reset();
            open_.back().first.children.push_back(std::move(span));
        }
    }

    const std::string& text_;
    std::vector<std::pair<YamlSpan, std::optional<YamlSpan>>> open_; ///< Each with its key.
    std::optional<YamlSpan> key_;
};

} // namespace

YamlSpan outlineOf(const std::string& text) {
    std::istringstream stream(text);
    Outliner outliner(text);
    YAML::Parser(stream).HandleNextDocument(outliner);
    return std::move(outliner.root);
}

} // namespace lotka
