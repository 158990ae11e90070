#pragma once

#include "app/document/document.hpp"
#include "engine/study/analysis.hpp"
#include "widgets/figure/figure.hpp"
#include "widgets/latest_job.hpp"

namespace lotka {

/// Runs a whole study or opens its folder, and exports it, all without holding up the window.
class StudyRunner : public QObject {
    Q_OBJECT

public:
    struct Outcome {
        explicit Outcome(StudyResults all) : results(std::move(all)), analysis(results) {}

        StudyResults results;
        Analysis analysis;
        Node tree;                    ///< The scenario that gave them.
        Document::Stamps stamps;      ///< Of its files, at that time.
        std::optional<Study> study;   ///< If it ran here,
        std::filesystem::path folder; ///< or else where it was read from.
    };

    StudyRunner();

    /// Null until there is one.
    const std::shared_ptr<const Outcome>& outcome() const { return outcome_; }
    bool isBusy() const { return job_.isBusy(); }

    void run(const Document& document);
    /// `document` holds the folder's manifest.
    void open(const std::filesystem::path& folder, const Document& document);
    /// Writes the tables, the manifest, and every figure in `format` with its data.
    void exportAll(const std::filesystem::path& folder, const std::string& format);
    /// The runs that have finished are kept.
    void stop();
    void clear();

signals:
    void busyChanged();
    void progressed(const lotka::Progress& progress);
    void outcomeChanged();
    void exported(const QString& folder);
    void failed(const QString& message);

private:
    void setOutcome(std::shared_ptr<const Outcome> outcome);
    void writeNextFigure(const std::filesystem::path& folder, const std::string& format);

    std::shared_ptr<const Outcome> outcome_;
    bool is_exporting_ = false;
    std::vector<Figure> unwritten_;
    LatestJob job_;
};

} // namespace lotka
