#include "app/run/study_runner.hpp"

#include "app/figures/all_figures.hpp"
#include "engine/core/parallel.hpp"
#include "engine/io/manifest.hpp"
#include "engine/io/results_folder.hpp"
#include "widgets/qt_text.hpp"

#include <utility>

namespace lotka {
namespace fs = std::filesystem;

StudyRunner::StudyRunner() {
    connect(&job_, &LatestJob::busyChanged, this, [this] {
        if (!isBusy()) {
            is_exporting_ = false;
            unwritten_.clear();
        }
        emit busyChanged();
    });
    connect(&job_, &LatestJob::failed, this, &StudyRunner::failed);
}

void StudyRunner::run(const Document& document) {
    stop();
    job_.start(
        [this, tree = document.tree(), origin = document.origin(),
         stamps = document.stamps()](const std::stop_token& stop, const LatestJob::Post& post) {
            Study study = prepareStudy(tree, origin.forWorker(stop), coreCount());
            const auto report = [&](const Progress& progress) {
                post([this, progress] { emit progressed(progress); });
            };
            report({0, study.design.runs()});
            auto outcome = std::make_shared<Outcome>(
                runStudy(study, {.jobs = coreCount(), .stop = stop, .progress = report}));
            study.origin.stop = {};
            outcome->tree = tree;
            outcome->stamps = stamps;
            outcome->study = std::move(study);
            post([this, outcome] { setOutcome(outcome); });
        });
}

void StudyRunner::open(const fs::path& folder, const Document& document) {
    job_.start([this, folder, stamps = document.stamps()](const std::stop_token& /*stop*/,
                                                          const LatestJob::Post& post) {
        SavedResults saved = readResults(folder);
        auto outcome = std::make_shared<Outcome>(std::move(saved.results));
        outcome->tree = std::move(saved.manifest);
        outcome->stamps = stamps;
        outcome->folder = folder;
        post([this, outcome] { setOutcome(outcome); });
    });
}

void StudyRunner::exportAll(const fs::path& folder, const std::string& format) {
    is_exporting_ = true;
    job_.start([this, outcome = outcome_, folder, format](const std::stop_token& stop,
                                                          const LatestJob::Post& post) {
        const StudyResults& results = outcome->results;
        std::vector<Figure> figures = comparisonFigures(results);
        if (const std::optional<Study>& study = outcome->study) {
            writeResults(folder, results, manifestOf(*study, folder, {}, results.stopped),
                         coreCount());
            std::ranges::move(runFigures(*study, results, stop), std::back_inserter(figures));
        } else if (fs::weakly_canonical(folder) != fs::weakly_canonical(outcome->folder)) {
            copyResults(outcome->folder, folder);
        }
        post([this, figures, folder, format] {
            unwritten_ = figures;
            writeNextFigure(folder, format);
        });
    });
}

/// Each is laid out on the GUI thread, so they go one at a time.
void StudyRunner::writeNextFigure(const fs::path& folder, const std::string& format) {
    if (unwritten_.empty()) {
        is_exporting_ = false;
        emit exported(qs(folder.string()));
        return;
    }
    job_.start([this, print = Print(std::move(unwritten_.back())), folder,
                format](const std::stop_token& stop, const LatestJob::Post& post) {
        print.writeWithData(folder, format, stop);
        post([this, folder, format] { writeNextFigure(folder, format); });
    });
    unwritten_.pop_back();
}

void StudyRunner::stop() {
    if (!is_exporting_)
        return job_.stop();
    job_.cancel();
    emit failed(tr("The export was stopped before every file was written."));
}

void StudyRunner::clear() {
    stop();
    job_.cancel();
    setOutcome(nullptr);
}

void StudyRunner::setOutcome(std::shared_ptr<const Outcome> outcome) {
    outcome_ = std::move(outcome);
    emit outcomeChanged();
}

} // namespace lotka
