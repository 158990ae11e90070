#pragma once

#include "engine/core/settings/problem.hpp"
#include "engine/core/text.hpp"
#include "engine/model/workflow.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lotka {

/// Requests counted in consecutive intervals.
struct RateSeries {
    std::vector<double> values;
    std::vector<double> start_s; ///< From the first timestamp; empty if the file has none.
    double interval_s = absent;  ///< The least gap between timestamps.
    bool per_second = false;     ///< The values are rates, not counts.

    /// Without timestamps, the rows are `step_s` apart.
    double startOf(std::size_t row, double step_s) const {
        return start_s.empty() ? static_cast<double>(row) * step_s : start_s[row];
    }
};

/// From Lotka's name for a column to its place in a table, from 0.
using ColumnMap = std::map<std::string, std::size_t>;

/// How a table was understood.
struct TableLayout {
    char separator = ',';
    char decimal_mark = '.';
    int header_line = 0; ///< 0 if it has none.
    int first_line = 0;  ///< Of the data.
    std::size_t width = 0;
    std::vector<std::string> headers;
    ColumnMap columns;
};

/// A workflow in a table. Its task i is the row `first_row + i`, and its rows share an arrival.
struct TableWorkflow {
    std::uint32_t first_row;
    std::shared_ptr<const Workflow> graph;
};

/// The content of a workload file. A column that the file lacks is empty, and a blank cell is
/// `absent`.
struct Trace {
    std::string format;
    std::uint64_t hash = 0; ///< Of the file's text.
    std::size_t rows = 0;
    std::vector<std::string> id;
    std::vector<std::string> category;
    std::vector<double> arrival_s;
    std::vector<double> length_mi;
    std::vector<double> runtime_s; ///< Instead of lengths, in logs of real jobs.
    std::vector<double> pes;
    std::vector<double> deadline_s;
    std::vector<double> ram_mb;
    std::vector<double> vm;

    /// A run-time matrix: the seconds of each row on each of `matrix_vms` VMs, row by row.
    std::vector<double> matrix_s;
    std::size_t matrix_vms = 0;

    std::shared_ptr<const Workflow> workflow;
    RateSeries rates;

    Problems notes; ///< Warnings about anything skipped or repaired.

    std::vector<double> input_mb, output_mb;
    std::vector<double> repeat;           ///< How many cloudlets each row stands for.
    std::vector<TableWorkflow> workflows; ///< Of a table with parents; they cover every row.
    std::optional<TableLayout> layout;
    double origin_s = 0; ///< The time in the file that counts as 0; for a date, in Unix time.

    bool hasLengths() const { return workflow || !length_mi.empty() || !runtime_s.empty(); }
    std::size_t timesOf(std::size_t row) const {
        return repeat.empty() ? 1 : static_cast<std::size_t>(repeat[row]);
    }
};

} // namespace lotka
