#include "widgets/figure/diagram_painter.hpp"

#include "widgets/controls.hpp"
#include "widgets/figure/typesetter.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {
namespace {

using CardKind = Diagram::Card::Kind;

constexpr Colour bottleneck_colour = 1;
constexpr double small_type = 0.9;
constexpr double loop_ems = 3; ///< How far to the right the arrows of placements reach.
constexpr double least_detailed_zoom = 0.66;

const char* iconOf(const Diagram::Card& card) {
    switch (card.kind) {
    case CardKind::Source:
        return "workload";
    case CardKind::Service:
        return "service";
    case CardKind::Policy:
        return "policy";
    case CardKind::Vms:
        return "vm";
    case CardKind::Hosts:
        return "host";
    case CardKind::Datacenter:
        return "datacenter";
    case CardKind::Group:
    case CardKind::Rest:
        break;
    }
    return nullptr;
}

} // namespace

DiagramPainter::DiagramPainter(const Diagram& diagram, const Look& look, double zoom)
    : diagram_(diagram), look_(look),
      em_(look.font.pixelSize() > 0 ? look.font.pixelSize() : QFontInfo(look.font).pixelSize()),
      enlargement_(zoom < least_detailed_zoom ? std::min(0.85 / zoom, 2.1) : 1) {}

void DiagramPainter::paintWithin(QPainter& painter, const Diagram& diagram, const Look& look,
                                 const QRectF& area) {
    const QRectF whole = DiagramPainter(diagram, look).bounds();
    const double zoom =
        std::min({1.0, area.width() / whole.width(), area.height() / whole.height()});
    painter.save();
    painter.translate(area.center());
    painter.scale(zoom, zoom);
    painter.translate(-whole.center());
    DiagramPainter(diagram, look, zoom).paint(painter);
    painter.restore();
}

double DiagramPainter::heightAt(const Diagram& diagram, const Look& look, double width) {
    const QRectF whole = DiagramPainter(diagram, look).bounds();
    return whole.height() * std::min(1.0, width / whole.width());
}

QRectF DiagramPainter::bounds() const {
    const auto& [x, y, width, height] = diagram_.bounds;
    const double beside =
        std::ranges::any_of(diagram_.arrows,
                            [this](const Diagram::Arrow& arrow) { return loops(arrow); })
            ? loop_ems
            : 0;
    return {(x - 0.2) * em_, (y - 0.8) * em_, (width + 0.4 + beside) * em_, (height + 1) * em_};
}

QRectF DiagramPainter::boxOf(const Diagram::Card& card) const {
    return {card.box.x * em_, card.box.y * em_, card.box.width * em_, card.box.height * em_};
}

QRectF DiagramPainter::lineOf(const Diagram::Card& card, int line) const {
    return {(card.box.x + Diagram::padding) * em_, (card.box.y + 0.4 + line * Diagram::line) * em_,
            (card.box.width - 2 * Diagram::padding) * em_, Diagram::line * em_};
}

QRectF DiagramPainter::countBoxOf(const Diagram::Card& card) const {
    if (card.count.empty() || enlargement_ > 1)
        return {};
    QRectF box = lineOf(card, 0);
    box.setLeft(box.right() - QFontMetricsF(fontOf(small_type)).horizontalAdvance(qs(card.count)) -
                0.8 * em_);
    return box;
}

