#include "engine/core/files/output_folder.hpp"
#include "engine/io/pack/pack.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/results/run_tables.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/study/differences.hpp"
#include "engine/study/parts.hpp"

namespace lotka {
namespace fs = std::filesystem;
namespace {

/// False if `duration_s` may have ended a run before some cloudlet came. Versions before 0.2.1
/// counted such cloudlets as arrived.
bool doAllArrive(const Node& settings) {
    return !settings.has("duration_s") ||
           std::ranges::all_of(settings["workload"].children, [](const Node& source) {
               const Node& arrival = source["arrival"];
               return !source.has("file") && arrival.text("kind") == "at" &&
                      arrival.numberOr("time_s", 0) == 0;
           });
}

/// Works out, from their other columns, the metrics that tables before version 0.2.1 lack.
void deriveLaterMetrics(Results& results, bool all_arrived) {
    const auto derive_share = [all_arrived](Metrics& metrics) {
        if (all_arrived && metrics.arrived > 0)
            metrics.served_share = metrics.completed / metrics.arrived;
    };
    derive_share(results.metrics);
    for (const Part& part : run_parts)
        if (part.scope == MetricScope::Cloudlets)
            for (NamedMetrics& item : results.*part.items)
                derive_share(item.metrics);
    results.metrics.slav_cloudsim = results.metrics.slatah_cloudsim * results.metrics.pdm;
}

} // namespace

bool holdsTable(const fs::path& folder, const std::string& name) {
    const auto listed = OutputFolder::listed(folder);
    return fs::exists(folder / name) && (!listed || listed->contains(name));
}

SavedResults readResults(const fs::path& folder) {
    const fs::path manifest = folder / manifest_name;
    if (isPack(folder) && !fs::is_directory(folder))
        throw InputError({folder.string()},
                         "this is a packed study; unpack it, and name the folder `results` in it");
    if (!fs::exists(manifest))
        throw InputError(
            {folder.string()},
            fs::exists(folder / unfinished_name)
                ? "this study has not finished; if it was interrupted, run it again with --resume"
                : "there is no manifest.yaml here; name a folder of results");
    SavedResults saved{
        parseScenario(readText(manifest, limits::scenario_bytes), manifest.string())};
    Problems problems;
    saved.results.design = designOfResults(saved.manifest, manifest.string(), problems);
    if (hasErrors(problems))
        throw InputError(problems);
    saved.results.settings =
        variantSettings(saved.manifest, saved.results.design, originOf(manifest));
    saved.results.currency = currencyOf(saved.manifest);
    std::map<std::size_t, Run> runs;
    for (const RunTable& table : runTables()) {
        if (!table.read || (table.file != "runs.csv" && !holdsTable(folder, table.file)))
            continue;
        const fs::path file = folder / table.file;
        std::string text = readText(file, limits::input_bytes);
        // Wall times are no results and have no checksum, so a row that was cut in two has none.
        if (table.file == "timing.csv")
            text.resize(text.rfind('\n') + 1);
        if (!text.empty() || table.file != "timing.csv")
            readRows(table, saved.results.design, text, file.string(), runs);
    }
    for (auto& [number, run] : runs)
        if (!std::isnan(run.results.metrics.arrived) || !run.failure.empty())
            saved.results.runs.push_back(std::move(run));
    if (firstLineOf(folder / "runs.csv").find(",served_share") == std::string::npos) {
        const bool all_arrived = std::ranges::all_of(saved.results.settings, doAllArrive);
        for (Run& run : saved.results.runs)
            deriveLaterMetrics(run.results, all_arrived);
    }
    saved.results.stopped =
        saved.manifest["manifest"].flag("stopped") ||
        saved.results.runs.size() < shardOf(saved.manifest).size(saved.results.design.runs());
    return saved;
}

} // namespace lotka
