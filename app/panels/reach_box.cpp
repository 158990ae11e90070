#include "app/panels/reach_box.hpp"

#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {
namespace {

using Names = std::vector<std::string>;

/// Up to three by name, and more by their number.
QString inBrief(const Names& variants) {
    return qs(variants.size() <= 3 ? joined(variants) : counted(variants.size(), "variant"));
}

Names allBut(Names variants, const Names& unwanted) {
    std::erase_if(variants,
                  [&](const std::string& name) { return std::ranges::count(unwanted, name) > 0; });
    return variants;
}

} // namespace

ReachBox::ReachBox(Session& session)
    : session_(session), choice_(comboBox("reach", tr("The variants that an edit reaches"))) {
    QLabel* lead = hintLabel(tr("Edits reach"));
    lead->setWordWrap(false);
    QBoxLayout* layout = row({lead, choice_}, this);
    layout->setContentsMargins(12, 4, 8, 2);
    layout->setStretch(1, 1);
    connect(choice_, &QComboBox::activated, this, [this](int index) {
        if (index > 0)
            session_.chooseVariant(static_cast<std::size_t>(index - 1));
        session_.setEditsOneVariant(index > 0);
    });
}

void ReachBox::present(const std::optional<Path>& part) {
    const Names& variants = session_.design().variants;
    setVisible(part && variants.size() > 1);
    if (isHidden())
        return;
    const Names reached = session_.reachOf(*part);
    constexpr std::size_t most_letters = 16; // More would be cut. The tip has every name.
    const QString usual =
        reached.size() == variants.size() ? tr("All %1 variants").arg(variants.size())
        : joined(reached).size() > most_letters
            ? tr("%1 of %2 variants").arg(reached.size()).arg(variants.size())
            : tr("%1 of %2: %3").arg(reached.size()).arg(variants.size()).arg(qs(joined(reached)));
    Names choices{usual.toStdString()};
    for (const std::string& variant : variants)
        choices.push_back(tr("Only %1").arg(qs(variant)).toStdString());
    setItems(choice_, choices, session_.editsOneVariant() ? session_.variant() + 1 : 0);
    choice_->setToolTip(plainAsRich(
        session_.editsOneVariant()
            ? tr("Edits change this variant and no other, until you select something else.")
            : tr("Edits change the variants that share this part: %1. Choose one to change it "
                 "alone.")
                  .arg(qs(joined(reached)))));
}

QString ReachBox::noteOn(const Session& session, const Path& setting, const Path& part) {
    if (session.design().variants.size() < 2 || session.editsOneVariant())
        return {};
    const Names usual = session.reachOf(part);
    const Names reached = session.reachOf(setting);
    if (const Names further = allBut(reached, usual); !further.empty())
        return tr("Edits also reach %1.").arg(inBrief(further));
    const Names skipped = allBut(usual, reached);
    if (skipped.empty())
        return {};
    if (reached.size() < skipped.size())
        return tr("Edits reach only %1: the others differ here.").arg(inBrief(reached));
    return (skipped.size() == 1 ? tr("Edits skip %1, which differs here.")
                                : tr("Edits skip %1, which differ here."))
        .arg(inBrief(skipped));
}

} // namespace lotka
