#include "app/pages/design/regions_panel.hpp"

#include "app/document/network_edits.hpp"
#include "app/pages/design/palette.hpp"
#include "app/pages/design/region_map.hpp"
#include "app/panels/reach_box.hpp"
#include "widgets/controls.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QCheckBox>
#include <QHeaderView>
#include <QInputDialog>
#include <QLineEdit>
#include <QTableWidget>
#include <QToolButton>

namespace lotka {
namespace {

bool isSymmetric(const Network& network) {
    for (std::size_t from = 0; from < network.regions.size(); ++from)
        for (std::size_t to = 0; to < from; ++to)
            if (network.latency_ms[from][to] != network.latency_ms[to][from])
                return false;
    return true;
}

} // namespace

RegionsPanel::RegionsPanel(Workbench& bench, Palette& palette)
    : bench_(bench), map_(new RegionMap), table_(new QTableWidget),
      both_ways_(new QCheckBox(tr("Same both ways"))), reach_(hintLabel()), error_(errorLabel()),
      unfold_(iconButton("unfold", tr("Latencies"), "show latencies")) {
    add_ = button(tr("Add region"), "add region",
                  [this] { changeRegions(withRegionAdded, tr("Add a region")); });
    rename_ = button(tr("Rename…"), "rename region",
                     [this] { renameRegion(static_cast<int>(currentRegion())); });
    remove_ = button(tr("Remove"), "remove region", [this] {
        changeRegions([this](const Node& tree) { return withRegionRemoved(tree, currentRegion()); },
                      tr("Remove a region"));
    });
    drop_ = button(tr("Remove network"), "remove network",
                   [this] { changeRegions(withoutNetwork, tr("Remove the network")); });
    rename_->setToolTip(tr("Renames the region of the current row."));
    remove_->setToolTip(
        tr("Removes the region of the current row. What is in it moves to the first."));
    both_ways_->setObjectName("both ways");
    both_ways_->setToolTip(tr("A latency that you enter also holds for the way back."));
    table_->setObjectName("latencies");
    table_->setAccessibleName(tr("Latencies in milliseconds, one way, from row to column"));
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setTabKeyNavigation(false);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setMinimumSectionSize(64);
    table_->horizontalHeader()->setTextElideMode(Qt::ElideRight);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignCenter);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);

    QBoxLayout* details = column({table_}, details_);
    details->insertLayout(
        0, row({hintLabel(tr("One way, in ms, from row to column")), nullptr, both_ways_}));
    details->addLayout(row({add_, rename_, remove_, nullptr}));
    unfold_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(unfold_, &QToolButton::clicked, this, [this] { showDetails(details_->isHidden()); });
    QBoxLayout* layout = column({map_, reach_, error_, details_}, this);
    layout->addLayout(row({unfold_, nullptr, drop_}));
    layout->setStretch(0, 1);
    layout->setSpacing(6);

    connect(map_, &RegionMap::chosen, &bench, &Workbench::partWanted);
    connect(map_, &RegionMap::moved, this, [this](const Path& item, const std::string& region) {
        bench_.session.edit(item + "region", Node::scalar(region));
        emit bench_.partWanted(item);
    });
    connect(map_, &RegionMap::dropped, this,
            [this, &palette](const std::string& list, const Site& site, QPoint position) {
                palette.offer(list, site, map_->mapToGlobal(position));
            });
    connect(&bench, &Workbench::partSelected, map_, &RegionMap::select);
    connect(table_, &QTableWidget::cellChanged, this, &RegionsPanel::setLatency);
    connect(table_, &QTableWidget::currentCellChanged, this, [this](int from, int to) {
        map_->showRoute(static_cast<std::size_t>(from), static_cast<std::size_t>(to));
    });
}

void RegionsPanel::present(std::shared_ptr<const SystemFacts> facts) {
    facts_ = std::move(facts);
    map_->present(bench_.session.caseTree(), *facts_);
}

