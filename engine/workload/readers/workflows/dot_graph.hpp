#pragma once

#include "engine/workload/readers/read_trace.hpp"

namespace lotka {

/// A directed graph in Graphviz's language, as https://graphviz.org/doc/info/lang.html has it.
/// Unlike there, 5e9 is one number.
struct DotGraph {
    using Attributes = std::map<std::string, std::string>; ///< Only size, runtime and weight.
    struct Edge {
        std::string from, to;
        Attributes attributes;
    };

    std::map<std::string, Attributes> nodes;
    std::vector<Edge> edges;
};

/// Throws InputError with the place.
DotGraph parseDot(const Input& input);

} // namespace lotka
