#include "widgets/figure/chart.hpp"

#include "widgets/figure/marks.hpp"

#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

#include <utility>

namespace lotka {
namespace {

/// A child of the chart that paints through a function.
class Layer : public QGraphicsItem {
public:
    Layer(QChart* chart, double z, std::function<void(QPainter&)> painting)
        : QGraphicsItem(chart), painting_(std::move(painting)) {
        setZValue(z);
    }

    QRectF boundingRect() const override { return {0, 0, 1e5, 1e5}; }
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/,
               QWidget* /*widget*/) override {
        painting_(*painter);
    }

private:
    std::function<void(QPainter&)> painting_;
};

/// The unbroken stretches of a line up to `until`, in the scales' linear units.
std::vector<QList<QPointF>> stretchesOf(const Figure::Line& line, const Frame& frame,
                                        double until) {
    std::vector<QList<QPointF>> stretches(1);
    for (const Point& point : line.points) {
        QList<QPointF>& open = stretches.back();
        const QPointF at(frame.x().linear(std::min(point.x, until)), frame.y().linear(point.y));
        if (std::isnan(point.x + point.y)) {
            if (!open.empty())
                stretches.emplace_back();
            continue;
        }
        if (!open.empty() && (line.steps || point.x > until))
            open << QPointF(at.x(), open.back().y());
        if (point.x > until)
            break;
        open << at;
    }
    return stretches;
}

/// Of the points that follow one another within a column, keeps the first, the extremes and the
/// last.
QList<QPointF> thinned(const QList<QPointF>& points, Range view, double columns) {
    const auto columnOf = [&](QPointF point) {
        return std::clamp(std::floor((point.x() - view.from) / view.size() * columns), -1.0,
                          columns + 1);
    };
    QList<QPointF> kept;
    for (auto first = points.begin(); first != points.end();) {
        const auto end =
            std::find_if(first, points.end(), [&, column = columnOf(*first)](QPointF point) {
                return columnOf(point) != column;
            });
        const auto [low, high] =
            std::minmax_element(first, end, [](QPointF a, QPointF b) { return a.y() < b.y(); });
        for (const auto point : {first, std::min(low, high), std::max(low, high), end - 1}) {
            if (kept.size() >= 2 && kept.back().y() == point->y() &&
                kept[kept.size() - 2].y() == point->y())
                kept.back() = *point;
            else if (kept.empty() || kept.back() != *point)
                kept << *point;
        }
        first = end;
    }
    return kept;
}

} // namespace

Chart::Chart(QObject* parent)
    : QGraphicsScene(parent), chart_(new QChart), x_axis_(new QValueAxis), y_axis_(new QValueAxis) {
    setItemIndexMethod(NoIndex);
    addItem(chart_);
    chart_->legend()->hide();
    chart_->setBackgroundVisible(false);
    chart_->setMargins({});
    chart_->layout()->setContentsMargins(0, 0, 0, 0);
    // Qt's axes elide their labels and read titles as markup, so they only map, and the Frame
    // draws.
    x_axis_->hide();
    y_axis_->hide();
    chart_->addAxis(x_axis_, Qt::AlignBottom);
    chart_->addAxis(y_axis_, Qt::AlignLeft);
    new Layer(chart_, 1, [this](QPainter& painter) { paintBelow(painter); });
    new Layer(chart_, 100, [this](QPainter& painter) { paintAbove(painter); });
}

void Chart::show(Figure figure, const Look& look, QSizeF size) {
    figure_ = std::move(figure);
    frame_ = Frame(figure_, look, size);
    raster_ = {};
    setBackgroundBrush(look.is_paper ? QBrush() : look.background);
    setSceneRect({{}, size});
    chart_->setGeometry({{}, size});
    if (!figure_.isEmpty()) {
        chart_->setPlotArea(frame_.plot());
        x_axis_->setRange(frame_.x().range.from, frame_.x().range.to);
        y_axis_->setRange(frame_.y().range.from, frame_.y().range.to);
        y_axis_->setReverse(figure_.y.reversed);
    }
    chart_->layout()->activate();
    updateLines();
}

void Chart::showUntil(double x) {
    if (std::exchange(until_, x) != x)
        updateLines();
}

QPicture Chart::recordLines() {

    QPicture picture;
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    render(&painter, sceneRect(), sceneRect());
    painter.end();

    return picture;
}

void Chart::updateLines() {
    const Look& look = frame_.look();
    std::size_t used = 0;
    for (const Figure::Line& line : figure_.lines) {
        const bool is_ghost = line.style == Figure::Line::Style::Ghost;
        if (is_ghost && look.is_paper)
            continue;
        const bool is_backdrop = is_ghost || line.style == Figure::Line::Style::Guide;
        for (QList<QPointF>& points : stretchesOf(line, frame_, is_backdrop ? infinity : until_)) {
            if (points.size() < 2)
                continue;
            if (std::ranges::is_sorted(points, {}, &QPointF::x))
                points = thinned(points, frame_.x().range, frame_.plot().width() / look.unit);
            if (used == series_.size()) {
                chart_->addSeries(series_.emplace_back(new QLineSeries));
                series_.back()->attachAxis(x_axis_);
                series_.back()->attachAxis(y_axis_);
            }
            series_[used]->setPen(look.pen(line));
            series_[used++]->replace(points);
        }
    }
    for (; used < series_.size(); ++used)
        series_[used]->replace(QList<QPointF>());
    update();
}

void Chart::paintAbove(QPainter& painter) const {
    if (frame_.look().is_paper)
        return;
    Marks(figure_, frame_, until_).paintAboveLines(painter);
    frame_.paint(painter);
}

void Chart::paintBelow(QPainter& painter) {
    if (frame_.look().is_paper)
        return;
    frame_.paintGrid(painter);
    const Marks marks(figure_, frame_, until_);
    if (figure_.spans || !figure_.cells.values.empty()) {
        if (raster_.isNull())
            raster_ = marks.raster(painter.device()->devicePixelRatioF());
        const double share = std::clamp(
            (frame_.x()(until_) - frame_.plot().left()) / frame_.plot().width(), 0.0, 1.0);
        if (const int width = qRound(share * raster_.width()); width > 0)
            painter.drawImage(frame_.plot().topLeft(), raster_,
                              QRect(0, 0, width, raster_.height()));
    }
    marks.paintBelowLines(painter);
    painter.setRenderHint(QPainter::Antialiasing);
}

} // namespace lotka
