#include "engine/io/scenario_file.hpp"

#include "engine/core/files/files.hpp"
#include "engine/figures/draw.hpp"
#include "engine/io/pack/pack.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/stored_answers.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/resolve.hpp"

namespace lotka {
namespace {

void markAsCommandLine(Node& node) {
    node.line = Node::command_line;
    for (Node& child : node.children)
        markAsCommandLine(child);
}

/// The path and the value of PATH=VALUE.
std::pair<std::string, Node> parseEdit(const std::string& edit) {
    const std::size_t equals = edit.find('=');
    if (equals == std::string::npos || trimmed(edit.substr(equals + 1)).empty())
        throw InputError({},
                         inQuotes(edit) +
                             " has no value; write PATH=VALUE, or PATH=null to remove a setting");
    return {std::string(trimmed(std::string_view(edit).substr(0, equals))),
            parseYaml(edit.substr(equals + 1), "")};
}

Problem aboutAnEdit(const InputError& error) {
    return {{"--set"}, error.problems()[0].message};
}

} // namespace

bool isYaml(const std::filesystem::path& file) {
    const std::string extension = lowercase(file.extension().string());
    return extension == ".yaml" || extension == ".yml";
}

Origin originOf(const std::filesystem::path& file) {
    return {.file = file, .python = storedAnswers(std::filesystem::absolute(file).parent_path())};
}

void applyGivenEdit(Node& tree, const std::string& dotted, Node value, const Origin& origin,
                    Problems& problems) {
    markAsCommandLine(value);
    try {
        // The keys under `sweep` are themselves paths.
        applyEdit(tree,
                  dotted.starts_with("sweep.") ? Path{"sweep", dotted.substr(6)}
                                               : parsePath(tree, dotted),
                  std::move(value), origin);
    } catch (const InputError& error) {
        problems.push_back(aboutAnEdit(error));
    }
}

Node parseScenario(const std::string& text, const std::string& file, Problems* duplicates) {
    Node tree = parseYaml(text, file, duplicates);
    if (tree.isEmpty())
        tree = {.shape = Node::Shape::Map, .line = 1, .column = 1};
    if (!tree.isMap())
        throw InputError({file, tree.line, tree.column},
                         "this is not a scenario; write a map with the keys vms and workload");
    requireKnownVersion(tree, file);
    return tree;
}

Node loadTree(const Origin& origin, const std::vector<std::string>& edits, Problems& problems) {
    if (isPack(origin.file))
        throw InputError({origin.file.string()},
                         "this is a packed study; unpack it, and name the scenario in it");
    Node tree = parseScenario(readText(origin.file, limits::scenario_bytes), origin.file.string(),
                              &problems);
    for (const std::string& edit : edits) {
        try {
            auto [dotted, value] = parseEdit(edit);
            applyGivenEdit(tree, dotted, std::move(value), origin, problems);
        } catch (const InputError& error) {
            problems.push_back(aboutAnEdit(error));
        }
    }
    return tree;
}

Study loadStudy(const std::filesystem::path& file, const std::vector<std::string>& edits,
                const Preparation& preparation, const Schema& schema) {
    Origin origin = originOf(file);
    origin.schema = &schema;
    Problems problems;
    Node tree = loadTree(origin, edits, problems);
    return checkStudy(std::move(tree), origin, edits, preparation, std::move(problems));
}

Study checkStudy(Node tree, const Origin& origin, const std::vector<std::string>& edited,
                 const Preparation& preparation, Problems problems) {
    try {
        Study study = prepareStudy(std::move(tree), origin, preparation);
        std::ranges::copy(changesSinceManifest(study), std::back_inserter(study.warnings));
        // An edit of the study may take away what a figure shows. That need not stop the runs.
        const bool edits_study_alone =
            !edited.empty() && std::ranges::none_of(edited, [](const std::string& edit) {
                return isPresentation({edit.substr(0, edit.find_first_of(".="))});
            });
        for (Problem& problem : checkPresentation(study)) {
            problem.severity = edits_study_alone ? Severity::Warning : problem.severity;
            problems.push_back(std::move(problem));
        }
        keepWhatFiguresNeed(study);
        if (!hasErrors(problems)) {
            std::ranges::copy(problems, std::back_inserter(study.warnings));
            return study;
        }
    } catch (const InputError& error) {
        std::ranges::copy(error.problems(), std::back_inserter(problems));
    }
    throw InputError(std::move(problems));
}

} // namespace lotka
