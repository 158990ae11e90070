#include "app/panels/outline.hpp"

#include "app/document/structure.hpp"
#include "engine/policies/catalogue.hpp"
#include "engine/scenario/infrastructure.hpp"
#include "widgets/controls.hpp"
#include "widgets/form/form.hpp"
#include "widgets/qt_text.hpp"

#include <QMenu>
#include <QToolButton>

#include <utility>

namespace lotka {

Outline::Outline(Document& document) : document_(document) {
    tree_->setObjectName("outline");
    tree_->setHeaderHidden(true);
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->setIndentation(12);
    tree_->setRootIsDecorated(false);
    tree_->setItemsExpandable(false);
    tree_->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto* additions = new QMenu(this);
    for (std::string list; const Preset& preset : presets()) {
        if (std::exchange(list, preset.list) != preset.list) {
            additions->addSeparator();
            if (list == "workload")
                additions->addAction(tr("Workload: a trace from a file…"), this,
                                     &Outline::importWanted);
        }
        additions->addAction(preset.title, this, [this, &preset] { add(preset); })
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
    const auto menuButton = [](const QString& text, QMenu* menu) {
        auto* made = new QPushButton(text);
        made->setMenu(menu);
        return made;
    };
    QBoxLayout* buttons = row({menuButton(tr("Add"), additions), menuButton(tr("Item"), changes)});
    buttons->setContentsMargins(4, 0, 4, 4);
    column({tree_}, this)->addLayout(buttons);

    connect(tree_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item)
            select(
                entries_[static_cast<std::size_t>(std::ranges::find(items_, item) - items_.begin())]
                    .path);
    });
    connect(&document, &Document::changed, this, &Outline::refresh);
    connect(&document, &Document::replaced, this, [this] {
        const Node& policies = document_.tree()["policies"];
        selection_ = policies.has("scaler")      ? Path{"policies", "scaler"}
                     : policies.has("scheduler") ? Path{"policies", "scheduler"}
                                                 : Path();
    });
    refresh();
}

std::vector<Outline::Entry> Outline::entries() const {
    const Node& tree = document_.tree();
    std::vector<Entry> all{{{}, tr("Scenario"), 0}};
    const auto addItems = [&](const Path& list, const char* stem, int depth,
                              const auto& after_each) {
        for (std::size_t i = 0; tree.at(list).isList() && i < tree.at(list).children.size(); ++i) {
            all.push_back({list + i, qs(nameOfItem(tree.at(list + i), stem, i)), depth, true});
            after_each(list + i);
        }
    };
    const auto nothing = [](const Path&) {};
    const auto addList = [&](const char* key, const QString& title, const char* stem,
                             const auto& after_each) {
        all.push_back({{key}, title, 0});
        addItems({key}, stem, 1, after_each);
    };
    addList("datacenters", tr("Datacenters"), "datacenter",
            [&](const Path& datacenter) { addItems(datacenter + "hosts", "hosts", 2, nothing); });
    addList("vms", tr("VMs"), "vms", nothing);
    addList("workload", tr("Workload"), "source", nothing);
    all.push_back({{"policies"}, tr("Policies"), 0});
    for (const Parameter& role : policiesParameter().fields)
        all.push_back({{"policies", role.key}, labelOf(role), 1});
    addList("variants", tr("Variants"), "variant", nothing);
    all.push_back({{"sweep"}, tr("Sweep"), 0});
    return all;
}

void Outline::refresh() {
    if (std::vector<Entry> fresh = entries(); fresh != entries_) {
        const QSignalBlocker quiet(tree_);
        entries_ = std::move(fresh);
        tree_->clear();
        items_.clear();
        std::array<QTreeWidgetItem*, 4> parents{tree_->invisibleRootItem()};
        QFont bold = font();
        bold.setBold(true);
        for (const Entry& entry : entries_) {
            const auto depth = static_cast<std::size_t>(entry.depth);
            parents[depth + 1] =
                items_.emplace_back(new QTreeWidgetItem(parents[depth], {entry.text}));
            items_.back()->setFont(0, depth == 0 ? bold : font());
        }
        tree_->expandAll();
        markProblems(problems_);
    }
    select(selection_);
}

std::size_t Outline::holderOf(const Path& path) const {
    std::size_t holder = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i)
        if (startsWith(path, entries_[i].path))
            holder = i;
    return holder;
}

void Outline::select(const Path& path) {
    const std::size_t holder = holderOf(path);
    selection_ = entries_[holder].path;
    const QSignalBlocker quiet(tree_);
    tree_->setCurrentItem(items_[holder]);
    tree_->viewport()->update();
    for (QAction* action : item_actions_)
        action->setEnabled(entries_[holder].is_item);
    emit selectionChanged();
}

void Outline::markProblems(const Problems& problems) {
    problems_ = problems;
    for (QTreeWidgetItem* item : items_)
        item->setData(0, Qt::ForegroundRole, {});
    for (const Problem& problem : problems_)
        if (problem.severity == Severity::Error && !problem.path.empty())
            items_[holderOf(problem.path)]->setForeground(0, error_colour);
}

void Outline::add(const Preset& preset) {
    if (preset.list != "hosts")
        return select(addItem(document_, {preset.list}, preset.item));
    const std::size_t datacenters = document_.tree()["datacenters"].children.size();
    if (datacenters == 0)
        return select(addItem(document_, {"datacenters"},
                              Node::map({{"name", Node::scalar("datacenter")},
                                         {"hosts", Node::list({preset.item})}})) +
                      "hosts" + "0");
    const bool in_datacenter = selection_.size() >= 2 && selection_[0] == "datacenters";
    select(addItem(
        document_,
        {"datacenters", in_datacenter ? selection_[1] : std::to_string(datacenters - 1), "hosts"},
        preset.item));
}

void Outline::remove() {
    if (const std::vector<std::string> dropped = removeItem(document_, Path(selection_));
        !dropped.empty())
        emit noticed(tr("The variants and the sweep no longer set %1. Undo brings it all back.")
                         .arg(qs(joined(dropped))));
}

} // namespace lotka
