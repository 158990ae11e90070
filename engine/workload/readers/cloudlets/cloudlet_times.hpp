#pragma once

#include "engine/workload/readers/cloudlets/cloudlet_columns.hpp"

namespace lotka {

/// Gives `trace` the arrivals and run times of a loaded table, as far as it has them. A row that
/// lacks one has `absent`. Dates count from the earliest, and plain numbers from 0.
void readCloudletTimes(Table& table, const ColumnMap& columns, Trace& trace);

} // namespace lotka
