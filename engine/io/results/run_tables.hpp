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

    /// One row as it is read back.
    struct Cells {
        std::span<const std::string_view> texts; ///< The first `text_columns`.
        std::span<const double> numbers;         ///< The others.
    };

    /// Where a run keeps what its policies recorded, for the table's rows.
    struct RecordedCells {
        const Recorded& (*of)(const Run& run, std::size_t row);
        Recorded& (*ofLast)(Run& run);
    };

    std::string file;
    std::vector<std::string> columns;
    void (*write)(const Run& run, const Row& row, const std::function<void()>& end);
    /// Reads one row back into the run; null if the window has no use for the table.
    void (*read)(Run& run, const Cells& cells) = nullptr;
    bool optional = false; ///< It is left out if it has no rows.
    std::size_t text_columns = 0;
    /// If set, a column follows for each name that the study's policies recorded.
    std::optional<RecordedCells> recorded;

    /// Whether it has rows only if each cloudlet is recorded.
    bool listsCloudlets() const { return file == "cloudlets.csv" || file == "requests.csv"; }
};

/// A row of such a table, as it is read back.
struct RowOfRun {
    std::size_t number = 0;              ///< Of its run.
    std::vector<std::string_view> cells; ///< Empty under a column that the file lacks.
    std::string_view file;
    int line = 0;

    /// `absent` for an empty cell. Throws InputError for any other that is no number.
    double numberIn(std::string_view cell, std::string_view column) const;
};

const std::vector<RunTable>& runTables();
/// "variant", and each axis' path.
std::vector<std::string> caseColumns(const Design& design);
std::string headerOf(const RunTable& table, const Design& design,
                     const std::vector<std::string>& recorded = {});
void writeRows(const RunTable& table, const Design& design, const Run& run,
               const std::vector<std::string>& recorded, CsvWriter& out);
/// Passes on the whole table in pieces; nothing if it is optional and has no rows.
void writeTable(const RunTable& table, const StudyResults& results, std::size_t jobs,
                const std::function<void(std::string_view)>& take);
/// Passes on those `columns` of each row of `text`, the content of `file`. Throws InputError.
void forEachRow(const std::vector<std::string>& columns, const Design& design,
                std::string_view text, const std::string& file,
                const std::function<void(const RowOfRun&)>& take);
/// Adds the rows of `text`, the content of `file`, to `runs`, which are by number. Throws
/// InputError.
void readRows(const RunTable& table, const Design& design, std::string_view text,
              const std::string& file, std::map<std::size_t, Run>& runs);

} // namespace lotka
