#include "engine/tune/tuning_folder.hpp"

#include "engine/io/scenario_file.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/tune/work_folder.hpp"

namespace lotka::tune {
namespace fs = std::filesystem;
namespace {

constexpr const char* scenario_name = "tuned.yaml";

WorkFolder openTuningFolder(const fs::path& folder, const Plan& plan) {
    std::vector<std::string> names{scenario_name};
    for (const TuningTable& table : tablesOf(plan))
        names.push_back(table.file);
    return {folder, {"tune", "tuning", "tuning", Output::Tuning}, plan, names};
}

std::string commitTuning(WorkFolder& kept, const fs::path& folder, const Tuning& tuning) {
    Node tree = tunedTree(tuning);
    relocateFiles(tree, tuning.plan.origin.file.parent_path(), folder);
    WorkFolder::Files files{{scenario_name, writeYaml(tree)}};
    for (const TuningTable& table : tablesOf(tuning.plan))
        files.emplace_back(table.file, table.text(tuning));
    return kept.commit(files, tuning.stopped) + scenario_name;
}

} // namespace

std::string writeTuning(const fs::path& folder, const Tuning& tuning) {
    WorkFolder kept = openTuningFolder(folder, tuning.plan);
    kept.identify(prepareStudy(tuning.plan.tree, tuning.plan.origin.forWorker(), {1, true}));
    return commitTuning(kept, folder, tuning);
}

void copyTuning(const fs::path& from, const fs::path& to) {
    OutputFolder output(to, {});
    for (const std::string& name : OutputFolder::listed(from, Output::Tuning)) {
        std::string text = readText(from / name, limits::input_bytes);
        if (isYaml(name)) {
            Node tree = parseScenario(text, (from / name).string());
            relocateFiles(tree, from, to);
            text = writeYaml(tree);
        }
        output.write(name, Output::Tuning, text);
    }
    output.commit({});
}

FolderTuning tuneToFolder(const Study& study, const Plan& plan, Options options,
                          const fs::path& folder, Reuse reuse) {
    WorkFolder kept = openTuningFolder(folder, plan);
    if (!kept.begin(study, reuse))
        return {.scenario = scenario_name};
    Tuning tuning;
    kept.run([&](Checkpoint* checkpoint) {
        options.checkpoint = checkpoint;
        tuning = tuneAll(plan, options);
    });
    std::string scenario = commitTuning(kept, folder, tuning);
    return {std::move(tuning), std::move(scenario), kept.resumed(), kept.replaced()};
}

} // namespace lotka::tune
