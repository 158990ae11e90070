#pragma once

#include "app/run/workbench.hpp"
#include "engine/tune/offers.hpp"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QSpinBox;
class QToolButton;

namespace lotka {

/// The form for a scenario's `tune`: the goal, the limits, and what varies. Until the scenario has
/// one it shows a suggestion, which the first edit adopts.
class TuneSetup : public QWidget {
public:
    /// `footer` stays in view below the form.
    TuneSetup(Workbench& bench, QWidget* footer);

    /// Puts what is shown into the scenario, if it is not there.
    void adopt();
    bool isBusy() const { return job_.isBusy(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct LimitRow {
        QComboBox *metric, *side;
        QLineEdit* bound;
    };
    struct KnobRow {
        tune::Offer offer;
        QCheckBox* ticked;
        QLineEdit *from, *to;
        QToolButton* log;
    };

    Node settings() const;
    void commit(const Node& settings, const QString& description);
    QSpinBox* addCount(const std::string& key, int step, const QString& description);
    void refresh();
    void showMetric(QComboBox* box, const std::string& name) const;
    void showLimits(const Node& settings);
    void showKnobs(std::vector<tune::Offer> offers);
    void addLimitRow(std::size_t index);
    void addKnobRow(const tune::Offer& offer, QGridLayout& grid);
    void editGoal();
    /// Writes the limits as their rows have them, less the row `dropped`.
    void editLimits(std::optional<std::size_t> dropped = {});
    void addLimit();
    void editKnob(const KnobRow& row, bool is_range);
    /// An empty `entry` stops the setting from varying.
    void setVarying(const tune::Offer& offer, const Node& entry);
    void offerOthers(QWidget* anchor);

    Workbench& bench_;
    QComboBox *direction_, *goal_;
    QWidget *limits_box_, *knobs_box_;
    std::map<std::string, QSpinBox*> counts_; ///< By their keys in `tune`.
    QLabel* problems_;
    std::vector<const Metric*> metrics_; ///< Those that the scenario's run has.
    std::vector<LimitRow> limits_;
    std::vector<KnobRow> knobs_;
    std::vector<tune::Offer> others_; ///< The numbers that have no row.
    LatestJob job_;
};

} // namespace lotka
