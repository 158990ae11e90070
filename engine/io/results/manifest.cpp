#include "engine/io/results/manifest.hpp"

#include "engine/core/files/files.hpp"
#include "engine/io/results/stored_answers.hpp"
#include "engine/io/version.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/study/earlier_defaults.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lotka {
namespace {

std::string hex(std::uint64_t hash) {
    return fmt::format("fnv1a64:{:016x}", hash);
}

/// A list of `{file, hash}`, in order of first use.
Node inputsOf(std::span<const Scenario> cases) {
    Node inputs = Node::list();
    const auto add = [&](const Node& settings, std::uint64_t hash) {
        const Node input = Node::map(
            {{"file", Node::scalar(settings.text("file"))}, {"hash", Node::scalar(hex(hash))}});
        if (std::ranges::count(inputs.children, input) == 0)
            inputs.children.push_back(input);
    };
    for (const Scenario& scenario : cases) {
        for (std::size_t i = 0; scenario.functions && i < scenario.functions->files.size(); ++i) {
            const auto& [name, hash] = scenario.functions->files[i];
            add(Node::map({{"file", Node::scalar(name)}}), hash);
        }
        for (const Source& source : scenario.statedSources()) {
            if (source.trace)
                add(source.settings, source.trace->hash);
            if (source.runtimes)
                add(source.settings["runtimes"], source.runtimes->hash);
            if (source.rates)
                add(source.settings["arrival"], source.rates->hash);
            if (source.users && !source.users->file().empty())
                add(source.settings["users"], source.users->steps().hash);
        }
        for (const Datacenter& site : scenario.datacenters)
            for (const std::optional<Series>* series :
                 {&site.carbon_g_per_kwh, &site.price_per_kwh})
                if (*series && !(*series)->file().empty())
                    add(Node::map({{"file", Node::scalar((*series)->file())}}),
                        (*series)->steps().hash);
        for (const VmGroup& group : scenario.vms) {
            if (group.load && group.load->file)
                add(group.load->settings, group.load->file->hash);
            if (const VmStream* stream = group.stream.get(); stream && stream->file)
                add(Node::map({{"file", Node::scalar(stream->file_name)}}), stream->file->hash);
            else if (stream && stream->arrivals.rates)
                add(stream->arrivals.settings["arrival"], stream->arrivals.rates->hash);
        }
        forEachPolicy(scenario, [&](const Path& /*path*/, const PolicyChoice& policy) {
            if (policy.kind() == "script")
                add(policy.settings, hashOf(policy.script_text));
        });
    }
    return inputs;
}

/// The names of the cases' files whose content is not what the manifest records.
std::vector<std::string> changedInputs(const Node& manifest, std::span<const Scenario> cases) {
    std::vector<std::string> names;
    for (const Node& input : inputsOf(cases).children)
        for (const Node& recorded : manifest["manifest"]["inputs"].children)
            if (recorded.text("file") == input.text("file") &&
                recorded.text("hash") != input.text("hash"))
                names.push_back(input.text("file"));
    return names;
}

/// Whether a case changes more than numbers under `section`. Defaults written out there would then
/// carry over to another kind, in place of its own.
bool isReshaped(const Node& tree, const std::string& section) {
    std::vector<Node> edits = tree["sweep"].children;
    for (const Node& variant : tree["variants"].children)
        std::ranges::copy(variant["set"].children, std::back_inserter(edits));
    const auto is_number = [](const Node& value) { return parseNumber(value.value).has_value(); };
    return std::ranges::any_of(edits, [&](const Node& edit) {
        return (edit.key.starts_with(section) || section.starts_with(edit.key)) &&
               !(edit.isList() ? std::ranges::all_of(edit.children, is_number) : is_number(edit));
    });
}

Node withDefaultsWrittenOut(const Study& study) {
    Problems problems;
    Node complete = study.tree;
    restoreEarlierDefaults(complete, study.tree);
    complete = validated(complete, study.origin, problems);
    if (!problems.empty()) // Only its cases are whole.
        return study.tree;
    // What a service takes from the scenario's policy must follow that in every case.
    for (std::size_t i = 0; i < complete["services"].children.size(); ++i)
        for (const Node& own : study.tree["services"].children[i]["policies"].children)
            if (const Path path = Path{"services"} + i + "policies" + own.key;
                adjustsPolicy(study.tree, path))
                complete.set(path, own);
    std::vector<Path> sections{{"network"}, {"datacenters"}, {"vms"}, {"services"}, {"workload"}};
    for (const auto& [role, choice] : policy_roles)
        sections.push_back({"policies", role});
    for (const Path& section : sections)
        if (isReshaped(study.tree, joined(section, ".")))
            complete.set(section, study.tree.at(section));
    for (const char* key : presentation_keys)
        complete.set({key}, study.tree[key]);
    return complete;
}

/// File names depend on where the study ran, and the hashes stand for them.
void eraseFileNames(Node& node) {
    if (node.key == "file" || node.key.ends_with(".file"))
        node = {.key = node.key};
    for (Node& child : node.children)
        eraseFileNames(child);
}

/// What decides the results.
Node essenceOf(const Node& manifest) {
    Node essence = simulatedPart(manifest);
    eraseFileNames(essence);
    return essence;
}

/// The path of the first setting in which two trees differ.
Path firstDifference(const Node& before, const Node& now) {
    for (const Node* side : {&now, &before}) {
        for (std::size_t i = 0; i < side->children.size(); ++i) {
            const std::string step = side->isMap() ? side->children[i].key : std::to_string(i);
            if (before[step] == now[step])
                continue;
            Path path = firstDifference(before[step], now[step]);
            path.insert(path.begin(), step);
            return path;
        }
    }
    return {};
}

/// The first simulated setting in which two manifests differ, in words.
std::string changedEssence(const Node& before, const Node& now) {
    Node settings_before = essenceOf(before);
    Node settings_now = essenceOf(now);
    for (Node* settings : {&settings_before, &settings_now})
        for (const char* key : {"manifest", "name", "description"})
            settings->set({key}, {});
    return changedSetting(settings_before, settings_now);
}

} // namespace

