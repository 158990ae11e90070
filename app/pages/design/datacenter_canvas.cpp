#include "app/pages/design/datacenter_canvas.hpp"

#include "app/pages/design/palette.hpp"
#include "engine/scenario/sections.hpp"
#include "widgets/figure/look.hpp"
#include "widgets/qt_text.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <fmt/format.h>

#include <utility>

#include <QMimeData>

namespace lotka {
namespace {

constexpr int gap = 8;
constexpr std::size_t most_boxes = 24;

std::size_t countOf(const Node& item) {
    return static_cast<std::size_t>(std::clamp(item.numberOr("count", 1), 0.0, 1e9));
}

std::string shapeOf(const Node& item) {
    return fmt::format("{} × {} PE at {} MIPS", roundedText(item.numberOr("count", 1)),
                       roundedText(item.numberOr("pes", 1)),
                       roundedText(item.numberOr("mips", absent)));
}

} // namespace

DatacenterCanvas::DatacenterCanvas() {
    setObjectName("canvas");
    setAccessibleName(tr("VM groups and datacenters. The outline has the same parts."));
    setAcceptDrops(true);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
}

void DatacenterCanvas::present(Node tree, std::shared_ptr<const Placed> placed) {
    tree_ = std::move(tree);
    placed_ = std::move(placed);
    arrange();
}

QRect DatacenterCanvas::boxOf(const Path& path) const {
    const auto found = std::ranges::find(pieces_, path, &Piece::path);
    return found == pieces_.end() ? QRect() : found->box;
}

void DatacenterCanvas::arrange() {
    pieces_.clear();
    int top = arrangeChips(gap);
    const std::size_t count = tree_["datacenters"].children.size();
    const int columns =
        std::clamp(width() / 330, 1, static_cast<int>(std::clamp<std::size_t>(count, 1, 4)));
    const int card_width = (width() - gap) / columns - gap;
    std::size_t first_host = 0;
    int bottom = top;
    for (std::size_t i = 0; i < count; ++i) {
        const int column = static_cast<int>(i) % columns;
        top = column == 0 ? bottom : top;
        bottom =
            std::max(bottom, arrangeCard(i, {gap + column * (card_width + gap), top, card_width, 0},
                                         first_host) +
                                 gap);
    }
    if (count == 0)
        pieces_.push_back({Piece::Kind::Caption,
                           {gap, top + gap, width() - 2 * gap, 4 * fontMetrics().height()},
                           {},
                           tr("Drag VMs, a workload and hosts here from the left. Without a "
                              "datacenter every VM fits, and energy and cost are not measured.")});
    setMinimumHeight(bottom);
    update();
}

int DatacenterCanvas::arrangeChips(int top) {
    const int line = fontMetrics().height();
    QPoint at(gap, top);
    int bottom = top - gap;
    for (std::size_t i = 0; const Node& group : tree_["vms"].children) {
        Piece chip{Piece::Kind::Chip,
                   {},
                   Path{"vms"} + i,
                   qs(nameOfItem(group, "vms", i) +
                      (group.has("datacenter") ? " → " + group.text("datacenter") : "") + "\n" +
                      shapeOf(group))};
        if (isPlaced() && !placed_->layout.groups[i].misfit.empty())
            chip.problem =
                qs(fmt::format("{} fit no host: {}",
                               roundedText(static_cast<double>(
                                   countOf(group) - placed_->layout.groups[i].hosts.size())),
                               placed_->layout.groups[i].misfit));
        const QRect room(0, 0, std::min(width() - 4 * gap, 360), 0);
        const QSize size =
            fontMetrics()
                .boundingRect(room, Qt::TextWordWrap,
                              chip.problem.isEmpty() ? chip.text : chip.text + '\n' + chip.problem)
                .size() +
            QSize(2 * gap + 2, line / 2);
        if (at.x() > gap && at.x() + size.width() > width() - gap)
            at = {gap, bottom + gap};
        chip.box = {at, size};
        at.rx() += size.width() + gap;
        bottom = std::max(bottom, chip.box.bottom());
        pieces_.push_back(chip);
        ++i;
    }
    return bottom + gap;
}

int DatacenterCanvas::arrangeCard(std::size_t datacenter, QRect area, std::size_t& first_host) {
    const Node& item = tree_["datacenters"].children[datacenter];
    const Path path = Path{"datacenters"} + datacenter;
    const int line = fontMetrics().height();
    const std::size_t card = pieces_.size();
    pieces_.push_back(
        {Piece::Kind::Card, area, path, qs(nameOfItem(item, "datacenter", datacenter))});
    const QRect inner = area.adjusted(gap, 0, -gap, 0);
    int y = area.top() + line + gap + 2;
    for (std::size_t i = 0; const Node& group : item["hosts"].children) {
        const std::size_t count = countOf(group);
        const Path hosts = path + "hosts" + i;
        pieces_.push_back({Piece::Kind::Caption,
                           {inner.left(), y, inner.width(), line},
                           hosts,
                           qs(nameOfItem(group, "hosts", i++) + ": " + shapeOf(group))});
        y += line + 3;
        const int across =
            std::clamp(inner.width() / (6 * line), 1,
                       static_cast<int>(std::clamp<std::size_t>(count, 2, most_boxes)));
        const QSize box(inner.width() / across - 4, line + 16);
        if (count > most_boxes)
            pieces_.push_back({Piece::Kind::Strip,
                               {inner.left(), y, inner.width(), box.height()},
                               hosts,
                               {},
                               {},
                               first_host,
                               count});
        for (int host = 0; count <= most_boxes && std::cmp_less(host, count); ++host)
            pieces_.push_back({Piece::Kind::Host,
                               {{inner.left() + host % across * (box.width() + 4),
                                 y + host / across * (box.height() + 4)},
                                box},
                               hosts,
                               {},
                               {},
                               first_host + static_cast<std::size_t>(host),
                               1});
        y = std::max(y, pieces_.back().box.bottom()) + gap;
        first_host += count;
    }
    pieces_[card].box.setBottom(y);
    return y;
}

double DatacenterCanvas::fullness(std::size_t host, double Resources::*resource) const {
    const Host& of = placed_->layout.hosts[host];
    const double share = 1 - of.free.*resource / of.group->capacity.*resource;
    return std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0);
}

