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
        const CloudletRecord* retry = nullptr; // On the way back from a critical try to the first.
        for (auto callee = end; callee != first;) {
            const CloudletRecord& call = results.cloudlets[(--callee)->second];
            // An answer from before the caller's own work ended went to an attempt that was lost.
            const bool is_critical = caller.is_critical && call.is_critical &&
                                     (caller.number == request ||
                                      call.arrival_s >= results.cloudlets[caller.number].finish_s);
            const bool is_lost_try =
                retry && !is_critical && call.operation == retry->operation &&
                call.tries + 1 == retry->tries &&
                !(call.status == Status::Completed && call.answered_s <= retry->arrival_s);
            open.push_back({callee->second, is_critical, is_lost_try ? retry->arrival_s : absent});
            if (is_critical || is_lost_try)
                retry = &call;
        }
    }
    return steps;
}

std::vector<PathStep> tasksUpTo(const Results& results, std::size_t number) {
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

} // namespace

CriticalPath criticalPathOf(const Results& results, std::size_t number) {
    if (isCall(results.cloudlets[number].kind))
        number = results.cloudlets[number].request;
    const CloudletRecord& record = results.cloudlets[number];
    CriticalPath path{.number = number,
                      .is_request = record.kind == CloudletKind::Request,
                      .is_task = !sourceOf(results, number).workflows.empty(),
                      .is_answered = record.status == Status::Completed};
    path.steps = path.is_request ? callsOfRequest(results, number) : tasksUpTo(results, number);
    path.origin_s = results.cloudlets[path.is_request ? number : path.steps[0].number].arrival_s;
    for (const PathStep& step :
         path.is_request ? std::vector<PathStep>{{number, true}} : path.steps)
        path.whole += results.times[step.number];
    return path;
}

} // namespace lotka
