#include "widgets/figure/figure_view.hpp"

#include "engine/io/paper/figure_csv.hpp"
#include "widgets/controls.hpp"
#include "widgets/figure/marks.hpp"
#include "widgets/qt_text.hpp"

#include <QClipboard>
#include <QMenu>
#include <QMouseEvent>
#include <QToolButton>
#include <QToolTip>

#include <fmt/format.h>

namespace lotka {

FigureView::FigureView(const char* name, QWidget* parent)
    : QGraphicsView(parent), chart_(new Chart(this)), menu_(new QMenu(this)),
      menu_button_(iconButton("more", tr("Keep, export or copy this figure"), "figure menu")) {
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
    setFocusPolicy(Qt::NoFocus); // Its menu has all that the mouse can do.
    viewport()->setMouseTracking(true);
    menu_button_->setParent(this);
    menu_button_->setMenu(menu_);
    menu_button_->setPopupMode(QToolButton::InstantPopup);
    connect(menu_, &QMenu::aboutToShow, this, &FigureView::fillMenu);
    setFigure({});
}

void FigureView::setFigure(Figure figure, ExportDialog::Redraw redraw) {
    if (figure.name != figure_.name)
        hidden_.clear();
    figure_ = std::move(figure);
    redraw_ = std::move(redraw);
    setAccessibleName(figure_.title.empty() ? tr("Figure") : qs(figure_.title));
    menu_button_->setVisible(!figure_.isEmpty());
    layOut();
}

Figure FigureView::asShown(Figure figure) const {
    hideSeries(figure, hidden_);
    for (Figure& plot : figure.plots())
        if (zoom_ && plot.is_timed)
            plot.x.range = zoom_;
    return figure;
}

void FigureView::layOut() {
    Figure shown = asShown(figure_);
    if (!dragged_setting_.empty())
        shown.y.range = held_y_;
    Arrangement arranged(shown, Look::onScreen(palette(), scaledFont(font(), 0.95)),
                         viewport()->size(), &figure_, hidden_);
    chart_->show(std::move(shown), std::move(arranged), viewport()->size());
}

void FigureView::showUntil(double time_s) {
    until_s_ = time_s;
    chart_->showUntil(time_s);
}

void FigureView::setTimeCursor(std::optional<double> time_s) {
    if (std::exchange(cursor_s_, time_s) != time_s && figure_.plots()[0].is_timed)
        viewport()->update();
}

void FigureView::setTimeMark(std::optional<double> time_s) {
    if (std::exchange(mark_s_, time_s) != time_s)
        viewport()->update();
}

void FigureView::setTimeRange(std::optional<Range> range) {
    if (std::exchange(zoom_, range) != range && figure_.plots()[0].is_timed)
        layOut();
}

void FigureView::openExportDialog() {
    if (!figure_.isEmpty())
        (new ExportDialog(
             [this, figure = figure_, redraw = redraw_](const Paper& paper) {
                 return asShown(redraw ? redraw(paper) : figure);
             },
             this))
            ->open();
}

void FigureView::keep() {
    Node declaration = figure_.declaration;
    if (zoom_ && figure_.plots()[0].is_timed) {
        // To a thousandth of the range, which is as near as the eye chose it.
        const double step = std::pow(10, std::floor(std::log10(zoom_->size() / 1000)));
        for (const auto& [key, time_s] : {std::pair{"from", zoom_->from}, {"to", zoom_->to}})
            declaration.set({"x_axis", key},
                            Node::scalar(fmt::format("{:.12g}", std::round(time_s / step) * step)));
    }
    for (const std::string& name : hidden_) {
        Node& hidden = declaration.child("hide");
        hidden.shape = Node::Shape::List;
        hidden.children.push_back(
            Node::scalar(figure_.keys.contains(name) ? figure_.keys.at(name) : name));
    }
    if (auto* keeper = dynamic_cast<FigureKeeper*>(window()))
        keeper->keepFigure(declaration);
}

void FigureView::fillMenu() {
    menu_->clear();
    if (!figure_.declaration.isEmpty())
        menu_->addAction(tr("Keep as a figure"), this, &FigureView::keep)
            ->setObjectName("Keep as a figure");
    menu_->addAction(tr("Export…"), this, &FigureView::openExportDialog);
    menu_->addAction(tr("Copy image"), this, [this] {
        const Paper paper = ExportDialog::rememberedPaper();
        copying_.start([print = Print(asShown(redraw_ ? redraw_(paper) : figure_), paper)](
                           const std::stop_token& stop, const LatestJob::Post& post) {
            post([image = print.image(300, stop)] {
                QGuiApplication::clipboard()->setImage(image);
            });
        });
    });
    menu_->addAction(tr("Copy data"), this, [this] {
        copying_.start([figure = figure_](const std::stop_token& /*stop*/,
                                          const LatestJob::Post& post) {
            post([text = qs(figureCsv(figure))] { QGuiApplication::clipboard()->setText(text); });
        });
    });
    menu_->addSeparator();
    for (const std::string& name : arrangement().legend().names()) {
        QAction* action =
            menu_->addAction(asMenuText(qs(name)), this, [this, name] { toggle(name); });
        action->setCheckable(true);
        action->setChecked(std::ranges::count(hidden_, name) == 0);
    }
    if (!figure_.plots()[0].is_timed)
        return;
    menu_->addSeparator();
    menu_->addAction(tr("Zoom in"), this, [this] {
        zoom(0.5, until_s_ < infinity ? std::optional(until_s_) : std::nullopt);
    });
    menu_->addAction(tr("Show the whole run"), this, [this] { zoom(infinity, {}); })
        ->setEnabled(zoom_.has_value());
}

void FigureView::toggle(const std::string& series) {
    if (std::erase(hidden_, series) == 0)
        hidden_.push_back(series);
    layOut();
}

void FigureView::zoom(double factor, std::optional<double> pivot_s) {
    const Range whole = figure_.plots()[0].x.range.value_or(no_range);
    const Range view = frame().x().range;
    const double pivot =
        std::clamp(pivot_s.value_or(view.from + view.size() / 2), view.from, view.to);
    factor = std::clamp(factor, 1e-6 * whole.size() / view.size(), 1e9);
    const Range range{std::max(whole.from, pivot - (pivot - view.from) * factor),
                      std::min(whole.to, pivot + (view.to - pivot) * factor)};
    setTimeRange(range == whole || !(range.size() > 0) ? std::nullopt : std::optional(range));
    emit zoomed(zoom_);
}

void FigureView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    menu_button_->setGeometry({{width() - 27, 4}, QSize(23, 21)});
    layOut();
}

