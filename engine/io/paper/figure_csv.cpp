#include "engine/io/paper/figure_csv.hpp"

#include "engine/io/csv.hpp"

#include <cmath>

namespace lotka {
namespace {

struct Mark {
    enum class Kind : std::uint8_t { Point, Bar, Box, Cell, Span };

    Kind kind;
    std::string series, x;
    double y = absent;
    Range interval = no_range;
    Range other = no_range; ///< A point's x interval, a box's quartiles, a span's times.
    std::string name;
    bool is_masked = false;
    std::string remark;
};

class MarkLister {
public:
    MarkLister(const Figure& whole, const Figure& plot, std::function<void(const Mark&)> take)
        : whole_(whole), plot_(plot), take_(std::move(take)) {}

    void list() const {
        const Figure::Axis& places = plot_.is_lying ? plot_.y : plot_.x;
        for (const auto& [slot, value, interval, base] : plot_.bars)
            take_({Mark::Kind::Bar, keyOf(slot.series), valueOn(places, slot.at), value, interval,
                   no_range, slot.name, slot.is_masked, slot.remark});
        for (const Figure::Box& box : plot_.boxes)
            take_({Mark::Kind::Box,
                   keyOf(box.slot.series),
                   valueOn(places, box.slot.at),
                   box.median,
                   {box.least, box.most},
                   {box.lower, box.upper},
                   box.slot.name,
                   box.slot.is_masked,
                   box.slot.remark});
        const Figure::Cells& cells = plot_.cells;
        for (std::size_t i = 0; i < cells.values.size(); ++i) {
            const std::size_t row = i / cells.columns;
            take_({Mark::Kind::Cell, valueOn(plot_.y, static_cast<double>(row)),
                   valueOn(plot_.x, static_cast<double>(i % cells.columns) * cells.width),
                   cells.values[i], cells.intervals.empty() ? no_range : cells.intervals[i],
                   no_range, "", !cells.masked.empty() && cells.masked[i],
                   cells.remarks.empty() ? "" : cells.remarks[i]});
        }
        for (const Figure::Span& span :
             plot_.spans ? std::span(*plot_.spans) : std::span<const Figure::Span>()) {
            const auto named = std::ranges::find(plot_.span_names, span.colour,
                                                 &std::pair<std::string, Colour>::second);
            take_({Mark::Kind::Span,
                   named == plot_.span_names.end() ? "cloudlet" : named->first,
                   exactText(span.from),
                   std::round(span.top + span.height / 2.0) + 0.0,
                   no_range,
                   {span.from, span.to}});
        }
        for (const Diagram::Card& card :
             plot_.diagram ? std::span(plot_.diagram->cards) : std::span<const Diagram::Card>())
            for (const auto& [name, value] : {std::pair("cloudlets", card.facts.cloudlets),
                                              {"utilization", card.facts.load},
                                              {"peak_utilization", card.facts.peak},
                                              {"response_mean_s", card.facts.response_s},
                                              {"cost", card.facts.cost}})
                if (!std::isnan(value))
                    take_({Mark::Kind::Point, name, card.key, value});
        if (cells.values.empty())
            listPoints();
    }

private:
    std::string keyOf(const std::string& label) const {
        const auto key = whole_.keys.find(label);
        return key == whole_.keys.end() ? label : key->second;
    }

    std::string valueOn(const Figure::Axis& axis, double value) const {
        return axis.categories.empty() || !(value > -0.5)
                   ? exactText(value)
                   : keyOf(axis.categories.at(static_cast<std::size_t>(std::lround(value))));
    }

    void listPoints() const {
        const Range view =
            whole_.is_declared && plot_.is_timed ? plot_.x.range.value_or(no_range) : no_range;
        for (const Figure::Line& line : plot_.lines) {
            const bool has_dots = !line.name.empty() && std::ranges::count(plot_.dots, line.name,
                                                                           &Figure::Dots::name) > 0;
            for (std::size_t i = 0; i < line.points.size() && line.is_data && !has_dots &&
                                    line.style != Figure::Line::Style::Ghost;
                 ++i)
                if (const Point at = line.points[i]; !(at.x < view.from) && !(at.x > view.to))
                    take_({Mark::Kind::Point, keyOf(line.name), valueOn(plot_.x, at.x), at.y,
                           line.band.empty() ? no_range : line.band[i]});
        }
        for (const Figure::Dots& dots : plot_.dots)
            for (const Figure::Dot& dot : dots.dots)
                take_({Mark::Kind::Point, keyOf(dots.name), valueOn(plot_.x, dot.at.x), dot.at.y,
                       dot.y_interval, dot.x_interval, dot.name, dot.is_masked, dot.remark});
    }

    const Figure& whole_;
    const Figure& plot_;
    std::function<void(const Mark&)> take_;
};

} // namespace

std::string figureCsv(const Figure& figure) {
    bool has_x_interval = false, has_boxes = false, has_spans = false, has_mask = false;
    bool has_remark = false;
    for (const Figure& plot : figure.plots()) {
        has_x_interval =
            has_x_interval || (!plot.dots.empty() && !plot.x.key.empty() && !plot.is_lying);
        has_boxes = has_boxes || !plot.boxes.empty();
        has_spans = has_spans || plot.spans;
        MarkLister(figure, plot, [&](const Mark& mark) {
            has_mask = has_mask || mark.is_masked;
            has_remark = has_remark || !mark.remark.empty();
        }).list();
    }
    using Texts = std::vector<std::string>;
    CsvWriter out;
    (out << Texts{"panel", "series", "x", "y", "low", "high"}
         << (has_x_interval ? Texts{"x_low", "x_high", "name"} : Texts())
         << (has_boxes ? Texts{"lower_quartile", "upper_quartile"} : Texts())
         << (has_spans ? Texts{"x_end"} : Texts()) << (has_mask ? Texts{"masked"} : Texts())
         << (has_remark ? Texts{"note"} : Texts()))
        .endRow();
    for (const Figure& plot : figure.plots()) {
        MarkLister(figure, plot, [&](const Mark& mark) {
            const auto otherIf = [&](Mark::Kind kind) {
                return mark.kind == kind ? mark.other : no_range;
            };
            out << plot.panel_key << mark.series << mark.x << mark.y << mark.interval.from
                << mark.interval.to;
            if (has_x_interval)
                out << otherIf(Mark::Kind::Point).from << otherIf(Mark::Kind::Point).to
                    << mark.name;
            if (has_boxes)
                out << otherIf(Mark::Kind::Box).from << otherIf(Mark::Kind::Box).to;
            if (has_spans)
                out << otherIf(Mark::Kind::Span).to;
            if (has_mask)
                out << (mark.is_masked ? "true" : "false");
            if (has_remark)
                out << mark.remark;
            out.endRow();
        }).list();
    }
    return out.take();
}

} // namespace lotka
