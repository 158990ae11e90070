#pragma once

#include "app/document/parts.hpp"
#include "engine/figures/system/system_facts.hpp"

#include <QEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QWidget>

class QToolButton;

namespace lotka {

/// The regions, each a card with a chip for every source and datacenter in it: on a map of the
/// world, or else in a ring. A chip moves to another region by dragging, by Left and Right, or by
/// its menu. Chips show their results, and arrows the work that leaves its region.
class RegionMap : public QWidget {
    Q_OBJECT

public:
    RegionMap();

    void present(const Node& tree, const SystemFacts& facts);
    void select(const Path& item);
    /// Draws the way between two regions, with its latency; nothing if they are the same.
    void showRoute(std::size_t from, std::size_t to);
    QRect boxOf(std::size_t region) const { return cards_.at(region); }

signals:
    void chosen(const lotka::Path& item);
    void moved(const lotka::Path& item, const std::string& region);
    /// A button of the palette has been dropped at this pixel.
    void dropped(const std::string& list, const lotka::Site& site, QPoint position);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Chip {
        QToolButton* button;
        Path path;
        std::size_t region;
    };
    /// The cloudlets that went from one region's sources to another's datacenters.
    struct Traffic {
        double cloudlets = 0;
        QString label;
    };

    Chip& chipAt(std::size_t place);
    void label(const Chip& chip, const Node& tree, const SystemFacts& facts);
    void sumTraffic(const Node& tree, const SystemFacts& facts);
    void arrange();
    QTransform projection() const;
    QPointF centreOf(std::size_t region) const;
    std::size_t regionNear(QPoint position) const;
    void paintLabel(QPainter& painter, const QPainterPath& way, const QString& text,
                    std::vector<QRect>& taken) const;
    void paintTraffic(QPainter& painter) const;
    void paintRoute(QPainter& painter) const;

    // In region_map_input.cpp.
    void moveChip(const Chip& chip, std::size_t region);
    void offerRegions(const Chip& chip, QPoint position);
    bool drag(const Chip& chip, const QMouseEvent& event);

    Network network_;
    std::vector<Chip> chips_;
    std::map<std::pair<std::size_t, std::size_t>, Traffic> traffic_;
    double cloudlets_ = 0; ///< Of all flows, within regions too.
    Path selection_;
    std::vector<QRect> cards_; ///< By region.
    std::pair<std::size_t, std::size_t> route_;
    QPoint pressed_at_, grip_;
    std::optional<std::size_t> target_; ///< While a chip or a new part is dragged.
};

} // namespace lotka