void FigureView::changeEvent(QEvent* event) {
    QGraphicsView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        layOut();
}

std::size_t FigureView::plotAt(QPointF position) const {
    const std::vector<Frame>& frames = arrangement().frames();
    const auto found = std::ranges::find_if(
        frames, [&](const Frame& frame) { return frame.plot().contains(position); });
    return found == frames.end() ? 0 : static_cast<std::size_t>(found - frames.begin());
}

std::string FigureView::settingAt(QPointF position) const {
    for (const Figure::Line& line : chart_->figure().lines)
        if (!line.setting.empty() && frame().plot().adjusted(0, -5, 0, 5).contains(position) &&
            std::abs(frame().y()(line.points[0].y) - position.y()) <= 5)
            return line.setting;
    return {};
}

void FigureView::mousePressEvent(QMouseEvent* event) {
    const QPointF position = event->position();
    const std::size_t i = plotAt(position);
    const Frame& under = arrangement().frames()[i];
    if (event->button() != Qt::LeftButton)
        return;
    if (const std::string series = arrangement().legend().nameAt(position); !series.empty())
        return toggle(series);
    pressed_at_ = position;
    dragged_setting_ = settingAt(position);
    held_y_ = under.y().range;
    if (!dragged_setting_.empty() || !under.plot().contains(position))
        return;
    if (const Target target =
            Marks(chart_->figure().plots()[i], under, infinity).pick(position).first) {
        emit picked(*target);
        return;
    }
    dragging_ = true;
    mouseMoveEvent(event);
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
    if (chart_->figure().isEmpty())
        return;
    const QPointF position = event->position();
    const std::size_t i = plotAt(position);
    const Frame& under = arrangement().frames()[i];
    const Point at{under.x().valueAt(position.x()), under.y().valueAt(position.y())};
    if (!dragged_setting_.empty()) {
        emit levelDragged(std::string(dragged_setting_),
                          std::clamp(at.y, held_y_.from, held_y_.to));
        return;
    }
    const bool is_timed = chart_->figure().plots()[i].is_timed;
    const auto [target, text] =
        is_timed ? std::pair<Target, QString>()
                 : Marks(chart_->figure().plots()[i], under, infinity).pick(position);
    viewport()->setCursor(!settingAt(position).empty() ? Qt::SizeVerCursor
                          : target || !arrangement().legend().nameAt(position).empty()
                              ? Qt::PointingHandCursor
                              : Qt::ArrowCursor);
    if (is_timed) {
        setTimeCursor(under.plot().contains(position) ? std::optional(at.x) : std::nullopt);
        emit hovered(cursor_s_);
    } else {
        QToolTip::showText(event->globalPosition().toPoint(),
                           text.isEmpty() ? text : plainAsRich(text), this);
    }
    if (dragging_)
        emit dragged(at);
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
    constexpr double reach = 4; // pixels
    if (const std::size_t i = plotAt(pressed_at_);
        dragging_ && chart_->figure().plots()[i].is_timed &&
        (event->position() - pressed_at_).manhattanLength() <= reach) {
        const Scale& times = arrangement().frames()[i].x();
        emit timeClicked(
            {times.valueAt(pressed_at_.x() - reach), times.valueAt(pressed_at_.x() + reach)});
    }
    const bool held_level = !std::exchange(dragged_setting_, {}).empty();
    if (held_level)
        layOut();
    if (std::exchange(dragging_, false) || held_level)
        emit dropped();
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (figure_.plots()[0].is_timed && zoom_ &&
        arrangement().legend().nameAt(event->position()).empty())
        zoom(infinity, {});
    else
        mousePressEvent(event);
}

