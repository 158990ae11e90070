#include "engine/tune/tuning_folder.hpp"

#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/edits.hpp"

#include <fmt/format.h>

namespace lotka::tune {
namespace fs = std::filesystem;
namespace {

constexpr const char* scenario_name = "tuned.yaml";
constexpr const char* identity_name = "tuning-manifest.yaml";

std::unique_ptr<OutputFolder> openTuningFolder(const fs::path& folder, const Plan& plan) {
    Node inputs = Node::list({plan.tree, Node::map()});
    inputs.children[1].set({"file"}, Node::scalar(plan.origin.file.filename().string()));
    std::unique_ptr<OutputFolder> output =
        openOutput(folder, inputs, plan.origin.file.parent_path());
    std::vector<std::string> names{scenario_name};
    for (const TuningTable& table : tablesOf(plan))
        names.push_back(table.file);
    output->claim(names, Output::Tuning);
    return output;
}

std::string commitTuning(OutputFolder& folder, const Tuning& tuning) {
    const std::string prefix = tuning.stopped && folder.owns(scenario_name) ? "stopped-" : "";
    Node tree = tunedTree(tuning);
    relocateFiles(tree, tuning.plan.origin.file.parent_path(), folder.path());
    folder.write(prefix + scenario_name, Output::Tuning, writeYaml(tree));
    for (const TuningTable& table : tablesOf(tuning.plan))
        folder.write(prefix + table.file, Output::Tuning, table.text(tuning));
    folder.commit(prefix.empty() ? std::set{Output::Tuning} : std::set<Output>());
    return prefix + scenario_name;
}

/// The study's cases do not name every file that a search may choose, so each has a checksum here.
Work tuningWork(const Study& study, const fs::path& folder) {
    Node identity = manifestOf(study, folder, {}, false);
    identity.set({"manifest", "tuning"}, Node::scalar("true"));
    for (const std::string& name : filesNamedIn(study.tree))
        if (const fs::path file = study.origin.locate(name); fs::is_regular_file(file))
            identity.set({"manifest", "files", name},
                         Node::scalar(static_cast<double>(checksumOfFile(file))));
    // Its columns are those of a study's runs, and it is compared as it is read back.
    return {folder / ".lotka-unfinished-tuning",
            parseYaml(writeYaml(studyWork(folder, identity, false).identity), identity_name)};
}

} // namespace

std::string writeTuning(const fs::path& folder, const Tuning& tuning) {
    return commitTuning(*openTuningFolder(folder, tuning.plan), tuning);
}

FolderTuning tuneToFolder(const Study& study, const Plan& plan, Options options,
                          const fs::path& folder, Reuse reuse) {
    const std::unique_ptr<OutputFolder> output = openTuningFolder(folder, plan);
    output->claim({identity_name}, Output::Tuning);
    const Work work = tuningWork(study, folder);
    const Node held = manifestIn(folder, identity_name);
    const bool holds_tuning = output->owns(scenario_name);
    const std::string change =
        !holds_tuning    ? ""
        : held.isEmpty() ? "it was stopped, exported from the window or made before Lotka 0.2.1"
                         : changeOfWork(held, work.identity);

    std::unique_ptr<Checkpoint> checkpoint = reuse.resume ? Checkpoint::resume(work) : nullptr;
    if (reuse.resume && !checkpoint && holds_tuning) {
        if (!change.empty())
            throw cannotResume(folder, change);
        if (OutputFolder::damaged(folder, Output::Tuning).empty())
            return {.scenario = scenario_name};
    }
    if (!reuse.replace) {
        Checkpoint::requireNoOther(work);
        requireSameScenario(folder, held, work.identity);
    }
    if (!checkpoint)
        checkpoint = Checkpoint::begin(work);

    FolderTuning outcome{.resumed = checkpoint->size()};
    options.checkpoint = checkpoint.get();
    try {
        outcome.tuning = tuneAll(plan, options);
    } catch (const InputError&) {
        checkpoint->markFailed();
        throw;
    }
    const bool finished = !outcome.tuning->stopped;
    if (finished)
        output->write(identity_name, Output::Tuning, writeYaml(work.identity));
    outcome.scenario = commitTuning(*output, *outcome.tuning);
    if (finished)
        checkpoint->discard(true);
    if (finished && !change.empty() && (!reuse.resume || !held.isEmpty()))
        outcome.replaced =
            fmt::format("This replaced the tuning in {} ({}).", folder.string(), change);
    return outcome;
}

} // namespace lotka::tune
