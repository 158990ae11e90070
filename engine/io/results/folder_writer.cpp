#include "engine/io/results/folder_writer.hpp"

#include "engine/core/parallel.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/study/friedman.hpp"
#include "engine/study/notes.hpp"

#include <fmt/format.h>

#include <regex>

namespace lotka {
namespace fs = std::filesystem;
namespace {

/// Version 1's tables are known by how they begin, and its figures by their names and their data.
void adoptUnrecorded(OutputFolder& folder) {
    const auto adoptIf = [&](const std::string& name, const std::string& first_line) {
        if (std::regex_search(firstLineOf(folder.path() / name), std::regex("^" + first_line)))
            folder.adopt(name, Output::Results);
    };
    folder.adopt(manifest_name, Output::Results);
    for (const RunTable& table : runTables())
        adoptIf(table.file, "variant,(.*,)?replication," + table.columns[0]);
    adoptIf("summary.csv", "variant,(.*,)?metric,n,mean,stddev");
    adoptIf("comparison.csv", "variant,(.*,)?baseline,metric,difference");
    adoptIf("summary.tex", "% Needs .usepackage.booktabs");
    const std::regex figure(
        "(compare-((bars|boxes|sweep|heat)-[a-z0-9_]+|response-distribution|timeline-vms|timeline-"
        "cloudlets|cost-against-sla|convergence|pareto)|run-(fleet|phase-plane|signal|response|"
        "gantt|vm-load|partition-load|queues|power|workflow|convergence|pareto))"
        "(-[0-9]+(-[a-z0-9-]+)?)?\\.(pdf|svg|png)");
    for (const fs::path& file : fs::directory_iterator(folder.path())) {
        const fs::path data = fs::path(file).replace_extension("csv");
        if (std::regex_match(file.filename().string(), figure) && fs::is_regular_file(data))
            for (const fs::path& part : {file, data})
                folder.adopt(part.filename().string(), Output::Figures);
    }
}

/// Copies a table from Python into the folder's own `inputs`, and returns its name there. Any other
/// file keeps its name.
std::string takeInKeptTable(const fs::path& folder, const std::string& name) {
    const fs::path own = "inputs" / fs::path(name).filename();
    if (!isKeptTable(name) || (!fs::exists(folder / own) && !fs::exists(folder / name)))
        return name;
    if (!fs::exists(folder / own)) {
        prepareFolder(folder / own.parent_path());
        AtomicFile copy(folder / own);
        readBlocks(folder / name, [&](std::string_view block) { copy.write(block); });
        copy.commit();
    }
    return own.generic_string();
}

bool hasFailed(const Run& run) {
    return !run.failure.empty();
}

/// Whether a run that failed has results in `held`, or `held` has more results and fails less
/// often.
bool failsWhereHeldDidNot(const StudyResults& results, const StudyResults& held) {
    std::set<std::pair<std::vector<std::string>, std::size_t>> sound;
    for (const Run& run : held.runs)
        if (!hasFailed(run))
            sound.emplace(held.design.labelsOf(run.case_index), run.replication);
    std::size_t sound_now = 0;
    for (const Run& run : results.runs) {
        if (!hasFailed(run))
            ++sound_now;
        else if (sound.contains({results.design.labelsOf(run.case_index), run.replication}))
            return true;
    }
    return sound.size() > sound_now &&
           sound.size() * results.runs.size() > sound_now * held.runs.size();
}

std::string replacementText(const fs::path& folder, const std::string& change,
                            std::vector<std::string> removed) {
    std::ranges::stable_partition(removed,
                                  [](const auto& name) { return name == "cloudlets.csv"; });
    return fmt::format("This replaced the study in {} ({}){}.", folder.string(), change,
                       removed.empty() ? "" : ", and removed its " + firstOf(removed, 4));
}

} // namespace

std::unique_ptr<OutputFolder> openOutput(const fs::path& folder, const Node& tree,
                                         const fs::path& base) {
    std::vector<fs::path> inputs;
    for (const std::string& name : filesNamedIn(tree))
        inputs.push_back(base / name);
    auto output = std::make_unique<OutputFolder>(folder, std::move(inputs));
    if (!OutputFolder::listed(folder) && manifestIn(folder)["manifest"].has("fingerprint"))
        adoptUnrecorded(*output);
    return output;
}

FolderWriter::FolderWriter(const fs::path& folder, const Node& manifest, bool cloudlets) {
    prepareFolder(folder);
    folder_ = openOutput(folder, manifest, fs::canonical(folder));
    std::vector<std::string> names{manifest_name};
    for (const RunTable& table : runTables())
        if (!table.optional || (cloudlets && table.file == "cloudlets.csv"))
            names.push_back(table.file);
    for (const auto& [name, text] : summaries)
        if (!manifest["manifest"].has("shard") &&
            (text != &ranksCsv || manifest["variants"].children.size() >= least_ranked_variants))
            names.emplace_back(name);
    folder_->claim(names, Output::Results);
}

void FolderWriter::write(const std::string& name, std::string_view bytes) {
    folder_->write(name, Output::Results, bytes);
    if (name == "timing.csv")
        folder_->varies(name);
}

void FolderWriter::write(const RunTable& table, const StudyResults& results, std::size_t jobs) {
    writeTable(table, results, jobs, [&](std::string_view text) { write(table.file, text); });
}

void FolderWriter::append(const std::string& name, const fs::path& from, std::size_t skipped) {
    if (!fs::is_regular_file(from / name))
        throw InputError({(from / name).string()},
                         "it is missing or cannot be read; run this shard again, with the same "
                         "options as the others");
    readBlocks(from / name, [&](std::string_view block) {
        const std::size_t dropped = std::min(skipped, block.size());
        skipped -= dropped;
        write(name, block.substr(dropped));
    });
}

void FolderWriter::requireNothingElse(const Work& work) const {
    Checkpoint::requireNoOther(work);
    const Node held = manifestIn(folder_->path());
    const Node& held_shard = held["manifest"]["shard"];
    const Node& shard = work.identity["manifest"]["shard"];
    const bool completes_it = shard.isEmpty() && isSameStudy(held, work.identity);
    if (!held.isEmpty() && held_shard != shard && !completes_it)
        throw InputError(
            {folder_->path().string()},
            fmt::format("this folder holds {}, which {} would replace; write to another folder, or "
                        "add --replace",
                        held_shard.isEmpty() ? "a whole study" : "shard " + held_shard.value,
                        shard.isEmpty() ? "another study" : "shard " + shard.value));
    requireSameScenario(folder_->path(), held, work.identity);
}

bool FolderWriter::holdsMoreThan(const StudyResults& results) const {
    const Node held = manifestIn(folder_->path());
    if (held.isEmpty() || (!results.stopped && std::ranges::none_of(results.runs, hasFailed)))
        return false;
    if (results.stopped && !held["manifest"].flag("stopped"))
        return true;
    try {
        const StudyResults saved = readResults(folder_->path()).results;
        return (results.stopped && saved.runs.size() > results.runs.size()) ||
               failsWhereHeldDidNot(results, saved);
    } catch (const InputError&) { // They can no longer be read, so nothing is lost.
        return false;
    }
}

std::string FolderWriter::finish(const StudyResults& results, Node manifest, std::size_t jobs) {
    renameFiles(manifest,
                [&](const std::string& name) { return takeInKeptTable(folder_->path(), name); });
    if (!manifest["manifest"].has("shard")) {
        const Analysis analysis(results);
        std::array<std::string, summaries.size()> texts;
        parallelFor(texts.size(), jobs,
                    [&](std::size_t i) { texts[i] = summaries[i].second(analysis); });
        for (std::size_t i = 0; i < texts.size(); ++i)
            if (!texts[i].empty())
                write(summaries[i].first, texts[i]);
    }
    write(manifest_name, writeYaml(manifest));
    const Node held = manifestIn(folder_->path());
    const bool is_the_same = !results.stopped && givesTheSameRuns(held, manifest);
    for (const RunTable& table : runTables())
        if (is_the_same &&
            table.listsCloudlets()) // It is of these runs, if not asked for this time.
            folder_->keep(table.file);
    std::vector<std::string> removed = folder_->commit(
        is_the_same ? std::set{Output::Results} : std::set{Output::Results, Output::Figures});
    const std::string change = held.isEmpty() || is_the_same ? "" : changeBetween(held, manifest);
    return change.empty() ? "" : replacementText(folder_->path(), change, std::move(removed));
}

} // namespace lotka
