#include "app/pages/design/region_map.hpp"

#include "app/document/network_edits.hpp"
#include "app/document/structure.hpp"
#include "app/pages/design/world_outline.hpp"
#include "engine/figures/system/system_diagram.hpp"
#include "engine/scenario/sections.hpp"
#include "widgets/controls.hpp"
#include "widgets/figure/look.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QPainter>
#include <QPainterPath>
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
    setAcceptDrops(true);
}

/// Buttons are kept, so that the focus stays on one that moves.
RegionMap::Chip& RegionMap::chipAt(std::size_t place) {
    if (place == chips_.size()) {
        auto* button = chips_.emplace_back(Chip{new QToolButton(this)}).button;
        button->setFocusPolicy(Qt::StrongFocus);
        button->setCursor(Qt::OpenHandCursor);
        button->setCheckable(true);
        button->installEventFilter(this);
        connect(button, &QToolButton::clicked, this, [this, place] {
            emit chosen(Path(chips_[place].path));
            select(selection_);
        });
        button->show();
    }
    return chips_[place];
}

void RegionMap::label(const Chip& chip, const Node& tree, const SystemFacts& facts) {
    const std::string& list = chip.path[0];
    const PartFacts& own = facts.of(keyOfPart(tree, chip.path));
    const QString name =
        qs(nameOfItem(tree.at(chip.path), stemOfList(list), std::stoul(chip.path[1])));
    const QString about = tr("%1 %2, in %3")
                              .arg(list == "workload" ? tr("Source") : tr("Datacenter"), name,
                                   qs(network_.regions[chip.region]));
    const QString how = tr("Drag it to another region, or press Left or Right.");
    QString bottleneck = own.bottleneck.empty() ? "" : tr("Bottleneck: its link");
    for (const auto& [group, datacenter] : facts.placements)
        if (datacenter == keyOfPart(tree, chip.path) && !facts.of(group).bottleneck.empty())
            bottleneck = tr("Bottleneck: peak %1%").arg(qRound(100 * facts.of(group).peak));
    const bool holds_back = !bottleneck.isEmpty();
    QStringList lines{fontMetrics().elidedText(name, Qt::ElideRight, 110), qs(own.brief),
                      bottleneck};
    lines.removeAll("");
    if (list == "workload" && lines.size() == 2)
        lines = QStringList{lines.join(": ")};
    chip.button->setObjectName(qs(stemOfList(list)) + ' ' + name);
    chip.button->setText(asMenuText(lines.join('\n')));
    chip.button->setIcon(
        iconNamed(holds_back ? "warning" : iconOfList(list), list == "datacenters"));
    chip.button->setAccessibleName(about);
    chip.button->setAccessibleDescription(qs(own.details) + '\n' + how);
    chip.button->setToolTip(
        plainAsRich(about + '\n' + (own.details.empty() ? "" : qs(own.details) + '\n') + how));
}

void RegionMap::sumTraffic(const Node& tree, const SystemFacts& facts) {
    std::map<std::string, std::size_t> regions;
    for (const Chip& chip : chips_)
        regions[keyOfPart(tree, chip.path)] = chip.region;
    traffic_.clear();
    cloudlets_ = 0;
    for (const Flow& flow : facts.flows) {
        const auto from = regions.find("workload." + flow.source);
        const auto to = regions.find("datacenters." + flow.datacenter);
        cloudlets_ += flow.cloudlets;
        if (from == regions.end() || to == regions.end() || from->second == to->second ||
            flow.cloudlets == 0)
            continue;
        Traffic& traffic = traffic_[{from->second, to->second}];
        traffic.cloudlets += flow.cloudlets;
        traffic.label = qs(facts.rateText(traffic.cloudlets));
    }
}

void RegionMap::select(const Path& item) {
    selection_ = item;
    for (const Chip& chip : chips_)
        chip.button->setChecked(chip.path == item);
}

