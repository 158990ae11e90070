#include "widgets/figure/frame.hpp"

#include "widgets/qt_text.hpp"

#include <QFontMetricsF>

#include <numbers>
#include <numeric>

namespace lotka {
namespace {

/// Breaks at spaces, and inside a word only if it is too long by itself.
int wrapping(const QFontMetricsF& metrics, const QString& text, double width) {
    const auto too_long = [&](const QString& word) {
        return metrics.horizontalAdvance(word) > width;
    };
    return too_long(text) && std::ranges::any_of(text.split(' '), too_long) ? Qt::TextWrapAnywhere
                                                                            : Qt::TextWordWrap;
}

/// An SVG file cannot hold control characters.
QString printable(QString text) {
    for (QChar& letter : text)
        if ((letter < ' ' && !letter.isSpace()) || letter == '\v' || letter == '\f' ||
            letter.isNonCharacter())
            letter = QChar::ReplacementCharacter;
    return text;
}

QFont weighted(QFont font, bool bold) {
    font.setBold(bold);
    return font;
}

} // namespace

Frame::Frame(const Figure& figure, Look look, QSizeF size)
    : look_(std::move(look)), line_(QFontMetricsF(look_.font).height()) {
    const double margin = (look_.is_paper ? 2 : 8) * look_.unit;
    QRectF area = QRectF({}, size).adjusted(margin, margin * 0.75, -margin, -margin * 0.5);
    if (!figure.title.empty()) {
        const double height = measure(qs(figure.title), area.width(), true).height();
        texts_.push_back({{area.topLeft(), QSizeF(area.width(), height)},
                          qs(figure.title),
                          Qt::AlignLeft,
                          true,
                          true});
        area.setTop(area.top() + height + 0.15 * line_);
    }
    if (figure.isEmpty()) {
        texts_.push_back({area.adjusted(line_, 0, -line_, 0), qs(figure.note), Qt::AlignCenter});
        return;
    }
    if (!figure.note.empty()) {
        area.setBottom(area.bottom() - measure(qs(figure.note), area.width()).height());
        texts_.push_back({{area.bottomLeft(), QPointF(area.right(), size.height())},
                          qs(figure.note),
                          Qt::AlignLeft});
    }
    area.setTop(area.top() + layOutLegend(figure, area) + 0.55 * line_);
    const double title_height =
        figure.x.title.empty() ? 0 : measure(qs(figure.x.title), 0.7 * area.width()).height();
    area.setBottom(area.bottom() - title_height - (figure.x.hidden ? 0.5 : 1.4) * line_);
    area.setHeight(std::max(area.height(), line_));

    const double right_edge = area.right();
    layOutY(figure, area);
    layOutColourBar(figure, area);
    layOutX(figure, area, right_edge);
    plot_ = area;
    const double half_title = std::max(0.35 * size.width(), 1.0);
    const double middle =
        std::clamp(area.center().x(), half_title, std::max(half_title, size.width() - half_title));
    texts_.push_back(
        {{middle - half_title, area.bottom() + 1.4 * line_, 2 * half_title, title_height},
         qs(figure.x.title),
         Qt::AlignHCenter});
    has_axes_ = !figure.x.hidden || !figure.y.hidden;
    x_grid_ = figure.x.categories.empty() && figure.cells.values.empty();
    y_grid_ = figure.y.categories.empty() && figure.cells.values.empty() && !figure.spans;
}

QSizeF Frame::measure(const QString& text, double width, bool bold) const {
    const QFontMetricsF metrics(weighted(look_.font, bold));
    if (const double advance = metrics.horizontalAdvance(text);
        advance + 1 < width && !text.contains('\n'))
        return {advance + 1, line_};
    return metrics.boundingRect(QRectF(0, 0, width, 1e6), wrapping(metrics, text, width), text)
               .size() +
           QSizeF(1, 0);
}

double Frame::layOutLegend(const Figure& figure, QRectF area) {
    const auto keyFor = [&](const std::string& name, Colour colour) -> Key& {
        const auto known = std::ranges::find(keys_, qs(name), &Key::name);
        return known != keys_.end() ? *known : keys_.emplace_back(Key{qs(name), colour});
    };
    for (const Figure::Line& line : figure.lines)
        keyFor(line.name, line.colour).pen = look_.pen(line);
    for (const Figure::Dots& dots : figure.dots)
        keyFor(dots.name, dots.colour).dot_size = std::clamp(dots.size, 2.0, 3.5);
    for (const auto& [name, colour] : figure.span_names)
        keyFor(name, colour);
    std::erase_if(keys_, [](const Key& key) { return key.name.isEmpty(); });

    QPointF at = area.topLeft();
    double bottom = area.top();
    for (Key& key : keys_) {
        const double swatch = (key.pen ? 1.9 : 0.9) * line_;
        const QSizeF size = measure(key.name, area.width() - swatch);
        if (at.x() > area.left() && at.x() + swatch + size.width() > area.right())
            at = {area.left(), bottom};
        key.at = at + QPointF(0, line_ / 2);
        texts_.push_back({{at + QPointF(swatch, 0), size}, key.name, Qt::AlignLeft});
        at.rx() += swatch + size.width() + 0.8 * line_;
        bottom = std::max(bottom, at.y() + size.height());
    }
    return bottom - area.top();
}

void Frame::layOutY(const Figure& figure, QRectF& area) {
    const Figure::Axis& axis = figure.y;
    const double most_width = 0.42 * area.width();
    double row = line_;
    for (const std::string& category : axis.categories)
        row = std::max(row, measure(qs(category), most_width).height());
    const double rows =
        figure.cells.values.empty() ? static_cast<double>(axis.categories.size()) : 0;
    missing_height_ = std::max({rows * row * 1.12, 6 * line_}) - area.height();

    y_ = scaleFor(axis, extentOf(figure, &Point::y),
                  area.height() / (axis.categories.empty() ? 1.9 * line_ : 0.98 * row));
    y_.pixels = axis.reversed ? Range{area.top(), area.bottom()} : Range{area.bottom(), area.top()};
    if (!axis.title.empty()) {
        const QRectF reach = area.adjusted(0, -0.5 * line_, 0, 0.5 * line_);
        const double thickness = measure(qs(axis.title), reach.height()).height();
        texts_.push_back({{reach.topLeft(), QSizeF(thickness, reach.height())},
                          qs(axis.title),
                          Qt::AlignCenter,
                          false});
        area.setLeft(area.left() + thickness + 0.25 * line_);
    }
    double width =
        figure.is_timed ? measure("000").width() : 0; // so that plots above one another line up
    for (const Tick& tick : y_.ticks)
        width = std::max(width, measure(tick.label, most_width).width());
    for (const Tick& tick : y_.ticks)
        texts_.push_back({{area.left(), y_(tick.value) - row, width, 2 * row},
                          tick.label,
                          Qt::AlignRight | Qt::AlignVCenter});
    area.setLeft(area.left() + width + 0.4 * line_);
}

void Frame::layOutColourBar(const Figure& figure, QRectF& area) {
    if (figure.cells.values.empty())
        return;
    Range extent{infinity, -infinity};
    for (const double value : figure.cells.values)
        extent = {std::fmin(extent.from, value), std::fmax(extent.to, value)};
    heat_ = scaleFor({.range = extent.from <= extent.to ? extent : Range()}, {},
                     area.height() / (1.9 * line_));
    heat_.pixels = {area.bottom(), area.top()};
    const double thickness = measure(qs(figure.cells.title), area.height()).height();
    area.setRight(area.right() - thickness);
    texts_.push_back({{area.topRight(), QSizeF(thickness, area.height())},
                      qs(figure.cells.title),
                      Qt::AlignCenter,
                      false});
    double width = 0;
    for (const Tick& tick : heat_.ticks)
        width = std::max(width, measure(tick.label).width());
    area.setRight(area.right() - width - 0.2 * line_);
    for (const Tick& tick : heat_.ticks)
        texts_.push_back({{area.right(), heat_(tick.value) - line_ / 2, width, line_},
                          tick.label,
                          Qt::AlignLeft});
    colour_bar_ = {area.right() - line_, area.top(), 0.7 * line_, area.height()};
    area.setRight(colour_bar_.left() - 0.5 * line_);
}

void Frame::layOutX(const Figure& figure, QRectF& area, double right_edge) {
    const Range extent = extentOf(figure, &Point::x);
    const bool has_categories = !figure.x.categories.empty();
    // Fewer ticks, until their labels keep apart.
    double widest = 0;
    double most = std::max(area.width(), 1.0) / ((has_categories ? 1.1 : 3.0) * line_);
    do {
        x_ = scaleFor(figure.x, extent, most);
        widest = 0;
        for (const Tick& tick : x_.ticks)
            widest = std::max(widest, measure(tick.label).width());
        most *= 0.85;
    } while (most > 1.7 &&
             static_cast<double>(x_.ticks.size()) * (widest + 0.6 * line_) > area.width());
    area.setRight(
        std::max(area.left() + line_,
                 std::min(area.right(), right_edge - std::min(widest, 0.2 * area.width()) / 2)));
    x_.pixels = {area.left(), area.right()};
    for (const Tick& tick : x_.ticks)
        texts_.push_back({{x_(tick.value) - widest, area.bottom() + 0.3 * line_, 2 * widest, line_},
                          tick.label,
                          Qt::AlignHCenter});
}

void Frame::paintGrid(QPainter& painter) const {
    painter.setPen(QPen(look_.grid, 0.8 * look_.unit));
    painter.setRenderHint(QPainter::Antialiasing, look_.is_paper);
    for (const Tick& tick : x_.ticks)
        if (x_grid_)
            painter.drawLine(QLineF(x_(tick.value), plot_.top(), x_(tick.value), plot_.bottom()));
    for (const Tick& tick : y_.ticks)
        if (y_grid_)
            painter.drawLine(QLineF(plot_.left(), y_(tick.value), plot_.right(), y_(tick.value)));
}

void Frame::paint(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing, look_.is_paper);
    if (has_axes_) {
        const double length = 0.2 * line_;
        painter.setPen(QPen(look_.tint(ink, look_.is_paper ? 1 : 0.55), 0.8 * look_.unit));
        painter.drawPolyline(QPolygonF({plot_.topLeft(), plot_.bottomLeft(), plot_.bottomRight()}));
        for (const Tick& tick : x_.ticks)
            painter.drawLine(
                QLineF(x_(tick.value), plot_.bottom(), x_(tick.value), plot_.bottom() + length));
        for (const Tick& tick : y_.ticks)
            painter.drawLine(
                QLineF(plot_.left() - length, y_(tick.value), plot_.left(), y_(tick.value)));
    }
    constexpr int shades = 64;
    for (int i = 0; i < shades && !colour_bar_.isEmpty();
         ++i) // Each covers the ones before, leaving no seams.
        painter.fillRect(colour_bar_.adjusted(0, 0, 0, -colour_bar_.height() * i / shades),
                         look_.heat((i + 0.5) / shades));

