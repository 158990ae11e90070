#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/workflows/dot_graph.hpp"
#include "engine/workload/workflow_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

double numberAt(const std::string& node, const DotGraph::Attributes& attributes, const char* key,
                const Input& input) {
    const auto stated = attributes.find(key);
    if (stated == attributes.end() || stated->second.empty())
        return absent;
    if (const std::optional<double> value = parseNumber(trimmed(stated->second)))
        return *value;
    throw InputError({input.file}, fmt::format("{} at the node {} is not a number; correct it",
                                               inQuotes(stated->second), inQuotes(node)));
}

double secondsOf(const std::string& node, const DotGraph::Attributes& attributes,
                 const Input& input) {
    constexpr double operations_per_s = 1e9;
    for (const auto& [key, per_s] :
         {std::pair{"size", operations_per_s}, {"runtime", 1.0}, {"weight", 1.0}})
        if (const double amount = numberAt(node, attributes, key, input); !std::isnan(amount))
            return amount / per_s;
    // SimGrid's graphs may name their entry and exit without describing them.
    return node == "root" || node == "end" ? 0 : absent;
}

} // namespace

Trace readDot(const Input& input) {
    const DotGraph graph = parseDot(input);
    std::vector<TaskEntry> entries;
    std::unordered_map<std::string_view, std::size_t> numbers;
    for (const auto& [name, attributes] : graph.nodes) {
        numbers[name] = entries.size();
        entries.push_back({.id = name, .runtime_s = secondsOf(name, attributes, input)});
    }
    if (!entries.empty() && std::ranges::all_of(entries, [](const TaskEntry& entry) {
            return std::isnan(entry.runtime_s);
        }))
        throw InputError({input.file}, "no node has a length; give each a size in operations, or "
                                       "a runtime in seconds");

    std::set<std::pair<std::size_t, std::size_t>> linked;
    std::size_t weighted = 0;
    for (const DotGraph::Edge& edge : graph.edges) {
        const std::size_t from = numbers.at(edge.from);
        const std::size_t to = numbers.at(edge.to);
        if (!linked.emplace(from, to).second)
            continue;
        const double bytes = numberAt(edge.from, edge.attributes, "size", input);
        weighted += std::isnan(bytes) && edge.attributes.contains("weight") ? 1 : 0;
        const TaskEntry::File data{std::to_string(linked.size()), std::isnan(bytes) ? 0 : bytes};
        entries[from].outputs.push_back(data);
        entries[to].inputs.push_back(data);
        entries[to].parents.push_back(edge.from);
    }
    // The nodes are in order of name. This puts 2 before 10.
    std::ranges::stable_sort(entries, {}, [](const TaskEntry& entry) { return entry.id.size(); });
    Trace trace;
    if (const std::size_t repeated = graph.edges.size() - linked.size(); repeated > 0)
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