QString DatacenterCanvas::vmsOn(std::size_t host, std::size_t most) const {
    const std::vector<VmId>& vms = placed_->on_host[host];
    std::vector<std::string> runs;
    for (std::size_t i = 0; i < vms.size() && runs.size() <= most; ++i) {
        const VmId first = vms[i];
        while (i + 1 < vms.size() && vms[i + 1] == vms[i] + 1)
            ++i;
        runs.push_back(vms[i] == first ? std::to_string(first)
                                       : fmt::format("{}–{}", first, vms[i]));
    }
    return vms.empty() ? tr("empty")
                       : qs(runs.size() > most ? counted(vms.size(), "VM") : "VM " + joined(runs));
}

void DatacenterCanvas::paintPiece(QPainter& painter, const Piece& piece) const {
    const Look look = Look::onScreen(palette(), font());
    const QRect text_box = piece.box.adjusted(gap, fontMetrics().height() / 4, -gap, 0);
    const bool is_target =
        dragged_ && piece.kind == Piece::Kind::Card && piece.box.contains(pointer_);
    if (piece.kind != Piece::Kind::Caption) {
        const Colour colour = !piece.problem.isEmpty()                       ? 1
                              : piece.kind == Piece::Kind::Chip || is_target ? 0
                                                                             : faint;
        painter.setPen(look.tint(colour, 0.8));
        painter.setBrush(piece.hosts > 0 ? look.background : look.tint(colour, 0.12));
        painter.drawRoundedRect(QRectF(piece.box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
    QFont type = font();
    type.setBold(piece.kind == Piece::Kind::Card);
    painter.setFont(type);
    painter.setPen(look.text);
    if (piece.hosts == 0) {
        painter.drawText(piece.kind == Piece::Kind::Caption ? piece.box : text_box,
                         Qt::TextWordWrap,
                         piece.problem.isEmpty() ? piece.text : piece.text + '\n' + piece.problem);
    } else if (isPlaced() && piece.kind == Piece::Kind::Host) {
        const QRect inner = piece.box.adjusted(5, 2, -5, -4);
        const QString listed = vmsOn(piece.first_host, 6);
        painter.drawText(inner, Qt::AlignLeft,
                         fontMetrics().horizontalAdvance(listed) <= inner.width()
                             ? listed
                             : vmsOn(piece.first_host, 0));
        for (const auto& [resource, colour, y] :
             {std::tuple(&Resources::mips, 0, inner.bottom() - 7),
              std::tuple(&Resources::ram_mb, 2, inner.bottom() - 2)}) {
            painter.fillRect(QRectF(inner.left(), y, inner.width(), 3), look.grid);
            painter.fillRect(
                QRectF(inner.left(), y, inner.width() * fullness(piece.first_host, resource), 3),
                look.colour(colour));
        }
    } else if (isPlaced()) {
        const QRect inner = piece.box.adjusted(3, 3, -3, -3);
        for (int x = 0; x < inner.width(); ++x) {
            const double height =
                inner.height() *
                fullness(piece.first_host + piece.hosts * static_cast<std::size_t>(x) /
                                                static_cast<std::size_t>(inner.width()),
                         &Resources::mips);
            painter.fillRect(QRectF(inner.left() + x, inner.bottom() + 1 - height, 1, height),
                             look.colour(0));
        }
    }
}

void DatacenterCanvas::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Piece& piece : pieces_)
        if (piece.box.intersects(event->rect()))
            paintPiece(painter, piece);
    if (dragged_ && pointer_ != pressed_at_) {
        painter.setOpacity(0.8);
        painter.translate(pointer_ - pressed_at_);
        paintPiece(painter, *dragged_);
    }
}

const DatacenterCanvas::Piece* DatacenterCanvas::pieceAt(QPoint position) const {
    const auto found = std::find_if(pieces_.rbegin(), pieces_.rend(), [&](const Piece& piece) {
        return !piece.path.empty() && piece.box.contains(position);
    });
    return found == pieces_.rend() ? nullptr : &*found;
}

bool DatacenterCanvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Piece* piece = pieceAt(help->pos());
    QString tip = piece && piece->kind == Piece::Kind::Chip
                      ? tr("Drag these VMs onto a datacenter to place them only there, or off the "
                           "cards to place them anywhere.")
                      : "";
    if (piece && piece->hosts > 0 && isPlaced()) {
        const std::size_t host =
            piece->first_host + piece->hosts *
                                    static_cast<std::size_t>(help->x() - piece->box.left()) /
                                    static_cast<std::size_t>(piece->box.width());
        tip = tr("Host %1: %2\nMIPS (blue) %3% reserved, RAM (green) %4%")
                  .arg(host)
                  .arg(vmsOn(host, 40))
                  .arg(qRound(100 * fullness(host, &Resources::mips)))
                  .arg(qRound(100 * fullness(host, &Resources::ram_mb)));
    }
    QToolTip::showText(help->globalPos(), tip, this);
    return true;
}

void DatacenterCanvas::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void DatacenterCanvas::mousePressEvent(QMouseEvent* event) {
    const Piece* piece = pieceAt(pressed_at_ = pointer_ = event->pos());
    if (!piece)
        return;
    if (piece->kind == Piece::Kind::Chip)
        dragged_ = *piece;
    emit chosen(Path(piece->path));
}

void DatacenterCanvas::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->pos();
    update();
}

void DatacenterCanvas::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Piece> chip = std::exchange(dragged_, std::nullopt);
    update();
    if (!chip || chip->box.contains(event->pos()))
        return;
    emit dropped(chip->path, datacenterAt(event->pos()));
}

Path DatacenterCanvas::datacenterAt(QPoint position) const {
    const Piece* target = pieceAt(position);
    return target && target->path[0] == "datacenters" ? Path{target->path[0], target->path[1]}
                                                      : Path();
}

void DatacenterCanvas::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->hasFormat(Palette::mime_type))
        event->acceptProposedAction();
}

void DatacenterCanvas::dropEvent(QDropEvent* event) {
    emit presetDropped(event->mimeData()->data(Palette::mime_type).toUInt(),
                       datacenterAt(event->position().toPoint()));
}

} // namespace lotka
