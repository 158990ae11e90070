#include "app/panels/outline.hpp"

#include "app/document/structure.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"
#include "widgets/controls.hpp"
#include "widgets/detail_delegate.hpp"
#include "widgets/form/form.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QMenu>
#include <QToolButton>

#include <utility>

namespace lotka {

Outline::Outline(Workbench& bench) : bench_(bench), document_(bench.document) {
    tree_->setObjectName("outline");
    tree_->setHeaderHidden(true);
    tree_->setAccessibleName(tr("The parts of the scenario"));
    new DetailDelegate(tree_, 1);
    tree_->setIndentation(0);
    tree_->setIconSize({15, 15});
    tree_->setRootIsDecorated(false);
    tree_->setItemsExpandable(false);
    tree_->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto* additions = new QMenu(this);
    for (std::string list; const Preset& preset : presets()) {
        if (std::exchange(list, preset.list) != preset.list) {
            additions->addSeparator();
            if (list == "workload")
                additions->addAction(tr("Workload: a trace from a file…"), &bench,
                                     &Workbench::importWanted);
        }
        additions
            ->addAction(
                preset.title, this,
                [this, &preset] {
                    const bool in_datacenter = preset.list == "hosts" && selection_.size() >= 2 &&
                                               selection_[0] == "datacenters";
                    select(addPreset(document_, preset,
                                     in_datacenter ? Path{selection_[0], selection_[1]} : Path()));
                })
            ->setObjectName(preset.title);
    }
    const auto command = [this](const QString& text, const QKeySequence& keys,
                                const std::function<void()>& action) {
        QAction* made = tree_->addAction(text, keys, this, action);
        made->setObjectName(text);
        made->setShortcutContext(Qt::WidgetShortcut);
        item_actions_.push_back(made);
    };
    command(tr("Duplicate"), Qt::CTRL | Qt::Key_D,
            [this] { select(duplicateItem(document_, Path(selection_))); });
    command(tr("Delete"), QKeySequence::Delete, [this] { remove(); });
    command(tr("Move up"), Qt::ALT | Qt::Key_Up,
            [this] { select(moveItem(document_, Path(selection_), -1)); });
    command(tr("Move down"), Qt::ALT | Qt::Key_Down,
            [this] { select(moveItem(document_, Path(selection_), 1)); });
    auto* changes = new QMenu(this);
    changes->addActions(tree_->actions());
    QToolButton* more =
        iconButton("more", tr("Duplicate, delete or move the selected part"), "item menu");
    more->setMenu(changes);
    more->setPopupMode(QToolButton::InstantPopup);
    QBoxLayout* buttons = row({menuButton(tr("Add"), "add a part", additions), nullptr, more});
    buttons->setContentsMargins(8, 0, 6, 6);
    QBoxLayout* layout = column({tree_}, this);
    layout->addLayout(buttons);
    layout->setContentsMargins(0, 6, 0, 0);

    connect(tree_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (!item)
            return;
        select(Path(
            entries_[static_cast<std::size_t>(std::ranges::find(items_, item) - items_.begin())]
                .path));
        emit chosen();
        const std::vector<std::size_t>& enabled = bench_.session.design().items;
        if (selection_.size() == 2 && selection_[0] == "variants")
            if (const auto variant = std::ranges::find(enabled, std::stoul(selection_[1]));
                variant != enabled.end())
                bench_.session.chooseVariant(static_cast<std::size_t>(variant - enabled.begin()));
    });
    connect(&bench.session, &Session::caseChanged, this, &Outline::refresh);
    connect(&bench.session, &Session::problemsChanged, this, &Outline::markProblems);
    connect(&document_, &Document::replaced, this, [this] {
        selection_ = document_.tree().has("policies")
                         ? Path{"policies", mainRoleOf(document_.tree())}
                         : Path();
    });
    refresh();
}

