#pragma once

#include "engine/study/study.hpp"

namespace lotka {

constexpr const char* manifest_name = "manifest.yaml";

/// The scenario that runs `study` again from `folder`, with its defaults written out. Under the key
/// `manifest` it records the program's version, the hashes of the inputs, a fingerprint of the
/// whole, and whether the results are of a shard or were stopped.
Node manifestOf(const Study& study, const std::filesystem::path& folder, Shard shard, bool stopped);

/// The design of the results that a manifest is of, with the labels that their tables have.
Design designOfResults(const Node& manifest, const std::string& file, Problems& problems);

/// If the study was read from a manifest, warnings of what is no longer as it records.
Problems changesSinceManifest(const Study& study);

/// The first file of the scenario whose content is not what the manifest records; or nothing.
std::string changedInput(const Node& manifest, const Scenario& scenario);

/// The manifest in a folder of results; empty if it has none that can be read.
Node manifestIn(const std::filesystem::path& folder, const char* name = manifest_name);
/// The shard that a manifest is of; the only one of 1 for a whole study. Throws InputError.
Shard shardOf(const Node& manifest);
/// Whether two manifests are of the same scenario, inputs and version, whatever their shards.
bool isSameStudy(const Node& one, const Node& other);
/// Whether their runs are sure to be the same, whatever the scenario's name and description. Those
/// of a policy in Python never are, as nothing tells whether its code or its training has changed.
bool givesTheSameRuns(const Node& one, const Node& other);
/// What makes the results of two manifests differ, in words; empty if nothing does.
std::string changeBetween(const Node& before, const Node& now);
/// The first setting in which two scenarios differ, in words; empty if there is none.
std::string changedSetting(const Node& before, const Node& now);
/// The first setting of the scenario `tree` that is not as the manifest has it, in words.
std::string changeSince(const Node& manifest, const Node& tree, const Origin& origin);
/// The same of a study, or else the first of its inputs that has changed.
std::string changeSince(const Node& manifest, const Study& study);
/// The refusal of --resume, with its cause and what to do.
InputError cannotResume(const std::filesystem::path& folder, const std::string& change);
/// Throws InputError if `held`, the manifest in `folder`, is of another scenario than `manifest`,
/// and not an edit of it. That means another name and other settings or, if neither has a name,
/// other VMs and another workload.
void requireSameScenario(const std::filesystem::path& folder, const Node& held,
                         const Node& manifest);

/// Reads "I/N". Throws InputError.
Shard parseShard(std::string_view text);

} // namespace lotka
