#include "app/pages/compare/differences_view.hpp"

#include "engine/study/notes.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {
namespace {

/// Shows the first few lines after `heading`, and all of them in the tip.
void showDifferences(QLabel* label, const QString& heading, const std::vector<std::string>& lines) {
    constexpr qsizetype most_shown = 4;
    QStringList shown = qs(lines).mid(0, most_shown);
    if (const qsizetype rest = std::ssize(lines) - most_shown; rest > 0)
        shown << QObject::tr("and %1 more").arg(rest);
    showText(label, lines.empty() ? "" : heading + "  " + shown.join("  ·  "));
    label->setToolTip(plainAsRich(qs(lines).join('\n')));
}

} // namespace

DifferencesView::DifferencesView() {
    setObjectName("differences");
    others_->setObjectName("other differences");
    setTextColour(others_, warning_colour);
    column({policies_, others_, tuned_}, this)->setSpacing(2);
}

void DifferencesView::present(const Analysis* analysis) {
    const bool has_variants = analysis && analysis->design().variants.size() > 1;
    setVisible(has_variants);
    if (!has_variants)
        return;
    const DifferenceLines lines(*analysis);
    showDifferences(policies_, tr("Policies differ —"), lines.of_policies);
    showDifferences(others_, tr("Settings other than policies differ —"), lines.others);
    if (lines.of_policies.empty() && lines.others.empty())
        showText(policies_, tr("The variants have the same settings."));
    showText(tuned_, qs(tunedNote(*analysis)));
}

} // namespace lotka
