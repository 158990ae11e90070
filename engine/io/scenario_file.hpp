#pragma once

#include "engine/study/study.hpp"

namespace lotka {

/// Parses a scenario's text into a map, refusing a newer format. `duplicates` is as for
/// `parseYaml`.
Node parseScenario(const std::string& text, const std::string& file,
                   Problems* duplicates = nullptr);

/// Reads a scenario file, applies edits of the form PATH=VALUE, and checks every case. Throws
/// InputError with every problem.
Study loadStudy(const std::filesystem::path& file, const std::vector<std::string>& edits = {},
                const Preparation& preparation = {}, const Schema& schema = builtInSchema());
/// The scenario at `file` with those edits, and nothing checked but that they can be made.
Node loadTree(const Origin& origin, const std::vector<std::string>& edits, Problems& problems);

} // namespace lotka
