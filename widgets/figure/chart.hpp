#pragma once

#include "widgets/figure/arrangement.hpp"
#include "widgets/figure/strokes.hpp"

#include <QGraphicsScene>
#include <QPicture>

class QChart;
class QLineSeries;
class QValueAxis;

namespace lotka {

/// A scene that draws a Figure. This is the only user of Qt Charts, which draws the lines of all
/// its plots.
class Chart : public QGraphicsScene {
public:
    explicit Chart(QObject* parent = nullptr);

    void show(Figure figure, Arrangement arrangement, QSizeF size);
    /// Hides what lies beyond this time in the plots over time, as during playback.
    void showUntil(double time_s);
    /// A picture of the lines alone. First call `show` with a look for paper.
    QPicture recordLines();

    const Figure& figure() const { return figure_; }
    const Arrangement& arrangement() const { return arrangement_; }

private:
    double untilIn(const Figure& plot) const { return plot.is_timed ? until_s_ : infinity; }
    void updateLines();
    void paintBelow(QPainter& painter);
    void paintAbove(QPainter& painter) const;

    QChart* chart_;
    QValueAxis* x_axis_;
    QValueAxis* y_axis_;
    std::vector<QLineSeries*> series_;
    /// The lines of the run before. They are no series, as Qt Charts outlines each of those for hit
    /// tests, which takes longer than painting it.
    std::vector<Stroke> ghosts_;
    Figure figure_;
    Arrangement arrangement_;
    double until_s_ = infinity;
    std::vector<QImage> rasters_;
};

} // namespace lotka
