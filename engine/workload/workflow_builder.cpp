#include "engine/workload/workflow_builder.hpp"

#include "engine/core/limits.hpp"
#include "engine/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace lotka {
namespace {

/// Every task left with `waiting` parents has one such parent, so following them must loop.
[[noreturn]] void refuseCycle(const std::vector<Task>& tasks,
                              const std::vector<std::size_t>& waiting, const Place& place) {
    std::vector<std::size_t> walk;
    std::vector<bool> seen(tasks.size());
    std::size_t task = std::ranges::find_if(waiting, [](std::size_t count) { return count > 0; }) -
                       waiting.begin();
    while (!seen[task]) {
        seen[task] = true;
        walk.push_back(task);
        task = std::ranges::find_if(tasks[task].parents, [&](const Link& link) {
                   return waiting[link.task] > 0;
               })->task;
    }
    constexpr std::size_t most_named = 12;
    std::vector<std::string> names{inQuotes(tasks[task].id)};
    for (; walk.back() != task && names.size() < most_named; walk.pop_back())
        names.push_back(inQuotes(tasks[walk.back()].id));
    if (walk.back() != task)
        names.emplace_back("...");
    names.push_back(names.front());
    throw InputError(place,
                     fmt::format("the tasks {} form a cycle; remove one of these dependencies",
                                 joined(names, " -> ")));
}

void findCriticalPath(Workflow& workflow) {
    const std::vector<Task>& tasks = workflow.tasks;
    std::vector<double> finish_s(tasks.size());
    const auto latest = [&](const Task& task) {
        return std::ranges::max(task.parents, {},
                                [&](const Link& link) { return finish_s[link.task]; })
            .task;
    };
    for (const std::uint32_t task : workflow.order)
        finish_s[task] = tasks[task].runtime_s +
                         (tasks[task].parents.empty() ? 0 : finish_s[latest(tasks[task])]);
    std::vector<std::uint32_t>& path = workflow.critical_path;
    path.push_back(
        static_cast<std::uint32_t>(std::ranges::max_element(finish_s) - finish_s.begin()));
    workflow.critical_path_s = finish_s[path.back()];
    while (!tasks[path.back()].parents.empty())
        path.push_back(latest(tasks[path.back()]));
    std::ranges::reverse(path);
}

void requireRunTimes(const std::vector<TaskEntry>& entries, const std::string& file) {
    const auto lacks = [](const TaskEntry& entry) { return std::isnan(entry.runtime_s); };
    if (std::ranges::all_of(entries, lacks))
        throw InputError({file}, "the file has no run times; use one that records an execution");
    if (const auto entry = std::ranges::find_if(entries, lacks); entry != entries.end())
        throw InputError(
            {file, entry->line},
            fmt::format("the task {} has no run time; give it one", inQuotes(entry->id)));
}

void zeroNegatives(std::vector<TaskEntry>& entries, const std::string& file, Problems& notes) {
    std::size_t times = 0;
    std::size_t sizes = 0;
    const auto repair = [&](double& value, std::size_t& count, const TaskEntry& entry) {
        if (!(value <= limits::magnitude))
            throw InputError(
                {file, entry.line},
                fmt::format("the task {} has a run time or size past the limit of 1e15; correct it",
                            inQuotes(entry.id)));
        count += value < 0 ? 1 : 0;
        value = std::max(value, 0.0);
    };
    for (TaskEntry& entry : entries) {
        repair(entry.runtime_s, times, entry);
        for (auto* files : {&entry.inputs, &entry.outputs})
            for (TaskEntry::File& used : *files)
                repair(used.bytes, sizes, entry);
    }
    if (times + sizes > 0)
        notes.push_back(warningAbout(file, fmt::format("{} and {} count as 0",
                                                       counted(times, "negative run time"),
                                                       counted(sizes, "negative size"))));
}

/// Sorts by name, keeps each name once, and returns the total size.
double tidy(std::vector<TaskEntry::File>& files) {
    std::ranges::stable_sort(files, {}, &TaskEntry::File::name);
    files.erase(std::ranges::unique(files, {}, &TaskEntry::File::name).begin(), files.end());
    double bytes = 0;
    for (const TaskEntry::File& used : files)
        bytes += used.bytes;
    return bytes;
}

/// Searches the longer list, so that a wide split or join is not quadratic.
double bytesBetween(const TaskEntry& parent, const TaskEntry& child) {
    const bool few_outputs = parent.outputs.size() <= child.inputs.size();
    const auto& many = few_outputs ? child.inputs : parent.outputs;
    double bytes = 0;
    for (const TaskEntry::File& used : few_outputs ? parent.outputs : child.inputs) {
        const auto match = std::ranges::lower_bound(many, used.name, {}, &TaskEntry::File::name);
        if (match != many.end() && match->name == used.name)
            bytes += few_outputs ? used.bytes : match->bytes;
    }
    return bytes;
}

} // namespace