QFont DiagramPainter::fontOf(double size, bool is_bold) const {
    QFont font = is_bold ? look_.boldFont() : look_.font;
    font.setPixelSize(std::max(1, qRound(size * em_)));
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

void DiagramPainter::write(QPainter& painter, const QRectF& box, const QString& text,
                           const QFont& font, const QColor& colour, Qt::Alignment side) {
    const QFontMetricsF metrics(font);
    const QString shown =
        metrics.elidedText(printable(text.simplified()), Qt::ElideRight, box.width() + 1);
    const double spare = side == Qt::AlignLeft ? 0 : box.width() - metrics.horizontalAdvance(shown);
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(QPointF(box.left() + (side == Qt::AlignHCenter ? spare / 2 : spare),
                             box.center().y() + metrics.capHeight() / 2),
                     shown);
}

QColor DiagramPainter::colourOf(const Diagram::Card& card) const {
    if (!card.problem.empty())
        return error_colour;
    return look_.colour(!card.facts.bottleneck.empty()  ? bottleneck_colour
                        : card.kind == CardKind::Source ? 2
                        : card.kind == CardKind::Policy ? 6
                        : card.kind == CardKind::Vms || card.kind == CardKind::Service ? 0
                                                                                       : 7);
}

void DiagramPainter::paint(QPainter& painter) const {
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    const std::function<void(std::optional<std::size_t>)> paintFrames = [&](auto outer) {
        for (const std::size_t card : diagram_.childrenOf(outer)) {
            if (diagram_.cards[card].isFrame()) {
                paintCard(painter, diagram_.cards[card]);
                paintFrames(card);
            }
        }
    };
    paintFrames({});
    for (const Diagram::Arrow& arrow : diagram_.arrows)
        (this->*(loops(arrow) ? &DiagramPainter::paintLoop : &DiagramPainter::paintArrow))(painter,
                                                                                           arrow);
    for (const Diagram::Card& card : diagram_.cards)
        if (!card.isFrame())
            paintCard(painter, card);
    paintBottleneck(painter);
}

void DiagramPainter::paintCard(QPainter& painter, const Diagram::Card& card) const {
    const bool stands_out = !card.problem.empty() || !card.facts.bottleneck.empty();
    const QColor colour = colourOf(card);
    painter.setPen(QPen(mixed(look_.background, colour,
                              stands_out       ? 1
                              : card.isFrame() ? 0.35
                                               : 0.6),
                        (stands_out ? 0.15 : 0.075) * em_));
    painter.setBrush(mixed(look_.background, colour,
                           card.kind == CardKind::Datacenter ? 0.09
                           : card.kind == CardKind::Group    ? 0.04
                           : stands_out                      ? 0.06
                                                             : 0));
    painter.drawRoundedRect(boxOf(card), 0.45 * em_, 0.45 * em_);
    if (enlargement_ > 1)
        paintName(painter, card);
    else
        paintTexts(painter, card);
    paintLoad(painter, card);
}

void DiagramPainter::paintName(QPainter& painter, const Diagram::Card& card) const {
    QRectF box = lineOf(card, 0);
    const bool is_low = card.kind == CardKind::Group || card.kind == CardKind::Rest;
    box.setHeight((is_low                                            ? 1
                   : card.kind == CardKind::Policy || card.isFrame() ? 2
                                                                     : 3) *
                  Diagram::line * em_);
    const QString name = qs(card.kind == CardKind::Policy ? card.detail : card.title);
    const double fitting =
        0.95 * box.width() / QFontMetricsF(fontOf(1, card.isFrame())).horizontalAdvance(name + ' ');
    const double size = std::min(is_low ? std::min(enlargement_, 1.6) : enlargement_,
                                 std::max(fitting, 0.7 * enlargement_));
    write(painter, box, name, fontOf(size, card.isFrame()), look_.text);
}

void DiagramPainter::paintTexts(QPainter& painter, const Diagram::Card& card) const {
    const QColor quiet = look_.tint(ink, look_.is_paper ? 0.85 : 0.72);
    const QFont small = fontOf(small_type);
    QRectF title = lineOf(card, 0);
    if (const char* icon = iconOf(card)) {
        paintIcon(painter, icon,
                  {title.left(), title.center().y() - 0.58 * em_, 1.16 * em_, 1.16 * em_},
                  colourOf(card));
        title.setLeft(title.left() + 1.55 * em_);
    }
    if (const QRectF count = countBoxOf(card); !count.isEmpty()) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(mixed(look_.background, colourOf(card), 0.14));
        painter.drawRoundedRect(count, 0.35 * em_, 0.35 * em_);
        write(painter, count, qs(card.count), small, look_.text, Qt::AlignHCenter);
        title.setRight(count.left() - 0.3 * em_);
    }
    write(painter, title, qs(card.title), fontOf(1, card.kind != CardKind::Rest),
          iconOf(card) ? look_.text : quiet);
    const bool has_one_line = card.kind == CardKind::Datacenter || card.kind == CardKind::Policy;
    if (!card.problem.empty() && iconOf(card))
        write(painter, lineOf(card, has_one_line ? 1 : 2), qs(card.problem), small, error_colour);
    if (has_one_line && card.problem.empty()) {
        const bool has_both = !card.detail.empty() && !card.facts.result.empty();
        write(painter, lineOf(card, 1),
              qs(card.detail + (has_both ? " · " : "") + card.facts.result), small,
              card.kind == CardKind::Policy ? look_.text : quiet);
    } else if (!has_one_line && iconOf(card)) {
        write(painter, lineOf(card, 1), qs(card.detail), small, quiet);
        if (card.problem.empty())
            write(painter, lineOf(card, 2), qs(card.facts.result), small, look_.text);
    }
}

