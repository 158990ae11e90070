#include "app/run/study_runner.hpp"

#include "engine/core/parallel.hpp"
#include "engine/figures/draw.hpp"
#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/scenario/file_names.hpp"
#include "widgets/figure/export.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {
namespace fs = std::filesystem;

namespace {

/// Whether the results with this manifest are of the scenario `tree`, and of its files as they are.
bool gave(const Node& manifest, const Node& tree, const Origin& origin) try {
    return changeSince(manifest, prepareStudy(tree, origin, {coreCount(), true})).empty();
} catch (const InputError&) {
    return false;
}

} // namespace

struct StudyRunner::Export {
    PaperFiles files;
    std::string format;
    std::unique_ptr<OutputFolder> folder;
    std::size_t written = 0;
};

void storeResults(const StudyData& data, const Node& tree, const fs::path& folder) {
    if (const Study* study = data.study()) {
        Node manifest = manifestOf(*study, folder, {}, data.results().stopped);
        Node moved = tree;
        relocateFiles(moved, study->origin.file.parent_path(), folder);
        for (const char* key : presentation_keys)
            manifest.set({key}, moved[key]);
        writeResults(folder, data.results(), manifest, coreCount());
    } else if (const fs::path from = data.origin().file.parent_path();
               fs::weakly_canonical(folder) != fs::weakly_canonical(from)) {
        copyResults(from, folder);
    }
}

StudyRunner::StudyRunner() {
    connect(&job_, &LatestJob::busyChanged, this, [this] {
        if (!isBusy()) {
            is_exporting_ = false;
            running_.invalidate();
        }
        emit busyChanged();
    });
    connect(&job_, &LatestJob::failed, this,
            [this](const QString& message) { emit noticed(message.section('\n', 0, 2)); });
}

bool StudyRunner::isCurrent(const Document& document) const {
    if (!data_ || source_.stamps != document.stamps())
        return false;
    Node ran = source_.simulated;
    // Save As spells the same files anew.
    relocateFiles(ran, source_.folder, document.origin().file.parent_path());
    return ran == simulatedPart(document.tree());
}

StudyRunner::Source StudyRunner::sourceOf(const Document& document) {
    return {simulatedPart(document.tree()), document.origin().file.parent_path(),
            document.stamps()};
}

double StudyRunner::secondsAtStake() const {
    return unsaved_s_ + (running_.isValid() ? 1e-3 * static_cast<double>(running_.elapsed()) : 0);
}

void StudyRunner::run(const Document& document) {
    stop();
    running_.start();
    job_.start([this, tree = document.tree(), origin = document.origin(),
                source = sourceOf(document)](const std::stop_token& stop,
                                             const LatestJob::Post& post) {
        Study study = prepareStudy(tree, origin.forWorker(stop), {coreCount(), true});
        keepWhatFiguresNeed(study);
        const auto report = [&](const Progress& progress) {
            post([this, progress] { emit progressed(progress); });
        };
        report({0, study.design.runs()});
        StudyResults results =
            runStudy(study, {.jobs = coreCount(), .stop = stop, .progress = report});
        study.origin.stop = {};
        post([this, source,
              data = std::make_shared<const StudyData>(std::move(study), std::move(results))] {
            const double seconds = 1e-3 * static_cast<double>(running_.elapsed());
            if (data->results().stopped && data_ &&
                data_->results().runs.size() > data->results().runs.size())
                emit noticed(tr("Stopped. The earlier results are more complete, so they stay."));
            else
                take(data, source, seconds);
        });
    });
}

void StudyRunner::open(const fs::path& folder, const Document& document) {
    job_.start([this, folder, opened = sourceOf(document), origin = document.origin()](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        SavedResults saved = readResults(folder);
        Source source = opened;
        if (!fs::equivalent(origin.file, folder / manifest_name) &&
            !gave(saved.manifest, source.simulated, origin.forWorker(stop)))
            source = {};
        post([this, source,
              data = std::make_shared<const StudyData>(
                  std::move(saved.manifest), originOf(folder / manifest_name),
                  std::move(saved.results))] { take(data, source, 0); });
    });
}

void StudyRunner::exportAll(const fs::path& folder, const std::string& format,
                            const Document& document, const TuningFigure& tuning) {
    is_exporting_ = true;
    job_.start([this, data = data_, folder, format, tuning, tree = document.tree(),
                origin = document.origin()](const std::stop_token& stop,
                                            const LatestJob::Post& post) {
        const auto writing = std::make_shared<Export>(Export{
            makePaperFiles(*data, tree, origin, {.format = format, .stop = stop, .tuning = tuning}),
            format});
        storeResults(*data, tree, folder);
        writing->folder = openOutput(folder, tree, origin.file.parent_path());
        beginWriting(writing->files, data->tree(), format, *writing->folder);
        post([this, writing] {
            unsaved_s_ = 0;
            writeNextFigure(writing);
        });
    });
}

/// Each is laid out on the GUI thread, so they go one at a time.
void StudyRunner::writeNextFigure(const std::shared_ptr<Export>& writing) {
    const PaperFiles& files = writing->files;
    if (writing->written == files.figures.size()) {
        job_.start([this, writing](const std::stop_token& /*stop*/, const LatestJob::Post& post) {
            writing->folder->commit({Output::Figures});
            const PaperFiles& made = writing->files;
            const QString message =
                tr("The results%1 are in %2.")
                    .arg(made.figures.empty()
                             ? ""
                             : qs(" and " + counted(made.figures.size(), "figure")),
                         qs(writing->folder->path().string())) +
                (made.missing.empty() ? "" : qs(" Left out: " + made.missing[0].message));
            writing->folder.reset();
            post([this, message, is_whole = made.missing.empty()] {
                emit(this->*(is_whole ? &StudyRunner::succeeded : &StudyRunner::noticed))(message);
            });
        });
        return;
    }
    job_.start([this, writing, print = Print(files.figures[writing->written++])](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        const std::string name = print.figure().name + "." + writing->format;
        writing->folder->write(name, Output::Figures, print.bytes(writing->format, stop));
        writing->folder->finish(name);
        post([this, writing] { writeNextFigure(writing); });
    });
}

void StudyRunner::stop() {
    if (!is_exporting_)
        return job_.stop();
    job_.cancel();
    emit noticed(tr("The export was stopped before every file was written."));
}

void StudyRunner::clear() {
    stop();
    job_.cancel();
    take(nullptr, {}, 0);
}

void StudyRunner::take(std::shared_ptr<const StudyData> data, Source source, double seconds) {
    data_ = std::move(data);
    source_ = std::move(source);
    unsaved_s_ = seconds;
    running_.invalidate();
    emit dataChanged();
}

} // namespace lotka
