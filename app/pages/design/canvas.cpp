#include "app/pages/design/canvas.hpp"

#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QHelpEvent>
#include <QLineEdit>
#include <QToolTip>

namespace lotka {
namespace {

constexpr double least_zoom = 0.12, most_zoom = 3;
constexpr int canvas_margin = 12;

/// All that is known of a part, for its tip and for screen readers.
QString describe(const Diagram::Card& card) {
    QStringList lines = qs(
        std::vector{card.title + " " + card.count, card.detail, card.problem, card.facts.bottleneck,
                    card.facts.details.empty() ? card.facts.result : card.facts.details});
    lines.removeAll("");
    return lines.join('\n');
}

} // namespace

Canvas::Canvas() : typing_(new QLineEdit(this)) {
    setObjectName("canvas");
    setAccessibleName(tr("The system. Arrows select a part, and with Shift move it."));
    setAcceptDrops(true);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(320, 200);
    typing_->setObjectName("in place");
    typing_->setAccessibleName(tr("The part's name or count"));
    typing_->installEventFilter(this);
    typing_->hide();
}

void Canvas::present(Diagram diagram, const QString& note) {
    const bool is_same = std::ranges::equal(diagram.cards, diagram_.cards, {}, &Diagram::Card::path,
                                            &Diagram::Card::path);
    const Diagram::Box held =
        drag_ && drag_->kind == Drag::Kind::Move ? diagram_.cards[drag_->card].box : Diagram::Box();
    diagram_ = std::move(diagram);
    note_ = note;
    if (!is_same)
        drag_.reset();
    if (drag_ && drag_->kind == Drag::Kind::Move) // A run may end in the middle of a drag.
        diagram_.moveTo(drag_->card, held.x, held.y);
    if (fits_)
        fit();
    update();
}

void Canvas::select(const Path& path) {
    if (std::exchange(selection_, path) == path)
        return;
    if (const Diagram::Card* card = selected()) {
        setAccessibleDescription(describe(*card));
        if (!drag_)
            reveal(boxOf(path));
    }
    update();
}

DiagramPainter Canvas::painterOf() const {
    return {diagram_, Look::onScreen(palette(), font()), zoom_};
}

QTransform Canvas::view() const {
    return {zoom_, 0, 0, zoom_, shift_.x(), shift_.y()};
}

QRect Canvas::boxOf(const Path& path) const {
    const Diagram::Card* card = diagram_.find(path);
    return card ? view().mapRect(painterOf().boxOf(*card)).toRect() : QRect();
}

QRect Canvas::countBoxOf(const Path& path) const {
    const Diagram::Card* card = diagram_.find(path);
    return card ? view().mapRect(painterOf().countBoxOf(*card)).toRect() : QRect();
}

QRect Canvas::handleBox() const {
    const Diagram::Card* card = selected();
    using Kind = Diagram::Card::Kind;
    const auto count = [&](Kind kind) {
        return std::ranges::count(diagram_.cards, kind, &Diagram::Card::kind);
    };
    const bool has_choice = card && (card->kind == Kind::Vms ? count(Kind::Datacenter) > 1
                                     : card->kind == Kind::Service
                                         ? count(Kind::Service) > 1
                                         : card->kind == Kind::Source && count(Kind::Service) > 0);
    if (!has_choice)
        return {};
    const QRect box = boxOf(selection_);
    return {box.right() - 5, box.center().y() - 6, 13, 13};
}

QPointF Canvas::placeOf(QPointF position) const {
    return (position - shift_) / (zoom_ * painterOf().em());
}

/// The innermost, and of those that overlap the one painted last.
std::optional<std::size_t> Canvas::cardAt(QPointF position) const {
    const QPointF at = placeOf(position);
    std::optional<std::size_t> found;
    const auto areaOf = [&](std::size_t card) {
        return diagram_.cards[card].isFrame()
                   ? diagram_.cards[card].box.width * diagram_.cards[card].box.height
                   : 0;
    };
    for (std::size_t i = 0; i < diagram_.cards.size(); ++i)
        if (const auto& [x, y, width, height] = diagram_.cards[i].box;
            QRectF(x, y, width, height).contains(at) && (!found || areaOf(i) <= areaOf(*found)))
            found = i;
    return found;
}

Path Canvas::datacenterAt(QPointF position) const {
    for (const Diagram::Card& card : diagram_.cards)
        if (card.kind == Diagram::Card::Kind::Datacenter &&
            QRectF(card.box.x, card.box.y, card.box.width, card.box.height)
                .contains(placeOf(position)))
            return card.path;
    return {};
}

void Canvas::fit() {
    fits_ = true;
    const QRectF whole = painterOf().bounds();
    const QRectF room =
        rect().adjusted(canvas_margin, canvas_margin, -canvas_margin,
                        -canvas_margin - (note_.isEmpty() ? 0 : fontMetrics().height()));
    zoom_ = std::clamp(std::min(room.width() / whole.width(), room.height() / whole.height()),
                       least_zoom, 1.1);
    shift_ = room.center() - zoom_ * whole.center();
    update();
}

void Canvas::zoomAround(QPointF pivot, double factor) {
    endTyping(true);
    fits_ = false;
    factor = std::clamp(zoom_ * factor, least_zoom, most_zoom) / zoom_;
    zoom_ *= factor;
    shift_ = pivot - (pivot - shift_) * factor;
    update();
}

void Canvas::zoomBy(double factor) {
    zoomAround(selected() ? boxOf(selection_).center() : rect().center(), factor);
}

void Canvas::reveal(const QRect& box) {
    const QRect room =
        rect().adjusted(canvas_margin, canvas_margin, -canvas_margin, -canvas_margin);
    if (fits_ || box.width() > room.width() || box.height() > room.height())
        return;
    shift_ +=
        QPointF(std::max(0, room.left() - box.left()) + std::min(0, room.right() - box.right()),
                std::max(0, room.top() - box.top()) + std::min(0, room.bottom() - box.bottom()));
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
    if (fits_)
        fit();
}

bool Canvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<std::size_t> card = cardAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       handleBox().contains(help->pos())
                           ? (selected()->kind == Diagram::Card::Kind::Vms
                                  ? tr("Drag this to a datacenter, to keep these VMs there.")
                                  : tr("Drag this to a service, to call it."))
                       : card ? plainAsRich(describe(diagram_.cards[*card]))
                              : QString(),
                       this);
    return true;
}

