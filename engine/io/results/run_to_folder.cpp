#include "engine/io/results/run_to_folder.hpp"

#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"

namespace lotka {
namespace fs = std::filesystem;
namespace {

/// The folder's results, if they are those that `manifest` would give.
std::optional<StudyResults> finishedBefore(const fs::path& folder, const Node& manifest,
                                           bool cloudlets) {
    const Node held = manifestIn(folder);
    if (held.isEmpty())
        return std::nullopt;
    if (const std::string change = changeBetween(held, manifest); !change.empty())
        throw cannotResume(folder, change);
    const bool has_cloudlets = holdsTable(folder, "cloudlets.csv");
    if (has_cloudlets && !cloudlets)
        throw cannotResume(folder, "it was started with --cloudlets");
    StudyResults results = readResults(folder).results;
    if (results.stopped || cloudlets != has_cloudlets)
        return std::nullopt;
    return results;
}

void dropRecords(Results& results) {
    const auto drop = [](auto& items) { std::decay_t<decltype(items)>().swap(items); };
    drop(results.cloudlets);
    drop(results.times);
    drop(results.own_times);
    drop(results.ranges);
    drop(results.stints);
    drop(results.transfers);
    drop(results.migrations);
    drop(results.answers);
}

void copyTables(const Checkpoint& checkpoint, const StudyResults& results, FolderWriter& writer,
                std::size_t jobs) {
    const bool has_recorded = !recordedNames(results.runs).empty();
    for (std::size_t i = 0; i < runTables().size(); ++i) {
        const RunTable& table = runTables()[i];
        if (table.recorded && has_recorded) { // Each run's rows have only its own columns.
            writer.write(table, results, jobs);
            continue;
        }
        std::string header = headerOf(table, results.design);
        if (!table.optional)
            writer.write(table.file, std::exchange(header, {}));
        checkpoint.forEachBlock(i, [&](std::string_view block) {
            writer.write(table.file, std::exchange(header, {}).append(block));
        });
    }
}

} // namespace

FolderOutcome runToFolder(const Study& study, StudyOptions options, const fs::path& folder,
                          Reuse reuse) {
    prepareFolder(folder);
    Node manifest = manifestOf(study, folder, options.shard, false);
    FolderWriter writer(folder, manifest, options.cloudlets);
    const Work work = studyWork(folder, manifest, options.cloudlets);
    std::unique_ptr<Checkpoint> checkpoint = reuse.resume ? Checkpoint::resume(work) : nullptr;
    if (reuse.resume && !checkpoint)
        if (const auto results = finishedBefore(folder, manifest, options.cloudlets))
            return {*results, results->runs.size()};
    if (!reuse.replace)
        writer.requireNothingElse(work);
    if (!checkpoint)
        checkpoint = Checkpoint::begin(work);

    const Design& design = study.design;
    std::vector<Run> earlier = checkpoint->read(design);
    options.is_done = [&](std::size_t number) { return checkpoint->has(number); };
    options.finished = [&](Run& run) {
        checkpoint->add(design, run);
        dropRecords(run.results);
    };
    FolderOutcome outcome{runStudy(study, options), earlier.size()};
    std::vector<Run>& runs = outcome.results.runs;
    std::ranges::move(earlier, std::back_inserter(runs));
    std::ranges::inplace_merge(runs, runs.end() - std::ssize(earlier), {}, [&](const Run& run) {
        return design.numberOf(run.case_index, run.replication);
    });

    const bool stopped = outcome.results.stopped;
    outcome.written = (reuse.replace && !stopped) || !writer.holdsMoreThan(outcome.results);
    if (outcome.written) {
        if (stopped)
            manifest.set({"manifest", "stopped"}, Node::scalar("true"));
        copyTables(*checkpoint, outcome.results, writer, options.jobs);
        outcome.replaced = writer.finish(outcome.results, manifest, options.jobs);
    }
    if (stopped ? runs.empty() : outcome.written)
        checkpoint->discard(!stopped);
    else if (!stopped)
        checkpoint->markFailed();
    return outcome;
}

} // namespace lotka