void RegionsPanel::showDetails(bool are_shown) {
    details_->setVisible(are_shown);
    unfold_->setIcon(iconNamed(are_shown ? "fold" : "unfold"));
}

void RegionsPanel::refresh() {
    const Node& tree = bench_.session.caseTree();
    Network network = networkIn(tree["network"]);
    if (network.regions != network_.regions || !isSymmetric(network))
        both_ways_->setChecked(isSymmetric(network));
    if (network.regions != network_.regions) // The world's latencies are seldom changed.
        showDetails(!network.is_world);
    network_ = std::move(network);
    map_->present(tree, *facts_);
    fillTable();
    for (QPushButton* control : {add_, rename_, remove_})
        control->setVisible(!network_.is_world);
    rename_->setEnabled(!network_.regions.empty());
    remove_->setEnabled(network_.regions.size() > 1);
    showText(reach_, ReachBox::noteOn(bench_.session, {"network"}, {}));
    const Problems& problems = bench_.session.problems();
    const auto problem = std::ranges::find_if(
        problems, [](const Problem& one) { return startsWith(one.path, {"network"}); });
    showText(error_,
             problem == problems.end() || !tree.has("vms") ? QString() : qs(problem->message));
}

void RegionsPanel::fillTable() {
    const QSignalBlocker blocker(table_);
    const auto size = static_cast<int>(network_.regions.size());
    QStringList names;
    for (const std::string& name : network_.regions)
        names.push_back(qs(name));
    table_->setRowCount(size);
    table_->setColumnCount(size);
    table_->setHorizontalHeaderLabels(names);
    table_->setVerticalHeaderLabels(names);
    for (int from = 0; from < size; ++from) {
        for (int to = 0; to < size; ++to) {
            if (!table_->item(from, to))
                table_->setItem(from, to, new QTableWidgetItem);
            table_->item(from, to)->setText(qs(exactText(network_.latency_ms[from][to])));
            table_->item(from, to)->setTextAlignment(Qt::AlignCenter);
        }
    }
    table_->setFixedHeight(table_->horizontalHeader()->sizeHint().height() +
                           2 * table_->frameWidth() +
                           std::min(size, 6) * table_->verticalHeader()->defaultSectionSize());
}

void RegionsPanel::setLatency(int from, int to) {
    const std::string text = table_->item(from, to)->text().trimmed().toStdString();
    const double latency_ms = parseNumber(text).value_or(-1);
    if (latency_ms < 0 || latency_ms > limits::magnitude) {
        fillTable();
        return showText(
            error_,
            tr("%1 is no latency; give a number of ms, 0 or more.").arg(qs(inQuotes(text))));
    }
    Network network = network_;
    network.latency_ms[from][to] = latency_ms;
    if (both_ways_->isChecked())
        network.latency_ms[to][from] = latency_ms;
    bench_.session.edit({"network"}, settingOf(network));
}

std::size_t RegionsPanel::currentRegion() const {
    return table_->currentRow() < 0 ? network_.regions.size() - 1 : table_->currentRow();
}

void RegionsPanel::renameRegion(int region) {
    const std::string before = network_.regions.at(region);
    const std::string name = QInputDialog::getText(this, tr("Rename a region"), tr("Name"),
                                                   QLineEdit::Normal, qs(before))
                                 .trimmed()
                                 .toStdString();
    if (name.empty() || name == before)
        return;
    if (lowercase(name) != lowercase(before) &&
        std::ranges::count(network_.regions, lowercase(name), lowercase) > 0)
        return showText(
            error_,
            tr("There is a region %1 already; choose another name.").arg(qs(inQuotes(name))));
    changeRegions([&](const Node& tree) { return withRegionRenamed(tree, region, name); },
                  tr("Rename a region"));
}

void RegionsPanel::changeRegions(const std::function<Node(const Node&)>& changed,
                                 const QString& description) {
    bench_.document.change(
        [&](Node& tree) {
            if (networkIn(tree["network"]).regions == network_.regions)
                tree = changed(tree);
        },
        description);
}

} // namespace lotka
