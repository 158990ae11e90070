#pragma once

#include "engine/core/files.hpp"
#include "engine/io/run_tables.hpp"

#include <map>

namespace lotka {

/// The files of one set of results, which appear together.
class FolderWriter {
public:
    explicit FolderWriter(std::filesystem::path folder);

    AtomicFile& open(const std::string& name);
    /// Adds the table `name` of another folder to this one's, less its first `skipped` bytes.
    void append(const std::string& name, const std::filesystem::path& from, std::size_t skipped);
    /// Adds the summaries and the manifest, and puts every file in its place.
    void finish(const StudyResults& results, const Node& manifest, std::size_t jobs);

private:
    void removeIfStale(const std::string& name, const Node& manifest) const;

    std::filesystem::path folder_;
    std::map<std::string, AtomicFile> files_;
};

std::string headerOf(const RunTable& table, const Design& design);

} // namespace lotka
