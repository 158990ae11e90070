#include "app/pages/policy_picker.hpp"

#include "app/document/structure.hpp"
#include "engine/policies/catalogue.hpp"
#include "engine/scenario/infrastructure.hpp"
#include "engine/study/design.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <set>
#include <utility>

namespace lotka {

PolicyPicker::PolicyPicker(Document& document)
    : document_(document), role_(comboBox("role", tr("The role of the policies to compare"))) {
    list_->setObjectName("policies");
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance("weighted-round-robin") + 50);
    setItems(role_, keysOf(policiesParameter().fields), 2);
    column({role_, list_}, this);
    connect(role_, &QComboBox::currentIndexChanged, this, &PolicyPicker::refresh);
    connect(&document, &Document::changed, this, &PolicyPicker::refresh);
    connect(&document, &Document::replaced, this, [this] {
        // Start on the role that the variants differ in, or else on one that is in use.
        role_->setCurrentText(document_.tree()["policies"].has("scaler") ? "scaler" : "scheduler");
        for (const Parameter& role : policiesParameter().fields)
            if (const auto kinds = kindsInUse(role.key);
                std::set(kinds.begin(), kinds.end()).size() > 1 && role.key != "placement")
                role_->setCurrentText(qs(role.key));
    });
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        toggle(item->text().toStdString(), item->checkState() == Qt::Checked);
    });
}

void PolicyPicker::showEvent(QShowEvent* /*event*/) {
    refresh();
}

std::vector<std::string> PolicyPicker::kindsInUse(const std::string& role) const {
    Problems ignored; // The session reports them.
    const Design design = designOf(document_.tree(), "", ignored);
    std::vector<std::string> kinds;
    for (std::size_t variant = 0; variant < design.variants.size(); ++variant) {
        const Node tree = treeOfCase(document_.tree(), design, design.caseOf(variant, 0),
                                     document_.origin(), ignored);
        kinds.push_back(lowercase(
            findParameter(policiesParameter().fields, role)->kindOf(tree["policies"][role])));
    }
    return kinds;
}

void PolicyPicker::refresh() {
    if (!isVisible())
        return;
    const std::string role = role_->currentText().toStdString();
    const std::vector<Kind>& kinds = *findParameter(policiesParameter().fields, role)->kinds;
    const std::vector<std::string> used = kindsInUse(role);
    const bool is_swept = isSwept(document_.tree(), role);
    const QSignalBlocker quiet(list_);
    list_->setEnabled(!is_swept);
    list_->setToolTip(is_swept ? tr("The sweep chooses this policy.") : "");
    while (std::cmp_greater(list_->count(), kinds.size()))
        delete list_->takeItem(list_->count() - 1);
    for (int i = 0; const Kind& kind : kinds) {
        QListWidgetItem* item = i < list_->count() ? list_->item(i) : new QListWidgetItem(list_);
        item->setText(qs(kind.name));
        item->setToolTip(plainAsRich(qs(kind.help)));
        item->setCheckState(std::ranges::count(used, kind.name) > 0 ? Qt::Checked : Qt::Unchecked);
        ++i;
    }
}

void PolicyPicker::toggle(const std::string& kind, bool wanted) {
    const std::string role = role_->currentText().toStdString();
    const std::vector<std::string> used = kindsInUse(role);
    if (!wanted && std::cmp_equal(std::ranges::count(used, kind), used.size()))
        return refresh(); // One must stay.
    document_.undoStack().beginMacro(tr("Compare %1").arg(qs(kind)));
    if (wanted && document_.tree()["variants"].children.empty()) {
        const std::filesystem::path script = document_.tree()["policies"][role].text("file");
        addItem(
            document_, {"variants"},
            Node::map({{"name", Node::scalar(script.empty() ? used[0] : script.stem().string())}}));
    }
    const Node plain =
        Node::map({{"name", Node::scalar(kind)},
                   {"set", Node::map({{"policies." + role + ".kind", Node::scalar(kind)}})}});
    if (wanted)
        addItem(document_, {"variants"}, plain);
    std::vector<std::string> lost; // what ticking it again would not bring back
    for (std::size_t variant = used.size(); !wanted && variant-- > 0;) {
        if (used[variant] != kind)
            continue;
        if (const Node& item = document_.tree()["variants"].children[variant]; item != plain)
            lost.push_back(inQuotes(nameOfItem(item, "variant", variant)));
        removeItem(document_, Path{"variants"} + variant);
    }
    document_.undoStack().endMacro();
    if (!lost.empty())
        emit noticed(
            tr("Removed %1 from the variants. Undo brings back the name, settings and place.")
                .arg(qs(joined(lost))));
}

} // namespace lotka
