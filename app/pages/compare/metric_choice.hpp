#pragma once

#include "engine/figures/study_data.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;

namespace lotka {

/// The metrics that Compare shows, and the limit that its cases must meet.
class MetricChoice : public QWidget {
    Q_OBJECT

public:
    MetricChoice();

    /// Lists the metrics that a study has, if there is one. Those that were ticked stay so.
    void offer(const StudyData* data);
    void forget();

    const std::vector<const Metric*>& chosen() const { return chosen_; }
    /// Keeps alive the recorded metrics that `chosen` points to.
    std::shared_ptr<const RecordedMetrics> owner() const { return recorded_; }
    /// "1%" is 0.01. It is an upper limit unless more of the metric is better.
    std::optional<Limit> limit() const;
    bool hasUnreadableLimit() const;

signals:
    void changed();

private:
    const Metric* limited() const;
    void keepRecordedByName(std::shared_ptr<const RecordedMetrics> recorded);
    void findOffered(const StudyData& data);
    void showRelation();

    QListWidget* list_;
    QComboBox* filter_;
    QLabel* relation_;
    QLineEdit* bound_;
    std::vector<const Metric*> offered_, chosen_;
    std::shared_ptr<const RecordedMetrics> recorded_;
};

} // namespace lotka
