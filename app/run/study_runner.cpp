#include "app/run/study_runner.hpp"

#include "engine/core/parallel.hpp"
#include "engine/figures/draw.hpp"
#include "engine/io/results/folder_writer.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/scenario/edits.hpp"
#include "widgets/figure/export.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {
namespace fs = std::filesystem;

struct StudyRunner::Export {
    Report report;
    std::string format;
    std::unique_ptr<OutputFolder> folder;
    std::size_t written = 0;
};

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
    if (!data_ || stamps_ != document.stamps())
        return false;
    Node ran = simulatedPart(data_->tree());
    // Save As spells the same files anew.
    relocateFiles(ran, data_->origin().file.parent_path(), document.origin().file.parent_path());
    return ran == simulatedPart(document.tree());
}

double StudyRunner::secondsAtStake() const {
    return unsaved_s_ + (running_.isValid() ? 1e-3 * static_cast<double>(running_.elapsed()) : 0);
}

void StudyRunner::run(const Document& document) {
    stop();
    running_.start();
    job_.start([this, tree = document.tree(), origin = document.origin(),
                stamps = document.stamps()](const std::stop_token& stop,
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
        post([this, stamps,
              data = std::make_shared<const StudyData>(std::move(study), std::move(results))] {
            const double seconds = 1e-3 * static_cast<double>(running_.elapsed());
            if (data->results().stopped && data_ &&
                data_->results().runs.size() > data->results().runs.size())
                emit noticed(tr("Stopped. The earlier results are more complete, so they stay."));
            else
                take(data, stamps, seconds);
        });
    });
}

void StudyRunner::open(const fs::path& folder, const Document& document) {
    job_.start([this, folder, stamps = document.stamps()](const std::stop_token& /*stop*/,
                                                          const LatestJob::Post& post) {
        SavedResults saved = readResults(folder);
        post([this, stamps,
              data = std::make_shared<const StudyData>(
                  std::move(saved.manifest), originOf(folder / manifest_name),
                  std::move(saved.results))] { take(data, stamps, 0); });
    });
}

void StudyRunner::exportAll(const fs::path& folder, const std::string& format,
                            const Document& document) {
    is_exporting_ = true;
    job_.start(
        [this, data = data_, folder, format, tree = document.tree(),
         origin = document.origin()](const std::stop_token& stop, const LatestJob::Post& post) {
            const auto writing = std::make_shared<Export>(
                Export{makeReport(*data, tree, origin, {.format = format, .stop = stop}), format});
            const StudyResults& results = data->results();
            if (const Study* study = data->study()) {
                Node manifest = manifestOf(*study, folder, {}, results.stopped);
                for (const char* key : presentation_keys)
                    manifest.set({key}, tree[key]);
                writeResults(folder, results, manifest, coreCount());
            } else if (const fs::path from = data->origin().file.parent_path();
                       fs::weakly_canonical(folder) != fs::weakly_canonical(from)) {
                copyResults(from, folder);
            }
            writing->folder = openOutput(folder, tree, origin.file.parent_path());
            beginWriting(writing->report, data->tree(), format, *writing->folder);
            post([this, writing] {
                unsaved_s_ = 0;
                writeNextFigure(writing);
            });
        });
}

/// Each is laid out on the GUI thread, so they go one at a time.
void StudyRunner::writeNextFigure(const std::shared_ptr<Export>& writing) {
    const Report& report = writing->report;
    if (writing->written == report.figures.size()) {
        job_.start([this, writing](const std::stop_token& /*stop*/, const LatestJob::Post& post) {
            writing->folder->commit({Output::Figures});
            const Report& made = writing->report;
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
    job_.start([this, writing, print = Print(report.figures[writing->written++])](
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

void StudyRunner::take(std::shared_ptr<const StudyData> data, Document::Stamps stamps,
                       double seconds) {
    data_ = std::move(data);
    stamps_ = std::move(stamps);
    unsaved_s_ = seconds;
    running_.invalidate();
    emit dataChanged();
}

} // namespace lotka
