#pragma once

#include "engine/workload/readers/tables/table.hpp"

namespace lotka {

struct ColumnMeaning {
    std::string name;
    std::string label; ///< For people.
    /// The headers that data sets give it, as `headerKey` spells them but without underscores.
    std::vector<std::string> other_names;
};

/// What the columns of a cloudlet table may hold.
const std::vector<ColumnMeaning>& columnMeanings();

/// The header or position that marks a cloudlet table read with `options`.
std::string keyHeaderOf(const ReadOptions& options);

/// The columns that the options map, those under Lotka's own names, and, in a table without
/// `length_mi`, those under other usual names. It notes what it guessed and what it ignored.
ColumnMap findCloudletColumns(Table& table);

bool givesLengths(const ColumnMap& columns);

} // namespace lotka
