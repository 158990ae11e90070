#pragma once

#include "app/run/workbench.hpp"
#include "engine/figures/system/system_facts.hpp"

#include <QWidget>

class QCheckBox;
class QLabel;
class QPushButton;
class QTableWidget;
class QToolButton;

namespace lotka {

class Palette;
class RegionMap;

/// The scenario's network: its map, with its latencies as a table that unfolds below it.
class RegionsPanel : public QWidget {
    Q_OBJECT

public:
    RegionsPanel(Workbench& bench, Palette& palette);

    void present(std::shared_ptr<const SystemFacts> facts);
    /// Draws the scenario as it is now, with the facts that it has.
    void refresh();

private:
    void showDetails(bool are_shown);
    void fillTable();
    void setLatency(int from, int to);
    void renameRegion(int region);
    /// Variants that have other regions than the shown one are left as they are.
    void changeRegions(const std::function<Node(const Node&)>& changed, const QString& description);
    std::size_t currentRegion() const;

    Workbench& bench_;
    Network network_;
    std::shared_ptr<const SystemFacts> facts_ = std::make_shared<const SystemFacts>();
    RegionMap* map_;
    QTableWidget* table_;
    QCheckBox* both_ways_;
    QLabel* reach_;
    QLabel* error_;
    QToolButton* unfold_;
    QWidget* details_ = new QWidget;
    QPushButton *add_, *rename_, *remove_, *drop_;
};

} // namespace lotka
