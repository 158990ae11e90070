#pragma once

#include "engine/figures/study_data.hpp"

namespace lotka {

/// A table for a paper, as plain data.
struct ReportTable {
    struct Column {
        std::string key;   ///< Its header in the CSV.
        std::string title; ///< With its unit.
        std::string group; ///< Above it and its neighbours.
    };
    struct Entry {
        Score score; ///< Its estimate is in the metric's own unit, unless `units` names one.
        std::string mean, margin; ///< To the column's precision.
        std::string ends;         ///< "[-51, -33]", in place of the margin of a change.
        std::string count;        ///< "(n = 13)", if it rests on fewer replications than others.
        bool is_best = false;
        bool differs = false;
    };
    struct Row {
        std::vector<std::string> keys, labels;
        std::vector<Entry> entries;
    };

    std::string name;
    std::string caption;
    std::string note; ///< Why it has no rows.
    std::vector<Column> stubs, columns;
    std::vector<Row> rows;
    bool is_wide = false;
    double width_in = Paper::one_column_in; ///< The room that it has.
};

/// Makes a table, declared as an item of `tables` is. What cannot be made has no rows, and a note.
ReportTable makeTable(const Node& declaration, const Node& tree, const StudyData* data);
void checkTable(const Node& tree, const Path& path, const Dimensions& dimensions,
                Reporter& reporter);

/// For each column, the width that its numbers take in type of 8 pt.
std::vector<double> numberWidthsPt(const ReportTable& table);

} // namespace lotka
