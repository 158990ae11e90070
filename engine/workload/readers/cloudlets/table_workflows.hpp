#pragma once

#include "engine/workload/readers/cloudlets/cloudlet_columns.hpp"

namespace lotka {

/// Leaves the given rows of a table's trace, in that order.
void keepRows(Trace& trace, const std::vector<std::uint32_t>& rows);

/// Makes `trace.workflows` from the `kept` rows of a table with a `parents` column, and puts the
/// rows in their order. Rows that name no workflow form one with the rows that they are linked to,
/// and with the others that arrive at that time.
void linkTableRows(Table& table, const ColumnMap& columns, const std::vector<std::uint32_t>& kept,
                   Trace& trace);

} // namespace lotka
