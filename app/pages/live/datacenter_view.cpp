#include "app/pages/live/datacenter_view.hpp"

#include "engine/model/shown_unit.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QHelpEvent>
#include <QPainterPath>
#include <QToolTip>

#include <fmt/format.h>

namespace lotka {
namespace {

constexpr int edge = 10;
constexpr Colour booting_colour = 4;
constexpr Colour down_colour = ink;
constexpr Colour overloaded_colour = 1;
constexpr Colour moving_colour = 3;

QColor colourOfLoad(double load, const Look& look) {
    return load > 1.001 ? look.colour(overloaded_colour) : look.tint(0, 0.2 + 0.8 * load);
}

std::size_t roundedUp(std::size_t count, std::size_t each) {
    return (count + each - 1) / each;
}

} // namespace

DatacenterView::DatacenterView() {
    setObjectName("datacenter view");
    setAccessibleName(tr("Hosts and VMs"));
    setMinimumHeight(140);
}

void DatacenterView::present(std::shared_ptr<const FleetHistory> history) {
    history_ = std::move(history);
    most_vms_ = 1;
    showTime(time_s_);
    arrange();
}

double DatacenterView::shownTime() const {
    return time_s_ < history_->run().results.horizon_s ? std::max(time_s_, 0.0)
                                                       : history_->peakTime();
}

void DatacenterView::showTime(double time_s) {
    time_s_ = time_s;
    state_ = history_ ? history_->stateAt(shownTime()) : FleetState();
    for (const FleetState::HostState& host : state_.hosts)
        most_vms_ = std::max<std::size_t>(most_vms_, host.vms);
    setAccessibleDescription(summary());
    update();
}

QString DatacenterView::summary() const {
    if (!history_)
        return {};
    const auto booting = std::ranges::count(state_.vms, true, &FleetState::VmState::is_booting);
    const auto down = std::ranges::count(state_.hosts, true, &FleetState::HostState::is_down);
    const auto in_use = std::ranges::count_if(
        state_.hosts, [](const FleetState::HostState& host) { return host.vms > 0; });
    const auto moving = std::ranges::count(state_.vms, true, &FleetState::VmState::is_moving);
    const auto leased = static_cast<std::size_t>(
        std::ranges::count(state_.hosts, false, &FleetState::HostState::is_spare));
    const char* moment = shownTime() == time_s_                       ? ""
                         : history_->run().scenario->workload.empty() ? ", the end"
                                                                      : ", with the most cloudlets";
    return qs(fmt::format(
        "At {}{}: {}{}{}{}{}", timeText(shownTime(), history_->run().results.horizon_s), moment,
        counted(state_.vms.size(), "VM"), booting > 0 ? fmt::format(", {} booting", booting) : "",
        moving > 0 ? fmt::format(", {} moving", moving) : "",
        history_->groupOf(0)
            ? fmt::format(", on {} of {}", roundedText(static_cast<double>(in_use)),
                          counted(leased, leased < state_.hosts.size() ? "leased host" : "host")) +
                  (down > 0 ? fmt::format(", {} down", down) : "")
            : "",
        state_.hostless > 0 ? fmt::format("; {} waiting for a host",
                                          roundedText(static_cast<double>(state_.hostless)))
                            : ""));
}

/// Takes the fewest columns whose rows fit. Past a few pixels each, hosts share a cell.
void DatacenterView::arrange() {
    blocks_.clear();
    if (!history_)
        return;
    for (std::size_t first = 0;
         const Datacenter& datacenter : history_->run().scenario->datacenters) {
        Block& block = blocks_.emplace_back(Block{qs(datacenter.name), first, 0, 0});
        for (const HostGroup& group : datacenter.hosts)
            block.hosts += group.possible();
        first += block.hosts;
    }
    if (blocks_.size() <= 1 || blocks_.size() > 8)
        blocks_ = {{{}, 0, state_.hosts.size(), 0}};
    const double line = fontMetrics().height();
    const double heading = blocks_.size() > 1 ? 1.2 * line : 0;
    const double top = 2.6 * line + 6;
    const QSizeF room(
        width() - 2 * edge,
        std::max(height() - top - edge - heading * static_cast<double>(blocks_.size()), line));
    hosts_per_cell_ = roundedUp(
        state_.hosts.size(),
        std::max<std::size_t>(static_cast<std::size_t>(room.width() * room.height() / 11), 1));
    const auto rowsOf = [&](const Block& block) {
        return static_cast<double>(roundedUp(roundedUp(block.hosts, hosts_per_cell_), columns_));
    };
    const double aspect = state_.hosts.size() > 300 ? 1 : 0.55;
    for (columns_ = 1;; ++columns_) {
        double rows = 0;
        for (const Block& block : blocks_)
            rows += rowsOf(block);
        cell_ = {room.width() / static_cast<double>(columns_), room.height() / std::max(rows, 1.0)};
        if (cell_.height() >= aspect * cell_.width() || rows <= static_cast<double>(blocks_.size()))
            break;
    }
    if (!showsVms()) // Whole pixels, so that the cells are even.
        cell_ = {std::max(std::floor(cell_.width()), 1.0),
                 std::max(std::floor(std::min(cell_.height(), 1.5 * cell_.width())), 1.0)};
    for (double y = top; Block & block : blocks_) {
        block.top = y + heading;
        y = block.top + rowsOf(block) * cell_.height();
    }
}

QRectF DatacenterView::boxOf(std::size_t host) const {
    const Block& block = *std::prev(std::ranges::upper_bound(blocks_, host, {}, &Block::first));
    const std::size_t cell = (host - block.first) / hosts_per_cell_;
    const std::size_t row = cell / columns_;
    const double gap = showsVms() ? 5 : cell_.width() >= 4 ? 1 : 0;
    return {QPointF(edge + static_cast<double>(cell % columns_) * cell_.width(),
                    block.top + static_cast<double>(row) * cell_.height()),
            cell_ - QSizeF(gap, gap)};
}

void DatacenterView::paintHost(QPainter& painter, std::size_t index, const Look& look) const {
    const FleetState::HostState& host = state_.hosts[index];
    const QRect box = boxOf(index).toRect();
    if (host.is_spare || host.is_starting) {
        paintRounded(painter, box, host.is_spare ? look.background : look.tint(booting_colour, 0.3),
                     look.grid, 4);
        painter.setPen(host.is_spare ? look.tint(ink, 0.35) : look.text);
        return painter.drawText(box, Qt::AlignCenter,
                                box.width() <= 50 ? ""
                                : host.is_spare   ? tr("spare")
                                                  : tr("booting"));
    }
    if (host.is_down) {
        paintRounded(painter, box, look.tint(down_colour, 0.7), look.tint(down_colour, 0.7), 4);
        painter.setPen(look.background);
        return painter.drawText(box, Qt::AlignCenter, tr("down"));
    }
    paintRounded(painter, box, host.is_asleep ? look.grid : look.background,
                 shade(host.is_asleep ? 0 : 0.25), 4);
    QRect room = box.adjusted(4, 4, -4, -4);
    if (history_->groupOf(index)) {
        const QRect meter(room.left(), room.bottom() - 2, room.width(), 3);
        if (!host.is_asleep) {
            painter.fillRect(meter, look.grid);
            painter.fillRect(
                meter.adjusted(0, 0, -qRound(meter.width() * (1 - std::min(host.load, 1.0F))), 0),
                look.colour(host.is_short ? overloaded_colour : 2));
        }
        room.setBottom(meter.top() - 3);
    }
    if (host.is_asleep && box.width() > 60) {
        painter.setPen(hint_colour);
        painter.drawText(box, Qt::AlignCenter, tr("asleep"));
    }
    int side = std::min({room.height() + 1, room.width() + 1, 26});
    while (side > 1 &&
           std::cmp_less(((room.width() + 1) / side) * ((room.height() + 1) / side), most_vms_))
        --side;
    const int across = std::max((room.width() + 1) / side, 1);
    // VMs that come and go differ in size, so each is as wide as its share of the host's CPU.
    const bool shows_sizes = history_->run().scenario->hasStreams() && history_->groupOf(index);
    double reserved_mips = 0;
    const auto edgeAt = [&](double mips) {
        return room.left() +
               qRound(room.width() * mips / history_->groupOf(index)->reservable().mips);
    };
    for (int i = 0;
         const FleetState::VmState& vm : std::span(state_.vms).subspan(host.first_vm, host.vms)) {
        const int inner = side - (side > 8 ? 2 : side > 2 ? 1 : 0);
        QRect tile(room.left() + i % across * side, room.top() + i / across * side, inner, inner);
        if (shows_sizes) {
            const int left = edgeAt(reserved_mips);
            reserved_mips += vm.reserved_mips;
            tile = {left, room.top(), std::max(edgeAt(reserved_mips) - left - 1, 1), room.height()};
        }
        if (tile.top() <= room.bottom())
            painter.fillRect(tile, vm.is_moving    ? look.colour(moving_colour)
                                   : vm.is_booting ? look.colour(booting_colour)
                                                   : colourOfLoad(vm.load, look));
        ++i;
    }
}

/// A cell of several hosts shows one that is down, or else the busiest.
void DatacenterView::paintCells(QPainter& painter, const Look& look) const {
    std::array<QColor, 33> loads;
    for (std::size_t i = 0; i < loads.size(); ++i)
        loads[i] = colourOfLoad(static_cast<double>(i) / 32, look);
    for (const Block& block : blocks_) {
        for (std::size_t i = 0; i < block.hosts; i += hosts_per_cell_) {
            const FleetState::HostState host = std::ranges::max(
                std::span(state_.hosts)
                    .subspan(block.first + i, std::min(hosts_per_cell_, block.hosts - i)),
                {}, [](const FleetState::HostState& each) {
                    return std::tuple(each.is_down, each.load, each.vms, !each.is_spare);
                });
            painter.fillRect(boxOf(block.first + i).toRect(),
                             host.is_down                      ? look.tint(down_colour, 0.7)
                             : host.is_asleep || host.is_spare ? look.grid
                             : host.is_short                   ? look.colour(overloaded_colour)
                             : host.is_booting || host.is_starting
                                 ? look.colour(booting_colour)
                                 : loads[static_cast<std::size_t>(std::min(host.load, 1.0F) * 32)]);
        }
    }
}

void DatacenterView::paintMoves(QPainter& painter, const Look& look) const {
    constexpr std::size_t most_drawn = 60; // More would hide the hosts.
    std::map<std::pair<std::uint32_t, std::uint32_t>, float> ages;
    for (const FleetState::Move& move : state_.moves) {
        float& age = ages.try_emplace({move.from, move.to}, move.age).first->second;
        age = std::min(age, move.age);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const std::size_t every = ages.size() / most_drawn + 1;
    const double head = showsVms() ? 8 : 5;
    for (std::size_t i = 0; const auto& [hosts, age] : ages) {
        const QLineF line(boxOf(hosts.first).center(), boxOf(hosts.second).center());
        if (i++ % every != 0 || line.length() < 1)
            continue;
        // Bent to one side, so that moves along a row and in both directions stay apart.
        const QPointF bend =
            line.center() +
            QPointF(line.dy(), -line.dx()) * std::min(0.18, 1.2 * cell_.height() / line.length());
        QColor colour = look.colour(moving_colour);
        colour.setAlphaF(0.9F - 0.7F * age);
        QPainterPath arc(line.p1());
        arc.quadTo(bend, line.p2());
        painter.strokePath(arc, QPen(colour, showsVms() ? 1.6 : 1));
        const double angle = QLineF(line.p2(), bend).angle();
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawPolygon(QPolygonF{line.p2(),
                                      line.p2() + QLineF::fromPolar(head, angle - 24).p2(),
                                      line.p2() + QLineF::fromPolar(head, angle + 24).p2()});
    }
}

void DatacenterView::paintKey(QPainter& painter, const Look& look) const {
    const int line = fontMetrics().height();
    std::vector<std::pair<QString, QColor>> keys{
        {showsVms() ? tr("idle VM") : tr("idle host"), colourOfLoad(0, look)}};
    if (history_->hasLoads())
        keys.emplace_back(tr("busy"), colourOfLoad(1, look));
    const Scenario& scenario = *history_->run().scenario;
    if (history_->hasLoads() && showsVms() && !scenario.workload.empty())
        keys.emplace_back(tr("more cloudlets than PEs"), look.colour(overloaded_colour));
    else if (scenario.sharesHosts())
        keys.emplace_back(tr("short of CPU"), look.colour(overloaded_colour));
    if (!scenario.workload.empty() ||
        std::ranges::any_of(state_.vms, &FleetState::VmState::is_booting))
        keys.emplace_back(tr("booting"), look.colour(booting_colour));
    if (scenario.movesVms())
        keys.emplace_back(tr("moving"), look.colour(moving_colour));
    if (history_->groupOf(0))
        keys.emplace_back(showsVms()               ? tr("host's load")
                          : scenario.scalesHosts() ? tr("spare")
                                                   : tr("asleep"),
                          showsVms() ? look.colour(2) : look.grid);
    if (!history_->run().results.downtimes.empty())
        keys.emplace_back(tr("down"), look.tint(down_colour, 0.7));
    if (hosts_per_cell_ > 1)
        keys.emplace_back(tr("a cell is the busiest of %1").arg(hosts_per_cell_), Qt::transparent);
    painter.setPen(look.tint(ink, 0.88));
    for (int x = edge; const auto& [name, colour] : keys) {
        painter.fillRect(x, line + 13, 10, 10, colour);
        painter.drawText(QRect(x + 14, line + 10, width(), 16), Qt::AlignVCenter, name);
        x += painter.fontMetrics().horizontalAdvance(name) + 26;
    }
}

void DatacenterView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Look look = Look::onScreen(palette(), scaledFont(font(), 0.95));
    painter.fillRect(rect(), look.background);
    paintCardEdge(painter, rect());
    if (!history_ || blocks_.empty())
        return;
    painter.setFont(look.boldFont());
    painter.setPen(look.text);
    painter.drawText(rect().adjusted(edge, 7, 0, 0), Qt::AlignLeft, summary());
    painter.setFont(look.font);
    paintKey(painter, look);
    for (const Block& block : blocks_)
        painter.drawText(QPointF(edge, block.top - 4), block.name);
    if (!showsVms())
        paintCells(painter, look);
    for (std::size_t host = 0; showsVms() && host < state_.hosts.size(); ++host)
        paintHost(painter, host, look);
    paintMoves(painter, look);
}

void DatacenterView::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

QString DatacenterView::describe(std::size_t index) const {
    const FleetState::HostState& host = state_.hosts[index];
    const HostGroup* group = history_->groupOf(index);
    if (host.is_down || host.is_spare || host.is_starting)
        return qs(fmt::format("Host {} ({}): {}", index, group->name,
                              host.is_down    ? "down"
                              : host.is_spare ? "not leased"
                                              : "booting"));
    std::map<std::string, int> counts;
    for (const FleetState::VmState& vm : std::span(state_.vms).subspan(host.first_vm, host.vms))
        ++counts[history_->run().scenario->vms[vm.group].name + (vm.is_moving    ? ", moving"
                                                                 : vm.is_booting ? ", booting"
                                                                 : vm.load > 0   ? ", busy"
                                                                                 : ", idle")];
    std::string text =
        !group ? "All VMs"
               : fmt::format("Host {} ({}): {}", index, group->name,
                             host.is_asleep ? "asleep"
                                            : fmt::format("{:.0f}% {}", 100 * host.load,
                                                          host.is_short ? "asked for" : "in use"));
    for (const auto& [what, count] : counts)
        text += fmt::format("\n{} × {}", count, what);
    return qs(text);
}

bool DatacenterView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    for (std::size_t host = 0; host < state_.hosts.size(); ++host) {
        if (boxOf(host).adjusted(0, 0, 1, 1).contains(help->pos())) {
            QToolTip::showText(help->globalPos(), plainAsRich(describe(host)), this);
            return true;
        }
    }
    QToolTip::hideText();
    return true;
}

} // namespace lotka
