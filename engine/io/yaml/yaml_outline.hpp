#pragma once

#include "engine/core/settings/node.hpp"

namespace lotka {

/// Where a value is written in YAML text, in bytes.
struct YamlSpan {
    Node::Shape shape = Node::Shape::Empty;
    std::string key;
    std::size_t entry = 0; ///< The start of its key, or of the value with its anchor.
    std::size_t start = 0; ///< After any anchor.
    std::size_t end = 0;
    bool is_flow = false;    ///< It is in brackets or braces.
    std::size_t anchor = 0;  ///< The number of its own anchor, or 0.
    std::size_t aliased = 0; ///< For an alias, the number of the anchor that it stands for.
    std::vector<YamlSpan> children;
};

/// `text` must parse. The end of a plain value of several lines is that of its first.
YamlSpan outlineOf(const std::string& text);

} // namespace lotka
