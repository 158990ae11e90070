#include "engine/io/folder_writer.hpp"

#include "engine/core/parallel.hpp"
#include "engine/io/manifest.hpp"
#include "engine/io/summary.hpp"
#include "engine/io/yaml.hpp"

#include <fstream>

namespace lotka {

namespace fs = std::filesystem;

FolderWriter::FolderWriter(fs::path folder) : folder_(std::move(folder)) {
    prepareFolder(folder_);
}

AtomicFile& FolderWriter::open(const std::string& name) {
    return files_.try_emplace(name, folder_ / name).first->second;
}

void FolderWriter::append(const std::string& name, const fs::path& from, std::size_t skipped) {
    std::ifstream in(from / name, std::ios::binary);
    if (!in)
        throw InputError({(from / name).string()},
                         "it is missing or cannot be read; run this shard again, with the same "
                         "options as the others");
    AtomicFile& out = open(name);
    in.ignore(static_cast<std::streamsize>(skipped));
    std::string block(1 << 20, '\0');
    while (in.read(block.data(), std::ssize(block)), in.gcount() > 0)
        out.write({block.data(), static_cast<std::size_t>(in.gcount())});
}

void FolderWriter::finish(const StudyResults& results, const Node& manifest, std::size_t jobs) {
    const std::array summaries{std::pair{"summary.csv", &summaryCsv},
                               std::pair{"comparison.csv", &comparisonCsv},
                               std::pair{"summary.tex", &summaryLatex}};
    if (!manifest["manifest"].has("shard")) {
        const Analysis analysis(results);
        std::array<std::string, summaries.size()> texts;
        parallelFor(texts.size(), jobs,
                    [&](std::size_t i) { texts[i] = summaries[i].second(analysis); });
        for (std::size_t i = 0; i < texts.size(); ++i)
            open(summaries[i].first).write(texts[i]);
    }
    open(manifest_name).write(writeYaml(manifest));
    for (auto& [name, file] : files_)
        file.finish();
    if (fs::exists(folder_ / manifest_name)) {
        for (const RunTable& table : runTables())
            removeIfStale(table.file, manifest);
        for (const auto& [name, write] : summaries)
            removeIfStale(name, manifest);
    }
    for (auto& [name, file] : files_)
        file.commit();
}

/// A table that is one of the study's own inputs stays.
void FolderWriter::removeIfStale(const std::string& name, const Node& manifest) const {
    const auto is_input = [&](const Node& input) { return input.text("file") == name; };
    if (!files_.contains(name) &&
        std::ranges::none_of(manifest["manifest"]["inputs"].children, is_input))
        fs::remove(folder_ / name);
}

std::string headerOf(const RunTable& table, const Design& design) {
    CsvWriter out;
    (out << caseColumns(design) << "replication" << table.columns).endRow();
    return out.take();
}

} // namespace lotka
