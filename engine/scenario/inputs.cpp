#include "engine/scenario/inputs.hpp"

#include "engine/core/files/files.hpp"

#include "engine/policies/script/declared_parameters.hpp"
#include "engine/scenario/python_policies.hpp"
#include "engine/scenario/schema.hpp"

#include "engine/workload/readers/trace_file.hpp"

namespace lotka {
namespace fs = std::filesystem;

namespace {

ScriptFile readScript(const fs::path& file, const std::stop_token& stop, std::size_t instructions) {
    const std::string text = readText(file, limits::scenario_bytes);
    return {text, script::declaredParameters(file.string(), text, stop, instructions)};
}

/// Those of a search's settings that are neither stated nor in a script's text, with no default.
Parameters unusedAmong(const Parameters& of_search, const Node& settings, const std::string& text) {
    Parameters unused;
    for (const Parameter& setting : of_search) {
        if (setting.fallback.isEmpty() || settings.has(setting.key) ||
            text.find(setting.key) != std::string::npos)
            continue;
        unused.push_back(setting);
        unused.back().fallback = {};
    }
    return unused;
}

} // namespace

Inputs::Stamp Inputs::stampOf(const fs::path& file) {
    std::error_code ignored;
    Stamp stamp{fs::last_write_time(file, ignored), fs::file_size(file, ignored)};
    // A folder changes with any file in it.
    for (fs::recursive_directory_iterator entry(file, ignored), end; entry != end;
         entry.increment(ignored))
        stamp.first = std::max(stamp.first, entry->last_write_time(ignored));
    return stamp;
}

std::optional<Inputs::Entry> Inputs::known(const Key& key, const Stamp& stamp) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(key);
    return found != entries_.end() && found->second.stamp == stamp ? std::optional(found->second)
                                                                   : std::nullopt;
}

// The lock is not held while reading, so a long read does not hold up a thread that wants another
// file.
template <class Content, class Read>
std::shared_ptr<const Content> Inputs::fetch(const Key& key, const Read& read) {
    const Stamp stamp = stampOf(key.first);
    std::optional<Entry> entry = known(key, stamp);
    if (!entry) {
        entry = Entry{stamp};
        try {
            entry->content = std::make_shared<const Content>(read());
        } catch (const InputError& error) {
            entry->problems = error.problems();
        }
        const std::scoped_lock lock(mutex_);
        entries_[key] = *entry;
    }
    if (!entry->content)
        throw InputError(entry->problems);
    return std::static_pointer_cast<const Content>(entry->content);
}

std::shared_ptr<const Trace> Inputs::trace(const fs::path& file, const ReadOptions& options,
                                           const std::stop_token& stop) {
    return fetch<Trace>({file, options}, [&] {
        return readOpened(openTraceFile(file, options, stop), options, stop);
    });
}

std::shared_ptr<const ScriptFile> Inputs::script(const fs::path& file,
                                                 const std::stop_token& stop) {
    return fetch<ScriptFile>({file, {.format = "lua"}},
                             [&] { return readScript(file, stop, limits::script_instructions); });
}

std::shared_ptr<const ScriptFile> Inputs::scriptWithoutWaiting(const fs::path& file) {
    constexpr std::size_t instructions = 200'000; // a few milliseconds
    if (known({file, {.format = "lua"}}, stampOf(file)))
        return script(file, {});
    return fetch<ScriptFile>({file, {.format = "lua, without waiting"}},
                             [&] { return readScript(file, {}, instructions); });
}

std::shared_ptr<const Trace> Origin::read(const std::string& name, const ReadOptions& options,
                                          const Path& path, Reporter& reporter) const {
    try {
        auto trace = inputs->trace(locate(name), options, stop);
        reporter.adopt(path, trace->notes);
        return trace;
    } catch (const InputError& error) {
        reporter.adopt(path, error.problems());
        return nullptr;
    }
}

Parameters Origin::ownParameters(const Node& settings) const {
    const std::string kind = lowercase(settings.text("kind"));
    if (kind != "python" && (kind != "script" || !settings["file"].isScalar()))
        return {};
    const Parameter* role = findParameter(schema->policies().fields, settings.key);
    const Kind* declared = role ? role->findKind(kind) : nullptr;
    const Parameters of_role = declared ? declared->parameters : Parameters();
    const bool is_scheduler = settings.key == "scheduler";
    if (kind == "python") {
        const std::string& name = settings.text("name");
        const Node defaults = python ? python->defaultsOf(name) : Node();
        // An unknown policy is refused once, and not also for each of its settings.
        if (!defaults.isMap())
            return pythonParameters(settings, of_role);
        if (is_scheduler && !python->hasSecondHook(name, settings.key))
            return unusedAmong(of_role, settings, {}) + pythonParameters(defaults, {});
        return pythonParameters(defaults, of_role);
    }
    const fs::path file = locate(settings.text("file"));
    const auto script =
        must_not_wait ? inputs->scriptWithoutWaiting(file) : inputs->script(file, stop);
    return is_scheduler && script->text.find("plan") == std::string::npos
               ? unusedAmong(of_role, settings, script->text) + script->parameters
               : script->parameters;
}

} // namespace lotka
