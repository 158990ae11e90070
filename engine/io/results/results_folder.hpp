#pragma once

#include "engine/study/study.hpp"

namespace lotka {

/// Writes the tables and `manifest`. No file replaces an earlier one until all are written, and
/// tables left from earlier results are then removed. A shard gets no summary. Throws InputError
/// rather than replace a file of the user's, or results that are more complete.
void writeResults(const std::filesystem::path& folder, const StudyResults& results,
                  const Node& manifest, std::size_t jobs = 1);

struct SavedResults {
    Node manifest;
    StudyResults results;
};

/// Whether the folder has this table from Lotka, and not a file of the user's with its name.
bool holdsTable(const std::filesystem::path& folder, const std::string& name);
/// Reads back what figures and statistics need. Results that lack runs count as stopped. Throws
/// InputError.
SavedResults readResults(const std::filesystem::path& folder);

/// Throws InputError if `folder` holds results other than those of `manifest`, beside which the
/// figures of these would mislead.
void requireNoOtherResults(const std::filesystem::path& folder, const Node& manifest);

/// Copies the tables, with a manifest that runs from the new folder.
void copyResults(const std::filesystem::path& from, const std::filesystem::path& to);

struct Merged {
    StudyResults results;
    std::string replaced; ///< A sentence on the earlier study that this one replaced, if any.
};

/// Joins the shards of one study into `folder`, refusing any that are missing, repeated, damaged or
/// of another study. Without `replace`, it refuses a folder that holds other work or better
/// results.
Merged mergeShards(const std::vector<std::filesystem::path>& shards,
                   const std::filesystem::path& folder, bool replace = false);

} // namespace lotka
