#include "widgets/figure/legend.hpp"

#include "widgets/figure/symbols.hpp"
#include "widgets/qt_text.hpp"

#include <QPainter>
#include <numeric>

namespace lotka {

void Legend::collect(const Figure& plot, const Look& look) {
    const auto keyFor = [&](const std::string& name, Colour colour) -> Key& {
        const auto known = std::ranges::find(keys_, name, &Key::name);
        return known != keys_.end() ? *known : keys_.emplace_back(Key{name, colour});
    };
    const bool are_dots = (plot.is_lying ? plot.x : plot.y).logarithmic;
    for (const Figure::Bar& bar : plot.bars) {
        Key& key = keyFor(bar.slot.series, bar.slot.colour);
        key.is_bar = !are_dots;
        key.dot_size = are_dots ? 3.5 : 0;
    }
    for (const Figure::Box& box : plot.boxes)
        keyFor(box.slot.series, box.slot.colour).is_bar = true;
    for (const Figure::Line& line : plot.lines)
        if (line.style == Figure::Line::Style::Area)
            keyFor(line.name, line.colour).is_area = true;
        else if (plot.has_legend || line.style == Figure::Line::Style::Guide)
            keyFor(line.name, line.colour).pen = look.pen(line);
    for (const Figure::Dots& dots :
         plot.has_legend ? std::span(plot.dots) : std::span<const Figure::Dots>())
        keyFor(dots.name, dots.colour).dot_size = std::clamp(dots.size, 2.0, 3.5);
    for (const auto& [name, colour] : plot.span_names)
        keyFor(name, colour);
}

Legend::Legend(const Figure& figure, const std::vector<std::string>& hidden, const Look& look,
               const QRectF& area, Typesetter& type)
    : line_(type.line()) {
    for (const Figure& plot : figure.plots())
        collect(plot, look);
    std::erase_if(keys_, [](const Key& key) { return key.name.empty(); });
    if (keys_.empty())
        return;
    const bool has_lines =
        std::ranges::any_of(keys_, [](const Key& key) { return key.pen.has_value(); });
    swatch_ = (has_lines                          ? (look.is_paper ? 2 : 1.4)
               : keys_[0].is_bar && look.is_paper ? 1.55
                                                  : 0.95) *
              line_;
    const double gap = 0.8 * line_;
    std::vector<QSizeF> sizes;
    for (const Key& key : keys_)
        sizes.push_back(type.measure(qs(key.name), area.width() - swatch_) + QSizeF(swatch_, 0));

    // The fewest rows whose columns fit, filled row by row.
    std::vector<double> widths;
    for (std::size_t rows = 1; rows <= keys_.size(); ++rows) {
        widths.assign((keys_.size() + rows - 1) / rows, 0);
        for (std::size_t i = 0; i < keys_.size(); ++i)
            widths[i % widths.size()] = std::max(widths[i % widths.size()], sizes[i].width() + gap);
        if (std::accumulate(widths.begin(), widths.end(), -gap) <= area.width())
            break;
    }
    const double spare = area.width() - std::accumulate(widths.begin(), widths.end(), -gap);
    const double left = area.left() + (look.is_paper ? std::max(spare, 0.0) / 2 : 0);
    QPointF at;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
        if (i % widths.size() == 0)
            at = {left, area.top() + height_};
        Key& key = keys_[i];
        key.box = {at, sizes[i]};
        key.is_hidden = std::ranges::count(hidden, key.name) > 0;
        type.add({key.box.adjusted(swatch_, 0, 0, 0), qs(key.name), Qt::AlignLeft, true, false,
                  key.is_hidden});
        height_ =
            std::max(height_, key.box.bottom() - area.top() + (look.is_paper ? 0.08 * line_ : 0));
        at.rx() += widths[i % widths.size()];
    }
}

std::vector<std::string> Legend::names() const {
    std::vector<std::string> all;
    for (const Key& key : keys_)
        all.push_back(key.name);
    return all;
}

std::string Legend::nameAt(QPointF position) const {
    const auto found =
        std::ranges::find_if(keys_, [&](const Key& key) { return key.box.contains(position); });
    return found == keys_.end() ? "" : found->name;
}

void Legend::paint(QPainter& painter, const Look& look) const {
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Key& key : keys_) {
        const QRectF swatch(key.box.left(), key.box.top() + 0.14 * line_, swatch_ - 0.3 * line_,
                            0.72 * line_);
        painter.setOpacity(key.is_hidden ? 0.25 : 1);
        if (key.pen) {
            painter.setPen(*key.pen);
            painter.drawLine(QLineF(swatch.left() + look.unit, swatch.center().y(), swatch.right(),
                                    swatch.center().y()));
        }
        if (key.dot_size > 0)
            paintDot(painter, swatch.center(), key.dot_size, key.colour, look);
        else if (key.is_bar)
            paintPatch(painter, swatch, key.colour, look);
        else if (!key.pen)
            painter.fillRect(swatch, key.is_area ? look.area(key.colour) : look.colour(key.colour));
    }
    painter.setOpacity(1);
}

} // namespace lotka
