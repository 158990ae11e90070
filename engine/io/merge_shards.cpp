#include "engine/io/folder_writer.hpp"
#include "engine/io/manifest.hpp"
#include "engine/io/results_folder.hpp"
#include "engine/scenario/edits.hpp"

#include <fmt/format.h>

#include <map>

namespace lotka {

namespace fs = std::filesystem;

namespace {

/// The folders in order of shard, each with all its runs.
std::map<std::size_t, std::pair<fs::path, SavedResults>>
readShards(const std::vector<fs::path>& folders) {
    std::map<std::size_t, std::pair<fs::path, SavedResults>> shards;
    std::size_t count = 0;
    for (const fs::path& folder : folders) {
        SavedResults saved = readResults(folder);
        const Node& record = saved.manifest["manifest"];
        const Place place{folder.string()};
        const Shard shard = parseShard(record.has("shard") ? record.text("shard") : "0/1");
        if (!shards.empty()) {
            const auto& [first_folder, first] = shards.begin()->second;
            if (shard.count != count ||
                record.text("fingerprint") != first.manifest["manifest"].text("fingerprint"))
                throw InputError(
                    place, fmt::format("it does not match {}: the scenario, its inputs, the "
                                       "program or the number of shards differs; run them alike",
                                       first_folder.string()));
        }
        count = shard.count;
        if (shards.contains(shard.index))
            throw InputError(
                place, fmt::format("shard {}/{} is repeated, as {} holds it too; give each once",
                                   shard.index, count, shards[shard.index].first.string()));
        if (saved.results.runs.size() != shard.size(saved.results.design.runs()))
            throw InputError(
                place,
                fmt::format(
                    "runs are missing from shard {}/{}, which was stopped or changed; run it again",
                    shard.index, count));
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

StudyResults mergeShards(const std::vector<fs::path>& folders, const fs::path& folder) {
    auto shards = readShards(folders);
    const auto& [first_folder, first] = shards.begin()->second;
    Node manifest = first.manifest;
    manifest.set({"manifest", "shard"}, {});
    relocateFiles(manifest, first_folder, folder);

    FolderWriter writer(folder, manifest);
    for (const RunTable& table : runTables()) {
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
    StudyResults whole{.design = first.results.design, .settings = first.results.settings};
    for (auto& [index, shard] : shards)
        std::ranges::move(shard.second.results.runs, std::back_inserter(whole.runs));
    writer.finish(whole, manifest, 1);
    return whole;
}

} // namespace lotka
