#include "engine/core/cancel.hpp"
#include "engine/workload/readers/containers/json_walk.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/workflows/line_finder.hpp"
#include "engine/workload/workflow_builder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_set>

namespace lotka {
namespace {

using Json = nlohmann::json;

const Json& member(const Json& object, const char* key) {
    static const Json nothing;
    const auto found = object.find(key);
    return found == object.end() ? nothing : *found;
}

double numberOf(const Json& object, const char* key, double otherwise) {
    const Json& value = member(object, key);
    return value.is_null() ? otherwise : value.get<double>();
}

double coresOf(const Json& task) {
    const Json& cores = member(task, task.contains("coreCount") ? "coreCount" : "cores");
    return cores.is_number() ? cores.get<double>() : 1;
}

std::string textOf(const Json& object, const char* key) {
    const Json& value = member(object, key);
    return value.is_null() ? "" : value.get<std::string>();
}

/// Before 1.5 the schemas have tasks refer to each other by id, but most files use names.
const char* keyOfReferences(const Json& tasks, const Input& input) {
    std::unordered_set<std::string> names, ids;
    for (const Json& task : tasks) {
        names.insert(textOf(task, "name"));
        if (const Json& id = member(task, "id"); id.is_string())
            ids.insert(id.get<std::string>());
    }
    const auto tells_tasks_apart = [&](const std::unordered_set<std::string>& keys) {
        const auto is_key = [&](const Json& other) {
            return keys.contains(other.get<std::string>());
        };
        return keys.size() == tasks.size() && std::ranges::all_of(tasks, [&](const Json& task) {
                   return std::ranges::all_of(member(task, "parents"), is_key) &&
                          std::ranges::all_of(member(task, "children"), is_key);
               });
    };
    if (!tells_tasks_apart(names) && tells_tasks_apart(ids))
        return "id";
    if (names.size() < tasks.size() && ids.size() == tasks.size())
        throw InputError({input.file}, "several tasks share a name, so their dependencies are "
                                       "ambiguous; get the instance in WfFormat 1.5 or later");
    return "name";
}

/// Before 1.5, a task holds its own run time and files.
TaskEntry readInline(const Json& task, const char* key) {
    TaskEntry entry{
        .id = task.at(key).get<std::string>(),
        .type = textOf(task, "category"),
        .runtime_s = numberOf(task, "runtimeInSeconds", numberOf(task, "runtime", absent)),
        .ram_mb = numberOf(task, "memoryInBytes", numberOf(task, "memory", 0) * 1e3) / 1e6,
        .cores = coresOf(task)};
    for (const Json& file : member(task, "files"))
        (textOf(file, "link") == "output" ? entry.outputs : entry.inputs)
            .push_back({textOf(file, "path") + file.at("name").get<std::string>(),
                        numberOf(file, "sizeInBytes", numberOf(file, "size", 0))});
    return entry;
}

/// From 1.5, the specification refers by id to its list of files and to the execution.
class SplitReader {
public:
    explicit SplitReader(const Json& workflow) {
        for (const Json& file : member(workflow.at("specification"), "files"))
            sizes_[file.at("id").get<std::string>()] = numberOf(file, "sizeInBytes", 0);
        for (const Json& task : member(member(workflow, "execution"), "tasks"))
            executions_[task.at("id").get<std::string>()] = &task;
    }

    TaskEntry operator()(const Json& task) {
        TaskEntry entry{.id = task.at("id").get<std::string>(),
                        .type = textOf(task, "name"),
                        .runtime_s = absent,
                        .inputs = files(member(task, "inputFiles")),
                        .outputs = files(member(task, "outputFiles"))};
        if (const Json* execution = executions_[entry.id]) {
            entry.runtime_s = numberOf(*execution, "runtimeInSeconds", absent);
            entry.ram_mb = numberOf(*execution, "memoryInBytes", 0) / 1e6;
            entry.cores = coresOf(*execution);
        }
        return entry;
    }

