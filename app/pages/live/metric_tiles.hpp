#pragma once

#include "engine/model/shown_unit.hpp"
#include "engine/study/live_run.hpp"

#include <QEvent>
#include <QToolButton>

namespace lotka {

/// A row of tiles, each with a metric and its change since the run before.
class MetricTiles : public QWidget {
public:
    /// `explain` is called by the button "Why?", on the tile of the SLA or else of the response.
    explicit MetricTiles(const std::function<void()>& explain);

    /// Either may be null.
    void present(const LiveRun* now, const LiveRun* before, const std::string& currency);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { placeButton(); }
    bool event(QEvent* event) override;

private:
    struct Tile {
        const Metric* metric;
        QString label, value, change;
        QColor colour;
        bool is_by_doing_less = false;
    };

    std::size_t shown() const;
    QRect boxOf(int tile) const;
    void placeButton();

    std::vector<Tile> tiles_;
    QToolButton* why_ = new QToolButton(this);
    bool has_records_ = false, has_late_ = false;
};

} // namespace lotka
