#include "app/pages/live/metric_tiles.hpp"

#include "engine/study/headlines.hpp"
#include "engine/study/served.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QHelpEvent>
#include <QToolTip>

#include <fmt/format.h>

namespace lotka {
namespace {

constexpr int tile_gap = 8;

bool isShare(const Metric& metric) {
    return metric.measure == Measure::Share;
}

} // namespace

MetricTiles::MetricTiles(const std::function<void()>& explain) {
    why_->setObjectName("why late");
    why_->setText(tr("Why?"));
    why_->setToolTip(
        tr("Lists the late or the slowest cloudlets, and shows where their time went."));
    why_->setFont(scaledFont(font(), 0.92, true));
    why_->setAutoRaise(true);
    why_->hide();
    connect(why_, &QToolButton::clicked, this, explain);
    setObjectName("metrics");
    setAccessibleName(tr("The run's metrics"));
    setFixedHeight(qRound(2.3 * fontMetrics().height()) + 14);
}

void MetricTiles::present(const LiveRun* now, const LiveRun* before, const std::string& currency) {
    tiles_.clear();
    QStringList spoken;
    for (const Metric* metric :
         now ? headlinesOf(now->results.metrics) : std::vector<const Metric*>()) {
        const double value = metric->of(now->results.metrics);
        const double was = before ? metric->of(before->results.metrics) : absent;
        // A share changes by points, and the others in percent.
        const double change = isShare(*metric) ? 100 * (value - was) : 100 * (value / was - 1);
        Tile tile{metric, qs(metric->label), qs(valueText(*metric, value, currency))};
        if (std::isfinite(change) && std::abs(change) >= 0.05) {
            tile.change =
                qs(fmt::format("{}{:.{}f}{}", change > 0 ? "↑" : "↓", std::abs(change),
                               std::abs(change) < 10 ? 1 : 0, isShare(*metric) ? " pt" : "%"));
            if (!isShare(*metric) && change >= 900)
                tile.change = qs("×" + briefText(std::round(value / was)));
            const bool is_better = (change > 0) == (metric->better == Better::Higher);
            const Shares ahead = (is_better ? now : before)->shares();
            const Shares behind = (is_better ? before : now)->shares();
            const bool is_by_doing_less =
                gainsByDoingLess(*metric) && servedBeside(ahead, behind).isShort();
            tile.is_by_doing_less = is_by_doing_less;
            tile.change += is_by_doing_less && is_better ? tr(", no win") : "";
            tile.colour = metric->better == Better::Neither || is_by_doing_less ? hint_colour
                          : is_better                                           ? good_colour
                                                                                : error_colour;
        }
        spoken << (tile.label + ' ' + tile.value + ' ' + tile.change).trimmed();
        tiles_.push_back(std::move(tile));
    }
    setAccessibleDescription(spoken.join(", "));
    has_records_ = now && !now->results.cloudlets.empty();
    has_late_ = now && now->results.metrics.sla_violation_rate > 0;
    placeButton();
    update();
}

QRect MetricTiles::boxOf(int tile) const {
    const auto count = static_cast<int>(shown());
    return {QPoint((width() + tile_gap) * tile / count, 0),
            QPoint((width() + tile_gap) * (tile + 1) / count - tile_gap - 1, height() - 1)};
}

void MetricTiles::placeButton() {
    const std::span<const Tile> in_view = std::span(tiles_).first(shown());
    const auto tile = std::ranges::find_if(in_view, [&](const Tile& each) {
        return each.metric->name == "response_mean_s" ||
               (has_late_ && each.metric->name == "sla_violation_rate");
    });
    why_->setVisible(has_records_ && tile != in_view.end());
    if (tile == in_view.end())
        return;
    const QSize size(why_->fontMetrics().horizontalAdvance(why_->text()) + 12,
                     why_->fontMetrics().height() + 4);
    why_->setGeometry(
        {boxOf(static_cast<int>(tile - in_view.begin())).topRight() + QPoint(-size.width() - 2, 4),
         size});
}

std::size_t MetricTiles::shown() const {
    return std::min<std::size_t>(
        tiles_.size(),
        std::max(1, (width() + tile_gap) / (fontMetrics().averageCharWidth() * 19 + tile_gap)));
}

void MetricTiles::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QFont small = scaledFont(font(), 0.92);
    const QFont large = scaledFont(font(), 1.3, true);
    const auto count = static_cast<int>(shown());
    for (int i = 0; i < count; ++i) {
        const Tile& tile = tiles_[static_cast<std::size_t>(i)];
        const QRect box = boxOf(i);
        painter.fillRect(box, palette().base());
        paintCardEdge(painter, box);
        const QPoint baseline(box.left() + 10, box.bottom() - 9);
        painter.setFont(large);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(baseline, tile.value);
        const int taken = painter.fontMetrics().horizontalAdvance(tile.value);
        painter.setFont(small);
        painter.setPen(hint_colour);
        painter.drawText(QPoint(baseline.x(), 6 + painter.fontMetrics().ascent()), tile.label);
        painter.setPen(isEnabled() ? tile.colour : hint_colour);
        painter.drawText(baseline + QPoint(taken + 6, 0), tile.change);
    }
}

bool MetricTiles::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || tiles_.empty())
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Tile& tile = tiles_[std::min(shown() - 1, shown() * static_cast<std::size_t>(help->x()) /
                                                        static_cast<std::size_t>(width()))];
    QToolTip::showText(help->globalPos(),
                       plainAsRich(qs(tile.metric->help) +
                                   tr("\nThe arrow is the change since your last edit.") +
                                   (tile.is_by_doing_less
                                        ? tr("\nThe run that looks better served less of its work.")
                                        : "")),
                       this);
    return true;
}

} // namespace lotka
