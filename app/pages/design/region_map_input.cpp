#include "app/pages/design/region_map.hpp"

#include "app/pages/design/palette.hpp"
#include "widgets/qt_text.hpp"

#include <QApplication>
#include <QContextMenuEvent>
#include <QMenu>
#include <QToolButton>

namespace lotka {

void RegionMap::moveChip(const Chip& chip, std::size_t region) {
    if (region != chip.region)
        emit moved(chip.path, std::string(network_.regions[region]));
}

void RegionMap::offerRegions(const Chip& chip, QPoint position) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (std::size_t region = 0; region < network_.regions.size(); ++region)
        menu->addAction(tr("Move to %1").arg(asMenuText(qs(network_.regions[region]))), this,
                        [this, chip, region] { moveChip(chip, region); })
            ->setEnabled(region != chip.region);
    menu->popup(position);
}

/// Returns whether the event was part of a drag, and so no click.
bool RegionMap::drag(const Chip& chip, const QMouseEvent& event) {
    const QPoint at = chip.button->mapToParent(event.pos());
    if (event.type() == QEvent::MouseButtonPress) {
        pressed_at_ = at;
        grip_ = event.pos();
        return false;
    }
    if (event.type() == QEvent::MouseMove && event.buttons().testFlag(Qt::LeftButton) &&
        (target_ || (at - pressed_at_).manhattanLength() >= QApplication::startDragDistance())) {
        target_ = regionNear(at);
        chip.button->setDown(false);
        chip.button->raise();
        chip.button->move(at - grip_);
        update();
        return true;
    }
    if (event.type() == QEvent::MouseButtonRelease && target_) {
        const std::size_t region = *std::exchange(target_, std::nullopt);
        arrange();
        moveChip(chip, rect().contains(at) ? region : chip.region);
    }
    return false;
}

bool RegionMap::eventFilter(QObject* watched, QEvent* event) {
    const auto found = std::ranges::find(chips_, watched, &Chip::button);
    if (found == chips_.end())
        return false;
    const Chip chip = *found; // A move changes the list.
    if (const auto* mouse = dynamic_cast<QMouseEvent*>(event))
        return drag(chip, *mouse);
    if (event->type() == QEvent::ContextMenu) {
        offerRegions(chip, static_cast<QContextMenuEvent*>(event)->globalPos());
        return true;
    }
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key != Qt::Key_Left && key != Qt::Key_Right)
        return false;
    const std::size_t count = network_.regions.size();
    moveChip(chip, (chip.region + (key == Qt::Key_Right ? 1 : count - 1)) % count);
    return true;
}

void RegionMap::dragEnterEvent(QDragEnterEvent* event) {
    if (!listDraggedIn(*event).empty() && !cards_.empty())
        event->acceptProposedAction();
}

void RegionMap::dragMoveEvent(QDragMoveEvent* event) {
    target_ = regionNear(event->position().toPoint());
    update();
}

void RegionMap::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
    target_.reset();
    update();
}

/// VMs and hosts go to the datacenter that they were dropped on, or else to one in that region.
void RegionMap::dropEvent(QDropEvent* event) {
    const QPoint at = event->position().toPoint();
    const std::size_t region = regionNear(at);
    Site site{.region = network_.regions[region]};
    for (const Chip& chip : chips_)
        if (chip.region == region && chip.path[0] == "datacenters" &&
            (site.datacenter.empty() || chip.button->geometry().contains(at)))
            site.datacenter = chip.path;
    dragLeaveEvent(nullptr);
    event->acceptProposedAction();
    emit dropped(listDraggedIn(*event), site, at);
}

} // namespace lotka
