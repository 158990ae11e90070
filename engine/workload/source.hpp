#pragma once

#include "engine/core/settings/parameter.hpp"
#include "engine/model/scenario.hpp"
#include "engine/workload/readers/read_trace.hpp"

namespace lotka {

/// The `workload` list of a scenario, as source_schema.cpp declares it.
Parameter workloadParameter();

/// The format that a source's settings state or imply; empty if it has no file, or only the
/// file's content will tell.
std::string formatOf(const Node& source);

bool namesWorkflow(const Node& source);
/// True also of a file whose content alone will tell.
bool mayNameWorkflow(const Node& source);

/// How the file of a source, or of its `arrival` or `runtimes`, is to be read. Throws InputError.
ReadOptions readOptionsOf(const Node& settings);

/// Reports a file of rates whose rows have no length, or overlap. Returns false if they have none.
bool checkRateRows(const Source& source, const Path& path, Reporter& reporter);
/// Reports what the declarations cannot say about a source whose files have been read.
void checkSource(const Source& source, const Path& path, Reporter& reporter);

/// A workflow's file often gives each task its whole machine's cores, so no task of one gets more
/// than the widest VM has, or than `max_pes`.
int mostPesOfTasks(const Source& source, int widest_vm);
/// Warns of cloudlets that are known to need more PEs than `widest_vm`.
void checkWidths(const Source& source, int widest_vm, const Path& path, Reporter& reporter);

/// Arrivals that have neither a count nor an end of their own end with the run's `duration_s`.
/// Without one, a user base lasts a day.
void endEndlessArrivals(Source& source, std::optional<double> duration_s);
/// When its last cloudlet or workflow arrives; about when, if that is drawn. 0 if it has none, or
/// is a closed loop.
double lastArrivalOf(const Source& source);

/// The time after its stamp within which each row of the source's file arrives; 0 for at once.
double spreadOf(const Source& source);
/// Whether each of its arrivals is one workflow, generated or the whole of its file.
bool isWorkflow(const Source& source);
/// What the tasks of one workflow of each source read from files that no task writes.
double unwrittenBytesOf(const Scenario& scenario);
/// The most arrivals that the source asks for, of cloudlets or of whole workflows.
std::optional<std::size_t> countOf(const Source& source);
/// The rows of the source's file that are left after cutting by time and count, each as many times
/// as it repeats.
std::vector<std::uint32_t> selectRows(const Source& source);
/// About how many cloudlets or requests it gives; for a closed loop, its `count` or else 0.
double expectedCloudlets(const Source& source);

} // namespace lotka
