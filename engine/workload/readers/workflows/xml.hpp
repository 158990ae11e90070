#pragma once

#include <pugixml.hpp>

#include <string_view>

namespace lotka {

/// An element's name without its namespace prefix.
inline std::string_view localName(pugi::xml_node node) {
    const std::string_view name = node.name();
    return name.substr(name.find(':') + 1);
}

inline pugi::xml_node childNamed(pugi::xml_node node, std::string_view name) {
    return node.find_child([&](pugi::xml_node child) { return localName(child) == name; });
}

} // namespace lotka
