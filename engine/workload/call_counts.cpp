#include "engine/workload/call_counts.hpp"

#include "engine/workload/source.hpp"

namespace lotka {

std::vector<std::uint32_t> calleesFirst(const std::vector<Operation>& operations) {
    std::vector<std::vector<std::uint32_t>> callers(operations.size());
    std::vector<std::size_t> callees_left(operations.size());
    std::vector<std::uint32_t> order;
    for (std::uint32_t caller = 0; caller < operations.size(); ++caller) {
        for (const CallRule& rule : operations[caller].calls) {
            callees_left[caller] += rule.to.size();
            for (const std::uint32_t callee : rule.to)
                callers[callee].push_back(caller);
        }
        if (callees_left[caller] == 0)
            order.push_back(caller);
    }
    for (std::size_t i = 0; i < order.size(); ++i)
        for (const std::uint32_t caller : callers[order[i]])
            if (--callees_left[caller] == 0)
                order.push_back(caller);
    return order;
}

std::vector<CallCount> callCounts(const Scenario& scenario) {
    std::vector<CallCount> counts(scenario.operations.size());
    for (const std::uint32_t caller : calleesFirst(scenario.operations)) {
        const Operation& operation = scenario.operations[caller];
        CallCount& count = counts[caller];
        count.takes_time = scenario.services[operation.service].latency_s > 0 ||
                           operation.length_mi.isMap() ||
                           parseNumber(operation.length_mi.value).value_or(0) > 0;
        for (const CallRule& rule : operation.calls) {
            for (const std::uint32_t callee : rule.to) {
                const CallCount& below = counts[callee];
                count.mean += rule.share * rule.times * below.mean;
                count.most += rule.share > 0 ? rule.times * below.most : 0;
                count.depth = std::max(count.depth, below.depth + 1);
                count.takes_time = count.takes_time || (rule.share > 0 && below.takes_time);
            }
        }
    }
    return counts;
}

double expectedCalls(const Scenario& scenario) {
    const std::vector<CallCount> counts = callCounts(scenario);
    double calls = 0;
    for (const Source& source : scenario.workload)
        if (source.makesRequests())
            calls +=
                expectedCloudlets(source) * (source.operation ? counts[*source.operation].mean : 1);
    return calls;
}

} // namespace lotka
