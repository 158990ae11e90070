#include "widgets/figure/marks.hpp"

#include "widgets/figure/diagram_painter.hpp"

#include "widgets/figure/annotations.hpp"
#include "widgets/figure/symbols.hpp"
#include "widgets/qt_text.hpp"

#include <map>

namespace lotka {
namespace {

QString withInterval(const Figure::Axis& axis, double value, Range interval) {
    const auto text = [&](double own) { return roundedText(own * axis.factor); };
    return qs(text(value) + (std::isnan(interval.from)
                                 ? ""
                                 : " (" + text(interval.from) + " to " + text(interval.to) + ")"));
}

/// The end of a mark's tip.
QString remarkLine(const std::string& remark) {
    return remark.empty() ? "" : qs("\n" + remark);
}

} // namespace

template <class Fill>
void Marks::forEachPatch(const Fill& fill) const {
    const Range view = frame_.x().range;
    const auto patch = [&](double from, double to, double top, double bottom, QRgb colour,
                           bool is_span) {
        if (to >= view.from && from <= view.to)
            fill(QRectF(frame_({std::max(from, view.from), top}),
                        frame_({std::min(to, view.to), bottom}))
                     .normalized(),
                 colour, is_span);
    };
    const Figure::Cells& cells = figure_.cells;
    for (std::size_t i = 0; i < cells.values.size(); ++i) {
        const std::size_t row = i / cells.columns;
        const std::size_t first = i % cells.columns;
        while ((i + 1) % cells.columns != 0 && cells.values[i + 1] == cells.values[i])
            ++i;
        if (!std::isnan(cells.values[i]))
            patch((static_cast<double>(first) - 0.5) * cells.width,
                  (static_cast<double>(i % cells.columns) + 0.5) * cells.width,
                  static_cast<double>(row) - 0.5, static_cast<double>(row) + 0.5,
                  frame_.heat(cells.values[i]).rgb(), false);
    }
    if (!figure_.spans)
        return;
    std::array<QRgb, 14> colours{};
    for (std::size_t i = 0; i < colours.size(); ++i)
        colours[i] = look_.colour(static_cast<Colour>(i) + faint).rgb();
    for (const Figure::Span& span : *figure_.spans)
        patch(span.from, span.to, span.top, span.top + span.height,
              colours[static_cast<std::size_t>(span.colour - faint) % colours.size()], true);
}

QImage Marks::raster(double pixel_ratio) const {
    const QRectF plot = frame_.plot();
    QImage image((plot.size() * pixel_ratio).toSize().expandedTo({1, 1}),
                 QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(pixel_ratio);
    image.fill(Qt::transparent);
    auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
    const int width = image.width();
    const int height = image.height();
    // At least a pixel each way, and a gap after a span that has room for one.
    const auto cover = [&](double from, double to, int size, bool gap) {
        const int first = std::clamp(static_cast<int>(from * pixel_ratio), 0, size - 1);
        const int end = std::clamp(static_cast<int>(to * pixel_ratio), first + 1, size);
        return std::pair(first, gap && end - first > 3 ? end - 1 : end);
    };
    forEachPatch([&](const QRectF& box, QRgb colour, bool is_span) {
        const auto [left, right] =
            cover(box.left() - plot.left(), box.right() - plot.left(), width, is_span);
        const auto [top, bottom] =
            cover(box.top() - plot.top(), box.bottom() - plot.top(), height, is_span);
        for (std::ptrdiff_t y = top; y < bottom; ++y)
            std::fill(pixels + y * width + left, pixels + y * width + right, colour);
    });
    return image;
}

QPointF Marks::inside(QPointF point) const {
    const QRectF plot = frame_.plot();
    return {std::clamp(point.x(), plot.left(), plot.right()),
            std::clamp(point.y(), plot.top(), plot.bottom())};
}

QPointF Marks::pointOf(const Figure::Slot& slot, double value) const {
    return frame_(figure_.is_lying ? Point{value, slot.at} : Point{slot.at, value});
}

QRectF Marks::boxOf(const Figure::Slot& slot, double from, double to) const {
    const Scale& places = figure_.is_lying ? frame_.y() : frame_.x();
    double half = 0.5 * slot.thickness * std::abs(places(1) - places(0));
    half = slot.thickness > 0.6 ? std::min(half, 30 * look_.unit)
                                : half - (look_.is_paper || half < 3 ? 0 : 0.5);
    const QPointF across = figure_.is_lying ? QPointF(0, half) : QPointF(half, 0);
    return QRectF(inside(pointOf(slot, from)) - across, inside(pointOf(slot, to)) + across)
        .normalized();
}

/// An end that lies outside the plot has no cap.
void Marks::paintWhisker(QPainter& painter, QPointF from, QPointF to, double cap) const {
    if (!std::isfinite(from.x() + from.y() + to.x() + to.y()))
        return;
    const QPointF reach = from.y() == to.y() ? QPointF(0, cap) : QPointF(cap, 0);
    painter.drawLine(inside(from), inside(to));
    for (const QPointF end : {from, to})
        if (inside(end) == end)
            painter.drawLine(end - reach, end + reach);
}

void Marks::paintAreas(QPainter& painter) const {
    painter.setPen(Qt::NoPen);
    for (const Figure::Line& line : figure_.lines) {
        if (line.style != Figure::Line::Style::Area)
            continue;
        QPolygonF outline;
        for (const Point& point : line.points) {
            const QPointF at = inside(frame_({std::min(point.x, until_), std::fmax(point.y, 0)}));
            if (line.steps && !outline.empty())
                outline << QPointF(at.x(), outline.back().y());
            // A level stretch keeps only its ends.
            while (outline.size() >= 2 && outline.back().y() == at.y() &&
                   outline[outline.size() - 2].y() == at.y())
                outline.removeLast();
            if (point.x > until_)
                break;
            outline << at;
        }
        if (outline.empty())
            continue;
        const double floor = inside(frame_({0, 0})).y();
        outline << QPointF(outline.back().x(), floor) << QPointF(outline.front().x(), floor);
        painter.setBrush(look_.area(line.colour));
        painter.drawPolygon(outline);
    }
}

/// Bands are opaque, so their edges are drawn over them all.
void Marks::paintBands(QPainter& painter) const {
    std::vector<std::pair<QPolygonF, Colour>> bands;
    for (const Figure::Line& line : figure_.lines) {
        QPolygonF outline;
        for (std::size_t i = 0; i < line.band.size(); ++i) {
            const Point at = line.points[i];
            const Range band = std::isnan(line.band[i].from) ? Range{at.y, at.y} : line.band[i];
            if (std::isnan(at.y) || at.x > until_ ||
                std::abs(frame_.x().shareOf(at.x) - 0.5) > 0.5001)
                continue;
            outline.append(inside(frame_({at.x, band.to}, line.on_y2)));
            outline.prepend(inside(frame_({at.x, band.from}, line.on_y2)));
        }
        if (!outline.empty())
            bands.emplace_back(outline, line.colour);
    }
    for (const bool as_edge : {false, true}) {
        for (const auto& [outline, colour] : bands) {
            painter.setPen(as_edge && bands.size() > 1
                               ? QPen(look_.tint(colour, 0.35), 0.5 * look_.unit)
                               : QPen(Qt::NoPen));
            painter.setBrush(as_edge ? QBrush() : look_.tint(colour, 0.17));
            painter.drawPolygon(outline);
        }
    }
}

void Marks::writeAtEnd(const Figure::Slot& slot, double end, Typesetter& type) const {
    if (slot.text.empty())
        return;
    const bool is_turned = frame_.turnsBarTexts() && slot.text.size() > 1;
    QRectF box({},
               is_turned ? type.measure(qs(slot.text)).transposed() : type.measure(qs(slot.text)));
    const bool falls = end < 0 && !(figure_.is_lying ? frame_.x() : frame_.y()).logarithmic;
    const double sign = falls ? -1 : 1;
    // A star sits high on its line.
    const double drop = slot.text == "*" ? 0.22 * box.height() : 0;
    box.moveCenter(
        inside(pointOf(slot, end)) +
        (figure_.is_lying
             ? QPointF(sign * (box.width() / 2 + 3.5 * look_.unit), drop)
             : QPointF(0, drop - sign * (box.height() / 2 + (is_turned ? 2 : 0) * look_.unit))));
    type.add({box, qs(slot.text), Qt::AlignCenter, !is_turned});
}

void Marks::paintBars(QPainter& painter) const {
    Typesetter type(look_);
    const QPen outline(look_.colour(ink), (look_.is_paper ? 0.9 : 1) * look_.unit, Qt::SolidLine,
                       Qt::FlatCap);
    const auto capOf = [&](const QRectF& box) {
        return std::min(3 * look_.unit, 0.3 * (figure_.is_lying ? box.height() : box.width()));
    };
    // A bar's length would mean nothing on a log axis.
    const bool are_dots = (figure_.is_lying ? frame_.x() : frame_.y()).logarithmic;
    for (const auto& [slot, value, interval, base] : figure_.bars)
        if (!std::isnan(value) && !are_dots)
            paintPatch(painter, boxOf(slot, base, base + value), slot.colour, look_,
                       slot.is_masked);
    painter.setPen(outline);
    for (const auto& [slot, value, interval, base] : figure_.bars) {
        paintWhisker(painter, pointOf(slot, base + interval.from),
                     pointOf(slot, base + interval.to), capOf(boxOf(slot, 0, 0)));
        writeAtEnd(slot,
                   base + (value < 0 ? std::fmin(value, interval.from)
                                     : std::fmax(0, std::fmax(value, interval.to))),
                   type);
    }
    for (const auto& [slot, value, interval, base] : figure_.bars)
        if (are_dots && base + value > 0)
            paintDot(painter, inside(pointOf(slot, base + value)), 3.5, slot.colour, look_,
                     slot.is_masked);
    for (const Figure::Box& box : figure_.boxes) {
        if (std::isnan(box.median))
            continue;
        const QRectF body = boxOf(box.slot, box.lower, box.upper);
        painter.setPen(outline);
        paintWhisker(painter, pointOf(box.slot, box.least), pointOf(box.slot, box.most),
                     capOf(body));
        paintPatch(painter, body, box.slot.colour, look_, box.slot.is_masked);
        const QMarginsF thickness =
            figure_.is_lying ? QMarginsF(1, 0, 1, 0) : QMarginsF(0, 1, 0, 1);
        painter.fillRect(boxOf(box.slot, box.median, box.median) + thickness * 0.9 * look_.unit,
                         look_.colour(ink));
        writeAtEnd(box.slot, box.most < 0 ? box.least : box.most, type);
    }
    type.paint(painter, look_);
    if (const Scale& values = figure_.is_lying ? frame_.x() : frame_.y();
        !values.logarithmic && values.range.from < 0 && values.range.to >= 0) {
        const QRectF plot = frame_.plot();
        painter.setPen(QPen(look_.colour(ink), 0.7 * look_.unit));
        painter.drawLine(figure_.is_lying
                             ? QLineF(values(0), plot.top(), values(0), plot.bottom())
                             : QLineF(plot.left(), values(0), plot.right(), values(0)));
    }
}

void Marks::paintBelowLines(QPainter& painter) const {
    if (look_.is_paper) {
        painter.setRenderHint(QPainter::Antialiasing, false);
        forEachPatch([&](QRectF box, QRgb colour, bool is_span) {
            throwIfStopped(stop_);
            const double gap =
                is_span ? 0.5 * look_.unit
                        : -0.2 * look_.unit; // Cells overlap, so that viewers show no seams.
            painter.fillRect(box.adjusted(0, 0, box.width() > 4 * gap ? -gap : 0,
                                          box.height() > 4 * gap ? -gap : 0),
                             QColor(colour));
        });
    }
    painter.setRenderHint(QPainter::Antialiasing);

    paintAreas(painter);
    paintBands(painter);
    if (!figure_.bars.empty() || !figure_.boxes.empty())
        paintBars(painter);
}

bool Marks::isShown(Point point, bool on_y2) const {
    return point.x <= until_ && std::isfinite(point.y) &&
           frame_.plot().adjusted(-1, -1, 1, 1).contains(frame_(point, on_y2));
}

void Marks::paintArrow(QPainter& painter, const Figure::Arrow& arrow) const {
    QLineF shaft(frame_(arrow.from), frame_(arrow.to));
    if (!isShown(arrow.from) || !(shaft.length() > 0))
        return;
    if (arrow.fixed_length) {
        shaft.setLength(12 * look_.unit);
        shaft.translate(-shaft.dx() / 2, -shaft.dy() / 2);
    }
    painter.setPen(QPen(look_.colour(arrow.colour),
                        (arrow.has_head || arrow.colour != faint ? 1 : 0.5) * look_.unit));
    painter.drawLine(shaft);
    const auto barb = [&](double degrees) {
        return shaft.p2() + QLineF::fromPolar(4 * look_.unit, shaft.angle() + degrees).p2();
    };
    if (arrow.has_head)
        painter.drawPolyline(QPolygonF({barb(150), shaft.p2(), barb(-150)}));
}

void Marks::paintAboveLines(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    if (figure_.diagram)
        return DiagramPainter::paintWithin(painter, *figure_.diagram, look_, frame_.plot());
    for (const Figure::Arrow& arrow : figure_.arrows)
        paintArrow(painter, arrow);
    for (const Figure::Dots& dots : figure_.dots) {
        const bool has_band = std::ranges::any_of(figure_.lines, [&](const Figure::Line& line) {
            return line.name == dots.name && line.band.size() > 1;
        });
        for (const Figure::Dot& dot : dots.dots) {
            if (!isShown(dot.at, dots.on_y2))
                continue;
            const auto at = [&](double x, double y) { return frame_({x, y}, dots.on_y2); };
            if (!has_band &&
                (!std::isnan(dot.x_interval.from) || !std::isnan(dot.y_interval.from))) {
                painter.setPen(QPen(look_.colour(dot.is_masked ? faint : dots.colour), look_.unit));
                paintWhisker(painter, at(dot.x_interval.from, dot.at.y),
                             at(dot.x_interval.to, dot.at.y), 2.5 * look_.unit);
                paintWhisker(painter, at(dot.at.x, dot.y_interval.from),
                             at(dot.at.x, dot.y_interval.to), 2.5 * look_.unit);
            }
            paintDot(painter, at(dot.at.x, dot.at.y), dots.size, dots.colour, look_, dot.is_masked);
        }
    }
    paintAnnotations(painter, figure_, frame_);
}

Target Marks::cloudletAt(QPointF position) const {
    constexpr double reach = 3;
    const double from_s = frame_.x().valueAt(position.x() - reach);
    const double to_s = frame_.x().valueAt(position.x() + reach);
    Target found;
    double nearest = reach;
    for (const Figure::Span& span : *figure_.spans) {
        if (span.from > to_s || span.to < from_s || span.cloudlet == UINT32_MAX)
            continue;
        const QRectF box =
            QRectF(frame_({span.from, span.top}), frame_({span.to, span.top + span.height}))
                .normalized();
        if (const double distance =
                std::max({box.left() - position.x(), position.x() - box.right(),
                          box.top() - position.y(), position.y() - box.bottom()});
            distance < nearest) {
            nearest = distance;
            found = span.cloudlet;
        }
    }
    return found;
}

std::pair<Target, QString> Marks::pick(QPointF position) const {
    if (!frame_.plot().contains(position))
        return {};
    if (figure_.spans)
        return {cloudletAt(position), {}};
    std::pair<Target, QString> found;
    double nearest = 8 * look_.unit;
    for (const Figure::Dots& dots : figure_.dots) {
        for (const Figure::Dot& dot : dots.dots) {
            if (const double distance = QLineF(frame_(dot.at, dots.on_y2), position).length();
                dot.target && distance < nearest) {
                nearest = distance;
                const std::string name =
                    dots.name.empty() || dot.name.starts_with(dots.name)
                        ? dot.name
                        : dots.name + (dot.name.empty() ? "" : ", " + dot.name);
                found = {dot.target, qs(name) + (name.empty() ? "" : "\n") +
                                         withInterval(figure_.x, dot.at.x, dot.x_interval) + ", " +
                                         withInterval(dots.on_y2 ? figure_.y2 : figure_.y, dot.at.y,
                                                      dot.y_interval) +
                                         remarkLine(dot.remark)};
            }
        }
    }
    const auto indexOf = [](double value) {
        return static_cast<std::size_t>(std::clamp(std::round(value), 0.0, 1e15));
    };
    const std::size_t row = indexOf(frame_.y().valueAt(position.y()));
    const auto isUnder = [&](const Figure::Slot& slot, double from, double to) {
        return !found.first && boxOf(slot, from, to).contains(position);
    };
    const Figure::Axis& of_values = figure_.is_lying ? figure_.x : figure_.y;
    for (const bool anywhere_in_slot : {false, true})
        for (const auto& [slot, value, interval, base] : figure_.bars)
            if (anywhere_in_slot ? isUnder(slot, -infinity, infinity)
                                 : isUnder(slot, base, base + value))
                found = {slot.target, qs(slot.name + "\n") +
                                          withInterval(of_values, value, interval) +
                                          remarkLine(slot.remark)};
    for (const Figure::Box& box : figure_.boxes)
        if (isUnder(box.slot, -infinity, infinity))
            found = {box.slot.target,
                     qs(box.slot.name + "\nmedian ") +
                         withInterval(of_values, box.median, {box.least, box.most}) +
                         remarkLine(box.slot.remark)};
    const Figure::Cells& cells = figure_.cells;
    const std::size_t column = indexOf(frame_.x().valueAt(position.x()) / cells.width);
    if (const std::size_t cell = row * cells.columns + column;
        column < cells.columns && cell < cells.targets.size())
        return {cells.targets[cell],
                qs(figure_.x.title + " " + figure_.x.categories.at(column) + ", " +
                   figure_.y.title + " " + figure_.y.categories.at(row) + "\n")
                        .trimmed() +
                    '\n' + withInterval(cells.scale, cells.values[cell], cells.intervals.at(cell)) +
                    remarkLine(cells.remarks.empty() ? "" : cells.remarks[cell])};
    return found;
}

} // namespace lotka
