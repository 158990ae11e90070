#pragma once

#include "engine/io/report/report.hpp"

/// A report as HTML, in which users' text stays text. It keeps to what Qt's rich text can show, so
/// that the PDF is set from the same pieces.
namespace lotka {

/// A piece of a report that is never split between pages.
struct ReportPiece {
    std::string html;
    const Figure* figure = nullptr; ///< It stands above `html`, its caption.
    double gap_pt = 0;              ///< Above it.
    bool stays_with_next = false;
};

/// The report's pieces in order. They point into `report`, which must outlive them.
std::vector<ReportPiece> piecesOf(const Report& report);

/// One page that loads nothing. `imageOf` gives a figure's `img` element.
std::string reportHtml(const Report& report,
                       const std::function<std::string(const Figure&)>& imageOf);

} // namespace lotka
