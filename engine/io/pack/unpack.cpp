#include "engine/core/files/archive.hpp"
#include "engine/core/files/files.hpp"
#include "engine/io/pack/pack.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/scenario/file_names.hpp"

#include <fmt/format.h>

namespace lotka {
namespace fs = std::filesystem;
namespace {

/// The entries of a folder that are not hidden, in order; none if it does not exist.
std::vector<fs::path> shownIn(const fs::path& folder) {
    std::vector<fs::path> shown;
    std::error_code no_folder;
    for (const fs::path& entry : fs::directory_iterator(folder, no_folder))
        if (!entry.filename().string().starts_with('.'))
            shown.push_back(entry);
    std::ranges::sort(shown);
    return shown;
}

/// The folder with the study: `folder`, or its only entry if the zip was made of a whole folder.
fs::path topOf(const fs::path& folder) {
    const std::vector<fs::path> shown = shownIn(folder);
    return shown.size() == 1 && fs::is_directory(shown[0]) && shown[0].filename() != "results"
               ? shown[0]
               : folder;
}

UnpackedStudy studyIn(const fs::path& top, const fs::path& zip) {
    if (const fs::path stored = scenarioOfFolder(top); !stored.empty())
        return {stored, top};
    std::vector<fs::path> scenarios = shownIn(top);
    std::erase_if(scenarios, std::not_fn(isYaml));
    const fs::path stored = scenarioOfFolder(top / "results");
    if (scenarios.size() > 1 || (scenarios.empty() && stored.empty()))
        throw InputError({zip.string()},
                         scenarios.empty()
                             ? "it holds no scenario; for a trace, name it as a source's file"
                             : "it holds several scenarios; unpack it, and open the one you want");
    return {scenarios.empty() ? stored : scenarios[0],
            stored.empty() ? fs::path() : top / "results"};
}

/// A scenario from elsewhere must not read the files of whoever opens it.
void requireInputsWithin(const fs::path& top, const fs::path& scenario, const fs::path& zip) {
    const std::string shown = (zip / scenario.lexically_relative(top)).string();
    for (const std::string& name :
         filesNamedIn(parseScenario(readText(scenario, limits::scenario_bytes), shown))) {
        const fs::path within =
            (scenario.parent_path().lexically_relative(top) / name).lexically_normal();
        if (within.has_root_path() || *within.begin() == "..")
            throw InputError({shown}, fmt::format("its input {} lies outside the zip; ask for a "
                                                  "zip made by lotka-cli pack",
                                                  inQuotes(name)));
    }
}

} // namespace

bool isPack(const fs::path& file) {
    return lowercase(file.extension().string()) == ".zip";
}

bool holdsStudy(const fs::path& zip) try {
    return isPack(zip) &&
           std::ranges::any_of(namesIn(zip, limits::pack_bytes), [](const std::string& name) {
               return isYaml(name) && std::ranges::count(name, '/') <= 1;
           });
} catch (const InputError&) {
    return false;
}

fs::path scenarioOfFolder(const fs::path& folder) {
    for (const char* name :
         {manifest_name, "tuning-manifest.yaml", "sensitivity-manifest.yaml", "tuned.yaml"})
        if (fs::is_regular_file(folder / name))
            return folder / name;
    return {};
}

UnpackedStudy unpackStudy(const fs::path& zip, const fs::path& folder,
                          const std::stop_token& stop) {
    requireFile(zip);
    const TemporaryFolder staging(fs::absolute(folder).parent_path());
    const fs::path unpacked = staging.path() / "study";
    fs::create_directory(unpacked);
    extract(zip, unpacked, limits::pack_bytes, limits::pack_files, stop);
    const fs::path top = topOf(unpacked);
    const UnpackedStudy found = studyIn(top, zip);
    requireInputsWithin(top, found.scenario, zip);
    for (const fs::path& file :
         found.results.empty() ? std::vector<fs::path>() : shownIn(found.results))
        if (isYaml(file))
            requireInputsWithin(top, file, zip);

    fs::path place = folder;
    for (int number = 2; fs::exists(place) && !hasSameContent(top, place); ++number)
        place = fmt::format("{}-{}", folder.string(), number);
    const auto moved = [&](const fs::path& part) {
        return part.empty() ? part : part == top ? place : place / part.lexically_relative(top);
    };
    if (!fs::exists(place))
        fs::rename(top, place);
    return {moved(found.scenario), moved(found.results)};
}

} // namespace lotka
