#pragma once

#include "engine/io/results/run_tables.hpp"
#include "engine/scenario/python_policies.hpp"

namespace lotka {

/// answers.csv. A policy's rows have first its texts, one to a row, and then its numbers, with
/// spaces between them.
RunTable answersTable();

/// What a manifest says of the policies in Python of a study: for each name, its `defaults` and
/// whether it `plans`. It is empty if there are none.
Node pythonRecordOf(const Study& study);

/// The policies in Python of the results in `folder`, which answer as they did then. Nothing is
/// read until one is asked for. They serve only the cases that were run, with the same inputs.
std::shared_ptr<const PythonPolicies> storedAnswers(const std::filesystem::path& folder);

} // namespace lotka
