#pragma once

#include "app/document/document.hpp"
#include "engine/io/paper/paper_files.hpp"
#include "widgets/latest_job.hpp"

#include <QElapsedTimer>

namespace lotka {

/// Writes the tables of `data` to a folder, with the figures and the style of `tree` in its
/// manifest.
void storeResults(const StudyData& data, const Node& tree, const std::filesystem::path& folder);

/// Runs a whole study or opens its folder, and exports it, all without holding up the window.
class StudyRunner : public QObject {
    Q_OBJECT

public:
    StudyRunner();

    /// Null until there are results.
    const std::shared_ptr<const StudyData>& data() const { return data_; }
    /// Whether the results are of the scenario and its files as they stand.
    bool isCurrent(const Document& document) const;
    bool isBusy() const { return job_.isBusy(); }
    /// How long it would take to redo the runs that are under way, or finished and not exported.
    double secondsAtStake() const;
    /// The user is asked before runs that took longer than this are lost.
    double patience_s = 10;
    /// A study that is expected to take less may start unasked.
    double quick_s = 3;

    void run(const Document& document);
    /// `document` holds the folder's manifest, or a scenario that may have given the results.
    void open(const std::filesystem::path& folder, const Document& document);
    /// Writes the results, and the figures and tables that `document` declares, or else every one.
    void exportAll(const std::filesystem::path& folder, const std::string& format,
                   const Document& document, const TuningFigure& tuning = {});
    /// The runs that have finished are kept.
    void stop();
    void clear();

signals:
    void busyChanged();
    void progressed(const lotka::Progress& progress);
    void dataChanged();
    /// It is done, or something went wrong.
    void noticed(const QString& message);
    void succeeded(const QString& message);

private:
    struct Export;

    /// The scenario that the results are of, and its files as they then were.
    struct Source {
        Node simulated;
        std::filesystem::path folder;
        Document::Stamps stamps;
    };

    static Source sourceOf(const Document& document);
    void take(std::shared_ptr<const StudyData> data, Source source, double seconds);
    void writeNextFigure(const std::shared_ptr<Export>& writing);

    std::shared_ptr<const StudyData> data_;
    Source source_;
    double unsaved_s_ = 0;
    QElapsedTimer running_; ///< Valid while a study runs.
    bool is_exporting_ = false;
    LatestJob job_;
};

} // namespace lotka
