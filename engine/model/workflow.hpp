#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lotka {

/// The other end of a dependency, and the data that crosses it.
struct Link {
    std::uint32_t task;
    double bytes;
};

struct Task {
    std::string id;
    std::string type;
    double runtime_s = 0;
    double ram_mb = 0;
    double input_bytes = 0;
    double output_bytes = 0;
    double unwritten_bytes = 0; ///< Of its inputs that no task writes.
    std::vector<Link> parents;
    std::vector<Link> children;
    int pes = 1;        ///< As its file states; a run gives it no more than the widest VM has.
    int level = 0;      ///< Edges on the longest path from a task without parents.
    double after_s = 0; ///< The longest chain of run times among its descendants.
};

/// An acyclic graph of tasks; `linkWorkflow` makes one.
struct Workflow {
    std::vector<Task> tasks;
    std::vector<std::uint32_t> order;         ///< Parents before children.
    std::vector<std::uint32_t> critical_path; ///< The longest chain of run times, first task first.
    double critical_path_s = 0;
    double runtime_total_s = 0;
    double unwritten_bytes = 0; ///< The sum of its tasks'.
    std::size_t edges = 0;
    int levels = 0;
    std::string name; ///< Empty unless a table gives one.
};

} // namespace lotka
