#pragma once

#include "engine/io/results/checkpoint.hpp"

namespace lotka::cli {

/// Prints the warnings about a study's `tune`, if it has one, and returns how many there are.
/// Throws InputError if there is an error.
std::size_t checkPlans(const Study& study);
/// Tunes the study, writes the files if there is a `folder`, and returns the exit status.
int tuneInTerminal(const Study& study, const std::filesystem::path& folder, std::size_t jobs,
                   Reuse reuse);

/// The same for its `sensitivity`.
int surveyInTerminal(const Study& study, const std::filesystem::path& folder, std::size_t jobs,
                     Reuse reuse);

} // namespace lotka::cli
