#pragma once

#include "engine/workload/readers/read_trace.hpp"

namespace lotka {

/// What a file holds: text, the parts of a workbook, or for loads many files.
struct OpenedFile {
    std::string name; ///< For a member of an archive, ARCHIVE/MEMBER.
    std::string text; ///< Only its start, if it is long and on the disk.
    bool is_whole = true;
    std::uint64_t hash = 0;
    std::vector<PackedFile> workbook, members;

    Input input(ReadOptions options, const std::stop_token& stop = {}) const {
        return {text, name, std::move(options), stop, is_whole, workbook};
    }
};

/// Opens a text file, an .xlsx, or a member of an archive, which need not be named if it is the
/// only one. For the format "loads", a folder or an archive gives all its files. Throws InputError,
/// saying what to do about a format that Lotka knows of but does not read.
OpenedFile openTraceFile(const std::filesystem::path& file, const ReadOptions& options = {},
                         const std::stop_token& stop = {});

/// `readTrace` with the file's hash. With no format in `options`, its name or else its content
/// tells it.
Trace readOpened(const OpenedFile& file, ReadOptions options, const std::stop_token& stop = {});

} // namespace lotka
