#pragma once

#include "widgets/figure/frame.hpp"

#include <QGraphicsScene>
#include <QPicture>

#include <array>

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

    /// The lines alone, without the frame or the other marks.
    QPicture recordLines();

    const Figure& figure() const { return figure_; }
    const Frame& frame() const { return frame_; }

private:
    void updateLines();
    void paintBelow(QPainter& painter);

    QChart* chart_;
    QValueAxis* x_axis_;
    QValueAxis* y_axis_;
    std::vector<QLineSeries*> series_;
    Figure figure_;
    Frame frame_;
    double until_ = infinity;
    QImage raster_;
    std::array<QGraphicsItem*, 2> layers_; ///< Below and above the lines.
};

} // namespace lotka
