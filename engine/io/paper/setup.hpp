#pragma once

#include "engine/scenario/inputs.hpp"

namespace lotka {

class Style;

/// A table of words: a heading and its text in each row.
struct TextRows {
    struct Row {
        std::string what, text; ///< A line break in `text` is kept.
        bool starts_group = false;
    };

    std::string caption;
    std::vector<Row> rows;
};

/// The simulation settings: those of the first variant, with every parameter of its policies, and
/// then how each other variant differs. `style` gives the labels.
TextRows setupOf(const Node& tree, const Origin& origin, const Style& style);
/// The same as a table a column wide.
std::string setupLatex(const Node& tree, const Origin& origin, const Style& style);

} // namespace lotka
