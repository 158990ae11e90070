#include "app/panels/story_panel.hpp"

#include "engine/figures/why/story.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QToolButton>

namespace lotka {

StoryPanel::StoryPanel(Workbench& bench, const std::function<void()>& closed)
    : session_(bench.session), text_(plainLabel()), waterfall_(new FigureView("waterfall")) {
    setObjectName("story");
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    waterfall_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QToolButton* close = iconButton("close", tr("Back to the settings"), "close story");
    QBoxLayout* layout = column({text_, waterfall_, nullptr}, this);
    layout->insertLayout(0, row({headingLabel(tr("Where its time went")), nullptr, close}));
    layout->setStretchFactor(waterfall_, 100);
    layout->setContentsMargins(10, 8, 10, 10);
    layout->setSpacing(8);
    connect(close, &QToolButton::clicked, this, closed);
    connect(&bench.document, &Document::replaced, this, closed);
    connect(&session_, &Session::runChanged, this, &StoryPanel::showStory);
    connect(&job_, &LatestJob::failed, text_, &QLabel::setText);
}

void StoryPanel::tell(std::size_t number) {
    number_ = number;
    session_.keepAccounts(true);
    showStory();
}

void StoryPanel::hideEvent(QHideEvent* event) {
    if (event->spontaneous())
        return;
    number_.reset();
    job_.cancel();
    session_.keepAccounts(false);
}

void StoryPanel::showStory() {
    job_.cancel();
    const std::shared_ptr<const LiveRun>& run = session_.run();
    if (!number_ || !run)
        return;
    if (*number_ >= run->results.times.size()) {
        waterfall_->hide();
        return text_->setText(run->isPartial() || run->results.times.empty()
                                  ? tr("The run is being made again, to keep its accounts.")
                                  : tr("This run does not have that cloudlet. Choose another."));
    }
    job_.start([this, run, number = *number_](const std::stop_token& /*stop*/,
                                              const LatestJob::Post& post) {
        post([this, story = storyOf(*run, number)] {
            text_->setText(qs(story.text));
            const auto rows = static_cast<int>(story.waterfall.y.categories.size());
            waterfall_->setMaximumHeight((9 + 2 * rows) * fontMetrics().height());
            waterfall_->setFigure(story.waterfall);
            waterfall_->show();
        });
    });
}

} // namespace lotka
