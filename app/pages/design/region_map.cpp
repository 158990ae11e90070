#include "app/pages/design/region_map.hpp"

#include "app/document/structure.hpp"
#include "app/pages/design/network_edits.hpp"
#include "app/pages/design/world_outline.hpp"
#include "engine/scenario/sections.hpp"
#include "widgets/controls.hpp"
#include "widgets/figure/look.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QApplication>
#include <QContextMenuEvent>
#include <QMenu>
#include <QPainter>
#include <QToolButton>

#include <numbers>

namespace lotka {
namespace {

constexpr int card_margin = 5;
constexpr std::size_t most_named_chips = 4; // In one region. More are icons, in rows.
constexpr std::size_t most_chips = 120;     // Of each kind. The outline has them all.

} // namespace

RegionMap::RegionMap() {
    setObjectName("region map");
    setAccessibleName(tr("Regions, with their sources and datacenters"));
    setMinimumSize(420, 240);
}

void RegionMap::present(const Node& tree) {
    network_ = networkIn(tree["network"]);
    std::size_t shown = 0;
    for (const auto& [list, stem] :
         {std::pair("workload", "source"), std::pair("datacenters", "datacenter")}) {
        const std::vector<Node>& items = tree[list].children;
        for (std::size_t i = 0; i < std::min(items.size(), most_chips) && !network_.regions.empty();
             ++i, ++shown) {
            if (shown ==
                chips_.size()) { // Buttons are kept, so that the focus stays on one that moves.
                auto* button = chips_.emplace_back(Chip{new QToolButton(this)}).button;
                button->setFocusPolicy(Qt::StrongFocus);
                button->setCursor(Qt::OpenHandCursor);
                button->installEventFilter(this);
                connect(button, &QToolButton::clicked, this,
                        [this, shown] { emit chosen(Path(chips_[shown].path)); });
                button->show();
            }
            Chip& chip = chips_[shown];
            chip.path = Path{list} + i;
            chip.region = regionOf(items[i], network_);
            const QString name = qs(nameOfItem(items[i], stem, i));
            const QString about =
                tr("%1 %2, in %3")
                    .arg(list == std::string("workload") ? tr("Source") : tr("Datacenter"), name,
                         qs(network_.regions[chip.region]));
            const QString how = tr("Drag it to another region, or press Left or Right.");
            chip.button->setObjectName(QString("%1 %2").arg(stem, name));
            chip.button->setText(
                fontMetrics().elidedText(name, Qt::ElideRight, 110).replace('&', "&&"));
            chip.button->setIcon(iconNamed(iconOfList(list), list == std::string("datacenters")));
            chip.button->setAccessibleName(about);
            chip.button->setAccessibleDescription(how);
            chip.button->setToolTip(plainAsRich(about + '\n' + how));
        }
    }
    for (; chips_.size() > shown; chips_.pop_back()) {
        chips_.back().button->hide();
        chips_.back().button->deleteLater();
    }
    arrange();
}

void RegionMap::showRoute(std::size_t from, std::size_t to) {
    route_ = {from, to};
    update();
}

/// From degrees to pixels. Latitudes may stretch a little, as on most maps.
QTransform RegionMap::projection() const {
    const QRectF degrees(-172, -58, 354, 140);
    const QSizeF room = size() - QSize(16, 16);
    const double across =
        std::min(room.width() / degrees.width(), room.height() / degrees.height());
    const double down = std::min(1.3 * across, room.height() / degrees.height());
    return QTransform::fromTranslate(-degrees.center().x(), -degrees.center().y()) *
           QTransform::fromScale(across, -down) *
           QTransform::fromTranslate(width() / 2.0, height() / 2.0);
}

QPointF RegionMap::centreOf(std::size_t region) const {
    if (network_.is_world)
        return projection().map(continents()[region].label);
    const auto count = static_cast<double>(network_.regions.size());
    const double angle = 2 * std::numbers::pi * static_cast<double>(region) / count;
    const double reach = count == 1 ? 0 : count == 2 ? 0.25 : 0.34;
    return {width() * (0.5 - reach * std::cos(angle)), height() * (0.5 - reach * std::sin(angle))};
}

void RegionMap::arrange() {
    const QFontMetrics title(scaledFont(font(), 1, true));
    cards_.clear();
    for (std::size_t region = 0; region < network_.regions.size(); ++region) {
        std::vector<QToolButton*> buttons;
        for (const Chip& chip : chips_)
            if (chip.region == region)
                buttons.push_back(chip.button);
        const bool are_named = buttons.size() <= most_named_chips;
        const int across =
            are_named ? 1
                      : std::max(5, qRound(std::sqrt(1.5 * static_cast<double>(buttons.size()))));
        const int title_width =
            std::min(title.horizontalAdvance(qs(network_.regions[region])) + 8, 150);
        QSize cell(are_named ? title_width : 0, 0);
        for (QToolButton* button : buttons) {
            button->setToolButtonStyle(are_named ? Qt::ToolButtonTextBesideIcon
                                                 : Qt::ToolButtonIconOnly);
            cell = cell.expandedTo(button->sizeHint().boundedTo({150, title.height() + 7}));
        }
        const int rows = (static_cast<int>(buttons.size()) + across - 1) / across;
        QRect card(0, 0, std::max(title_width, across * cell.width()) + 2 * card_margin,
                   title.height() + rows * (cell.height() + 2) + 2 * card_margin);
        card.moveCenter(centreOf(region).toPoint());
        card.moveTo(std::max(4, std::min(card.left(), width() - card.width() - 4)),
                    std::max(4, std::min(card.top(), height() - card.height() - 4)));
        for (int i = 0; QToolButton * button : buttons) {
            button->setGeometry({card.topLeft() + QPoint(card_margin + i % across * cell.width(),
                                                         card_margin + title.height() + 2 +
                                                             i / across * (cell.height() + 2)),
                                 cell});
            ++i;
        }
        cards_.push_back(card);
    }
    update();
}

std::size_t RegionMap::regionNear(QPoint position) const {
    std::size_t nearest = 0;
    for (std::size_t region = 0; region < cards_.size(); ++region) {
        if (cards_[region].contains(position))
            return region;
        if (QLineF(position, cards_[region].center()).length() <
            QLineF(position, cards_[nearest].center()).length())
            nearest = region;
    }
    for (std::size_t region = 0; network_.is_world && region < cards_.size(); ++region)
        for (const QPolygonF& land : continents()[region].lands)
            if (projection().map(land).containsPoint(position, Qt::OddEvenFill))
                return region;
    return nearest;
}

void RegionMap::moveChip(const Chip& chip, std::size_t region) {
    if (region != chip.region)
        emit moved(chip.path, std::string(network_.regions[region]));
}

void RegionMap::offerRegions(const Chip& chip, QPoint position) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (std::size_t region = 0; region < network_.regions.size(); ++region)
        menu->addAction(tr("Move to %1").arg(qs(network_.regions[region]).replace('&', "&&")), this,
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

void RegionMap::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void RegionMap::paintRoute(QPainter& painter) const {
    const auto [from, to] = route_;
    if (from == to || std::max(from, to) >= cards_.size() ||
        std::isnan(network_.latency_ms[from][to]))
        return;
    const QColor accent = Look::onScreen(palette(), font()).colour(0);
    const QLineF line(cards_[from].center(), cards_[to].center());
    painter.setPen(QPen(accent, 2));
    painter.drawLine(line);
    const QString text = tr("%1 ms").arg(qs(roundedText(network_.latency_ms[from][to])));
    QRectF label(0, 0, fontMetrics().horizontalAdvance(text) + 12, fontMetrics().height() + 2);
    // The middle of the way may be under another card.
    for (const double along : {0.3, 0.7, 0.4, 0.6, 0.5}) {
        const QRectF moved = label.translated(line.pointAt(along) - label.center());
        if (label.topLeft().isNull() ||
            std::ranges::none_of(cards_, [&](const QRect& card) { return moved.intersects(card); }))
            label = moved;
    }
    paintRounded(painter, label, accent, accent, 8);
    painter.setPen(palette().color(QPalette::Base));
    painter.drawText(label, Qt::AlignCenter, text);
}

void RegionMap::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Look look = Look::onScreen(palette(), font());
    painter.fillRect(rect(), look.background);
    paintCardEdge(painter, rect());
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor accent = look.colour(0);
    for (std::size_t region = 0; region < cards_.size(); ++region) {
        if (!network_.is_world) {
            painter.setPen(shade(0.12));
            for (std::size_t other = 0; other < region && cards_.size() <= 12; ++other)
                painter.drawLine(cards_[region].center(), cards_[other].center());
            continue;
        }
        painter.setPen(QPen(look.background, 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.setBrush(target_ == region ? mixed(look.background, accent, 0.35) : shade(0.13));
        for (const QPolygonF& land : continents()[region].lands)
            painter.drawPolygon(projection().map(land));
    }
    paintRoute(painter);
    painter.setFont(scaledFont(font(), 1, true));
    for (std::size_t region = 0; region < cards_.size(); ++region) {
        paintRounded(painter, cards_[region], look.background,
                     target_ == region ? accent : shade(0.28));
        const bool is_empty = std::ranges::count(chips_, region, &Chip::region) == 0;
        painter.setPen(is_empty ? hint_colour : look.text);
        const QRect title = cards_[region].adjusted(card_margin + 3, card_margin, -card_margin, 0);
        painter.drawText(title, Qt::AlignLeft,
                         painter.fontMetrics().elidedText(qs(network_.regions[region]),
                                                          Qt::ElideRight, title.width()));
    }
}

} // namespace lotka
