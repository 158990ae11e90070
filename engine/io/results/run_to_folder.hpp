#pragma once

#include "engine/io/results/checkpoint.hpp"

namespace lotka {

struct FolderOutcome {
    StudyResults results;    ///< Without the records of cloudlets, which are on disk.
    std::size_t resumed = 0; ///< Runs that an earlier attempt had finished.
    /// False if it was stopped or runs failed, and the folder holds results that are more complete.
    bool written = true;
    std::string replaced; ///< A sentence on the earlier study that this one replaced, if any.
};

/// Runs a study and writes its results. Each run reaches the disk as it ends. Throws InputError
/// before anything runs if a file of the user's is in the way, or the folder holds other work that
/// `reuse` does not give up.
FolderOutcome runToFolder(const Study& study, StudyOptions options,
                          const std::filesystem::path& folder, Reuse reuse = {});

} // namespace lotka
