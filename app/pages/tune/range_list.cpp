#include "app/pages/tune/range_list.hpp"

#include "app/pages/tune/number_rows.hpp"
#include "widgets/controls.hpp"
#include "widgets/picker.hpp"
#include "widgets/qt_text.hpp"

#include <QCheckBox>
#include <QToolButton>

namespace lotka {
namespace {

Node rangeOf(const tune::Knob& knob) {
    return Node::map({{"min", Node::scalar(knob.min)}, {"max", Node::scalar(knob.max)}});
}

} // namespace

RangeList::RangeList(Workbench& bench, std::function<void(const Node& vary)> edited)
    : bench_(bench), edited_(std::move(edited)) {
    QToolButton* other = iconButton("add", tr("Vary another number…"), "vary another");
    other->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(other, &QToolButton::clicked, this, [this, other] { offerOthers(other); });
    column({knobs_box_}, this)->insertWidget(0, other, 0, Qt::AlignLeft);
}

void RangeList::present(std::vector<tune::Offer> offers, Node vary) {
    vary_ = std::move(vary);
    const auto unlisted = std::ranges::stable_partition(offers, &tune::Offer::is_listed);
    others_.assign(unlisted.begin(), unlisted.end());
    offers.erase(unlisted.begin(), unlisted.end());
    const auto same = [](const tune::Offer& offer, const KnobRow& row) {
        return offer.knob.path == row.offer.knob.path && offer.title == row.offer.title &&
               offer.owner == row.offer.owner;
    };
    if (!std::ranges::equal(offers, knobs_, same)) {
        knobs_.clear();
        QGridLayout* grid = freshGrid(knobs_box_);
        for (const tune::Offer& offer : offers)
            addKnobRow(offer, *grid);
        chainTabs(parentWidget());
    }
    for (std::size_t i = 0; i < offers.size(); ++i)
        knobs_[i].offer = offers[i];
    showRanges();
}

void RangeList::finishTyping() {
    if (auto* field = qobject_cast<QLineEdit*>(focusWidget()); field && field->isModified())
        emit field->editingFinished();
}

void RangeList::showRanges() {
    for (const KnobRow& shown : knobs_) {
        const tune::Knob& knob = shown.offer.knob;
        const Node& entry = vary_[knob.path];
        shown.ticked->setChecked(vary_.children.empty() ? shown.offer.by_default
                                                        : !entry.isEmpty());
        const bool has_range = shown.offer.is_number && !entry.isList();
        for (QWidget* part : std::initializer_list<QWidget*>{shown.from, shown.to, shown.log}) {
            part->setVisible(has_range);
            part->setEnabled(shown.ticked->isChecked());
        }
        showUnlessTyping(shown.from, entry.has("min") ? entry.text("min") : exactText(knob.min));
        showUnlessTyping(shown.to, entry.has("max") ? entry.text("max") : exactText(knob.max));
        shown.log->setChecked(entry.children.empty() ? knob.is_log : isTrue(entry["log"]));
    }
}

void RangeList::addKnobRow(const tune::Offer& offer, QGridLayout& grid) {
    if (knobs_.empty()) {
        grid.addWidget(hintLabel(tr("From")), 0, 1);
        grid.addWidget(hintLabel(tr("To")), 0, 2);
    }
    if (knobs_.empty() || knobs_.back().offer.owner != offer.owner) {
        QLabel* owner = plainLabel(qs(offer.owner));
        owner->setFont(scaledFont(font(), 0.95, true));
        owner->setContentsMargins(0, knobs_.empty() ? 0 : 6, 0, 0);
        grid.addWidget(owner, grid.rowCount(), 0, 1, 4);
    }
    const QString path = qs(offer.knob.path), title = qs(offer.title);
    const std::size_t index = knobs_.size();
    const KnobRow& made = knobs_.emplace_back(
        KnobRow{offer, new QCheckBox(asMenuText(title)),
                numberField("from " + path, tr("%1 from").arg(title)),
                numberField("to " + path, tr("%1 to").arg(title)), new QToolButton});
    made.ticked->setObjectName("vary " + path);
    made.ticked->setAccessibleName(tr("Vary %1").arg(title));
    made.ticked->setToolTip(plainAsRich(qs(offer.help + "\n\n" + offer.knob.path).trimmed()));
    made.ticked->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    made.ticked->setMinimumHeight(made.from->sizeHint().height());
    made.log->setObjectName("log " + path);
    made.log->setText(tr("log"));
    made.log->setAccessibleName(tr("%1 on a logarithmic scale").arg(title));
    made.log->setToolTip(plainAsRich(made.log->accessibleName()));
    made.log->setCheckable(true);
    made.log->setAutoRaise(true);
    const int line = grid.rowCount();
    for (int place = 0; QWidget * part :
                        std::initializer_list<QWidget*>{made.ticked, made.from, made.to, made.log})
        grid.addWidget(part, line, place++);
    const auto editRange = [this, index] { editKnob(knobs_.at(index), true); };
    connect(made.ticked, &QCheckBox::clicked, this,
            [this, index] { editKnob(knobs_.at(index), false); });
    connect(made.log, &QToolButton::clicked, this, editRange);
    whenTyped(made.from, editRange);
    whenTyped(made.to, editRange);
}

void RangeList::offerOthers(QWidget* anchor) {
    std::vector<Choice> choices;
    for (const tune::Offer& offer : others_)
        choices.push_back({offer.knob.path, qs(offer.owner + ": " + offer.title), qs(offer.help)});
    Picker::open(anchor, choices, Picker::Mode::One,
                 [this, offers = others_](const std::string& path) {
                     for (const tune::Offer& offer : offers)
                         if (offer.knob.path == path)
                             setVarying(offer, offer.has_range ? Node::map() : rangeOf(offer.knob));
                 });
}

void RangeList::editKnob(const KnobRow& row, bool is_range) {
    Node entry = !row.ticked->isChecked() ? Node()
                 : row.offer.has_range    ? Node::map()
                                          : rangeOf(row.offer.knob);
    if (is_range)
        entry = Node::map({{"min", typedValue(row.from)},
                           {"max", typedValue(row.to)},
                           {"log", row.log->isChecked() ? Node::scalar("true") : Node()}});
    setVarying(tune::Offer(row.offer), entry);
}

void RangeList::setVarying(const tune::Offer& offer, const Node& entry) {
    Node vary = vary_;
    if (vary.children.empty())
        for (const KnobRow& each : knobs_)
            if (each.offer.by_default)
                vary.set({each.offer.knob.path}, Node::map());
    vary.set({offer.knob.path}, entry);
    if (vary.children.empty() &&
        (offer.by_default ||
         std::ranges::none_of(knobs_, [](const KnobRow& each) { return each.offer.by_default; }))) {
        emit bench_.noticed(tr("Something must vary. Tick another setting first."));
        return showRanges();
    }
    vary_ = vary.children.empty() ? Node() : vary;
    edited_(Node(vary_));
}

} // namespace lotka
