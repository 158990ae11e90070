#include "engine/figures/figure.hpp"

#include <cmath>

namespace lotka {
namespace {

/// Calls `visit` with each number of a plot's lines, dots, bars, boxes and cells that is measured
/// along one axis, and with the x that it belongs to, if it has one.
template <class Plot, class Visit>
void forEachValue(Plot& plot, Along along, const Visit& visit) {
    const auto visitRange = [&](auto& range, double x) {
        visit(range.from, x);
        visit(range.to, x);
    };
    if (along == Along::Cells) {
        for (auto& value : plot.cells.values)
            visit(value, absent);
        return;
    }
    const bool is_x = along == Along::X;
    for (auto& line : plot.lines) {
        if (line.style == Figure::Line::Style::Ghost ||
            (!is_x && line.on_y2 != (along == Along::Y2)))
            continue;
        for (auto& point : line.points)
            visit(is_x ? point.x : point.y, point.x);
        for (std::size_t i = 0; i < line.band.size() && !is_x; ++i)
            visitRange(line.band[i], line.points[i].x);
    }
    for (auto& dots : plot.dots) {
        if (!is_x && dots.on_y2 != (along == Along::Y2))
            continue;
        for (auto& dot : dots.dots) {
            visit(is_x ? dot.at.x : dot.at.y, dot.at.x);
            visitRange(is_x ? dot.x_interval : dot.y_interval, dot.at.x);
        }
    }
    if (along != (plot.is_lying ? Along::X : Along::Y))
        return;
    for (auto& box : plot.boxes)
        for (auto* value : {&box.least, &box.lower, &box.median, &box.upper, &box.most})
            visit(*value, absent);
}

} // namespace

bool Figure::isEmpty() const {
    return lines.empty() && dots.empty() && bars.empty() && boxes.empty() && cells.values.empty() &&
           !spans && !diagram && std::ranges::all_of(panels, &Figure::isEmpty);
}

bool Figure::hasY2() const {
    return std::ranges::any_of(lines, &Line::on_y2) || std::ranges::any_of(dots, &Dots::on_y2);
}

Figure::Axis& axisOf(Figure& plot, Along along) {
    return *std::array{&plot.x, &plot.y, &plot.y2, &plot.cells.scale}[static_cast<int>(along)];
}

const Figure::Axis& axisOf(const Figure& plot, Along along) {
    return *std::array{&plot.x, &plot.y, &plot.y2, &plot.cells.scale}[static_cast<int>(along)];
}

Range unionOf(Range a, Range b) {
    return {std::fmin(a.from, b.from), std::fmax(a.to, b.to)};
}

Range extentOf(const Figure& plot, Along along) {
    const double floor = axisOf(plot, along).logarithmic ? 0 : -infinity;
    const Range view = along == Along::X ? no_range : plot.x.range.value_or(no_range);
    Range extent{infinity, -infinity};
    const auto add = [&](double value, double x) {
        if (value > floor && value < infinity &&
            !(std::isfinite(x) && (x < view.from || x > view.to)))
            extent = {std::min(extent.from, value), std::max(extent.to, value)};
    };
    forEachValue(plot, along, add);
    if (along == (plot.is_lying ? Along::X : Along::Y))
        for (const Figure::Bar& bar : plot.bars)
            for (const double value : {bar.value, bar.interval.from, bar.interval.to})
                add(bar.base + value, absent);
    return extent.from <= extent.to ? extent : no_range;
}

double endOf(const Figure& plot, Along along) {
    const double given = axisOf(plot, along).range.value_or(no_range).to;
    return std::isnan(given) ? extentOf(plot, along).to : given;
}

void rescale(Figure& plot, Along along, double factor) {
    const auto scaled = [&](Range range) { return Range{range.from * factor, range.to * factor}; };
    forEachValue(plot, along, [&](double& value, double) { value *= factor; });
    if (std::optional<Range>& range = axisOf(plot, along).range)
        range = scaled(*range);
    if (along == (plot.is_lying ? Along::X : Along::Y))
        for (Figure::Bar& bar : plot.bars)
            bar = {bar.slot, bar.value * factor, scaled(bar.interval), bar.base * factor};
    if (along == Along::Cells)
        std::ranges::transform(plot.cells.intervals, plot.cells.intervals.begin(), scaled);
    if (along == Along::X || along == Along::Y) {
        const auto part = along == Along::X ? &Point::x : &Point::y;
        for (Figure::Arrow& arrow : plot.arrows)
            for (Point* end : {&arrow.from, &arrow.to})
                end->*part *= factor;
        for (Figure::Label& label : plot.labels)
            label.at.*part *= factor;
    }
    if (along != Along::X)
        return;
    plot.cells.width *= factor;
    if (plot.spans) {
        std::vector<Figure::Span> spans = *plot.spans;
        for (Figure::Span& span : spans) {
            span.from *= factor;
            span.to *= factor;
        }
        plot.spans = std::make_shared<const std::vector<Figure::Span>>(std::move(spans));
    }
}

void hideSeries(Figure& figure, const std::vector<std::string>& names) {
    const auto is_hidden = [&](const std::string& name) {
        const auto key = figure.keys.find(name);
        return std::ranges::count(names, name) > 0 ||
               (key != figure.keys.end() && std::ranges::count(names, key->second) > 0);
    };
    for (Figure& plot : names.empty() ? std::span<Figure>() : figure.plots()) {
        std::erase_if(plot.lines, [&](const Figure::Line& line) { return is_hidden(line.name); });
        std::erase_if(plot.dots, [&](const Figure::Dots& dots) { return is_hidden(dots.name); });
        std::erase_if(plot.bars,
                      [&](const Figure::Bar& bar) { return is_hidden(bar.slot.series); });
        std::erase_if(plot.boxes,
                      [&](const Figure::Box& box) { return is_hidden(box.slot.series); });
        for (const auto& [name, colour] : plot.span_names) {
            if (!plot.spans || !is_hidden(name))
                continue;
            std::vector<Figure::Span> kept = *plot.spans;
            std::erase_if(
                kept, [gone = colour](const Figure::Span& span) { return span.colour == gone; });
            plot.spans = std::make_shared<const std::vector<Figure::Span>>(std::move(kept));
        }
        std::erase_if(plot.span_names, [&](const auto& named) { return is_hidden(named.first); });
    }
}

void addSentence(std::string& text, const std::string& sentence) {
    if (text.find(sentence) == std::string::npos)
        text += (text.empty() ? "" : " ") + sentence;
}

} // namespace lotka