void Canvas::paintDrag(QPainter& painter, const DiagramPainter& cards) const {
    if (!drag_ || !drag_->has_begun)
        return;
    if (drag_->kind == Drag::Kind::Connect) {
        painter.setPen(QPen(palette().color(QPalette::Link), 2, Qt::DashLine));
        painter.drawLine(drag_->from, drag_->at);
    } else if (drag_->kind == Drag::Kind::Carry) {
        painter.save();
        painter.setOpacity(0.85);
        painter.translate(drag_->at - drag_->from);
        painter.setTransform(view(), true);
        cards.paintCard(painter, diagram_.cards[drag_->card]);
        painter.restore();
    }
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    const DiagramPainter cards = painterOf();
    const QColor accent = palette().color(QPalette::Link);
    painter.setTransform(view());
    cards.paint(painter);
    painter.resetTransform();
    painter.setBrush(Qt::NoBrush);
    for (const auto& [path, style] :
         {std::pair(selection_, Qt::SolidLine), {target_, Qt::DashLine}}) {
        painter.setPen(QPen(accent, hasFocus() || style == Qt::DashLine ? 2.2 : 1.3, style));
        if (const QRectF box = boxOf(path); !box.isEmpty())
            painter.drawRoundedRect(box.adjusted(-1.5, -1.5, 1.5, 1.5), 7 * zoom_, 7 * zoom_);
    }
    painter.setTransform(view());
    cards.paintBottleneck(painter); // Again, over the selection's ring.
    painter.resetTransform();
    if (const QRect handle = handleBox(); !handle.isEmpty())
        paintRounded(painter, handle, accent, palette().color(QPalette::Base), 7);
    paintDrag(painter, cards);
    painter.setPen(hint_colour);
    painter.setFont(font());
    painter.drawText(rect().adjusted(60, 0, -60, -canvas_margin),
                     Qt::TextWordWrap | Qt::AlignHCenter |
                         (diagram_.cards.empty() ? Qt::AlignVCenter : Qt::AlignBottom),
                     note_);
    painter.setRenderHint(QPainter::Antialiasing, false);
    paintCardEdge(painter, rect());
}

} // namespace lotka
