#include "widgets/figure/arrangement.hpp"

#include "widgets/qt_text.hpp"

namespace lotka {
namespace {

/// The extents and titles that the panel `i` shares with others.
Frame::Sharing sharingOf(std::span<const Figure> plots, std::size_t i, std::size_t columns) {
    const Figure& plot = plots[i];
    Frame::Sharing sharing{.is_panel = columns > 0};
    for (const Along along : {Along::X, Along::Y, Along::Y2, Along::Cells}) {
        const auto group = along == Along::X ? &Figure::x_group : &Figure::y_group;
        Range& extent = sharing.extents[static_cast<std::size_t>(along)];
        for (const Figure& other : plots)
            if (&other == &plot || (plot.*group != 0 && other.*group == plot.*group))
                extent = unionOf(extent, extentOf(other, along));
    }
    if (columns == 0)
        return sharing;
    const auto neighbour = [&](bool exists, std::size_t j) {
        return exists && !plots[j].isEmpty() ? &plots[j] : nullptr;
    };
    const Figure* left = neighbour(i % columns > 0, i - 1);
    const Figure* right = neighbour(i % columns + 1 < columns && i + 1 < plots.size(), i + 1);
    const Figure* below = neighbour(i + columns < plots.size(), i + columns);
    sharing.has_y_title = !left || left->y.title != plot.y.title;
    sharing.has_y_labels = !left || plot.y_group == 0 || left->y_group != plot.y_group ||
                           left->y.categories != plot.y.categories || plot.y.range != left->y.range;
    sharing.has_x_title = !below || below->x.title != plot.x.title;
    sharing.has_right_side = !right || plot.y_group == 0 || right->y_group != plot.y_group;
    return sharing;
}

} // namespace

Arrangement::Arrangement(const Figure& figure, const Look& look, QSizeF size, const Figure* named,
                         const std::vector<std::string>& hidden)
    : look_(look), type_(look) {
    const double margin = (look.is_paper ? 1.5 : 10) * look.unit;
    const double line = type_.line();
    QRectF area = QRectF({}, size).adjusted(margin, margin * 0.75, -margin, -margin * 0.5);
    if (!figure.title.empty()) {
        const double height =
            type_.measure(qs(figure.title), area.width() - 20 * look.unit, true).height();
        // It keeps clear of the menu in the corner.
        type_.add({{area.topLeft(), QSizeF(area.width() - 20 * look.unit, height)},
                   qs(figure.title),
                   Qt::AlignLeft,
                   true,
                   true});
        area.setTop(area.top() + height + 0.15 * line);
    }
    if (!figure.note.empty() && !figure.isEmpty()) {
        const double height = type_.measure(qs(figure.note), area.width()).height();
        area.setBottom(area.bottom() - height - 0.2 * line);
        type_.add({{area.left(), area.bottom() + 0.2 * line, area.width(), height},
                   qs(figure.note),
                   Qt::AlignLeft,
                   true,
                   false,
                   !look.is_paper});
    }
    legend_ = Legend(named ? *named : figure, hidden, look, area, type_);
    area.setTop(area.top() + legend_.height());
    if (!figure.panels.empty()) {
        if (legend_.height() > 0 && !figure.panels[0].title.empty())
            area.setTop(area.top() + 0.3 * line);
        arrangePanels(figure, area);
        return;
    }
    frames_.emplace_back(figure, look, area, sharingOf(figure.plots(), 0, 0));
    missing_height_ = frames_[0].missingHeight();
}

/// Each panel is laid out twice: first for its margins, and then so that the plots are of one size
/// and line up.
void Arrangement::arrangePanels(const Figure& figure, const QRectF& area) {
    const std::vector<Figure>& plots = figure.panels;
    const std::size_t columns = std::clamp<std::size_t>(figure.columns, 1, plots.size());
    const std::size_t rows = (plots.size() + columns - 1) / columns;
    const QSizeF gap(0.6 * type_.line(), 0.45 * type_.line());
    const auto across = static_cast<double>(columns);
    const auto down = static_cast<double>(rows);
    const QSizeF room(area.width() - (across - 1) * gap.width(),
                      area.height() - (down - 1) * gap.height());

    std::vector<Frame::Sharing> sharings;
    std::vector<QMarginsF> of_column(columns), of_row(rows);
    for (std::size_t i = 0; i < plots.size(); ++i) {
        // Lying bars have labels only in the first column, so that column may be wider.
        const Frame::Sharing& sharing = sharings.emplace_back(sharingOf(plots, i, columns));
        const QSizeF guess(room.width() / across *
                               (plots[i].is_lying && sharing.has_y_labels && plots[i].y_group != 0
                                    ? std::sqrt(across)
                                    : 1),
                           room.height() / down);
        const QMarginsF own = Frame(plots[i], look_, {{}, guess}, sharing).margins();
        QMarginsF& column = of_column[i % columns];
        QMarginsF& row = of_row[i / columns];
        column = {std::max(column.left(), own.left()), 0, std::max(column.right(), own.right()), 0};
        row = {0, std::max(row.top(), own.top()), 0, std::max(row.bottom(), own.bottom())};
    }
    QSizeF inner = room;
    for (const auto* lines : {&of_column, &of_row})
        for (const QMarginsF& margins : *lines)
            inner = inner.shrunkBy(margins);
    inner = {inner.width() / across, inner.height() / down};

    missing_height_ = -infinity;
    QRectF cell(area.left(), area.top() - gap.height(), 0, 0);
    for (std::size_t i = 0; i < plots.size(); ++i) {
        sharings[i].least_margins = of_column[i % columns] + of_row[i / columns];
        cell = {i % columns == 0 ? QPointF(area.left(), cell.bottom() + gap.height())
                                 : QPointF(cell.right() + gap.width(), cell.top()),
                inner.grownBy(sharings[i].least_margins)};
        missing_height_ = std::max(
            missing_height_,
            down * frames_.emplace_back(plots[i], look_, cell, sharings[i]).missingHeight());
    }
}

std::vector<Typesetter::Text> Arrangement::texts() const {
    std::vector<Typesetter::Text> all = type_.texts();
    for (const Frame& frame : frames_)
        std::ranges::copy(frame.type().texts(), std::back_inserter(all));
    std::erase_if(all, [](const Typesetter::Text& text) { return text.text.isEmpty(); });
    return all;
}

void Arrangement::paint(QPainter& painter) const {
    for (const Frame& frame : frames_)
        frame.paint(painter);
    legend_.paint(painter, look_);
    type_.paint(painter, look_);
}

} // namespace lotka
