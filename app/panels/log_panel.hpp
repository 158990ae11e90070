#pragma once

#include "app/panels/cloudlet_panel.hpp"

#include <QStackedWidget>

class QToolButton;

namespace lotka {

/// The tables under the pages: problems, and the run's decisions, cloudlets and results by group.
/// It is folded away until one of its switches is pressed, or an error appears.
class LogPanel : public QStackedWidget {
    Q_OBJECT

public:
    explicit LogPanel(Workbench& bench);

    /// For the status bar.
    QWidget* switches() const { return switches_; }
    bool isBusy() const { return cloudlets_->isBusy(); }

signals:
    void problemChosen(const lotka::Problem& problem);

private:
    void unfold(QWidget* table);
    void showProblems();
    void unfoldForErrors();
    void showRun();
    void showDecisions(const std::shared_ptr<const LiveRun>& run);
    void showGroups(const std::shared_ptr<const LiveRun>& run);

    Session& session_;
    QWidget* switches_ = new QWidget;
    std::vector<QToolButton*> buttons_;
    bool is_open_for_errors_ = false;
    TextTable* problems_ = new TextTable("problems");
    TextTable* decisions_ = new TextTable("decisions");
    CloudletPanel* cloudlets_;
    TextTable* groups_ = new TextTable("groups");
};

} // namespace lotka