std::vector<Outline::Entry> Outline::entries() const {
    const Node& tree = document_.tree();
    const Node& seen = bench_.session.caseTree();
    std::vector<Entry> all{{{}, tr("Scenario"), 0, "scenario"}};
    const std::function<void(const Path&, const char*)> addItems = [&](const Path& list,
                                                                       const char* stem) {
        const Node& items = (list[0] == "variants" ? tree : seen).at(list);
        for (std::size_t i = 0; items.isList() && i < items.children.size(); ++i) {
            const Node& item = items.children[i];
            all.push_back({list + i, qs(nameOfItem(item, stem, i)), 1, iconOfList(list.back()),
                           qs(summaryOf(list.back(), item)),
                           list[0] == "variants" && !lotka::isEnabled(item), true});
            if (list.back() == "datacenters")
                addItems(list + i + "hosts", "hosts");
        }
    };
    addItems({"datacenters"}, "datacenter");
    addItems({"vms"}, "vms");
    addItems({"workload"}, "source");
    all.push_back({{"policies"}, tr("Policies"), 0});
    // The roles that are in use come first.
    for (const bool in_use : {true, false})
        for (const Parameter& role : builtInSchema().policies().fields)
            if (const std::string kind = role.kindOf(seen["policies"][role.key]);
                (role.kindOf(tree["policies"][role.key]) != "none") == in_use)
                all.push_back({{"policies", role.key},
                               labelOf(role),
                               1,
                               "policy",
                               kind == "none" ? "" : qs(kind),
                               kind == "none"});
    all.push_back({{"variants"}, tr("Study"), 0});
    addItems({"variants"}, "variant");
    const Design& design = bench_.session.design();
    all.push_back({{"sweep"},
                   tr("Sweep"),
                   1,
                   "sweep",
                   design.axes.empty() ? "" : qs(counted(design.points(), "point")),
                   design.axes.empty()});
    return all;
}

void Outline::refresh() {
    if (std::vector<Entry> fresh = entries(); fresh != entries_) {
        const QSignalBlocker quiet(tree_);
        entries_ = std::move(fresh);
        while (items_.size() > entries_.size()) {
            delete items_.back();
            items_.pop_back();
        }
        for (std::size_t i = 0; const Entry& entry : entries_) {
            QTreeWidgetItem* item = i++ < items_.size()
                                        ? items_[i - 1]
                                        : items_.emplace_back(new QTreeWidgetItem(tree_));
            item->setText(0, entry.text);
            item->setData(0, Qt::DecorationRole,
                          entry.depth == 0 ? QVariant() : QVariant(iconNamed(entry.icon)));
            item->setData(0, DetailDelegate::Details, QStringList{entry.summary});
            item->setData(0, DetailDelegate::IsQuiet, entry.is_quiet);
            item->setFont(0, scaledFont(font(), 1, entry.depth == 0));
            item->setToolTip(
                0, entry.summary.isEmpty() ? "" : plainAsRich(entry.text + ": " + entry.summary));
        }
        markProblems();
    }
    select(selection_);
}

std::size_t Outline::holderOf(const Path& path) const {
    std::size_t holder = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i)
        if (startsWith(path, entries_[i].path) &&
            entries_[i].path.size() >= entries_[holder].path.size())
            holder = i;
    return holder;
}

void Outline::select(const Path& path) {
    const std::size_t holder = holderOf(path);
    selection_ = entries_[holder].path;
    const QSignalBlocker quiet(tree_);
    tree_->setCurrentItem(items_[holder]);

    for (QAction* action : item_actions_)
        action->setEnabled(entries_[holder].is_item);
    emit selectionChanged();
}

void Outline::markProblems() {
    for (QTreeWidgetItem* item : items_)
        item->setData(0, Qt::ForegroundRole, {});
    for (const Problem& problem : bench_.session.problems())
        if (problem.severity == Severity::Error && holderOf(problem.path) > 0)
            items_[holderOf(problem.path)]->setForeground(0, error_colour);
}

void Outline::remove() {
    if (const std::vector<std::string> dropped = removeItem(document_, Path(selection_));
        !dropped.empty())
        emit bench_.noticed(
            tr("The variants and the sweep no longer set %1. Undo brings it all back.")
                .arg(qs(joined(dropped))));
}

} // namespace lotka
