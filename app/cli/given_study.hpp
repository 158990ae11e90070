#pragma once

#include "engine/core/files/files.hpp"
#include "engine/io/pack/pack.hpp"

namespace lotka::cli {

/// What a command was given: a scenario, a folder of results, or a packed study with both.
class GivenStudy : public UnpackedStudy {
public:
    /// A zip is unpacked into `out`, the folder that the command writes results to, so that the
    /// results keep their inputs. Without `out`, it goes to a temporary folder that lasts as long
    /// as this object. Throws InputError.
    explicit GivenStudy(const std::filesystem::path& given, const std::filesystem::path& out = {});

    /// True if `results` has a study's runs, and not only a tuning or a sensitivity study.
    bool hasRuns() const;
    /// True if there is a scenario beside the one that the results keep.
    bool hasOwnScenario() const { return results.empty() || scenario.parent_path() != results; }

private:
    std::optional<TemporaryFolder> temporary_;
};

} // namespace lotka::cli
