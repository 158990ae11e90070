#pragma once

#include "engine/core/settings/node.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace lotka {

/// The share of its MIPS that one VM asks for. Each value holds until the next.
struct LoadTrace {
    std::string name;
    std::vector<double> shares;
    /// When each value begins; null if they are evenly spaced. A table's columns share them.
    std::shared_ptr<const std::vector<double>> times_s;

    double timeOf(std::size_t index, double interval_s) const {
        return times_s ? (*times_s)[index] : static_cast<double>(index) * interval_s;
    }
};

/// What a file, a folder or an archive of loads holds, in order of name and then of column.
struct LoadFile {
    std::vector<LoadTrace> traces;
    std::uint64_t hash = 0;
    Problems notes;
};

/// The load of a group of tenants.
struct VmLoad {
    Node settings; ///< Validated; `loadParameter` declares them.
    std::shared_ptr<const LoadFile> file;
    std::size_t first_trace = 0; ///< That of the group's first VM.

    const LoadTrace& traceOf(std::size_t member) const {
        return file->traces[(first_trace + member) % file->traces.size()];
    }
};

} // namespace lotka
