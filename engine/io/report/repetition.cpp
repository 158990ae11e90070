#include "engine/io/report/repetition.hpp"

#include "engine/core/parallel.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/version.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/file_names.hpp"

#include <fmt/format.h>

namespace lotka {

std::string Repetition::program() const {
    if (data_ ? data_->study() != nullptr : sources_.work.has("tune") && !ran_.has("manifest"))
        return fmt::format("Lotka {}", programVersion());
    return ran_["manifest"].has("lotka") ? "Lotka " + ran_["manifest"].text("lotka") : "Lotka";
}

std::string Repetition::findChangedInput() const {
    if ((data_ && data_->study()) || ran_["manifest"]["inputs"].children.empty())
        return {};
    try {
        return changeSince(
            ran_, prepareStudy(ran_, origin_.forWorker(sources_.stop), {coreCount(), true}));
    } catch (const InputError&) {
        return {};
    }
}

void Repetition::dropDefaultsAt(Node& scenario, const Path& path) const {
    const Node& node = ran_.at(path);
    for (std::size_t i = 0; i < node.children.size(); ++i) {
        const Node& child = node.children[i];
        const Path inner = node.isMap() ? path + child.key : path + i;
        const std::optional<Parameter> declared = parameterAt(ran_, inner, origin_);
        const Node& value = child.children.size() == 1 && child.has("kind") ? child["kind"] : child;
        if (declared && node.isMap() && value.isScalar() && value.value == declared->fallback.value)
            scenario.set(inner, {});
        else if (declared)
            dropDefaultsAt(scenario, inner);
    }
}

/// A variant that changes a kind takes over what is stated, so some may have to stay.
void Repetition::dropDefaults(Node& scenario) const {
    constexpr std::size_t most_bytes = 30'000; // A longer scenario is not printed anyway.
    if (writeYaml(scenario).size() > most_bytes)
        return;
    Node shorter = ran_;
    dropDefaultsAt(shorter, {});
    for (const Node whole = scenario; const Node& section : whole.children) {
        Node tried = scenario;
        tried.set({section.key}, shorter[section.key]);
        if (!isPresentation({section.key}) && changeSince(ran_, tried, origin_).empty())
            scenario = std::move(tried);
    }
}

std::vector<Report::Block> Repetition::steps() const {
    constexpr std::ptrdiff_t most_lines = 150;
    const Node record = (data_ && data_->study()
                             ? manifestOf(*data_->study(), origin_.file.parent_path(), {}, false)
                             : ran_)["manifest"];
    Node scenario = simulatedPart(ran_);
    for (const char* key : {"tune", "sensitivity"})
        scenario.set({key}, sources_.work[key]);
    for (const char* key : {"manifest", "description"})
        scenario.set({key}, {});
    if (ran_.has("manifest"))
        dropDefaults(scenario);
    const std::vector<std::string> files = filesNamedIn(scenario);
    const auto shortened = [&](const std::string& name) { return shortestName(name, files); };
    renameFiles(scenario, shortened);
    const std::string text = writeYaml(scenario);
    const bool is_listed = std::ranges::count(text, '\n') <= most_lines;
    std::vector<Report::Block> blocks;
    std::string commands = data_ ? "lotka-cli run study.yaml --out results\n" : "";
    for (const char* work : {"tune", "sensitivity"})
        if (scenario.has(work))
            commands += fmt::format("lotka-cli {} study.yaml --out results\n", work);
    std::string first = is_listed ? "Save the scenario below as study.yaml."
                                  : "The scenario is too long to print; ask for it as study.yaml.";
    if (!files.empty())
        addSentence(first,
                    changed_input_.empty()
                        ? "Put its input files beside it."
                        : "Put beside it the input files as they were, with the hashes below.");
    addSentence(first, commands.empty()
                           ? "It has the tuned settings. The search for them was not recorded."
                           : "With " + program() + ", this gives the same numbers:");
    blocks.emplace_back(Report::Paragraph{std::move(first)});
    if (!commands.empty())
        blocks.emplace_back(Report::Listing{commands});
    if (record.has("python"))
        blocks.emplace_back(Report::Paragraph{
            "Its policies in Python need their own code, or the folder of these results."});
    TextRows inputs{.caption = "Input files, each with a hash of its content. A run's "
                               "manifest.yaml lists the same."};
    for (const Node& input : record["inputs"].children)
        inputs.rows.push_back({shortened(input.text("file")), input.text("hash")});
    if (!inputs.rows.empty())
        blocks.emplace_back(std::move(inputs));
    if (is_listed)
        blocks.emplace_back(Report::Listing{text});
    return blocks;
}

} // namespace lotka
