#pragma once

#include "app/run/workbench.hpp"

#include <QMenu>
#include <QWidget>

class QListWidget;

namespace lotka {

/// The variants, each ticked if it runs, with a menu that adds one for any policy.
class VariantList : public QWidget {
public:
    explicit VariantList(Workbench& bench);

private:
    void refresh();
    void fillMenu(QMenu* menu);

    Workbench& bench_;
    QListWidget* list_;
    Node shown_;
};

} // namespace lotka
