#include "widgets/figure/figure_view.hpp"

#include "widgets/figure/export_dialog.hpp"
#include "widgets/figure/marks.hpp"
#include "widgets/qt_text.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QToolTip>

#include <utility>

namespace lotka {

FigureView::FigureView(const char* name, QWidget* parent)
    : QGraphicsView(parent), chart_(new Chart(this)) {
    setObjectName(name);
    setScene(chart_);
    setFrameShape(NoFrame);
    setAlignment(Qt::AlignLeft | Qt::AlignTop);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumSize(FigureView::minimumSizeHint());
    setInteractive(false);
    setAcceptDrops(false);
    viewport()->setMouseTracking(true);
}

void FigureView::setFigure(Figure figure) {
    figure_ = std::move(figure);
    setAccessibleName(qs(figure_.title));
    layOut();
}

void FigureView::layOut() {
    Figure shown = figure_;
    if (zoom_ && shown.is_timed)
        shown.x.range = zoom_;
    chart_->show(std::move(shown), Look::onScreen(palette(), font()), viewport()->size());
    showUntil(until_s_);
}

void FigureView::showUntil(double time_s) {
    until_s_ = time_s;
    chart_->showUntil(figure_.is_timed ? time_s : infinity);
}

void FigureView::setTimeCursor(std::optional<double> time_s) {
    if (std::exchange(cursor_s_, time_s) != time_s && figure_.is_timed)
        viewport()->update();
}

void FigureView::setTimeRange(std::optional<Range> range) {
    if (std::exchange(zoom_, range) != range && figure_.is_timed)
        layOut();
}

void FigureView::openExportDialog() {
    if (!figure_.isEmpty())
        (new ExportDialog(figure_, this))->open();
}

void FigureView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    layOut();
}

void FigureView::changeEvent(QEvent* event) {
    QGraphicsView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        layOut();
}

void FigureView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !frame().plot().contains(event->position()))
        return;
    if (const Target target =
            Marks(chart_->figure(), frame(), infinity).pick(event->position()).first) {
        emit picked(*target);
        return;
    }
    dragging_ = true;
    mouseMoveEvent(event);
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
    if (figure_.isEmpty())
        return;
    const QPointF position = event->position();
    const Point at{frame().x().valueAt(position.x()), frame().y().valueAt(position.y())};
    if (dragging_)
        emit dragged(at);
    if (figure_.is_timed) {
        const std::optional<double> time_s =
            frame().plot().contains(position) ? std::optional(at.x) : std::nullopt;
        setTimeCursor(time_s);
        emit hovered(time_s);
        return;
    }
    const auto [target, text] = Marks(chart_->figure(), frame(), infinity).pick(position);
    viewport()->setCursor(target ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(), text.isEmpty() ? text : plainAsRich(text),
                       this);
}

void FigureView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (std::exchange(dragging_, false))
        emit dropped();
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!figure_.is_timed)
        return mousePressEvent(event);
    setTimeRange(std::nullopt);
    emit zoomed(std::nullopt);
}

void FigureView::wheelEvent(QWheelEvent* event) {
    if (!figure_.is_timed || !figure_.x.range || figure_.isEmpty())
        return event->ignore();
    const Range whole = *figure_.x.range;
    const Range view = frame().x().range;
    const double pivot = std::clamp(frame().x().valueAt(event->position().x()), view.from, view.to);
    const double factor =
        std::max(std::pow(0.8, event->angleDelta().y() / 120.0), 1e-6 * whole.size() / view.size());
    const Range range{std::max(whole.from, pivot - (pivot - view.from) * factor),
                      std::min(whole.to, pivot + (view.to - pivot) * factor)};
    setTimeRange(range == whole ? std::nullopt : std::optional(range));
    emit zoomed(zoom_);
}

void FigureView::leaveEvent(QEvent* /*event*/) {
    setTimeCursor(std::nullopt);
    emit hovered(std::nullopt);
}

void FigureView::contextMenuEvent(QContextMenuEvent* event) {
    if (figure_.isEmpty())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Export…"), this, &FigureView::openExportDialog);
    menu->addAction(tr("Copy image"), this, &FigureView::copyImage);
    menu->addAction(tr("Copy data"), this, &FigureView::copyData);
    menu->popup(event->globalPos());
}

void FigureView::copyImage() {
    copying_.start([print = Print(figure_)](const std::stop_token& stop,
                                            const LatestJob::Post& post) {
        post([image = print.image(300, stop)] { QGuiApplication::clipboard()->setImage(image); });
    });
}

void FigureView::copyData() {
    copying_.start(
        [figure = figure_](const std::stop_token& /*stop*/, const LatestJob::Post& post) {
            post([text = qs(figureCsv(figure))] { QGuiApplication::clipboard()->setText(text); });
        });
}

QString FigureView::readout(double time_s) const {
    QStringList parts{qs("t = " + roundedText(time_s))};
    for (const Figure::Line& line : figure_.lines) {
        const auto after = std::ranges::upper_bound(line.points, time_s, {}, &Point::x);
        if (line.style == Figure::Line::Style::Series && after != line.points.begin() &&
            time_s <= until_s_)
            parts << qs((line.name.empty() ? figure_.y.title : line.name) + "  " +
                        roundedText(std::prev(after)->y));
    }
    return parts.join('\n');
}

void FigureView::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    if (!figure_.is_timed || figure_.isEmpty())
        return;
    const QRectF plot = frame().plot();
    const Look& look = frame().look();
    const double x = frame().x()(cursor_s_.value_or(until_s_));
    if (!(x >= plot.left() && x <= plot.right()))
        return;
    painter->setPen(look.colour(faint));
    painter->drawLine(QLineF(x, plot.top(), x, plot.bottom()));
    if (!cursor_s_)
        return;
    const QString text = readout(*cursor_s_);
    QRectF box({x + 6, plot.top() + 2}, QFontMetricsF(look.font).size(0, text) + QSizeF(10, 6));
    if (box.right() > plot.right())
        box.moveRight(x - 6);
    painter->setBrush(look.background);
    painter->drawRoundedRect(box, 3, 3);
    painter->setPen(look.text);
    painter->setFont(look.font);
    painter->drawText(box.adjusted(5, 3, 0, 0), Qt::AlignLeft, text);
}

} // namespace lotka
