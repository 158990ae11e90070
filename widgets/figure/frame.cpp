#include "widgets/figure/frame.hpp"

#include "widgets/figure/diagram_painter.hpp"
#include "widgets/qt_text.hpp"

#include <QPainter>

namespace lotka {
namespace {

Range extentIn(const Frame::Sharing& sharing, Along along) {
    return sharing.extents[static_cast<std::size_t>(along)];
}

std::vector<const Figure::Slot*> slotsOf(const Figure& plot) {
    std::vector<const Figure::Slot*> all;
    for (const Figure::Bar& bar : plot.bars)
        all.push_back(&bar.slot);
    for (const Figure::Box& box : plot.boxes)
        all.push_back(&box.slot);
    return all;
}

} // namespace

Frame::Frame(const Figure& plot, Look look, const QRectF& area, const Sharing& sharing)
    : look_(std::move(look)), type_(look_), line_(type_.line()), area_(area), has_y2_(plot.hasY2()),
      has_colour_bar_(!plot.cells.values.empty() && sharing.has_right_side &&
                      !plot.cells.scale.hidden) {
    const QString title = sharing.is_panel ? qs(plot.title) : QString();
    if (plot.isEmpty()) {
        const double height = type_.measure(title, area.width()).height();
        type_.add({area, title, Qt::AlignHCenter});
        type_.add({area.adjusted(line_, height, -line_, 0), qs(plot.note), Qt::AlignCenter, true,
                   false, !look_.is_paper});
        return;
    }
    if (plot.diagram) {
        plot_ = area.adjusted(0, type_.measure(title, area.width()).height(), 0, 0);
        type_.add({area, title, Qt::AlignHCenter});
        missing_height_ =
            DiagramPainter::heightAt(*plot.diagram, look_, plot_.width()) - plot_.height();
        return;
    }
    // Each axis' labels decide the other's length, so the plot's box is guessed and then refined.
    plot_ = area.adjusted(2.5 * line_, 0.55 * line_, 0, -2.4 * line_);
    for (int pass = 0; pass < (plot.x.categories.empty() && !sharing.is_panel ? 1 : 2); ++pass)
        solve(plot, sharing);
    placeTexts(plot, sharing);
    has_axes_ = !plot.x.hidden || !plot.y.hidden;
    x_grid_ = plot.x.categories.empty() && plot.cells.values.empty();
    y_grid_ = plot.y.categories.empty() && plot.cells.values.empty() && !plot.spans;
}

double Frame::widestOf(const Scale& scale) const {
    double width = 0;
    for (const Tick& tick : scale.ticks)
        width = std::max(width, type_.measure(tick.label).width());
    return width;
}

double Frame::thicknessOf(const std::string& title) const {
    return title.empty() ? 0
                         : type_.measure(qs(title), plot_.height() + line_).height() + 0.2 * line_;
}

void Frame::solve(const Figure& plot, const Sharing& sharing) {
    const QMarginsF& least = sharing.least_margins;
    const auto fit = [&] {
        margins_ = {std::max(margins_.left(), least.left()), std::max(margins_.top(), least.top()),
                    std::max(margins_.right(), least.right()),
                    std::max(margins_.bottom(), least.bottom())};
        plot_ = area_ - margins_;
        plot_.setSize(plot_.size().expandedTo({line_, line_}));
    };
    const double x_title =
        sharing.has_x_title ? type_.measure(qs(plot.x.title), 0.9 * area_.width()).height() : 0;
    const auto bottom = [&] {
        return x_title +
               (plot.x.hidden ? 0.55 * line_ : std::max(x_label_.height(), line_) + 0.4 * line_);
    };
    const double title =
        sharing.is_panel ? type_.measure(qs(plot.title), area_.width()).height() : 0;
    margins_ = {plot_.left() - area_.left(), title > 0 ? title + 0.3 * line_ : 0.55 * line_,
                area_.right() - plot_.right(), bottom()};
    fit();

    scaleY(plot, sharing);
    margins_.setLeft((sharing.has_y_title ? thicknessOf(plot.y.title) : 0) + y_label_.width() +
                     0.4 * line_);
    margins_.setRight(has_y2_ ? widestOf(y2_) + 0.4 * line_ +
                                    (sharing.has_right_side ? thicknessOf(plot.y2.title) : 0)
                      : has_colour_bar_
                          ? widestOf(heat_) + 1.5 * line_ + thicknessOf(plot.cells.scale.title)
                          : 0.2 * line_);
    fit();
    scaleX(plot, sharing);
    if (plot.x.categories.empty() && !x_.ticks.empty()) { // The labels at the ends stay inside.
        const auto overhang = [&](const Tick& tick, double share) {
            return type_.measure(tick.label).width() / 2 - share * plot_.width();
        };
        margins_.setRight(std::max(
            margins_.right(), overhang(x_.ticks.back(), 1 - x_.shareOf(x_.ticks.back().value))));
        margins_.setLeft(
            std::max(margins_.left(), overhang(x_.ticks[0], x_.shareOf(x_.ticks[0].value))));
    }
    margins_.setBottom(bottom());
    fit();

    x_.pixels = {plot_.left(), plot_.right()};
    y2_.pixels = heat_.pixels = {plot_.bottom(), plot_.top()};
    y_.pixels = plot.y.reversed ? Range{plot_.top(), plot_.bottom()} : y2_.pixels;
    double row = plot.cells.values.empty() ? 1.12 * y_label_.height() : line_;
    for (const Figure::Slot* slot :
         plot.is_lying ? slotsOf(plot) : std::vector<const Figure::Slot*>())
        row = std::max(row, (slot->text.size() > 1 ? 0.95 : 0.55) * line_ / slot->thickness);
    const double rows = plot.cells.values.empty() || plot.y.categories.size() <= 24
                            ? static_cast<double>(plot.y.categories.size())
                            : 0;
    // A title on the side takes at most two lines.
    const double side = sharing.has_y_title ? 0.55 * type_.measure(qs(plot.y.title)).width() : 0;
    missing_height_ =
        std::max({rows * row, (sharing.is_panel ? 5 : 9) * line_, std::min(side, 14 * line_)}) -
        (area_ - margins_).height();
}

/// The extent, widened so that the texts at the ends of bars fit along an axis of this length.
Range Frame::withRoomForTexts(const Figure& plot, Range extent, double length) {
    double widest = 0;
    double pitch = infinity;
    for (const Figure::Slot* slot : slotsOf(plot)) {
        widest = std::max(widest, type_.measure(qs(slot->text)).width());
        pitch = std::min(
            pitch, (slot->thickness > 0.6 ? 1 : slot->thickness) * plot_.width() /
                       static_cast<double>(std::max<std::size_t>(plot.x.categories.size(), 1)));
    }
    if (widest == 0)
        return extent;
    turns_bar_texts_ = !plot.is_lying && widest > std::max(pitch, 0.6 * line_);
    const Figure::Axis& axis = plot.is_lying ? plot.x : plot.y;
    const double share = std::min(
        0.3, ((plot.is_lying || turns_bar_texts_ ? widest : line_) + 0.2 * line_) / length);
    if (axis.logarithmic)
        return {extent.from,
                extent.to * std::pow(5 * extent.to / extent.from, share / (1 - share))};
    if (axis.from_zero)
        extent = unionOf(extent, {0, 0});
    const bool falls = extent.from < 0;
    const bool rises = extent.to > 0 || std::ranges::any_of(plot.bars, [](const Figure::Bar& bar) {
                           return !(bar.value < 0);
                       });
    const double room = extent.size() * share / (1 - share * (falls && rises ? 2 : 1));
    return {extent.from - (falls ? room : 0), extent.to + (rises ? room : 0)};
}

void Frame::scaleY(const Figure& plot, const Sharing& sharing) {
    const Figure::Axis& axis = plot.y;
    const double most_width = 0.42 * area_.width();
    const double most_ticks = plot_.height() / (1.7 * line_);
    y_label_ = {0, line_};
    for (const std::string& category : axis.categories)
        y_label_ = y_label_.expandedTo(type_.measure(qs(category), most_width));
    const Range extent = extentIn(sharing, Along::Y);
    y_ = scaleFor(axis, plot.is_lying ? extent : withRoomForTexts(plot, extent, plot_.height()),
                  axis.categories.empty() ? most_ticks
                                          : plot_.height() / (0.98 * y_label_.height()));
    if (axis.categories.empty()) // So that plots over time, above one another, line up.
        y_label_.setWidth(std::max(
            widestOf(y_), plot.is_timed && !look_.is_paper ? type_.measure("000").width() : 0));
    if (!sharing.has_y_labels || axis.hidden)
        y_label_.setWidth(0);
    if (has_y2_)
        y2_ = scaleFor(plot.y2, extentIn(sharing, Along::Y2), most_ticks);
    if (!plot.cells.values.empty()) {
        Figure::Axis scale = plot.cells.scale;
        const Range values = extentIn(sharing, Along::Cells);
        const Range given = scale.range.value_or(no_range);
        scale.range = {std::isnan(given.from) ? values.from : given.from,
                       std::isnan(given.to) ? values.to : given.to};
        heat_ = scaleFor(scale, values, most_ticks);
    }
}

void Frame::scaleX(const Figure& plot, const Sharing& sharing) {
    const Figure::Axis& axis = plot.x;
    Range extent = extentIn(sharing, Along::X);
    if (plot.is_lying)
        extent = withRoomForTexts(plot, extent, plot_.width());
    if (!axis.categories.empty() && !axis.hidden) {
        const auto count = static_cast<double>(axis.categories.size());
        const double room = plot_.width() / count - 0.25 * line_;
        const bool are_numbers = areNumbers(axis.categories);
        QSizeF upright, turned;
        bool breaks = false;
        for (const std::string& category : axis.categories) {
            breaks = breaks || type_.breaksWord(qs(category), room);
            upright = upright.expandedTo(type_.measure(qs(category), std::max(room, line_)));
            turned =
                turned.expandedTo(type_.measure(qs(category), room > 2 * line_ ? 8 * line_ : 1e6));
        }
        // Numbers can be thinned; names are wrapped, or else turned.
        turns_x_labels_ = !are_numbers && (breaks || upright.height() > 3.5 * line_);
        x_label_ = turns_x_labels_ ? turned.transposed()
                   : are_numbers   ? turned
                                   : QSizeF(room, upright.height());
        x_ = scaleFor(axis, extent,
                      plot_.width() / (x_label_.width() + (are_numbers ? 0.3 * line_ : 0)) + 1e-6);
        return;
    }
    // Fewer ticks, until their labels keep apart.
    double most = plot_.width() / (2.6 * line_);
    do {
        x_ = scaleFor(axis, extent, most);
        x_label_ = {widestOf(x_), line_};
        most *= 0.85;
    } while (most > 1.7 && x_.ticks.size() > 1 &&
             x_label_.width() + 0.6 * line_ >
                 plot_.width() * (x_.shareOf(x_.ticks[1].value) - x_.shareOf(x_.ticks[0].value)));
}

void Frame::placeSide(const Scale& scale, const std::string& title, double left) {
    const double width = widestOf(scale);
    for (const Tick& tick : scale.ticks)
        type_.add({{left, scale(tick.value) - line_ / 2, width, line_}, tick.label, Qt::AlignLeft});
    type_.add({{left + width + 0.2 * line_, plot_.top() - line_ / 2,
                thicknessOf(title) - 0.2 * line_, plot_.height() + line_},
               qs(title),
               Qt::AlignCenter,
               false});
}

void Frame::placeTexts(const Figure& plot, const Sharing& sharing) {
    // A title that is wider than its plot may stand over the labels too.
    if (const bool fits = type_.measure(qs(plot.title)).width() + 1 < plot_.width();
        sharing.is_panel)
        type_.add({QRectF(fits ? plot_.left() : area_.left(), area_.top(),
                          fits ? plot_.width() : area_.width(), margins_.top() - 0.3 * line_),
                   qs(plot.title), Qt::AlignHCenter | Qt::AlignBottom});
    const double labels_left = plot_.left() - 0.4 * line_ - y_label_.width();
    for (const Tick& tick : y_label_.width() > 0 ? y_.ticks : std::vector<Tick>())
        type_.add({{labels_left, y_(tick.value) - y_label_.height() / 2, y_label_.width(),
                    y_label_.height()},
                   tick.label,
                   Qt::AlignRight | Qt::AlignVCenter});
    if (sharing.has_y_title)
        type_.add({{area_.left(), plot_.top() - line_ / 2, thicknessOf(plot.y.title) - 0.2 * line_,
                    plot_.height() + line_},
                   qs(plot.y.title),
                   Qt::AlignCenter,
                   false});
    for (const Tick& tick : x_.ticks)
        type_.add(
            {{{x_(tick.value) - x_label_.width() / 2, plot_.bottom() + 0.3 * line_}, x_label_},
             tick.label,
             turns_x_labels_ ? static_cast<int>(Qt::AlignRight | Qt::AlignVCenter)
                             : Qt::AlignHCenter,
             !turns_x_labels_});
    if (sharing.has_x_title) {
        QRectF box({}, type_.measure(qs(plot.x.title), 0.9 * area_.width()));
        box.moveTo(std::clamp(plot_.center().x() - box.width() / 2, area_.left(),
                              std::max(area_.left(), area_.right() - box.width())),
                   plot_.bottom() + (plot.x.hidden
                                         ? 0.55 * line_
                                         : std::max(x_label_.height(), line_) + 0.4 * line_));
        type_.add({box, qs(plot.x.title), Qt::AlignHCenter});
    }
    if (has_y2_) {
        placeSide(y2_, sharing.has_right_side ? plot.y2.title : "", plot_.right() + 0.4 * line_);
    } else if (has_colour_bar_) {
        colour_bar_ = {plot_.right() + 0.5 * line_, plot_.top(), 0.7 * line_, plot_.height()};
        placeSide(heat_, plot.cells.scale.title, colour_bar_.right() + 0.3 * line_);
    }
}

void Frame::paintGrid(QPainter& painter) const {
    painter.setPen(QPen(look_.grid, look_.is_paper ? 0.8 * look_.unit : 1));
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
        QList<QLineF> lines{{plot_.topLeft(), plot_.bottomLeft()},
                            {plot_.bottomLeft(), plot_.bottomRight()}};
        for (const Tick& tick : x_.ticks)
            lines << QLineF(x_(tick.value), plot_.bottom(), x_(tick.value),
                            plot_.bottom() + length);
        for (const Tick& tick : y_.ticks)
            if (!tick.label.isEmpty())
                lines << QLineF(plot_.left() - length, y_(tick.value), plot_.left(),
                                y_(tick.value));
        for (const Tick& tick : y2_.ticks)
            lines << QLineF(plot_.right(), y2_(tick.value), plot_.right() + length,
                            y2_(tick.value));
        if (has_y2_)
            lines << QLineF(plot_.topRight(), plot_.bottomRight());
        painter.setPen(QPen(look_.tint(ink, look_.is_paper ? 1 : 0.45),
                            look_.is_paper ? 0.8 * look_.unit : 1));
        painter.drawLines(lines);
    }
    constexpr int shades = 64;
    // Each covers the ones before, leaving no seams.
    for (int i = 0; i < shades && !colour_bar_.isEmpty(); ++i)
        painter.fillRect(colour_bar_.adjusted(0, 0, 0, -colour_bar_.height() * i / shades),
                         look_.heat((i + 0.5) / shades));
    type_.paint(painter, look_);
}

} // namespace lotka
