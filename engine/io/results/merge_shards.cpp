#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/scenario/file_names.hpp"

#include <fmt/format.h>

#include <map>

namespace lotka {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void refuseFile(const fs::path& file, const std::string& fault) {
    throw InputError({file.string()},
                     fault + "; copy the shard again, or delete its folder and run it again");
}

/// Checks a shard's files against the checksums in its record, if it has one.
void requireAsWritten(const fs::path& folder) {
    const auto listed = OutputFolder::listed(folder);
    if (!listed || !fs::exists(folder / manifest_name))
        return;
    for (const RunTable& table : runTables())
        if (!table.optional && !listed->contains(table.file))
            refuseFile(folder / OutputFolder::record_name,
                       "it does not list " + table.file + ", so it was cut short or edited");
    for (const std::string& name : OutputFolder::damaged(folder, Output::Results))
        refuseFile(folder / name, fs::exists(folder / name)
                                      ? "it was cut short or edited, as its checksum shows"
                                      : "it is missing");
}

/// Finds tables that were cut short without checksums, which timing.csv and version 0.1 lack.
void requireEveryRow(const fs::path& folder, const StudyResults& results) {
    double arrived = 0;
    for (const Run& run : results.runs)
        arrived += run.failure.empty() ? run.results.metrics.arrived : 0;
    const bool has_record = OutputFolder::listed(folder).has_value();
    for (const RunTable& table : runTables()) {
        const fs::path file = folder / table.file;
        const bool is_timing = table.file == "timing.csv";
        if (!fs::exists(file) || (has_record && !is_timing))
            continue;
        double rows = -1;
        char last = 0;
        readBlocks(file, [&](std::string_view block) {
            rows += static_cast<double>(std::ranges::count(block, '\n'));
            last = block.back();
        });
        const double least = is_timing ? static_cast<double>(results.runs.size())
                             : table.file == "cloudlets.csv" ? arrived
                                                             : 0;
        if (last != '\n' || rows < least)
            refuseFile(file, "it was cut short");
    }
}

/// The results of one shard, if it is whole.
SavedResults readShard(const fs::path& folder) {
    requireAsWritten(folder);
    SavedResults saved = readResults(folder);
    const Shard shard = shardOf(saved.manifest);
    if (saved.results.stopped)
        throw InputError({folder.string()},
                         fmt::format("runs are missing from shard {}/{}, which was stopped or "
                                     "changed; run it again",
                                     shard.index, shard.count));
    requireEveryRow(folder, saved.results);
    if (const Work work = studyWork(folder, saved.manifest, false);
        Checkpoint::holdsAnotherStudy(work))
        throw InputError({folder.string()},
                         fmt::format("a later run here failed or was interrupted, so these results "
                                     "are out of date; run the shard again, or delete {} to merge "
                                     "them all the same",
                                     work.home.string()));
    return saved;
}

/// The folders in order of shard, each with all its runs.
std::map<std::size_t, std::pair<fs::path, SavedResults>>
readShards(const std::vector<fs::path>& folders) {
    std::map<std::size_t, std::pair<fs::path, SavedResults>> shards;
    std::size_t count = 0;
    for (const fs::path& folder : folders) {
        SavedResults saved = readShard(folder);
        const Place place{folder.string()};
        const Shard shard = shardOf(saved.manifest);
        if (!shards.empty()) {
            const auto& [first_folder, first] = shards.begin()->second;
            const std::string& version = saved.manifest["manifest"].text("lotka");
            if (const std::string& other = first.manifest["manifest"].text("lotka");
                version != other)
                throw InputError(place, fmt::format("it was run by Lotka {} and {} by {}, whose "
                                                    "numbers may differ; run all with one version",
                                                    version, first_folder.string(), other));
            if (shard.count != count || !isSameStudy(saved.manifest, first.manifest))
                throw InputError(place,
                                 fmt::format("it does not match {}: the scenario, its inputs or "
                                             "the number of shards differs; run them alike",
                                             first_folder.string()));
        }
        count = shard.count;
        if (shards.contains(shard.index))
            throw InputError(
                place, fmt::format("shard {}/{} is repeated, as {} holds it too; give each once",
                                   shard.index, count, shards[shard.index].first.string()));
        shards[shard.index] = {folder, std::move(saved)};
    }
    for (std::size_t index = 0; index < count; ++index)
        if (!shards.contains(index))
            throw InputError(
                {},
                fmt::format("shard {}/{} is missing ({} of {} given); run it and add its folder",
                            index, count, shards.size(), count));
    return shards;
}

} // namespace

Merged mergeShards(const std::vector<fs::path>& folders, const fs::path& folder, bool replace) {
    auto shards = readShards(folders);
    const auto& [first_folder, first] = shards.begin()->second;
    Node manifest = first.manifest;
    manifest.set({"manifest", "shard"}, {});
    relocateFiles(manifest, first_folder, folder);

    StudyResults whole{.design = first.results.design,
                       .settings = first.results.settings,
                       .currency = first.results.currency};
    for (const auto& [index, shard] : shards)
        std::ranges::copy(shard.second.results.runs, std::back_inserter(whole.runs));

    FolderWriter writer(folder, manifest);
    if (!replace) {
        writer.requireNothingElse(
            studyWork(folder, manifest, holdsTable(first_folder, "cloudlets.csv")));
        if (writer.holdsMoreThan(whole))
            throw InputError({folder.string()},
                             "runs of these shards failed, and the results here are more complete; "
                             "write to another folder, or add --replace");
    }
    const bool has_recorded = !recordedNames(whole.runs).empty();
    for (const RunTable& table : runTables()) {
        if (table.recorded && has_recorded) { // Each shard has only the columns of its own runs.
            writer.write(table, whole, 1);
            continue;
        }
        const auto has_table = [&](const auto& shard) {
            return holdsTable(shard.second.first, table.file);
        };
        const auto holder = std::ranges::find_if(shards, has_table);
        if (table.optional && holder == shards.end())
            continue;
        // The shards' own header, as an earlier release wrote fewer columns.
        const std::string header = firstLineOf(
            (holder == shards.end() ? first_folder : holder->second.first) / table.file);
        writer.write(table.file, header);
        for (const auto& shard : shards) {
            const auto& [path, saved] = shard.second;
            const bool has_cloudlets = std::ranges::any_of(
                saved.results.runs, [](const Run& run) { return run.results.metrics.arrived > 0; });
            if (has_table(shard) && firstLineOf(path / table.file) != header)
                throw InputError({(path / table.file).string(), 1, 1},
                                 "its columns differ from the other shards'; run them alike");
            if (has_table(shard) || !table.optional ||
                (table.file == "cloudlets.csv" && has_cloudlets))
                writer.append(table.file, path, header.size());
        }
    }
    std::string replaced = writer.finish(whole, manifest, 1);
    return {std::move(whole), std::move(replaced)};
}

} // namespace lotka
