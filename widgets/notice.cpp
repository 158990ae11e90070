#include "widgets/notice.hpp"

#include "widgets/controls.hpp"

#include <QEvent>
#include <QToolButton>

namespace lotka {

Notice::Notice(QWidget* parent) : QWidget(parent), text_(plainLabel()) {
    setObjectName("notice");
    QToolButton* close = iconButton("close", tr("Dismiss"), "dismiss notice");
    QBoxLayout* layout = row({text_, close}, this);
    layout->setStretch(0, 1);
    layout->setContentsMargins(14, 6, 6, 6);
    leave_.setSingleShot(true);
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(&leave_, &QTimer::timeout, this, &QWidget::hide);
    parent->installEventFilter(this);
    hide();
}

void Notice::warn(const QString& message) {
    leave_.stop();
    present(message, warning_colour);
}

void Notice::confirm(const QString& message) {
    leave_.start(4000 + 40 * static_cast<int>(message.size()));
    present(message, good_colour);
}

void Notice::present(const QString& message, const QColor& colour) {
    text_->setText(message);
    colour_ = colour;
    place();
    show();
    raise();
    update();
}

void Notice::place() {
    const QSize room = parentWidget()->size();
    const int width =
        std::min({fontMetrics().horizontalAdvance(text_->text()) + 70, room.width() - 24, 720});
    const int height = std::max(heightForWidth(width), 36);
    setGeometry((room.width() - width) / 2, room.height() - height - 64, width, height);
}

bool Notice::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize)
        place();
    return false;
}

void Notice::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintRounded(painter, rect(), mixed(shade(0), colour_, 0.16), colour_, 8);
}

} // namespace lotka
