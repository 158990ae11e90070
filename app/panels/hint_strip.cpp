#include "app/panels/hint_strip.hpp"

#include "app/document/examples.hpp"
#include "widgets/controls.hpp"

#include <QSettings>
#include <QToolButton>

namespace lotka {
namespace {

constexpr auto hints = std::to_array<std::pair<const char*, const char*>>(
    {{"edit", "On Live, drag α or γ, on the right, and watch the VMs follow the load."},
     {"history",
      "Each try is kept under History, on the left. Click an earlier one to go back to it."},
     {"overlay",
      "Above the plots, set Other variants to Overlaid, to see the baselines as you drag."},
     {"compare",
      "Open Compare. It runs every variant several times, and says which differences are real."},
     {"figure", "Choose Keep as a figure, there or in the ··· menu of any plot, to make it ready "
                "for a paper."},
     {"closed", "That is the whole loop. Start has templates for a study of your own, and F1 "
                "explains any setting."}});

} // namespace

HintStrip::HintStrip(Workbench& bench)
    : bench_(bench), count_(headingLabel()), text_(plainLabel()),
      done_(QSettings().value("hints/done").toStringList()) {
    setObjectName("hints");
    text_->setObjectName("hint");
    count_->setForegroundRole(QPalette::Link);
    count_->setFont(scaledFont(font(), 1, true));
    count_->setWordWrap(false);
    text_->setWordWrap(false); // A longer hint must not push the page down.
    text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* close = iconButton("close", tr("Hide the hints"), "hide hints");
    QBoxLayout* layout = row({count_, text_, close}, this);
    layout->setStretch(1, 1);
    layout->setContentsMargins(12, 2, 6, 2);
    layout->setSpacing(10);
    connect(close, &QToolButton::clicked, this, [this] { achieve("closed"); });
    connect(&bench, &Workbench::achieved, this, &HintStrip::achieve);
    connect(&bench.history, &History::changed, this, [this] {
        if (bench_.history.entries().size() > 1 && bench_.document.isModified())
            achieve("edit");
    });
    connect(&bench.document, &Document::replaced, this, &HintStrip::refresh);
    hide();
}

void HintStrip::restart() {
    done_.clear();
    QSettings().remove("hints/done");
    refresh();
}

void HintStrip::achieve(const QString& deed) {
    if (isHidden() || done_.contains(deed))
        return;
    done_ << deed;
    QSettings().setValue("hints/done", done_);
    refresh();
}

void HintStrip::refresh() {
    const auto* next =
        std::ranges::find_if(hints, [&](const auto& hint) { return !done_.contains(hint.first); });
    setVisible(!done_.contains("closed") &&
               bench_.document.origin().file.filename() == tour_example);
    if (next == hints.end())
        return;
    count_->setText(next + 1 == hints.end()
                        ? tr("Done")
                        : tr("%1 of %2").arg(next - hints.begin() + 1).arg(hints.size() - 1));
    text_->setText(tr(next->second));
}

void HintStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(rect(), palette().color(QPalette::Active, QPalette::Highlight));
}

} // namespace lotka
