#pragma once

#include "engine/core/files/output_folder.hpp"
#include "engine/io/results/checkpoint.hpp"

namespace lotka {

/// A folder to write output in. Results of format version 1, which kept no record of their files,
/// count as Lotka's own. `tree` is a scenario whose file names are relative to `base`.
std::unique_ptr<OutputFolder> openOutput(const std::filesystem::path& folder, const Node& tree,
                                         const std::filesystem::path& base);

/// The files of one set of results, which appear together.
class FolderWriter {
public:
    /// Throws InputError if a file that these results will have is not Lotka's to replace.
    FolderWriter(const std::filesystem::path& folder, const Node& manifest, bool cloudlets = false);

    void write(const std::string& name, std::string_view bytes);
    void write(const RunTable& table, const StudyResults& results, std::size_t jobs);
    /// Adds the table `name` of another folder to this one's, less its first `skipped` bytes.
    void append(const std::string& name, const std::filesystem::path& from, std::size_t skipped);
    /// Throws InputError if the folder holds something that `work` must not replace: the runs of
    /// other work that was interrupted, another shard or a whole study, or another scenario.
    void requireNothingElse(const Work& work) const;
    /// Whether the folder's results are more complete than these, which were stopped or have failed
    /// runs.
    bool holdsMoreThan(const StudyResults& results) const;
    /// Adds the summaries, the manifest and any tables from Python that it names, and puts every
    /// file in its place. The tables and figures of another study go. Returns a sentence on what
    /// was replaced, if that was another study.
    std::string finish(const StudyResults& results, Node manifest, std::size_t jobs);

private:
    std::unique_ptr<OutputFolder> folder_;
};

} // namespace lotka
