#pragma once

#include "app/pages/tune/range_list.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;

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

    Node settings() const;
    void commit(const Node& settings, const QString& description);
    QSpinBox* addCount(const std::string& key, int step, const QString& description);
    void refresh();
    void showMetric(QComboBox* box, const std::string& name) const;
    void showLimits(const Node& settings);
    void addLimitRow(std::size_t index);
    void editGoal();
    /// Writes the limits as their rows have them, less the row `dropped`.
    void editLimits(std::optional<std::size_t> dropped = {});
    void addLimit();

    Workbench& bench_;
    QComboBox *direction_, *goal_;
    QWidget* limits_box_;
    RangeList* ranges_;
    std::map<std::string, QSpinBox*> counts_; ///< By their keys in `tune`.
    QLabel* problems_;
    std::vector<const Metric*> metrics_; ///< Those that the scenario's run has.
    std::vector<LimitRow> limits_;
    LatestJob job_;
};

} // namespace lotka
