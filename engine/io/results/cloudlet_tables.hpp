#pragma once

#include "engine/io/results/run_tables.hpp"

/// The tables with a row for each cloudlet or request.
namespace lotka {

RunTable cloudletsTable();
RunTable requestsTable();

} // namespace lotka
