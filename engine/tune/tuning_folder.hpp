#pragma once

#include "engine/tune/tuner.hpp"

namespace lotka::tune {

/// Writes tuned.yaml and the tables, and returns the name of the first. A stopped tuning does not
/// replace an earlier one: its files' names then start with "stopped-". Throws InputError if a file
/// would replace an input or a file of the user's.
std::string writeTuning(const std::filesystem::path& folder, const Tuning& tuning);

/// Copies the files of a tuning to an empty folder, with scenarios that run from there.
void copyTuning(const std::filesystem::path& from, const std::filesystem::path& to);

bool holdsTuning(const std::filesystem::path& folder);
/// Reads back a tuning of any version. Its plan has no ranges, and each trial has its means in
/// place of every run. Throws InputError.
Tuning readTuning(const std::filesystem::path& folder);

struct FolderTuning {
    /// Nothing if the folder already held this tuning, finished.
    std::optional<Tuning> tuning;
    std::string scenario;    ///< The name of the file with the tuned scenario.
    std::size_t resumed = 0; ///< Runs that an earlier attempt had finished.
    std::string replaced;    ///< A sentence on the other tuning that this one replaced, if any.
};

/// Tunes a study by its plan, and writes the files. Each run reaches the disk as it ends. Throws
/// InputError before anything runs if a file of the user's is in the way, or the folder holds other
/// work that `reuse` does not give up.
FolderTuning tuneToFolder(const Study& study, const Plan& plan, Options options,
                          const std::filesystem::path& folder, Reuse reuse = {});

struct TuningTable {
    std::string file;
    std::string (*text)(const Tuning& tuning);
};

/// The CSV files that a tuning by this plan has.
std::vector<TuningTable> tablesOf(const Plan& plan);

} // namespace lotka::tune
