#include "app/pages/compare/variant_list.hpp"

#include "app/document/structure.hpp"
#include "app/panels/add_menu.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QListWidget>

namespace lotka {
namespace {

/// What a reviewer would ask to see beside a policy of this role.
std::vector<std::string> baselinesFor(const Parameter& role) {
    std::vector<std::string> kinds;
    for (const char* kind :
         {"step", "target", "hpa", "static", "round-robin", "mct", "min-min", "threshold", "pack"})
        if (role.findKind(kind) && role.key != "router" && role.key != "placement")
            kinds.emplace_back(kind);
    return kinds;
}

} // namespace

VariantList::VariantList(Workbench& bench) : bench_(bench), list_(new QListWidget) {
    list_->setObjectName("variants");
    list_->setAccessibleName(tr("The variants that run. The first is the baseline."));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* menu = new QMenu(this);
    menu->setToolTipsVisible(true);
    column({list_, menuButton(tr("Add a variant"), "add a variant", menu)}, this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(menu); });
    connect(&bench.document, &Document::changed, this, &VariantList::refresh);
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        const bool is_wanted = item->checkState() == Qt::Checked;
        if (!is_wanted && bench_.session.design().variants.size() == 1) {
            shown_ = {};
            return refresh(); // One must stay.
        }
        bench_.document.edit(Path{"variants"} + static_cast<std::size_t>(list_->row(item)) +
                                 "enabled",
                             is_wanted ? Node() : Node::scalar("false"));
    });
    connect(list_, &QListWidget::itemActivated, this, [this](const QListWidgetItem* item) {
        emit bench_.partWanted(Path{"variants"} + static_cast<std::size_t>(list_->row(item)));
    });
}

void VariantList::refresh() {
    const Node& variants = bench_.document.tree()["variants"];
    if (std::exchange(shown_, variants) == variants)
        return;
    const QSignalBlocker quiet(list_);
    while (std::cmp_greater(list_->count(), variants.children.size()))
        delete list_->takeItem(list_->count() - 1);
    for (int i = 0; const Node& variant : variants.children) {
        QListWidgetItem* item = i < list_->count() ? list_->item(i) : new QListWidgetItem(list_);
        item->setText(qs(nameOfItem(variant, "variant", static_cast<std::size_t>(i++))));
        item->setToolTip(plainAsRich(qs(summaryOf("variants", variant))));
        item->setCheckState(lotka::isEnabled(variant) ? Qt::Checked : Qt::Unchecked);
    }
}

void VariantList::fillMenu(QMenu* menu) {
    menu->clear();
    qDeleteAll(menu->findChildren<QMenu*>());
    const Node& tree = bench_.document.tree();
    const Parameters& roles = builtInSchema().policies().fields;
    // Those of the role that the study is about.
    const Parameter& main = *findParameter(roles, mainRoleOf(tree));
    if (const std::vector<std::string> usual = baselinesFor(main);
        !usual.empty() && !isSwept(tree, main.key))
        menu->addAction(
                tr("The usual baselines: %1").arg(qs(joined(usual))), this,
                [this, role = main.key, usual] { addVariantsWith(bench_.document, role, usual); })
            ->setObjectName("usual baselines");
    offerLoadBalancers(*menu, bench_);
    menu->addSeparator();
    for (const Parameter& role : roles) {
        QMenu* kinds = menu->addMenu(tr("With another %1").arg(qs(role.key)));
        kinds->setToolTipsVisible(true);
        kinds->addAction(qs(role.help))->setEnabled(false);
        kinds->setEnabled(!isSwept(tree, role.key));
        const std::vector<std::string> used = kindsInUse(bench_.document, role.key);
        for (const Kind& kind : *role.kinds) {
            if (isUsersCode(kind.name))
                continue;
            QAction* action =
                kinds->addAction(qs(kind.name), this, [this, key = role.key, name = kind.name] {
                    addVariantsWith(bench_.document, key, {name});
                });
            action->setObjectName(qs(role.key + " " + kind.name));
            action->setToolTip(plainAsRich(qs(kind.help)));
            action->setEnabled(std::ranges::count(used, kind.name) == 0);
        }
    }
}

} // namespace lotka