void RegionMap::present(const Node& tree, const SystemFacts& facts) {
    network_ = networkIn(tree["network"]);
    std::size_t shown = 0;
    for (const char* list : {"workload", "datacenters"}) {
        const std::vector<Node>& items = tree[list].children;
        for (std::size_t i = 0; tree[list].isList() && i < std::min(items.size(), most_chips) &&
                                !network_.regions.empty();
             ++i) {
            Chip& chip = chipAt(shown++);
            chip.path = Path{list} + i;
            chip.region = regionOf(items[i], network_);
            label(chip, tree, facts);
        }
    }
    for (; chips_.size() > shown; chips_.pop_back()) {
        chips_.back().button->hide();
        chips_.back().button->deleteLater();
    }
    select(selection_);
    sumTraffic(tree, facts);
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
    const double down = std::min(1.5 * across, room.height() / degrees.height());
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
        int cell_width = are_named ? title_width : 0;
        std::vector<int> tops{0}; // Of each row, and below the last.
        for (int i = 0; QToolButton * button : buttons) {
            button->setToolButtonStyle(are_named ? Qt::ToolButtonTextBesideIcon
                                                 : Qt::ToolButtonIconOnly);
            const auto lines = static_cast<int>(are_named ? button->text().count('\n') + 1 : 1);
            cell_width = std::max(cell_width, std::min(button->sizeHint().width(), 190));
            if (i++ % across == 0)
                tops.push_back(tops.back() + lines * title.height() + 9);
        }
        QRect card(0, 0, std::max(title_width, across * cell_width) + 2 * card_margin,
                   title.height() + tops.back() + 2 * card_margin);
        card.moveCenter(centreOf(region).toPoint());
        card.moveTo(std::max(4, std::min(card.left(), width() - card.width() - 4)),
                    std::max(4, std::min(card.top(), height() - card.height() - 4)));
        for (int i = 0; QToolButton * button : buttons) {
            const auto line = static_cast<std::size_t>(i / across);
            button->setGeometry(card.left() + card_margin + i % across * cell_width,
                                card.top() + card_margin + title.height() + 2 + tops[line],
                                cell_width, tops[line + 1] - tops[line] - 2);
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

void RegionMap::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

/// Paints `text` near the middle of `way`, clear of the boxes in `taken`, and adds its box to them.
void RegionMap::paintLabel(QPainter& painter, const QPainterPath& way, const QString& text,
                           std::vector<QRect>& taken) const {
    QRectF label(0, 0, fontMetrics().horizontalAdvance(text) + 12, fontMetrics().height() + 2);
    label.moveCenter(way.pointAtPercent(0.5));
    for (const double along : {0.2, 0.8, 0.3, 0.7, 0.4, 0.6, 0.5})
        if (const QRectF moved = label.translated(way.pointAtPercent(along) - label.center());
            std::ranges::none_of(taken, [&](const QRect& box) { return moved.intersects(box); }))
            label = moved;
    taken.push_back(label.toRect().adjusted(-8, -8, 8, 8));
    const QColor accent = Look::onScreen(palette(), font()).colour(0);
    paintRounded(painter, label, accent, accent, 8);
    painter.setPen(palette().color(QPalette::Base));
    painter.drawText(label, Qt::AlignCenter, text);
}

/// Each way bends to its right, so that the way back stays apart.
void RegionMap::paintTraffic(QPainter& painter) const {
    constexpr std::size_t most_labelled = 8;
    const QColor colour = Look::onScreen(palette(), font()).tint(0, 0.75);
    std::vector<std::pair<QPainterPath, QString>> labels;
    for (const auto& [regions, traffic] : traffic_) {
        const QLineF line(cards_[regions.first].center(), cards_[regions.second].center());
        QPainterPath way(line.p1());
        way.quadTo(line.center() + 0.12 * QPointF(-line.dy(), line.dx()), line.p2());
        const double width = 1.2 + 9 * traffic.cloudlets / cloudlets_;
        painter.strokePath(way, QPen(colour, width));
        double along = 1;
        while (along > 0.3 && cards_[regions.second].contains(way.pointAtPercent(along).toPoint()))
            along -= 0.01;
        painter.save();
        painter.translate(way.pointAtPercent(along));
        painter.rotate(-way.angleAtPercent(along));
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawPolygon(
            QPolygonF({{3, 0}, {-8 - width, 4 + width / 2}, {-8 - width, -4 - width / 2}}));
        painter.restore();
        if (traffic_.size() <= most_labelled || traffic.cloudlets >= cloudlets_ / 20)
            labels.emplace_back(way, traffic.label);
    }
    std::ranges::sort(labels, {}, [](const auto& label) { return label.first.length(); });
    for (std::vector<QRect> taken = cards_; const auto& [way, text] : labels)
        paintLabel(painter, way, text, taken);
}

void RegionMap::paintRoute(QPainter& painter) const {
    const auto [from, to] = route_;
    if (from == to || std::max(from, to) >= cards_.size() ||
        std::isnan(network_.latency_ms[from][to]))
        return;
    QPainterPath way(cards_[from].center());
    way.lineTo(cards_[to].center());
    painter.strokePath(way, QPen(palette().color(QPalette::Link), 2, Qt::DashLine));
    std::vector<QRect> taken = cards_;
    paintLabel(painter, way, tr("%1 ms").arg(qs(roundedText(network_.latency_ms[from][to]))),
               taken);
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
    paintTraffic(painter);
    paintRoute(painter);
    painter.setPen(hint_colour);
    painter.drawText(
        rect().adjusted(10, 0, -10, -6), Qt::AlignBottom | Qt::AlignHCenter,
        chips_.empty() ? tr("Drag a Workload and a Datacenter from the buttons above onto regions.")
        : cloudlets_ > 0
            ? tr("Sources show their mean response, and arrows the work that leaves its region.")
            : QString());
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
