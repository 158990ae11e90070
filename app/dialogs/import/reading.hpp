#pragma once

#include "app/dialogs/import/activity.hpp"
#include "engine/core/settings/parameter.hpp"
#include "engine/figures/figure.hpp"
#include "engine/workload/readers/trace_file.hpp"

/// What the import dialog works out on its worker thread.
namespace lotka {

/// A file as one of `traceFormats`, with the settings that the scenario will get: a source for
/// work, and otherwise those of a series or a load.
struct Import {
    std::string format;
    Node settings;

    /// Where the file's own settings are: at the top, or for a rate series in its arrival.
    Path readerPath() const { return format == "rates" ? Path{"arrival"} : Path(); }
    const Node& reader() const { return settings.at(readerPath()); }
    void set(const Path& path, Node value);
    /// The declaration of `settings`.
    Parameter parameter() const;
};

bool isWork(const std::string& format);
/// Whether it is a trace of VMs or of functions, which brings its own group of VMs.
bool bringsVms(const std::string& format);
/// Whether its columns are times, values and a key.
bool isSeries(const std::string& format);

/// A file read with some options. It is read again only if the options change.
struct FileReading {
    ReadOptions options;
    std::optional<TableLayout> layout;  ///< Of a table, as far as it was understood.
    std::shared_ptr<const Trace> trace; ///< Null if it was refused.
    Problems problems;
};

/// What the scenario would make of the file.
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

/// The other tables of the Azure Functions trace whose invocations are in `file`, by their formats:
/// of those in its folder, the ones whose names are most like its own.
std::map<std::string, std::filesystem::path> tablesBeside(const std::filesystem::path& file,
                                                          const std::stop_token& stop);

/// Reuses the parts of `before`, the last reading, that would come out the same. `widest_vm` is 0
/// if there is no VM.
SourceReading readSource(const Import& import, const OpenedFile& file, const SourceReading& before,
                         int widest_vm, const std::stop_token& stop);

} // namespace lotka
