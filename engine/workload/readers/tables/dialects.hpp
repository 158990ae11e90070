#pragma once

#include "engine/workload/readers/read_trace.hpp"

namespace lotka {

/// What a well-known program means by the table that it writes, beyond what the headers say.
struct Dialect {
    std::string name;
    std::vector<std::string> marks; ///< It has each of these headers; "a|b" is either.
    /// From Lotka's names to the first of some headers that the table has.
    std::map<std::string, std::string> columns;
    std::map<std::string, std::string> units; ///< By header.
    std::vector<RowCondition> where;
    /// A header, and how its cell begins in a row that only adds up other rows.
    std::pair<std::string, std::string> sums;
    bool is_slurm = false;
    bool stamps_ends = false; ///< Its time is that at which the answer was done.
};

/// The dialect of a table with these headers. It has no name if they are no known program's.
const Dialect& dialectOf(const std::vector<std::string>& headers);
/// The column that one of `alternatives`, which | separates, heads.
std::optional<std::size_t> findAnyOf(const std::vector<std::string>& headers,
                                     std::string_view alternatives,
                                     const std::function<bool(std::size_t)>& will_do = {});

/// The names of the Grid Workloads Archive's first columns, if the file is one of its logs.
std::vector<std::string> gridWorkloadHeaders(const Input& input, std::size_t width);

} // namespace lotka
