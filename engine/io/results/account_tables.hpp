#pragma once

#include "engine/io/results/run_tables.hpp"

namespace lotka {

/// accounts.csv, and the files of services, late work and workflows.
std::vector<RunTable> accountTables();

} // namespace lotka