/// For VMs a bar of the mean, and a paler one of the peak; for hosts a cell each.
void DiagramPainter::paintLoad(QPainter& painter, const Diagram::Card& card) const {
    if (card.kind != CardKind::Vms && card.kind != CardKind::Hosts &&
        card.kind != CardKind::Service)
        return;
    QRectF bar = lineOf(card, 3).translated(0, 0.15 * em_);
    bar.setHeight(0.36 * em_);
    const auto fill = [&](QRectF box, double share, double strength) {
        box.setWidth(box.width() * std::clamp(share, 0.0, 1.0));
        painter.fillRect(box, mixed(look_.background, colourOf(card), strength));
    };
    if (card.facts.hosts.empty() && !std::isnan(card.facts.load)) {
        fill(bar, 1, 0.12);
        fill(bar, card.facts.peak, 0.38);
        fill(bar, card.facts.load, 1);
    }
    const double pitch =
        bar.width() / static_cast<double>(std::max<std::size_t>(card.facts.hosts.size(), 1));
    bar.setWidth(pitch - std::min(0.18 * em_, 0.25 * pitch));
    for (const float share : card.facts.hosts) {
        fill(bar, 1, 0.16);
        fill(bar, share, 1);
        bar.translate(pitch, 0);
    }
}

void DiagramPainter::paintBottleneck(QPainter& painter) const {
    const auto found = std::ranges::find_if(
        diagram_.cards, [](const Diagram::Card& each) { return !each.facts.bottleneck.empty(); });
    if (found == diagram_.cards.end())
        return;
    const Diagram::Card& card = *found;
    const QString text = card.kind == CardKind::Datacenter ? QObject::tr("Bottleneck: its link")
                                                           : QObject::tr("Bottleneck");
    const QFont font = fontOf(0.8 * enlargement_, true);
    QRectF tag(0, 0, QFontMetricsF(font).horizontalAdvance(text) + em_, 1.1 * enlargement_ * em_);
    tag.moveCenter(
        {boxOf(card).right() - tag.width() / 2 - 0.3 * em_, boxOf(card).top() - 0.22 * em_});
    painter.setPen(Qt::NoPen);
    painter.setBrush(look_.colour(look_.grey ? ink : bottleneck_colour));
    painter.drawRoundedRect(tag, tag.height() / 2, tag.height() / 2);
    write(painter, tag, text, font, look_.background, Qt::AlignHCenter);
}

/// The arrows that share a side of a card are spread along it, in the order of their other ends.
QPointF DiagramPainter::portOf(const Diagram::Arrow& arrow, bool is_start) const {
    const auto own = is_start ? &Diagram::Arrow::from : &Diagram::Arrow::to;
    const auto other = is_start ? &Diagram::Arrow::to : &Diagram::Arrow::from;
    const auto heightOf = [&](const Diagram::Arrow& of) {
        const Diagram::Box& next = of.passages.empty() ? diagram_.cards[of.*other].box
                                   : is_start          ? of.passages.front()
                                                       : of.passages.back();
        return std::pair(next.y + next.height / 2, of.*other);
    };
    double sharing = 0, above = 0;
    for (const Diagram::Arrow& each : diagram_.arrows) {
        const bool shares = each.*own == arrow.*own && each.is_placement == arrow.is_placement;
        sharing += shares ? 1 : 0;
        above += shares && heightOf(each) < heightOf(arrow) ? 1 : 0;
    }
    const QRectF box = boxOf(diagram_.cards[arrow.*own]);
    const double pitch =
        std::min((arrow.is_call && !is_start ? 1.5 : 1.1) * em_, (box.height() - em_) / sharing);
    return {is_start || loops(arrow) ? box.right() : box.left(),
            box.center().y() + (above - (sharing - 1) / 2) * pitch};
}

