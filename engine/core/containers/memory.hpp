#pragma once

#include "engine/core/files/system.hpp"

#include <cstddef>
#include <vector>

namespace lotka {

/// An empty vector with room for `count` items, which are all about to be written. It asks for huge
/// pages, as faulting a large block in by ordinary ones takes as long as drawing its content.
template <class T>
std::vector<T> roomFor(std::size_t count) {
    std::vector<T> items;
    items.reserve(count);
    os::adviseHugePages(items.data(), count * sizeof(T));
    return items;
}

} // namespace lotka
