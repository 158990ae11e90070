#include "engine/io/results/results_folder.hpp"

#include "engine/core/parallel.hpp"
#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/scenario/edits.hpp"

namespace lotka {

namespace fs = std::filesystem;

namespace {

void writeTable(FolderWriter& folder, const RunTable& table, const StudyResults& results,
                std::size_t jobs) {
    std::string header = headerOf(table, results.design);
    const auto write = [&](std::string_view text) {
        if (!text.empty() || !table.optional)
            folder.write(table.file, std::exchange(header, {}).append(text));
    };
    // Threads format stretches of runs. Cloudlets may be too many to hold as text, so they stream.
    const std::size_t parts = table.file == "cloudlets.csv" ? 1 : 16 * jobs;
    std::vector<std::string> texts(parts);
    parallelFor(parts, jobs, [&](std::size_t part) {
        CsvWriter out = parts == 1 ? CsvWriter(write) : CsvWriter();
        for (std::size_t i = results.runs.size() * part / parts;
             i < results.runs.size() * (part + 1) / parts; ++i)
            writeRows(table, results.design, results.runs[i], out);
        texts[part] = out.take();
    });
    for (const std::string& text : texts)
        write(text);
}

void requireNoBetter(const FolderWriter& writer, const fs::path& folder,
                     const StudyResults& results) {
    if (writer.holdsMoreThan(results))
        throw InputError(
            {folder.string()},
            std::string(results.stopped ? "these runs were stopped" : "some of these runs failed") +
                ", and the results here are more complete; write to another folder");
}

} // namespace

void writeResults(const fs::path& folder, const StudyResults& results, const Node& manifest,
                  std::size_t jobs) {
    FolderWriter writer(folder, manifest);
    requireNoBetter(writer, folder, results);
    for (const RunTable& table : runTables())
        writeTable(writer, table, results, jobs);
    writer.finish(results, manifest, jobs);
}

void requireNoOtherResults(const fs::path& folder, const Node& manifest) {
    if (const Node held = manifestIn(folder); !held.isEmpty() && !isSameStudy(held, manifest))
        throw InputError({folder.string()},
                         "this folder holds the results of another study, whose figures would be "
                         "replaced; write to another folder, or add --replace");
}

void copyResults(const fs::path& from, const fs::path& to) {
    SavedResults saved = readResults(from);
    relocateFiles(saved.manifest, from, to);
    FolderWriter writer(to, saved.manifest);
    requireNoBetter(writer, to, saved.results);
    for (const RunTable& table : runTables())
        if (holdsTable(from, table.file))
            writer.append(table.file, from, 0);
    writer.finish(saved.results, saved.manifest, 1);
}

} // namespace lotka
