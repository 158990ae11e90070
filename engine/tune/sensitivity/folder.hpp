#pragma once

#include "engine/tune/sensitivity/survey.hpp"
#include "engine/tune/work_folder.hpp"

namespace lotka::sensitivity {

/// indices.csv, wins.csv and worlds.csv.
tune::WorkFolder::Files tablesOf(const Survey& survey);

struct FolderSurvey {
    Survey survey;
    std::size_t resumed = 0; ///< Runs that an earlier attempt had finished.
    std::string replaced;    ///< A sentence on the other survey that this one replaced, if any.
};

/// Runs a plan of the study, and writes its tables as `tune::tuneToFolder` does a tuning's. If the
/// folder is empty, it writes nothing.
FolderSurvey surveyToFolder(const Study& study, const Plan& plan, tune::RunningOptions options,
                            const std::filesystem::path& folder, Reuse reuse = {});
/// Writes a survey that has been run. Throws InputError if a file would replace one of the user's.
void writeSurvey(const std::filesystem::path& folder, const Study& study, const Survey& survey);

bool holdsSurvey(const std::filesystem::path& folder);
/// Throws InputError.
Survey readSurvey(const std::filesystem::path& folder);

} // namespace lotka::sensitivity