    std::size_t unlisted_files = 0;

private:
    std::vector<TaskEntry::File> files(const Json& ids) {
        std::vector<TaskEntry::File> result;
        for (const Json& id : ids) {
            const auto [size, is_new] = sizes_.try_emplace(id.get<std::string>(), 0);
            unlisted_files += is_new ? 1 : 0;
            result.push_back({size->first, size->second});
        }
        return result;
    }

    std::unordered_map<std::string, double> sizes_;
    std::unordered_map<std::string, const Json*> executions_;
};

/// A dependency may be stated at either end.
template <class Reader>
std::vector<TaskEntry> readTasks(const Json& tasks, Reader& read, const Input& input) {
    StopPoll poll(input.stop);
    std::vector<TaskEntry> entries;
    std::unordered_map<std::string, std::size_t> numbers;
    for (const Json& task : tasks) {
        poll();
        entries.push_back(read(task));
        numbers.emplace(entries.back().id, entries.size() - 1);
        for (const Json& parent : member(task, "parents"))
            entries.back().parents.push_back(parent.get<std::string>());
    }
    auto parent = entries.begin();
    for (const Json& task : tasks) {
        for (const Json& name : member(task, "children")) {
            const auto child = numbers.find(name.get<std::string>());
            if (child == numbers.end())
                throw InputError(
                    {input.file},
                    fmt::format(
                        "the child {} of task {} is missing; add it or remove the dependency",
                        inQuotes(name.get<std::string>()), inQuotes(parent->id)));
            entries[child->second].parents.push_back(parent->id);
        }
        ++parent;
    }
    return entries;
}

std::vector<TaskEntry> readEntries(const Json& root, const Input& input, Problems& notes) {
    const Json& workflow = member(root, "workflow");
    if (!workflow.is_object())
        throw InputError(
            {input.file},
            "this is not WfFormat, as it has no 'workflow'; check the file and its format");
    if (const std::string version = textOf(root, "schemaVersion");
        parseNumber(version).value_or(0) > 1.6)
        notes.push_back(warningAbout(
            input.file,
            fmt::format("read WfFormat {} as 1.6, the newest that Lotka knows", version)));
    if (!workflow.contains("specification")) {
        const Json& tasks = member(workflow, workflow.contains("jobs") ? "jobs" : "tasks");
        const auto read = [key = keyOfReferences(tasks, input)](const Json& task) {
            return readInline(task, key);
        };

        return readTasks(tasks, read, input);
    }

    SplitReader reader(workflow);
    std::vector<TaskEntry> entries =
        readTasks(member(workflow.at("specification"), "tasks"), reader, input);
    if (reader.unlisted_files > 0)
        notes.push_back(warningAbout(
            input.file, fmt::format("took a size of 0 for {} missing from the list of files",
                                    counted(reader.unlisted_files, "file"))));
    return entries;
}

/// Without the library's "[json.exception...]" tag.
std::string_view causeOf(const Json::exception& error) {
    const std::string_view text = error.what();
    return text.substr(text.find("] ") + 2, 200);
}

} // namespace

Trace readWfFormat(const Input& input) {
    // A walk refuses deep nesting before the whole is built in memory.
    TextBlocks text = input.blocks();
    JsonVisitor idle;
    walkJson(text, idle, input.stop);
    Trace trace;
    try {
        const Json root = Json::parse(input.text);
        trace.workflow = std::make_shared<Workflow>(
            buildWorkflow(readEntries(root, input, trace.notes), input.file, trace.notes));
    } catch (const Json::parse_error& error) {
        throw InputError(
            LineFinder(input.text, input.file).at(static_cast<std::ptrdiff_t>(error.byte) - 1),
            fmt::format("the JSON is truncated or malformed ({}); get a whole copy",
                        causeOf(error)));
    } catch (const Json::exception& error) {
        throw InputError(
            {input.file},
            fmt::format("it does not follow the WfFormat schema ({}); correct it", causeOf(error)));
    }
    return trace;
}

} // namespace lotka