    painter.setRenderHint(QPainter::Antialiasing);
    for (const Key& key : keys_) {
        if (key.pen) {
            painter.setPen(*key.pen);
            painter.drawLine(key.at + QPointF(look_.unit, 0), key.at + QPointF(1.6 * line_, 0));
        }
        if (key.dot_size > 0)
            paintDot(painter, key.at + QPointF((key.pen ? 0.8 : 0.35) * line_, 0), key.dot_size,
                     key.colour, look_);
        else if (!key.pen)
            painter.fillRect(QRectF(key.at.x(), key.at.y() - 0.3 * line_, 0.6 * line_, 0.6 * line_),
                             look_.colour(key.colour));
    }
    for (const Text& text : texts_) {
        painter.setPen(text.bold || look_.is_paper ? look_.text : look_.tint(ink, 0.85));
        painter.setFont(weighted(look_.font, text.bold));
        const QTransform before = painter.transform();
        QRectF box = text.box;
        if (!text.upright) {
            painter.translate(box.bottomLeft());
            painter.rotate(-90);
            box = {0, 0, box.height(), box.width()};
        }
        painter.drawText(box,
                         text.alignment | Qt::TextDontClip |
                             wrapping(QFontMetricsF(painter.font()), text.text, box.width()),
                         printable(text.text));
        painter.setTransform(before);
    }
}

void paintDot(QPainter& painter, QPointF at, double radius, Colour colour, const Look& look) {
    const double reach = radius * look.unit;
    const int shape = radius < 2.5 ? 0
                                   : std::max(colour, 0) %
                                         5; // circle, square, triangle, diamond, inverted triangle
    painter.setPen(Qt::NoPen);
    painter.setBrush(look.colour(colour));
    if (shape == 0)
        return painter.drawEllipse(at, reach, reach);
    const int corners = shape % 2 == 0 ? 3 : 4;
    const double turn = shape == 1 ? 0.125 : shape == 4 ? 0.5 : 0;
    QPolygonF outline;
    for (int i = 0; i < corners; ++i) {
        const double angle = 2 * std::numbers::pi * (turn + static_cast<double>(i) / corners);
        outline << at + 1.3 * reach * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.drawPolygon(outline);
}

} // namespace lotka
