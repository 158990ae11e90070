#include "app/pages/design/canvas.hpp"

#include "app/pages/design/palette.hpp"
#include "widgets/qt_text.hpp"

#include <QApplication>
#include <QDropEvent>
#include <QLineEdit>

namespace lotka {
namespace {

using Card = Diagram::Card;

bool goesInDatacenters(const Card& card) {
    return card.kind == Card::Kind::Vms || card.kind == Card::Kind::Hosts;
}

/// To half an em, so that cards line up easily.
QPointF snapped(QPointF place) {
    return QPointF((2 * place).toPoint()) / 2;
}

} // namespace

void Canvas::mousePressEvent(QMouseEvent* event) {
    endTyping(true);
    const QPointF at = event->position();
    const bool is_on_handle =
        handleBox().adjusted(-3, -3, 3, 3).contains(at.toPoint()) && !handleBox().isEmpty();
    const std::optional<std::size_t> under =
        is_on_handle ? std::optional<std::size_t>(selected() - diagram_.cards.data()) : cardAt(at);
    if (!under || event->button() == Qt::MiddleButton) {
        drag_ = {Drag::Kind::Pan, 0, at, at, shift_};
        return;
    }
    const Path part = diagram_.cards[*under].path;
    if (event->button() == Qt::LeftButton) {
        const Card& card = diagram_.cards[*under];
        const Drag::Kind kind = is_on_handle                             ? Drag::Kind::Connect
                                : card.parent && goesInDatacenters(card) ? Drag::Kind::Carry
                                                                         : Drag::Kind::Move;
        const std::size_t moved = kind == Drag::Kind::Move ? diagram_.rootOf(*under) : *under;
        drag_ = {kind, moved, at, at, {diagram_.cards[moved].box.x, diagram_.cards[moved].box.y}};
    }
    emit chosen(part);
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF at = event->position();
    if (!drag_) {
        const std::optional<std::size_t> under = cardAt(at);
        return setCursor(handleBox().contains(at.toPoint()) ? Qt::CrossCursor
                         : !under                           ? Qt::ArrowCursor
                         : countBoxOf(diagram_.cards[*under].path).contains(at.toPoint())
                             ? Qt::IBeamCursor
                             : Qt::OpenHandCursor);
    }
    Drag& drag = *drag_;
    drag.at = at;
    drag.has_begun =
        drag.has_begun || (at - drag.from).manhattanLength() >= QApplication::startDragDistance();
    if (!drag.has_begun)
        return;
    fits_ = fits_ && drag.kind != Drag::Kind::Pan && drag.kind != Drag::Kind::Move;
    if (drag.kind == Drag::Kind::Pan) {
        shift_ = drag.start + at - drag.from;
    } else if (drag.kind == Drag::Kind::Move) {
        const QPointF corner = snapped(drag.start + placeOf(at) - placeOf(drag.from));
        diagram_.moveTo(drag.card, corner.x(), corner.y());
    }
    target_ = targetOf(drag);
    update();
}

Path Canvas::targetOf(const Drag& drag) const {
    if (drag.kind == Drag::Kind::Pan)
        return {};
    if (goesInDatacenters(diagram_.cards[drag.card]))
        return datacenterAt(drag.at);
    const std::optional<std::size_t> under = cardAt(drag.at);
    return drag.kind == Drag::Kind::Connect && under && under != drag.card &&
                   diagram_.cards[*under].kind == Card::Kind::Service
               ? diagram_.cards[*under].path
               : Path();
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (drag && drag->has_begun)
        endDrag(*drag);
    else if (drag && countBoxOf(selection_).contains(event->pos()))
        editCount();
    update();
}

void Canvas::endDrag(const Drag& drag) {
    const Path target = std::exchange(target_, {});
    if (drag.kind == Drag::Kind::Pan)
        return;
    const Card card = diagram_.cards[drag.card];
    const Path home = card.parent ? diagram_.cards[*card.parent].path : Path();
    if (drag.kind == Drag::Kind::Connect && !goesInDatacenters(card)) {
        if (!target.empty())
            emit called(card.path, target, drag.at.toPoint());
    } else if (drag.kind == Drag::Kind::Move && target.empty()) {
        emit placed(card.path, {card.box.x, card.box.y}, 0);
    } else if (target != home && (!target.empty() || drag.kind == Drag::Kind::Carry)) {
        emit connected(card.path, target);
        if (fits_ || drag.kind == Drag::Kind::Move)
            fit();
    }
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!cardAt(event->position()))
        fit();
    else
        beginTyping(countBoxOf(selection_).contains(event->pos()));
}

