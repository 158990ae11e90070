#include "engine/core/limits.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/workflow_builder.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace lotka {
namespace {

struct DotNode {
    std::string name, size, runtime, weight;
};
struct DotEdge {
    std::string size, weight;
};
using DotGraph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, DotNode, DotEdge>;

/// The parser calls itself for each subgraph.
void requireShallow(const Input& input) {
    int depth = 0;
    for (const char letter : input.text) {
        depth = std::max(0, depth + (letter == '{' ? 1 : 0) - (letter == '}' ? 1 : 0));
        if (depth > limits::nesting)
            throw InputError({input.file},
                             fmt::format("the nesting is past the limit of {} levels; flatten it",
                                         limits::nesting));
    }
}

void parseDot(const Input& input, DotGraph& graph) {
    requireShallow(input);
    boost::dynamic_properties attributes(boost::ignore_other_properties);
    attributes.property("node_id", get(&DotNode::name, graph));
    attributes.property("size", get(&DotNode::size, graph));
    attributes.property("size", get(&DotEdge::size, graph));
    attributes.property("runtime", get(&DotNode::runtime, graph));
    for (const char* key : {"weight", "Weight"}) {
        attributes.property(key, get(&DotNode::weight, graph));
        attributes.property(key, get(&DotEdge::weight, graph));
    }
    try {
        boost::read_graphviz(std::string(input.text), graph, attributes);
    } catch (const boost::undirected_graph_error&) {
        throw InputError({input.file}, "the graph's edges have no direction; write digraph and ->");
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw InputError({input.file},
                         fmt::format("the DOT is truncated or malformed ({}); correct it",
                                     cutTo(error.what(), 200)));
    }
}

double numberAt(const DotNode& node, const std::string& attribute, const Input& input) {
    if (attribute.empty())
        return absent;
    if (const std::optional<double> value = parseNumber(trimmed(attribute)))
        return *value;
    throw InputError({input.file}, fmt::format("{} at the node {} is not a number; correct it",
                                               inQuotes(attribute), inQuotes(node.name)));
}

double secondsOf(const DotNode& node, const Input& input) {
    constexpr double operations_per_s = 1e9;
    if (!node.size.empty())
        return numberAt(node, node.size, input) / operations_per_s;
    const double seconds = numberAt(node, node.runtime.empty() ? node.weight : node.runtime, input);
    // SimGrid's graphs may name their entry and exit without describing them.
    return std::isnan(seconds) && (node.name == "root" || node.name == "end") ? 0 : seconds;
}

} // namespace

Trace readDot(const Input& input) {
    DotGraph graph;
    parseDot(input, graph);
    std::vector<TaskEntry> entries;
    for (const std::size_t node : boost::make_iterator_range(vertices(graph)))
        entries.push_back({.id = graph[node].name, .runtime_s = secondsOf(graph[node], input)});
    if (!entries.empty() && std::ranges::all_of(entries, [](const TaskEntry& entry) {
            return std::isnan(entry.runtime_s);
        }))
        throw InputError({input.file}, "no node has a length; give each a size in operations, or "
                                       "a runtime in seconds");

    std::set<std::pair<std::size_t, std::size_t>> linked;
    std::size_t weighted = 0;
    for (const auto& edge : boost::make_iterator_range(edges(graph))) {
        const std::size_t from = source(edge, graph);
        const std::size_t to = target(edge, graph);
        if (!linked.emplace(from, to).second)
            continue;
        const double bytes = numberAt(graph[from], graph[edge].size, input);
        weighted += std::isnan(bytes) && !graph[edge].weight.empty() ? 1 : 0;
        const TaskEntry::File data{std::to_string(linked.size()), std::isnan(bytes) ? 0 : bytes};
        entries[from].outputs.push_back(data);
        entries[to].inputs.push_back(data);
        entries[to].parents.push_back(graph[from].name);
    }
    // The parser sorts the nodes by name. This puts 2 before 10.
    std::ranges::stable_sort(entries, {}, [](const TaskEntry& entry) { return entry.id.size(); });
    Trace trace;
    if (const std::size_t repeated = num_edges(graph) - linked.size(); repeated > 0)
        trace.notes.push_back(warningAbout(input.file, "skipped " + counted(repeated, "edge") +
                                                           " between tasks already linked"));
    if (weighted > 0)
        trace.notes.push_back(warningAbout(input.file, "counted no data for " +
                                                           counted(weighted, "edge") +
                                                           " with a weight but no size in bytes"));
    trace.workflow =
        std::make_shared<Workflow>(buildWorkflow(std::move(entries), input.file, trace.notes));
    return trace;
}

} // namespace lotka
