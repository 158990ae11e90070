#pragma once

#include "engine/study/study.hpp"

namespace lotka {

/// Parses a scenario's text into a map, refusing a newer format. `duplicates` is as for
/// `parseYaml`.
Node parseScenario(const std::string& text, const std::string& file,
                   Problems* duplicates = nullptr);

/// True if the file's name is that of a YAML file. The file is not opened.
bool isYaml(const std::filesystem::path& file);

/// The origin of a scenario file. Its policies in Python answer from any results beside it.
Origin originOf(const std::filesystem::path& file);

/// Reads a scenario file, applies edits of the form PATH=VALUE, and checks every case. Throws
/// InputError with every problem.
Study loadStudy(const std::filesystem::path& file, const std::vector<std::string>& edits = {},
                const Preparation& preparation = {}, const Schema& schema = builtInSchema());
/// Checks every case of a tree, and its figures and tables. `edited` has the dotted paths of the
/// edits that it was given, and `problems` what was found as it was read. Throws InputError with
/// every problem.
Study checkStudy(Node tree, const Origin& origin, const std::vector<std::string>& edited,
                 const Preparation& preparation, Problems problems);
/// Sets the value at a dotted path, as --set does. A path that leads nowhere is added to
/// `problems`.
void applyGivenEdit(Node& tree, const std::string& dotted, Node value, const Origin& origin,
                    Problems& problems);
/// The scenario at `file` with those edits, and nothing checked but that they can be made.
Node loadTree(const Origin& origin, const std::vector<std::string>& edits, Problems& problems);

} // namespace lotka
