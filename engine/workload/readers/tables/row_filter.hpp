#pragma once

#include "engine/core/files/sheet.hpp"
#include "engine/workload/readers/read_trace.hpp"
#include "engine/workload/readers/tables/timestamps.hpp"

namespace lotka {

class Table;

/// Says which rows of a table count: those that `where` and its dialect keep.
class RowFilter {
public:
    /// Throws InputError if a condition names no column, or has a bound that is none.
    explicit RowFilter(Table& table);

    bool keeps(const CellRow& row);
    /// After the last row. Notes what was left out unasked, and each wanted value that no row had.
    void report();

private:
    struct Test {
        RowCondition condition;
        std::size_t column;
        bool is_stated;
        double min = -infinity, max = infinity;
        std::vector<bool> was_met;     ///< By wanted value.
        std::vector<std::string> seen; ///< Some of the column's values.
        std::size_t left_out = 0;      ///< Rows that passed the tests before it.
    };

    void add(const RowCondition& condition, std::size_t column, bool is_stated);
    double valueOf(std::string_view text, char decimal_mark);
    bool passes(Test& test, std::string_view cell);
    bool matches(std::string_view cell, const std::string& wanted) const;
    bool isSlurmJob(const CellRow& row);

    Table& table_;
    std::vector<Test> tests_;
    StampParser stamps_;
    std::size_t slurm_id_ = SIZE_MAX, slurm_name_ = SIZE_MAX, slurm_start_ = SIZE_MAX,
                slurm_state_ = SIZE_MAX;
    std::size_t sums_column_ = SIZE_MAX;
    std::size_t steps_ = 0, never_started_ = 0, sums_ = 0;
};

} // namespace lotka
