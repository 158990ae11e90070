#include "engine/io/results/results_folder.hpp"

#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/scenario/file_names.hpp"

namespace lotka {

namespace fs = std::filesystem;

namespace {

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
        writer.write(table, results, jobs);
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
