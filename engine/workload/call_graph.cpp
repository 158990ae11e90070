#include "engine/workload/call_graph.hpp"

#include <map>

namespace lotka {

CallGraph::CallGraph(const Scenario& scenario, std::size_t replication)
    : works_(std::max<std::size_t>(scenario.operations.size(), 1)) {
    works_[0].unit_mips = scenario.unitGroup().mips;
    for (const Source& source : scenario.workload) {
        cancels_ = cancels_ || source.client.cancels;
        source_keys_.push_back(
            streamKey(scenario.seed, replication, "workload/" + source.name + "/requests"));
        entries_.push_back({.targets = {{&works_[source.operation.value_or(0)], 0, targets_++}},
                            .client = source.client,
                            .number = steps_++});
    }
    for (std::uint32_t i = 0; i < scenario.operations.size(); ++i) {
        const Operation& operation = scenario.operations[i];
        Work& work = works_[i];
        if (!operation.length_mi.isEmpty())
            work.length_mi.emplace(operation.length_mi);
        work.number = i;
        work.service = operation.service;
        work.latency_s = scenario.services[operation.service].latency_s;
        work.unit_mips = scenario.unitGroup(operation.service).mips;
        std::map<std::uint32_t, std::uint64_t> times_named;
        for (const CallRule& rule : operation.calls) {
            cancels_ = cancels_ || rule.client.cancels;
            Step& step =
                work.steps.emplace_back(Step{{}, rule.share, rule.times, rule.client, steps_++});
            for (const std::uint32_t to : rule.to)
                step.targets.push_back(
                    {&works_[to], subKey(hashOf(scenario.operations[to].name), times_named[to]++),
                     targets_++});
        }
    }
}

} // namespace lotka
