#pragma once

#include "engine/figures/study_data.hpp"

namespace lotka {

using TuningFigure = std::function<Figure(const Style&)>;

struct Drawing {
    std::stop_token stop;
    /// The width for a figure that declares none.
    std::string width;
    /// The width and height that the figure has on the screen, in lines of text.
    std::optional<Point> room;
    /// Draws the front of the tuning that is at hand, if there is one.
    TuningFigure tuning;
};

/// Draws a figure, declared as an item of `figures` is. `tree` gives the style. `data` may be
/// null if it needs no results. What cannot be drawn is an empty figure whose note says why.
Figure drawFigure(const Node& declaration, const Node& tree, const StudyData* data,
                  const Drawing& drawing = {});

/// The problems of the study's `figures`, `tables` and `style`.
Problems checkPresentation(const Study& study);
Problems checkPresentation(const Node& tree, const std::string& file, const Dimensions& dimensions);
/// How many replications must keep their timeline, for the figures of `tree`.
std::size_t timelinesWanted(const Node& tree);
/// Has the study's runs keep those timelines, and their accounts if a figure shows them.
void keepWhatFiguresNeed(Study& study);

/// Gives the plots of one declared panel its guides, units, labels, ranges and values. Where no
/// scale is declared and values other than bars differ a hundredfold, the axis becomes logarithmic.
/// Caveats are added to `caption`. Throws InputError for a unit that does not fit.
void applyAxes(const Node& declared, const Style& style, std::span<Figure> plots,
               std::string& caption);

} // namespace lotka
