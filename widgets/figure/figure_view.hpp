#pragma once

#include "widgets/figure/chart.hpp"
#include "widgets/latest_job.hpp"

#include <QGraphicsView>

namespace lotka {

/// A figure on the screen, with values on hover and a menu to export or copy it.
class FigureView : public QGraphicsView {
    Q_OBJECT

public:
    explicit FigureView(const char* name, QWidget* parent = nullptr);

    void setFigure(Figure figure);
    const Figure& figure() const { return figure_; }
    const Frame& frame() const { return chart_->frame(); }

    // These apply to a figure over time.
    void showUntil(double time_s);
    void setTimeCursor(std::optional<double> time_s);
    void setTimeRange(std::optional<Range> range);

    void openExportDialog();
    QSize minimumSizeHint() const override { return {180, 110}; }

signals:
    void hovered(std::optional<double> time_s);
    void zoomed(std::optional<lotka::Range> range);
    void picked(std::size_t target);
    /// The left button is down at this point of the plot.
    void dragged(lotka::Point at);
    void dropped();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

private:
    void layOut();
    void copyImage();
    void copyData();
    QString readout(double time_s) const;

    Chart* chart_;
    Figure figure_;
    double until_s_ = infinity;
    std::optional<double> cursor_s_;
    std::optional<Range> zoom_;
    bool dragging_ = false;
    LatestJob copying_;
};

} // namespace lotka
