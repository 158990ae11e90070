#pragma once

#include "app/dialogs/import/activity.hpp"
#include "engine/core/settings/node.hpp"
#include "engine/figures/figure.hpp"
#include "engine/workload/readers/trace_file.hpp"

/// What the import dialog works out on its worker thread.
namespace lotka {

/// The first rows of a table as the file has them, and how they were understood.
struct TableSample {
    TableLayout layout;
    std::vector<std::vector<std::string>> rows;
    /// Whether the file could be read once the user says what a column holds.
    bool lacks_a_column = false;
};

/// A file read with some options. Only a change of those has it read again.
struct FileReading {
    ReadOptions options;
    std::optional<TableSample> sample;
    std::shared_ptr<const Trace> trace; ///< Null if it was refused.
    Problems problems;
};

/// What a source would make of its file.
struct SourceReading {
    std::shared_ptr<const FileReading> file;
    double interval_s = absent; ///< Of a rate series.
    std::shared_ptr<const Activity> activity;
    Range cut{0, infinity};
    double time_scale = 1;
    std::vector<std::uint32_t> rows; ///< Those of the trace that are left after the cut.
    double cloudlets = absent;
    Problems problems; ///< Of the settings.
};

/// Where the file's own settings are: in the source, or for a rate series in its arrival.
Path readerPathOf(const Node& source);

/// `before` spares the work that would come out the same. `widest_vm` is 0 if there is no VM.
SourceReading readSource(const Node& source, const OpenedFile& file, const SourceReading& before,
                         int widest_vm, const std::stop_token& stop);

} // namespace lotka
