#pragma once

#include "engine/core/files/output_folder.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/tune/variants.hpp"

namespace lotka::tune {

/// What sets the folder of a tuning apart from that of a sensitivity study.
struct WorkKind {
    const char* section; ///< Its key in the scenario.
    const char* noun;    ///< In the names of its manifest and its checkpoints.
    const char* title;
    Output output;

    std::string manifestName() const { return std::string(noun) + "-manifest.yaml"; }
};

/// The folder in which a tuning or a sensitivity study keeps its runs, and then its files.
class WorkFolder {
public:
    using Files = std::vector<std::pair<std::string, std::string>>; ///< Names and texts.

    /// `files` are the names that it will write. Throws InputError if one would replace an input or
    /// a file of the user's.
    WorkFolder(const std::filesystem::path& folder, const WorkKind& kind, const Variants& variants,
               std::vector<std::string> files);

    /// Says which work this is, so that `commit` can record it.
    void identify(const Study& study);
    /// Makes ready to run. False if `reuse` resumes work that is already finished. Throws
    /// InputError if the folder holds other work that `reuse` does not give up.
    bool begin(const Study& study, Reuse reuse);
    std::size_t resumed() const { return resumed_; }
    /// Calls `work`, and marks the checkpoint as failed if that throws InputError.
    void run(const std::function<void(Checkpoint*)>& work);
    /// Stopped work does not replace earlier work: the names of its files then start with
    /// "stopped-". Returns what they start with.
    std::string commit(const Files& files, bool is_stopped);
    /// A sentence on the other work that this has replaced, if any.
    const std::string& replaced() const { return replaced_; }

private:
    WorkKind kind_;
    const Variants& variants_;
    std::string first_file_;
    std::unique_ptr<OutputFolder> output_;
    std::optional<Work> work_;
    std::unique_ptr<Checkpoint> checkpoint_;
    std::size_t resumed_ = 0;
    std::string change_, replaced_;
};

} // namespace lotka::tune
