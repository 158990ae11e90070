#pragma once

#include "engine/core/settings/node.hpp"

#include "engine/model/trace.hpp"

namespace lotka {

/// The load of a group of tenants.
struct VmLoad {
    Node settings; ///< Validated; `loadParameter` declares them.
    std::shared_ptr<const Trace> file;
    std::size_t first_trace = 0; ///< That of the group's first VM.

    const LoadTrace& traceOf(std::size_t member) const {
        return file->loads[(first_trace + member) % file->loads.size()];
    }
};

} // namespace lotka
