#pragma once

#include "widgets/figure/diagram_painter.hpp"
#include "widgets/gesture.hpp"

#include <QWidget>

class QLineEdit;

namespace lotka {

/// Shows a Diagram, which can be zoomed, panned and worked on by mouse and keyboard. It emits what
/// the user wants, and holds no truth of its own.
class Canvas : public QWidget {
    Q_OBJECT

public:
    Canvas();

    /// `note` says what to do next, if anything.
    void present(Diagram diagram, const QString& note);
    const Diagram& diagram() const { return diagram_; }
    void select(const Path& path);
    /// Null if the selection has no card.
    const Diagram::Card* selected() const { return diagram_.find(selection_); }

    // In the widget's pixels, and empty if there is no such card.
    QRect boxOf(const Path& path) const;
    QRect countBoxOf(const Path& path) const;
    /// The dot on the selected card. A VM group's can be dragged to a datacenter, and a source's or
    /// a service's to a service.
    QRect handleBox() const;
    /// The datacenter at a pixel; empty if there is none.
    Path datacenterAt(QPointF position) const;
    /// A pixel, in the diagram's ems.
    QPointF placeOf(QPointF position) const;

    double zoom() const { return zoom_; }
    void zoomBy(double factor);
    /// Shows the whole, and goes on doing so until the user zooms, pans or moves a card.
    void fit();
    void editName() { beginTyping(false); }
    void editCount() { beginTyping(true); }

signals:
    void chosen(const lotka::Path& part);
    /// A card that lies in no other has been moved. `corner` is its new place, in ems.
    void placed(const lotka::Path& part, QPointF corner, int gesture);
    /// VMs or hosts have been dragged into `datacenter`, or out of their own if that is empty.
    void connected(const lotka::Path& part, const lotka::Path& datacenter);
    /// The dot of a source or a service has been dragged to a service, at this pixel.
    void called(const lotka::Path& caller, const lotka::Path& service, QPoint position);
    void renamed(const lotka::Path& part, const QString& name);
    void counted(const lotka::Path& setting, const QString& count);
    /// A button of the palette has been dropped at this pixel.
    void dropped(const std::string& list, QPoint position);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    struct Drag {
        enum class Kind : std::uint8_t { Pan, Move, Carry, Connect };

        Kind kind;
        std::size_t card; ///< The one that moves, is carried to a datacenter, or is connected.
        QPointF from, at;
        QPointF start; ///< The card's corner in ems, or for a pan the shift in pixels.
        bool has_begun = false;
    };

    DiagramPainter painterOf() const;
    /// From the painter's units to pixels.
    QTransform view() const;
    std::optional<std::size_t> cardAt(QPointF position) const;
    void zoomAround(QPointF pivot, double factor);
    void reveal(const QRect& box);
    void paintDrag(QPainter& painter, const DiagramPainter& cards) const;

    // In canvas_input.cpp.
    Path targetOf(const Drag& drag) const;
    void endDrag(const Drag& drag);
    void step(QPointF direction);
    void nudge(QPointF direction);
    void beginTyping(bool of_count);
    void endTyping(bool keeps);

    Diagram diagram_;
    QString note_;
    Path selection_;
    Path target_; ///< The datacenter or the service that a drag would end in.
    double zoom_ = 1;
    QPointF shift_;
    bool fits_ = true;
    std::optional<Drag> drag_;
    int gesture_ = newGesture();
    QLineEdit* typing_;
    Path typed_; ///< The part whose name, or the count, that is being typed.
    bool types_count_ = false;
};

} // namespace lotka
