#include "widgets/figure/annotations.hpp"

#include "widgets/figure/symbols.hpp"
#include "widgets/qt_text.hpp"

#include <QPainter>

namespace lotka {
namespace {

void paintLabels(QPainter& painter, const Figure& plot, const Frame& frame, Typesetter& type) {
    const QRectF room = frame.plot();
    const double unit = frame.look().unit;
    for (const Figure::Label& label : plot.labels) {
        QRectF box({}, type.measure(qs(label.text)) + QSizeF(4 * unit, 0));
        box.moveCenter(frame(label.at));
        box.moveLeft(
            std::max(room.left() + unit, std::min(box.left(), room.right() - box.width())));
        box.moveTop(std::max(room.top(), std::min(box.top(), room.bottom() - box.height() - unit)));
        painter.fillRect(box, frame.look().background);
        type.add({box, qs(label.text), Qt::AlignCenter});
    }
}

/// From `at` to the nearest point of `box`.
QLineF lineTo(const QRectF& box, QPointF at) {
    return {at, QPointF(std::clamp(at.x(), box.left(), box.right()),
                        std::clamp(at.y(), box.top(), box.bottom()))};
}

/// A name farther than this from its dot gets a leader, in units.
constexpr double leaderless_reach = 9;

/// The nearest place around `at` that is inside the plot and clear of all that is `taken`.
std::optional<QRectF> freePlace(QPointF at, QSizeF size, const Frame& frame,
                                const std::vector<QRectF>& taken,
                                const std::vector<QPointF>& dots) {
    for (const double reach : {4, 12, 22, 34, 50}) {
        for (const auto& [across, down] :
             {std::pair(1, -1), {-1, -1}, {1, 1}, {-1, 1}, {1, 0}, {-1, 0}, {0, -1}, {0, 1}}) {
            const double distance =
                reach * frame.look().unit * (across != 0 && down != 0 ? 0.7 : 1.4);
            QRectF box({}, size);
            box.moveCenter(at + QPointF(across * (distance + size.width() / 2),
                                        down * (distance + size.height() / 2)));
            if (frame.plot().contains(box) &&
                std::ranges::none_of(taken,
                                     [&](const QRectF& other) { return other.intersects(box); }) &&
                !misleads(box, at, dots, frame.look().unit))
                return box;
        }
    }
    return std::nullopt;
}

void nameDots(QPainter& painter, const Figure& plot, const Frame& frame, Typesetter& type) {
    constexpr std::size_t most_named = 200;
    const double unit = frame.look().unit;
    std::vector<const Figure::Dot*> named;
    std::vector<QPointF> centres;
    std::vector<QRectF> taken;
    for (const Figure::Dots& dots : plot.dots) {
        for (const Figure::Dot& dot :
             dots.named ? std::span(dots.dots) : std::span<const Figure::Dot>()) {
            const QPointF at = frame(dot.at);
            if (!frame.plot().adjusted(-1, -1, 1, 1).contains(at) ||
                std::isnan(dot.at.x + dot.at.y) || named.size() == most_named)
                continue;
            named.push_back(&dot);
            centres.push_back(at);
            taken.emplace_back(at - QPointF(2.6, 2.6) * unit, at + QPointF(2.6, 2.6) * unit);
            if (!std::isnan(dot.x_interval.from))
                taken.emplace_back(frame({dot.x_interval.from, dot.at.y}),
                                   frame({dot.x_interval.to, dot.at.y}) + QPointF(0, unit));
            if (!std::isnan(dot.y_interval.from))
                taken.emplace_back(frame({dot.at.x, dot.y_interval.to}),
                                   frame({dot.at.x, dot.y_interval.from}) + QPointF(unit, 0));
        }
    }
    painter.setPen(QPen(frame.look().tint(ink, 0.6), 0.5 * unit));
    for (const Figure::Dot* dot : named) {
        const QPointF at = frame(dot->at);
        const std::optional<QRectF> box = freePlace(
            at, type.measure(qs(dot->name), 0.45 * frame.plot().width()), frame, taken, centres);
        if (!box)
            continue;
        taken.push_back(*box);
        type.add({*box, qs(dot->name), Qt::AlignLeft});
        if (const QLineF leader = lineTo(*box, at); leader.length() > leaderless_reach * unit)
            painter.drawLine(leader.pointAt(4 * unit / leader.length()), leader.p2());
    }
}

void annotateCells(QPainter& painter, const Figure::Cells& cells, const Frame& frame) {
    const Look& look = frame.look();
    const auto boxOf = [&](std::size_t i) {
        const std::size_t row = i / cells.columns;
        const Point centre{static_cast<double>(i % cells.columns), static_cast<double>(row)};
        return QRectF(frame({centre.x - 0.5, centre.y - 0.5}),
                      frame({centre.x + 0.5, centre.y + 0.5}))
            .normalized();
    };
    const auto textOf = [&](std::size_t i) {
        return qs(briefText(cells.values[i] * cells.scale.factor));
    };
    bool values_fit = cells.shows_values && boxOf(0).height() >= 0.9 * frame.type().line();
    for (std::size_t i = 0; i < cells.values.size() && values_fit; ++i)
        values_fit = frame.type().measure(textOf(i)).width() <= boxOf(i).width();
    painter.setFont(look.font);
    for (std::size_t i = 0; i < cells.masked.size(); ++i) {
        if (cells.masked[i]) {
            // On paper, the colour beneath reaches a little past its cell.
            painter.fillRect(boxOf(i) + QMarginsF(0, 0, 0.2, 0.2) * look.unit, look.background);
            painter.setPen(
                QPen(look.tint(faint, 0.7), 0.7 * look.unit, Qt::SolidLine, Qt::FlatCap));
            painter.drawLines(diagonals(boxOf(i), 5 * look.unit, true));
        }
        if (values_fit) {
            const bool is_plain = cells.masked[i] || std::isnan(cells.values[i]);
            painter.setPen(is_plain                                         ? look.text
                           : qGray(frame.heat(cells.values[i]).rgb()) < 135 ? Qt::white
                                                                            : Qt::black);
            painter.drawText(boxOf(i), Qt::AlignCenter | Qt::TextDontClip, textOf(i));
        }
    }
}

} // namespace

bool misleads(const QRectF& box, QPointF at, const std::vector<QPointF>& dots, double unit) {
    const QLineF leader = lineTo(box, at);
    return std::ranges::any_of(dots, [&](QPointF other) {
        const double apart = QLineF(at, other).length();
        if (apart < unit) // Dots that coincide share any place.
            return false;
        if (leader.length() <= leaderless_reach * unit)
            return lineTo(box, other).length() < 2 * leader.length();
        return apart < leader.length() &&
               QLineF(other, leader.pointAt(apart / leader.length())).length() <
                   std::min(2.6 * unit, apart);
    });
}

void paintAnnotations(QPainter& painter, const Figure& plot, const Frame& frame) {
    if (!plot.cells.masked.empty())
        annotateCells(painter, plot.cells, frame);
    if (plot.labels.empty() && std::ranges::none_of(plot.dots, &Figure::Dots::named))
        return;
    Typesetter type(frame.look());
    paintLabels(painter, plot, frame, type);
    nameDots(painter, plot, frame, type);
    type.paint(painter, frame.look());
}

} // namespace lotka