std::string changedSetting(const Node& before, const Node& now) {
    const Path path = firstDifference(before, now);
    const Node& old = before.at(path);
    return path.empty() ? ""
                        : fmt::format("the scenario has changed: {} was {}", spellPath(now, path),
                                      old.isEmpty() ? "not set" : inQuotes(writeYamlInline(old)));
}

Node manifestOf(const Study& study, const std::filesystem::path& folder, Shard shard,
                bool stopped) {
    Node tree = withDefaultsWrittenOut(study);
    tree.set({"manifest"}, {});
    tree.set({"manifest"}, Node::map({{"lotka", Node::scalar(std::string(programVersion()))},
                                      {"inputs", inputsOf(study.cases)}}));
    tree.set({"manifest", "python"}, pythonRecordOf(study));
    if (const std::string version = earlierDefaultsOf(study.tree); !version.empty())
        tree.set({"manifest", "defaults"}, Node::scalar(version));
    if (study.timelines > 1)
        tree.set({"manifest", "timelines"}, Node::scalar(static_cast<double>(study.timelines)));
    if (study.accounts)
        tree.set({"manifest", "accounts"}, Node::scalar("true"));
    tree.set({"manifest", "fingerprint"},
             Node::scalar(hex(hashOf(writeYamlInline(essenceOf(tree))))));
    if (shard.count > 1)
        tree.set({"manifest", "shard"},
                 Node::scalar(fmt::format("{}/{}", shard.index, shard.count)));
    if (stopped)
        tree.set({"manifest", "stopped"}, Node::scalar("true"));
    // The name of a swept file changes with the manifest's folder, and its label in tables does
    // not.
    for (const Axis& axis : study.design.axes) {
        if (filesNamedIn(Node::map({{axis.path, Node::list(axis.values)}})).empty())
            continue;
        Node labels = Node::list();
        for (const std::string& label : axis.labels)
            labels.children.push_back(Node::scalar(label));
        tree.set({"manifest", "labels", axis.path + " in tables"}, std::move(labels));
    }
    relocateFiles(tree, study.origin.file.parent_path(), folder);
    return tree;
}

Design designOfResults(const Node& manifest, const std::string& file, Problems& problems) {
    Design design = designOf(manifest, file, problems);
    for (Axis& axis : design.axes)
        if (const Node& labels = manifest["manifest"]["labels"][axis.path + " in tables"];
            labels.children.size() == axis.labels.size())
            for (const Node& label : labels.children)
                axis.labels_in_tables.push_back(label.value);
    return design;
}

Problems changesSinceManifest(const Study& study) {
    Problems problems;
    const Node& manifest = study.tree["manifest"];
    if (manifest.isEmpty())
        return problems;
    Reporter reporter(study.tree, study.origin.file.string(), problems);
    if (manifest.text("lotka") != programVersion())
        reporter.warn({"manifest", "lotka"},
                      fmt::format("this is Lotka {}, so the results may differ", programVersion()));
    for (const std::string& file : changedInputs(study.tree, study.cases))
        reporter.warn({"manifest", "inputs"},
                      inQuotes(file) + " has changed since, so the results will differ");
    return problems;
}

