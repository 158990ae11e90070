#pragma once

#include "app/run/workbench.hpp"

#include <QWidget>

class QListWidget;
class QToolButton;

namespace lotka {

/// The settings tried, newest first, each with what changed and its headline metrics, the best in
/// bold. A click returns to one.
class HistoryPanel : public QWidget {
public:
    explicit HistoryPanel(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    const Document& document_;
    History& history_;
    QListWidget* list_;
    QToolButton* pin_;
};

} // namespace lotka
