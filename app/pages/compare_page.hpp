#pragma once

#include "app/document/document.hpp"
#include "app/run/study_runner.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/text_table.hpp"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

namespace lotka {

/// Every variant and replication: a figure, and a table that says whether each difference is real.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    ComparePage(Document& document, StudyRunner& runner);

    void run();
    void chooseExportFolder();

    /// Whether the figure or the table is still being worked out.
    bool isBusy() const { return figure_job_.isBusy() || table_job_.isBusy(); }

signals:
    void aboutToRun();
    void noticed(const QString& message);
    void caseOpened(std::size_t case_index);

private:
    const Metric& chosenMetric() const;
    /// Whether the outcome is of the scenario and its files as they stand.
    bool isCurrent() const;
    void showOutcome();
    void showFigure();
    void showTable();
    void showStatus();

    Document& document_;
    StudyRunner& runner_;
    QSpinBox* replications_ = new QSpinBox;
    QPushButton* run_;
    QPushButton* export_;
    QComboBox* metric_;
    QComboBox* kind_;
    QLabel* status_;
    FigureView* view_ = new FigureView("comparison");
    TextTable* table_ = new TextTable("summary");
    std::size_t case_index_ = 0; ///< The row that figures of a part of the sweep are about.
    LatestJob figure_job_, table_job_;
};

} // namespace lotka