Workflow linkWorkflow(std::vector<Task> tasks, const Place& place) {
    Workflow workflow;
    std::vector<std::size_t> waiting(tasks.size());
    for (std::uint32_t task = 0; task < tasks.size(); ++task) {
        for (const Link& parent : tasks[task].parents)
            tasks[parent.task].children.push_back({task, parent.bytes});
        waiting[task] = tasks[task].parents.size();
        workflow.edges += waiting[task];
        workflow.runtime_total_s += tasks[task].runtime_s;
        workflow.unwritten_bytes += tasks[task].unwritten_bytes;
        if (waiting[task] == 0)
            workflow.order.push_back(task);
    }
    for (std::size_t i = 0; i < workflow.order.size(); ++i) {
        const Task& task = tasks[workflow.order[i]];
        workflow.levels = std::max(workflow.levels, task.level + 1);
        for (const Link& child : task.children) {
            tasks[child.task].level = std::max(tasks[child.task].level, task.level + 1);
            if (--waiting[child.task] == 0)
                workflow.order.push_back(child.task);
        }
    }
    if (workflow.order.size() < tasks.size())
        refuseCycle(tasks, waiting, place);
    for (auto task = workflow.order.rbegin(); task != workflow.order.rend(); ++task)
        for (const Link& parent : tasks[*task].parents)
            tasks[parent.task].after_s =
                std::max(tasks[parent.task].after_s, tasks[*task].after_s + tasks[*task].runtime_s);
    workflow.tasks = std::move(tasks);
    findCriticalPath(workflow);
    return workflow;
}

Workflow buildWorkflow(std::vector<TaskEntry> entries, const std::string& file, Problems& notes) {
    if (entries.empty())
        throw InputError({file},
                         "the workflow has no tasks; check that this is the right file and format");
    if (entries.size() > limits::tasks)
        throw InputError({file}, "the workflow is past the limit of " +
                                     counted(limits::tasks, "task") + "; use a smaller one");
    requireRunTimes(entries, file);
    zeroNegatives(entries, file, notes);

    std::vector<Task> tasks;
    std::unordered_map<std::string, std::uint32_t> numbers;
    for (TaskEntry& entry : entries) {
        if (!numbers.emplace(entry.id, static_cast<std::uint32_t>(tasks.size())).second)
            throw InputError({file, entry.line}, fmt::format("two tasks have the id {}; rename one",
                                                             inQuotes(entry.id)));
        tasks.push_back({entry.id, entry.type, entry.runtime_s, std::max(entry.ram_mb, 0.0),
                         tidy(entry.inputs), tidy(entry.outputs)});
        tasks.back().pes =
            static_cast<int>(std::clamp(std::ceil(entry.cores), 1.0, 1.0 * limits::pes));
    }
    std::unordered_set<std::string_view> written;
    for (const TaskEntry& entry : entries)
        for (const TaskEntry::File& output : entry.outputs)
            written.insert(output.name);
    for (std::size_t task = 0; task < tasks.size(); ++task) {
        TaskEntry& entry = entries[task];
        for (const TaskEntry::File& input : entry.inputs)
            tasks[task].unwritten_bytes += written.contains(input.name) ? 0 : input.bytes;
        std::ranges::sort(entry.parents);
        entry.parents.erase(std::ranges::unique(entry.parents).begin(), entry.parents.end());
        for (const std::string& name : entry.parents) {
            const auto parent = numbers.find(name);
            if (parent == numbers.end())
                throw InputError(
                    {file, entry.line},
                    fmt::format(
                        "the parent {} of task {} is missing; add it or remove the dependency",
                        inQuotes(name), inQuotes(entry.id)));
            tasks[task].parents.push_back(
                {parent->second, bytesBetween(entries[parent->second], entry)});
        }
    }
    return linkWorkflow(std::move(tasks), {file});
}

} // namespace lotka