void Canvas::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier))
        return zoomAround(event->position(), std::pow(1.2, event->angleDelta().y() / 120.0));
    endTyping(true);
    const QPoint by = event->pixelDelta().isNull() ? event->angleDelta() / 2 : event->pixelDelta();
    shift_ += event->modifiers().testFlag(Qt::ShiftModifier) ? by.transposed() : by;
    fits_ = false;
    update();
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    static const std::map<int, QPointF> directions{{Qt::Key_Left, {-1, 0}},
                                                   {Qt::Key_Right, {1, 0}},
                                                   {Qt::Key_Up, {0, -1}},
                                                   {Qt::Key_Down, {0, 1}}};
    const auto direction = directions.find(event->key());
    if (direction == directions.end())
        return QWidget::keyPressEvent(event);
    if (event->modifiers().testFlag(Qt::ShiftModifier))
        nudge(direction->second);
    else
        step(direction->second);
}

/// Selects the nearest card in that direction, going by their headings; one that is straight ahead
/// counts as nearer.
void Canvas::step(QPointF direction) {
    gesture_ = newGesture();
    const auto headOf = [](const Card& card) {
        return QPointF(card.box.x + card.box.width / 2, card.box.y);
    };
    const Card* nearest = nullptr;
    double least = infinity;
    for (const Card& card : diagram_.cards) {
        const QPointF way = selected() ? headOf(card) - headOf(*selected()) : direction;
        const double ahead = QPointF::dotProduct(way, direction);
        const double distance = ahead + 3 * (way - ahead * direction).manhattanLength();
        if (ahead > 0.5 && distance < least && card.kind != Card::Kind::Rest) {
            nearest = &card;
            least = distance;
        }
    }
    if (nearest)
        emit chosen(Path(nearest->path));
}

void Canvas::nudge(QPointF direction) {
    if (!selected())
        return;
    const Card root =
        diagram_
            .cards[diagram_.rootOf(static_cast<std::size_t>(selected() - diagram_.cards.data()))];
    fits_ = false;
    emit placed(root.path, snapped(QPointF(root.box.x, root.box.y) + direction), gesture_);
    reveal(boxOf(selection_));
}

void Canvas::beginTyping(bool of_count) {
    const Card* card = selected();
    if (!card || card->path.size() < 2 || card->kind == Card::Kind::Policy ||
        card->kind == Card::Kind::Rest)
        return;
    types_count_ = of_count && !card->count_path.empty();
    typed_ = types_count_ ? card->count_path : card->path;
    QRect box = boxOf(selection_).adjusted(4, 3, -4, 0);
    box.setSize({std::max(box.width(), 80), typing_->sizeHint().height()});
    if (types_count_)
        box.setLeft(box.right() - 76);
    typing_->setGeometry(box);
    typing_->setAlignment(types_count_ ? Qt::AlignRight : Qt::AlignLeft);
    typing_->setText(types_count_ ? qs(card->count).section(' ', 1).remove(',') : qs(card->title));
    typing_->selectAll();
    typing_->show();
    typing_->setFocus();
}

void Canvas::endTyping(bool keeps) {
    const Path typed = std::exchange(typed_, {});
    if (typed.empty())
        return;
    if (typing_->hasFocus())
        setFocus();
    typing_->hide();
    if (keeps && typing_->isModified() && types_count_)
        emit counted(typed, typing_->text().trimmed());
    else if (keeps && typing_->isModified())
        emit renamed(typed, typing_->text().trimmed());
}

bool Canvas::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* press = dynamic_cast<QKeyEvent*>(event);
    const int key = press ? press->key() : 0;
    if (event->type() == QEvent::FocusOut)
        endTyping(true);
    if (key != Qt::Key_Escape && key != Qt::Key_Return && key != Qt::Key_Enter)
        return false;
    event->accept(); // Or Escape would reach the window's Stop.
    if (event->type() == QEvent::KeyPress)
        endTyping(key != Qt::Key_Escape);
    return true;
}

void Canvas::dragEnterEvent(QDragEnterEvent* event) {
    if (!listDraggedIn(*event).empty())
        event->acceptProposedAction();
}

void Canvas::dragMoveEvent(QDragMoveEvent* event) {
    const std::string list = listDraggedIn(*event);
    target_ = list == "vms" || list == "hosts" ? datacenterAt(event->position()) : Path();
    update();
}

void Canvas::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
    target_.clear();
    update();
}

void Canvas::dropEvent(QDropEvent* event) {
    dragLeaveEvent(nullptr);
    event->acceptProposedAction();
    emit dropped(listDraggedIn(*event), event->position().toPoint());
}

} // namespace lotka
