#pragma once

#include "engine/core/cancel.hpp"
#include "widgets/figure/frame.hpp"

#include <QImage>

namespace lotka {

/// Paints the marks that Qt Charts lacks. Geometry is cut to the plot, as SVG export ignores
/// clipping.
class Marks {
public:
    Marks(const Figure& figure, const Frame& frame, double shown_until, std::stop_token stop = {})
        : figure_(figure), frame_(frame), look_(frame.look()), until_(shown_until),
          stop_(std::move(stop)) {}

    /// Bands, bars and boxes, and on paper cells and spans.
    void paintBelowLines(QPainter& painter) const;
    /// Arrows, dots and labels.
    void paintAboveLines(QPainter& painter) const;
    /// The cells and spans as an image of the plot, for the screen: a million spans take
    /// milliseconds.
    QImage raster(double pixel_ratio) const;

    /// The mark under `position`, and text about it.
    std::pair<Target, QString> pick(QPointF position) const;

private:
    /// Calls `fill` with the rectangle and colour of each cell and span in view.
    template <class Fill>
    void forEachPatch(const Fill& fill) const;
    /// The part of a slot between two values, cut to the plot.
    QRectF boxOf(const Figure::Slot& slot, double from, double to) const;
    QPointF pointOf(const Figure::Slot& slot, double value) const;
    QPointF inside(QPointF point) const;
    void paintAreas(QPainter& painter) const;
    void paintBands(QPainter& painter) const;
    void paintBars(QPainter& painter) const;
    void writeAtEnd(const Figure::Slot& slot, double end, Typesetter& type) const;
    void paintWhisker(QPainter& painter, QPointF from, QPointF to, double cap) const;
    void paintArrow(QPainter& painter, const Figure::Arrow& arrow) const;
    /// The cloudlet whose span is under `position`, or within a few pixels of it.
    Target cloudletAt(QPointF position) const;
    bool isShown(Point point, bool on_y2 = false) const;

    const Figure& figure_;
    const Frame& frame_;
    const Look& look_;
    double until_;
    std::stop_token stop_;
};

} // namespace lotka
