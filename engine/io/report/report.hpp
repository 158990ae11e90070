#pragma once

#include "engine/figures/draw.hpp"
#include "engine/figures/report_table.hpp"
#include "engine/io/paper/setup.hpp"

#include <variant>

namespace lotka {

/// A study as one document, in plain data. Figures and tables have their numbers in their captions.
struct Report {
    /// The width of its text, on paper and on the screen.
    static constexpr double width_in = 6.5;

    struct Paragraph {
        std::string text;
    };
    struct Bullet {
        std::string text;
    };
    struct Listing {
        std::string text;
    };
    using Block = std::variant<Paragraph, Bullet, Listing, TextRows, ReportTable, Figure>;
    struct Section {
        std::string title;
        std::vector<Block> blocks;
    };

    std::string title, summary, description;
    std::vector<Section> sections;
    Problems missing; ///< The declared figures and tables that could not be made, and why.
};

struct ReportSources {
    Node tree; ///< It gives the figures, the tables and the style.
    Origin origin;
    const StudyData* data = nullptr;     ///< Null if there is only a tuning or a sensitivity study.
    std::vector<Report::Section> others; ///< The sections on a tuning and a sensitivity study.
    /// The `tune` and `sensitivity` settings that repeat those two from the same scenario.
    Node work;
    std::vector<std::string> caveats; ///< The caveats on those two.
    TuningFigure tuning;
    std::stop_token stop;
};

Report makeReport(const ReportSources& sources);

/// Draws a figure at a width that suits a report. It is empty if it cannot be drawn.
Figure reportFigure(Node declaration, const ReportSources& sources);

} // namespace lotka
