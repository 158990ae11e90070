#pragma once

#include "app/document/parts.hpp"
#include "app/run/workbench.hpp"

#include <QWidget>

class QDropEvent;

namespace lotka {

/// A button for each kind of part. A click lists what can be added. So does dragging the button
/// onto the canvas or the map, and the part then goes where it was dropped.
class Palette : public QWidget {
    Q_OBJECT

public:
    /// The type of a drag from the palette. Its data is the key of a list.
    static constexpr const char* mime_type = "application/x-lotka-part";

    explicit Palette(Workbench& bench);

    /// Lists what can join `list` at `site`, in a menu at a point of the screen.
    void offer(const std::string& list, const Site& site, QPoint position);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Workbench& bench_;
    Path selection_;
    QPoint pressed_at_;
};

/// The list that a drag from the palette carries; empty for any other drag.
std::string listDraggedIn(const QDropEvent& event);

} // namespace lotka