std::string changedInput(const Node& manifest, const Scenario& scenario) {
    const std::vector<std::string> names = changedInputs(manifest, {&scenario, 1});
    return names.empty() ? "" : names[0];
}

Node manifestIn(const std::filesystem::path& folder, const char* name) {
    try {
        Node tree = parseYaml(readText(folder / name, limits::scenario_bytes), "");
        return tree.has("manifest") ? tree : Node();
    } catch (const InputError&) {
        return {};
    }
}

Shard shardOf(const Node& manifest) {
    const Node& record = manifest["manifest"];
    return record.has("shard") ? parseShard(record.text("shard")) : Shard();
}

bool isSameStudy(const Node& one, const Node& other) {
    return one["manifest"]["fingerprint"] == other["manifest"]["fingerprint"];
}

bool givesTheSameRuns(const Node& one, const Node& other) {
    const auto recordOf = [](const Node& manifest) {
        Node record = manifest["manifest"];
        record.set({"fingerprint"}, {});
        return record;
    };
    return !one["manifest"].has("python") && recordOf(one) == recordOf(other) &&
           changedEssence(one, other).empty();
}

std::string changeBetween(const Node& before, const Node& now) {
    const Node& was = before["manifest"];
    const Node& is = now["manifest"];
    if (was["shard"] != is["shard"])
        return "it was started as " +
               (was.has("shard") ? "shard " + was.text("shard") : "a whole study");
    if (isSameStudy(before, now))
        return {};
    if (was["lotka"] != is["lotka"])
        return fmt::format("it was started by Lotka {}, whose numbers may differ from those of {}",
                           was.text("lotka"), is.text("lotka"));
    if (std::string change = changedEssence(before, now); !change.empty())
        return change;
    for (std::size_t i = 0; const Node& input : is["inputs"].children)
        if (input["hash"] != was["inputs"][std::to_string(i++)]["hash"])
            return fmt::format("the input {} has changed", inQuotes(input.text("file")));
    return before["name"] != now["name"]                 ? "the scenario's name has changed"
           : before["description"] != now["description"] ? "the scenario's description has changed"
                                                         : "the scenario has changed";
}

std::string changeSince(const Node& manifest, const Node& tree, const Origin& origin) {
    return changedEssence(withDefaultsWrittenOut({manifest, origin}),
                          withDefaultsWrittenOut({tree, origin}));
}

std::string changeSince(const Node& manifest, const Study& study) {
    if (std::string change = changeSince(manifest, study.tree, study.origin); !change.empty())
        return change;
    const std::vector<Node>& recorded = manifest["manifest"]["inputs"].children;
    for (const Node& input : inputsOf(study.cases).children)
        if (std::ranges::none_of(recorded,
                                 [&](const Node& was) { return was["hash"] == input["hash"]; }))
            return fmt::format("the input {} has changed", inQuotes(input.text("file")));
    return {};
}

InputError cannotResume(const std::filesystem::path& folder, const std::string& change) {
    return {{folder.string()},
            "the work here cannot be resumed, as " + change +
                "; go on with it as it was started, write to another folder, or start again with "
                "--replace in place of --resume"};
}

void requireSameScenario(const std::filesystem::path& folder, const Node& held,
                         const Node& manifest) {
    if (held.isEmpty())
        return;
    const Node before = essenceOf(held);
    const Node now = essenceOf(manifest);
    const bool is_another =
        held.has("name") || manifest.has("name")
            ? held["name"] != manifest["name"]
            : before["vms"] != now["vms"] && before["workload"] != now["workload"];
    if (is_another && !changedEssence(held, manifest).empty())
        throw InputError(
            {folder.string()},
            fmt::format("this folder holds another study, {}; write to another "
                        "folder, or add --replace",
                        held.has("name") ? inQuotes(held.text("name")) : "which has no name"));
}

Shard parseShard(std::string_view text) {
    const std::size_t slash = text.find('/');
    const double index = parseNumber(text.substr(0, slash)).value_or(absent);
    const double count = slash == std::string_view::npos
                             ? absent
                             : parseNumber(text.substr(slash + 1)).value_or(absent);
    if (!(index >= 0 && index < count && count <= limits::runs) || index != std::floor(index) ||
        count != std::floor(count))
        throw InputError({}, inQuotes(text) +
                                 " is not a shard; write I/N with I from 0 to N - 1, such as 0/4");
    return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

} // namespace lotka