void FigureView::wheelEvent(QWheelEvent* event) {
    if (!figure_.plots()[0].is_timed || chart_->figure().plots()[0].isEmpty())
        return event->ignore();
    zoom(std::pow(0.8, event->angleDelta().y() / 120.0),
         arrangement().frames()[plotAt(event->position())].x().valueAt(event->position().x()));
}

void FigureView::leaveEvent(QEvent* /*event*/) {
    setTimeCursor(std::nullopt);
    emit hovered(std::nullopt);
}

void FigureView::contextMenuEvent(QContextMenuEvent* event) {
    if (!figure_.isEmpty())
        menu_->popup(event->globalPos());
}

void FigureView::paintCursor(QPainter& painter, const Figure& plot, const Frame& frame) const {
    const QRectF room = frame.plot();
    const Look& look = frame.look();
    if (const double marked = frame.x()(mark_s_.value_or(absent));
        marked >= room.left() && marked <= room.right()) {
        painter.setPen(look.colour(ink));
        painter.drawLine(QLineF(marked, room.top(), marked, room.bottom()));
    }
    const double x = frame.x()(cursor_s_.value_or(until_s_));
    if (!(x >= room.left() && x <= room.right()))
        return;
    painter.setPen(look.colour(faint));
    painter.drawLine(QLineF(x, room.top(), x, room.bottom()));
    if (!cursor_s_)
        return;
    QStringList parts{qs("t = " + roundedText(*cursor_s_ * plot.x.factor))};
    for (const Figure::Line& line : plot.lines) {
        const auto after = std::ranges::upper_bound(line.points, *cursor_s_, {}, &Point::x);
        if (line.style == Figure::Line::Style::Series && after != line.points.begin() &&
            *cursor_s_ <= until_s_)
            parts << qs((line.name.empty() ? plot.y.title : line.name) + "  " +
                        roundedText(std::prev(after)->y * (line.on_y2 ? plot.y2 : plot.y).factor));
    }
    const QString text = parts.join('\n');
    QRectF box({x + 6, room.top() + 2}, QFontMetricsF(look.font).size(0, text) + QSizeF(12, 8));
    if (box.right() > room.right())
        box.moveRight(x - 6);
    paintRounded(painter, box.toRect(), look.background, shade(0.25));
    painter.setPen(look.text);
    painter.setFont(look.font);
    painter.drawText(box.adjusted(6, 4, 0, 0), Qt::AlignLeft, text);
}

void FigureView::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    for (std::size_t i = 0; const Figure& plot : chart_->figure().plots())
        if (const Frame& frame = arrangement().frames()[i++]; plot.is_timed && !plot.isEmpty())
            paintCursor(*painter, plot, frame);
    paintCardEdge(*painter, viewport()->rect());
}

QImage thumbnailOf(Figure figure, const Look& look, QSize size, double pixel_ratio) {
    figure.title.clear();
    figure.note.clear();
    for (Figure& plot : figure.plots()) {
        plot.title.clear();
        plot.labels.clear();
        plot.cells.scale.hidden = true;
        for (const Along along : {Along::X, Along::Y, Along::Y2, Along::Cells}) {
            axisOf(plot, along).hidden = true;
            axisOf(plot, along).title.clear();
        }
    }
    const Figure nameless;
    Arrangement arranged(figure, look, size, &nameless);
    Chart chart;
    chart.show(std::move(figure), std::move(arranged), size);
    QImage image(size * pixel_ratio, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixel_ratio);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    chart.render(&painter, QRectF({}, size), QRectF({}, size));
    return image;
}

} // namespace lotka
