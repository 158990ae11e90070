#pragma once

#include "widgets/figure/frame.hpp"

#include <QGraphicsScene>
#include <QPicture>

class QChart;
class QLineSeries;
class QValueAxis;

namespace lotka {

/// A scene that draws a Figure. This is the only user of Qt Charts, which draws the lines.
class Chart : public QGraphicsScene {
public:
    explicit Chart(QObject* parent = nullptr);

    void show(Figure figure, const Look& look, QSizeF size);
    /// Hides what lies beyond this x, as during playback.
    void showUntil(double x);

    /// Call after `show` with a paper's look, under which it draws the lines alone.
    QPicture recordLines();

    const Figure& figure() const { return figure_; }
    const Frame& frame() const { return frame_; }

private:
    void updateLines();
    void paintBelow(QPainter& painter);
    void paintAbove(QPainter& painter) const;

    QChart* chart_;
    QValueAxis* x_axis_;
    QValueAxis* y_axis_;
    std::vector<QLineSeries*> series_;
    Figure figure_;
    Frame frame_;
    double until_ = infinity;
    QImage raster_;
};

} // namespace lotka
