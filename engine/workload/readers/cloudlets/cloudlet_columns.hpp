#pragma once

#include "engine/workload/readers/tables/table.hpp"

namespace lotka {

/// From Lotka's name for a column to its place in a table, from 0.
using ColumnMap = std::map<std::string, std::size_t>;

struct ColumnMeaning {
    std::string name;
    std::string label; ///< For people.
    /// The headers that data sets give it, in lower case and without punctuation or a unit.
    std::vector<std::string> other_names;
    /// Headers that may well mean something else. A source's own setting overrides them.
    std::vector<std::string> loose_names;
};

/// What the columns of a cloudlet table may hold.
const std::vector<ColumnMeaning>& columnMeanings();

Expected expectedOfCloudlets(const ReadOptions& options);

/// The columns that the options map, those under Lotka's own names, and those under other usual
/// names. It notes what it guessed and what it ignored.
ColumnMap findCloudletColumns(Table& table);

bool givesLengths(const ColumnMap& columns);

} // namespace lotka
