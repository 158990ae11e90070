#pragma once

#include "engine/figures/figure.hpp"

#include <QColor>
#include <QFont>
#include <QPalette>
#include <QPen>

namespace lotka {

/// The fonts, colours and pens of a figure on the screen or on paper.
struct Look {
    /// Paper is laid out at this many units to the point, which keeps text metrics exact.
    static constexpr double units_per_point = 4;

    static Look onScreen(const QPalette& palette, const QFont& font);
    static Look onPaper(const Paper& paper);

    QFont font;
    double unit = 1; ///< About a screen pixel.
    QColor background, text, grid;
    bool dark = false;
    bool grey = false;
    bool is_paper = false;

    QFont boldFont() const;
    QColor colour(Colour index) const;
    /// The colour mixed into the background; no transparency, which some publishers refuse.
    QColor tint(Colour index, double strength) const;
    QColor area(Colour index) const { return tint(index, 0.5); }
    /// A share from 0 to 1 on a scale whose lightness is monotonic.
    QColor heat(double share) const;
    QPen pen(const Figure::Line& line) const;
};

} // namespace lotka
