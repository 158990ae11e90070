#include "engine/figures/why/critical_path.hpp"

#include <map>

namespace lotka {
namespace {

std::vector<PathStep> callsOfRequest(const Results& results, std::size_t request) {
    std::multimap<std::size_t, std::size_t> by_caller;
    for (std::size_t i = request + 1; i < results.cloudlets.size(); ++i)
        if (const CloudletRecord& call = results.cloudlets[i];
            isCall(call.kind) && call.request == request && call.status != Status::Expected)
            by_caller.emplace(call.caller, i);
    std::vector<PathStep> steps;
    for (std::vector<PathStep> open{{request, true}}; !open.empty();) {
        const PathStep caller = open.back();
        open.pop_back();
        if (caller.number != request)
            steps.push_back(caller);
        const auto [first, end] = by_caller.equal_range(caller.number);
        for (auto callee = end; callee != first;) {
            const CloudletRecord& call = results.cloudlets[(--callee)->second];
            // An answer from before the caller's own work ended went to an attempt that was lost.
            open.push_back({callee->second,
                            caller.is_critical && call.is_critical &&
                                (caller.number == request ||
                                 call.arrival_s >= results.cloudlets[caller.number].finish_s)});
        }
    }
    return steps;
}

} // namespace

std::vector<PathStep> stepsOf(const Results& results, std::size_t number) {
    if (results.cloudlets[number].kind == CloudletKind::Request)
        return callsOfRequest(results, number);
    std::vector<PathStep> steps{{number, true}};
    const SourceRange& source = sourceOf(results, number);
    std::size_t first = source.first;
    for (const std::shared_ptr<const Workflow>& workflow : source.workflows) {
        if (number >= first + workflow->tasks.size()) {
            first += workflow->tasks.size();
            continue;
        }
        const auto answerOf = [&](const Link& parent) {
            const double answered_s = results.cloudlets[first + parent.task].answered_s;
            return std::isnan(answered_s) ? infinity : answered_s;
        };
        while (!workflow->tasks[steps.back().number - first].parents.empty())
            steps.push_back(
                {first + std::ranges::max(workflow->tasks[steps.back().number - first].parents, {},
                                          answerOf)
                             .task,
                 true});
        break;
    }
    std::ranges::reverse(steps);
    return steps;
}

} // namespace lotka
