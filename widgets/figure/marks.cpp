#include "widgets/figure/marks.hpp"

#include "widgets/qt_text.hpp"

#include <map>

namespace lotka {
namespace {

QString withInterval(double value, Range interval) {
    return qs(roundedText(value) +
              (std::isnan(interval.from)
                   ? ""
                   : " (" + roundedText(interval.from) + " to " + roundedText(interval.to) + ")"));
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
    std::array<QRgb, 10> colours{};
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

QRectF Marks::rowBox(std::size_t row, double from, double to) const {
    const double half = std::min(0.34 * std::abs(frame_.y()(1) - frame_.y()(0)), 20 * look_.unit);
    const double middle = frame_.y()(static_cast<double>(row));
    return QRectF(QPointF(frame_.x()(from), middle - half), QPointF(frame_.x()(to), middle + half))
        .normalized();
}

void Marks::paintWhisker(QPainter& painter, QPointF from, QPointF to) const {
    if (!std::isfinite(from.x() + from.y() + to.x() + to.y()))
        return;
    const QPointF cap = (from.y() == to.y() ? QPointF(0, 3) : QPointF(3, 0)) * look_.unit;
    painter.drawLines(QList<QLineF>{{from, to}, {from - cap, from + cap}, {to - cap, to + cap}});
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

    painter.setPen(QPen(look_.colour(ink), look_.unit));
    for (std::size_t row = 0; row < figure_.bars.size(); ++row) {
        const Figure::Bar& bar = figure_.bars[row];
        const auto y = static_cast<double>(row);
        if (!std::isnan(bar.value))
            painter.fillRect(rowBox(row, 0, bar.value),
                             look_.tint(bar.colour, look_.grey ? 0.5 : 0.8));
        paintWhisker(painter, frame_({bar.interval.from, y}), frame_({bar.interval.to, y}));
    }
    for (std::size_t row = 0; row < figure_.boxes.size(); ++row) {
        const Figure::Box& box = figure_.boxes[row];
        if (std::isnan(box.median))
            continue;
        const auto y = static_cast<double>(row);
        paintWhisker(painter, frame_({box.least, y}), frame_({box.most, y}));
        painter.setBrush(look_.tint(box.colour, 0.55));
        painter.drawRect(rowBox(row, box.lower, box.upper));
        painter.fillRect(
            rowBox(row, box.median, box.median).adjusted(-look_.unit, 0, look_.unit, 0),
            look_.colour(ink));
    }
}

bool Marks::isShown(Point point) const {
    return point.x <= until_ && frame_.plot().adjusted(-1, -1, 1, 1).contains(frame_(point)) &&
           std::isfinite(point.y);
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
    for (const Figure::Arrow& arrow : figure_.arrows)
        paintArrow(painter, arrow);
    for (const Figure::Dots& dots : figure_.dots) {
        for (const auto& [at, across, up, target] : dots.dots) {
            if (!isShown(at))
                continue;
            if (!std::isnan(across.from) || !std::isnan(up.from)) {
                painter.setPen(QPen(look_.colour(dots.colour), look_.unit));
                paintWhisker(painter, frame_({across.from, at.y}), frame_({across.to, at.y}));
                paintWhisker(painter, frame_({at.x, up.from}), frame_({at.x, up.to}));
            }
            paintDot(painter, frame_(at), dots.size, dots.colour, look_);
        }
    }
    painter.setFont(look_.font);
    for (const Figure::Label& label : figure_.labels) {
        QRectF box({},
                   QFontMetricsF(look_.font).size(0, qs(label.text)) + QSizeF(4, 0) * look_.unit);
        box.moveCenter(frame_(label.at));
        box.moveLeft(std::max(frame_.plot().left() + look_.unit,
                              std::min(box.left(), frame_.plot().right() - box.width())));
        box.moveTop(
            std::max(frame_.plot().top(),
                     std::min(box.top(), frame_.plot().bottom() - box.height() - look_.unit)));
        painter.fillRect(box, look_.background);
        painter.setPen(look_.tint(ink, 0.8));
        painter.drawText(box, Qt::AlignCenter, qs(label.text));
    }
}

std::pair<Target, QString> Marks::pick(QPointF position) const {
    if (!frame_.plot().contains(position))
        return {};
    std::pair<Target, QString> found;
    double nearest = 8 * look_.unit;
    for (const Figure::Dots& dots : figure_.dots) {
        for (const Figure::Dot& dot : dots.dots) {
            if (const double distance = QLineF(frame_(dot.at), position).length();
                dot.target && distance < nearest) {
                nearest = distance;
                found = {dot.target, qs(dots.name) + ": " + withInterval(dot.at.x, dot.x_interval) +
                                         ", " + withInterval(dot.at.y, dot.y_interval)};
            }
        }
    }
    const auto indexOf = [](double value) {
        return static_cast<std::size_t>(std::clamp(std::round(value), 0.0, 1e15));
    };
    const std::size_t row = indexOf(frame_.y().valueAt(position.y()));
    if (row < figure_.bars.size())
        return {figure_.bars[row].target,
                withInterval(figure_.bars[row].value, figure_.bars[row].interval)};
    if (row < figure_.boxes.size())
        return {figure_.boxes[row].target,
                "median " + withInterval(figure_.boxes[row].median,
                                         {figure_.boxes[row].least, figure_.boxes[row].most})};
    const Figure::Cells& cells = figure_.cells;
    const std::size_t column = indexOf(frame_.x().valueAt(position.x()) / cells.width);
    if (const std::size_t cell = row * cells.columns + column;
        column < cells.columns && cell < cells.targets.size())
        return {cells.targets[cell], qs(roundedText(cells.values[cell]))};
    return found;
}

} // namespace lotka
