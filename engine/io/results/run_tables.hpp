#pragma once

#include "engine/io/csv.hpp"
#include "engine/study/study.hpp"

#include <map>

#include <span>

namespace lotka {

/// A CSV file whose rows each belong to one run. They start with the variant, the sweep axes and
/// the replication, and follow the order of runs, so shards join by concatenation.
struct RunTable {
    /// Starts a row with the run's labels.
    using Row = std::function<CsvWriter&()>;

    std::string file;
    std::vector<std::string> columns;
    void (*write)(const Run& run, const Row& row, const std::function<void()>& end);
    /// Takes back one row, given as numbers; null if the window has no use for the table.
    void (*read)(Run& run, std::span<const double> cells) = nullptr;
    bool optional = false; ///< It is left out if it has no rows.
    /// Takes back the first cell, if that is text. `read` then gets the others.
    void (*read_name)(Run& run, std::string_view name) = nullptr;
};

const std::vector<RunTable>& runTables();
/// "variant", and each axis' path.
std::vector<std::string> caseColumns(const Design& design);
std::string headerOf(const RunTable& table, const Design& design);
void writeRows(const RunTable& table, const Design& design, const Run& run, CsvWriter& out);
/// Adds the rows of `text`, the content of `file`, to `runs`, which are by number. Throws
/// InputError.
void readRows(const RunTable& table, const Design& design, std::string_view text,
              const std::string& file, std::map<std::size_t, Run>& runs);

} // namespace lotka
