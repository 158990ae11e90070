#pragma once

#include "app/run/workbench.hpp"
#include "engine/model/network.hpp"

#include <QWidget>

class QCheckBox;
class QLabel;
class QPushButton;
class QTableWidget;

namespace lotka {

class RegionMap;

/// The scenario's network: its map, above its latencies as a table.
class RegionsPanel : public QWidget {
    Q_OBJECT

public:
    explicit RegionsPanel(Workbench& bench);

    void refresh();
    /// A button whose menu gives the scenario a network.
    static QPushButton* makeAddButton(Document& document);

private:
    void fillTable();
    void setLatency(int from, int to);
    void renameRegion(int region);
    /// Variants that have other regions than the shown one are left as they are.
    void changeRegions(const std::function<Node(const Node&)>& changed, const QString& description);
    std::size_t currentRegion() const;

    Workbench& bench_;
    Network network_;
    RegionMap* map_;
    QTableWidget* table_;
    QCheckBox* both_ways_;
    QLabel* reach_;
    QLabel* error_;
    QPushButton *add_, *rename_, *remove_, *drop_;
};

} // namespace lotka
