#pragma once

#include "engine/core/settings/node.hpp"
#include "engine/model/network.hpp"

#include <QEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QWidget>

class QToolButton;

namespace lotka {

/// The regions, each a card with a chip for every source and datacenter in it: on a map of the
/// world, or else in a ring. A chip moves to another region by dragging, by Left and Right, or by
/// its menu.
class RegionMap : public QWidget {
    Q_OBJECT

public:
    RegionMap();

    void present(const Node& tree);
    /// Draws the way between two regions, with its latency; nothing if they are the same.
    void showRoute(std::size_t from, std::size_t to);
    QRect boxOf(std::size_t region) const { return cards_.at(region); }

signals:
    void chosen(const lotka::Path& item);
    void moved(const lotka::Path& item, const std::string& region);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Chip {
        QToolButton* button;
        Path path;
        std::size_t region;
    };

    void arrange();
    QTransform projection() const;
    QPointF centreOf(std::size_t region) const;
    std::size_t regionNear(QPoint position) const;
    void moveChip(const Chip& chip, std::size_t region);
    void offerRegions(const Chip& chip, QPoint position);
    bool drag(const Chip& chip, const QMouseEvent& event);
    void paintRoute(QPainter& painter) const;

    Network network_;
    std::vector<Chip> chips_;
    std::vector<QRect> cards_; ///< By region.
    std::pair<std::size_t, std::size_t> route_;
    QPoint pressed_at_, grip_;
    std::optional<std::size_t> target_; ///< While a chip is dragged.
};

} // namespace lotka
