#pragma once

#include "engine/core/settings/parameter.hpp"
#include "engine/workload/readers/read_trace.hpp"

/// The settings that every table takes, whatever it holds.
namespace lotka {

Parameter memberParameter();
/// The settings of a table's layout, its units and its rows.
Parameters tableParameters();
/// `tableParameters`, with the member and the columns of a series of rates, carbon, prices or
/// loads.
Parameters seriesParameters();
/// A setting that is either like `plain` or a map that names a file of values over time.
Parameter numberOrSeries(Parameter plain);

/// `settings` is the validated map that names the file. Throws InputError for a malformed `where`
/// or `units`.
ReadOptions tableOptionsOf(const Node& settings, std::string format);

} // namespace lotka
