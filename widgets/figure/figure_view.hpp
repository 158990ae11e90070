#pragma once

#include "widgets/figure/chart.hpp"
#include "widgets/figure/export_dialog.hpp"

#include <QEvent>
#include <QGraphicsView>
#include <QMenu>
#include <QMouseEvent>

class QToolButton;

namespace lotka {

/// A window that can add a figure to its scenario.
class FigureKeeper {
public:
    virtual ~FigureKeeper() = default;
    virtual void keepFigure(const Node& declaration) = 0;
};

/// A widget with a picture that the window's Export menu lists.
class Exportable {
public:
    virtual ~Exportable() = default;
    /// Empty if it has nothing to export.
    virtual QString exportTitle() const = 0;
    virtual void openExportDialog() = 0;
};

/// A figure on the screen, with values on hover, a legend that hides series, and a menu to keep,
/// export or copy it.
class FigureView : public QGraphicsView, public Exportable {
    Q_OBJECT

public:
    explicit FigureView(const char* name, QWidget* parent = nullptr);

    /// `redraw` lays it out afresh for a paper, if its shape depends on its room.
    void setFigure(Figure figure, ExportDialog::Redraw redraw = {});
    const Figure& figure() const { return figure_; }
    const Arrangement& arrangement() const { return chart_->arrangement(); }
    /// The plot that was last clicked.
    const Figure& pickedPlot() const { return chart_->figure().plots()[plotAt(pressed_at_)]; }
    /// Of its first plot.
    const Frame& frame() const { return arrangement().frames().front(); }

    // These apply to plots over time.
    void showUntil(double time_s);
    void setTimeCursor(std::optional<double> time_s);
    /// A line that stays where it is while the cursor moves.
    void setTimeMark(std::optional<double> time_s);
    void setTimeRange(std::optional<Range> range);

    QString exportTitle() const override {
        return figure_.isEmpty() ? QString() : accessibleName();
    }
    void openExportDialog() override;
    /// Hands its declaration, with the zoom and the hidden series, to the window.
    void keep();
    QSize minimumSizeHint() const override { return {180, 110}; }

signals:
    void hovered(std::optional<double> time_s);
    void zoomed(std::optional<lotka::Range> range);
    void picked(std::size_t target);
    /// A plot over time was clicked, beside any mark with a target, at these times.
    void timeClicked(lotka::Range times);
    /// The left button is down at this point of the plot.
    void dragged(lotka::Point at);
    /// A line that stands for a setting is being dragged to this value.
    void levelDragged(const std::string& setting, double value);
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
    Figure asShown(Figure figure) const;
    void layOut();
    void fillMenu();
    void toggle(const std::string& series);
    void zoom(double factor, std::optional<double> pivot_s);
    /// The plot under `position`, or else the first.
    std::size_t plotAt(QPointF position) const;
    std::string settingAt(QPointF position) const;
    void paintCursor(QPainter& painter, const Figure& plot, const Frame& frame) const;

    Chart* chart_;
    QMenu* menu_;
    QToolButton* menu_button_;
    Figure figure_;
    ExportDialog::Redraw redraw_;
    std::vector<std::string> hidden_;
    double until_s_ = infinity;
    std::optional<double> cursor_s_, mark_s_;
    std::optional<Range> zoom_;
    bool dragging_ = false;
    QPointF pressed_at_;
    std::string dragged_setting_;
    Range held_y_; ///< While a level is dragged, its axis holds still.
    LatestJob copying_;
};

/// The figure in small, with no text.
QImage thumbnailOf(Figure figure, const Look& look, QSize size, double pixel_ratio);

} // namespace lotka
