#pragma once

#include "app/pages/tune/range_list.hpp"
#include "engine/tune/sensitivity/survey.hpp"
#include "widgets/figure/figure_view.hpp"

class QComboBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace lotka {

/// "Does it hold?": every variant in nearby worlds. Until the scenario has a `sensitivity` it
/// shows a proposal, which the first edit adopts.
class HoldView : public QWidget {
public:
    explicit HoldView(Workbench& bench);

    /// It takes the sweep at `point`, and judges `metrics` unless the scenario names others.
    void present(std::size_t point, std::vector<std::string> metrics, std::optional<Limit> limit);
    /// Runs, unless the last run was of the same question and the same input files.
    void runIfNew();
    void run();
    void stop() { job_.stop(); }
    bool isBusy() const { return job_.isBusy() || ranges_job_.isBusy() || export_job_.isBusy(); }
    /// As `Page::workAtStake`.
    QString workAtStake() const;

private:
    struct Answer {
        Study study;
        sensitivity::Survey survey;
    };

    QWidget* setupPanel();
    /// The scenario to survey, with `sensitivity` as far as it is known without a run.
    Node question() const;
    void edit(const char* key, const Node& value);
    void showRanges();
    void showAnswer();
    void showStatus();
    void exportFiles();
    void clear();

    Workbench& bench_;
    QComboBox* metric_;
    QLabel *verdict_, *caveats_, *status_;
    FigureView *matters_, *winners_;
    RangeList* ranges_;
    QSpinBox* runs_;
    QPushButton *run_, *export_;
    std::size_t point_ = 0;
    std::vector<std::string> metrics_;
    std::optional<Limit> limit_;
    Node shown_; ///< The `sensitivity` that the ranges show.
    Node asked_; ///< The question of the latest run.
    Document::Stamps stamps_;
    std::shared_ptr<const Answer> answer_;
    std::optional<std::size_t> knob_; ///< The one that was clicked.
    QString failure_;
    QElapsedTimer clock_;
    double unsaved_s_ = 0;
    LatestJob job_, ranges_job_, export_job_;
};

} // namespace lotka