/// A placement within one column goes round its right, where no work flows.
bool DiagramPainter::loops(const Diagram::Arrow& arrow) const {
    return arrow.is_placement &&
           diagram_.cards[arrow.to].box.x < diagram_.cards[arrow.from].box.right();
}

void DiagramPainter::paintLoop(QPainter& painter, const Diagram::Arrow& arrow) const {
    const QPointF from = portOf(arrow, true), tip = portOf(arrow, false);
    const double head = 0.5 * em_;
    const double reach = std::max(from.x(), tip.x()) + 1.2 * loop_ems * em_;
    QPainterPath path(from);
    path.cubicTo({reach, from.y()}, {reach, tip.y()}, tip + QPointF(head, 0));
    painter.strokePath(path, QPen(look_.tint(ink, 0.5), 0.09 * em_, Qt::DashLine, Qt::FlatCap));
    paintHead(painter, tip, -head);
}

/// It points right, or with a negative `length` left.
void DiagramPainter::paintHead(QPainter& painter, QPointF tip, double length) const {
    painter.setPen(Qt::NoPen);
    painter.setBrush(look_.tint(ink, 0.5));
    painter.drawPolygon(QPolygonF(
        {tip, tip - QPointF(length, 0.55 * length), tip - QPointF(length, -0.55 * length)}));
}

void DiagramPainter::paintArrow(QPainter& painter, const Diagram::Arrow& arrow) const {
    const QPointF from = portOf(arrow, true), tip = portOf(arrow, false);
    const double width = (0.09 + 0.24 * arrow.share) * em_;
    const double head = 0.42 * em_ + width;
    // The label stands on a level stretch at the end that is not shared: the source, or the VMs.
    const bool is_from_source = diagram_.cards[arrow.from].column == 0 && !arrow.is_call;
    const double edge = boxOf(diagram_.cards[diagram_.rootOf(arrow.to)]).left();
    const double level = arrow.label.empty() ? 0 : (arrow.is_call ? 2.3 : 3.3) * em_;
    const QPointF start(from.x() + (is_from_source ? level : 0), from.y());
    const QPointF end(std::min(tip.x() - head, edge - (is_from_source ? 0 : level)), tip.y());
    QPainterPath path(from);
    const auto curveTo = [&](QPointF next) {
        const QPointF at = path.currentPosition();
        const QPointF bend(std::max(std::abs(next.x() - at.x()) / 2, em_), 0);
        path.cubicTo(at + bend, next - bend, next);
    };
    path.lineTo(start);
    for (const Diagram::Box& passage : arrow.passages) {
        const double y = (passage.y + passage.height / 2) * em_;
        curveTo({passage.x * em_, y});
        path.lineTo(passage.right() * em_, y);
    }
    curveTo(end);
    path.lineTo(tip - QPointF(0.8 * head, 0));
    painter.strokePath(path, QPen(look_.tint(ink, 0.5), width,
                                  arrow.is_placement ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
    paintHead(painter, tip, head);
    if (enlargement_ > 1)
        return;
    QRectF label(0, 0, 4.6 * em_, Diagram::line * em_);
    if (is_from_source)
        label.moveBottomLeft(from + QPointF(0.3 * em_, -width / 2));
    else
        label.moveBottomRight({std::min(edge - 0.25 * em_, tip.x() - head), tip.y() - width / 2});
    write(painter, label, qs(arrow.label), fontOf(0.85), look_.text,
          is_from_source ? Qt::AlignLeft : Qt::AlignRight);
}

} // namespace lotka
