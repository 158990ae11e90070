#include "app/cli/given_study.hpp"

#include "engine/io/results/manifest.hpp"

namespace lotka::cli {
namespace fs = std::filesystem;

GivenStudy::GivenStudy(const fs::path& given, const fs::path& out) : UnpackedStudy{given} {
    if (fs::is_directory(given)) {
        scenario = scenarioOfFolder(given);
        results = scenario.parent_path();
        if (scenario.empty())
            throw InputError(
                {given.string()},
                "there is no manifest.yaml here; name a scenario or a folder of results");
    } else if (isPack(given)) {
        static_cast<UnpackedStudy&>(*this) = unpackStudy(
            given, out.empty() ? temporary_.emplace().path() / given.filename() : out / "packed");
    }
}

bool GivenStudy::hasRuns() const {
    return !results.empty() && fs::exists(results / manifest_name);
}

} // namespace lotka::cli
