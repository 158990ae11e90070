#pragma once

#include "engine/io/results/run_to_folder.hpp"

#include <functional>

/// What the two programs share when they run in a terminal.
namespace lotka::cli {

constexpr int exit_done = 0;
constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;

void printProblems(const Problems& problems);
/// Calls `work` with a token that SIGINT, SIGTERM and SIGHUP stop, and a function that shows a line
/// of progress on a terminal.
void interruptibly(const std::function<void(const std::stop_token&,
                                            const std::function<void(const std::string&)>&)>& work);
/// Runs the study through `interruptibly`, keeping the finished runs if it is stopped. With a
/// `folder`, they are written there.
FolderOutcome runInTerminal(const Study& study, StudyOptions options,
                            const std::filesystem::path& folder = {}, Reuse reuse = {});
/// Prints a sentence to standard error, unless it is empty.
void printNote(const std::string& note);
/// Prints the runs that failed or were cut short, and returns the exit status.
int reportOutcome(const StudyResults& results);
/// Runs `command`, printing any exception, and returns the exit status.
int guarded(const std::function<int()>& command);

} // namespace lotka::cli
