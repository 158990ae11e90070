#pragma once

#include "engine/core/settings/problem.hpp"
#include "engine/model/workflow.hpp"

#include <string>
#include <unordered_map>
#include <vector>

namespace lotka {

/// Fills in a workflow's children, order, levels and totals from its tasks and their parents.
/// Throws InputError, naming the tasks, if there is a cycle.
Workflow linkWorkflow(std::vector<Task> tasks, const Place& place = {});

/// A task as a file states it, before names are resolved.
struct TaskEntry {
    struct File {
        std::string name;
        double bytes;
    };

    std::string id;
    std::string type;
    double runtime_s; ///< `absent` if the file gives none.
    double ram_mb = 0;
    std::vector<File> inputs;
    std::vector<File> outputs;
    std::vector<std::string> parents;
    int line = 0;
    double cores = 1;
};

/// As Pegasus plans it, a job also waits for the one job that writes a file which it reads. A file
/// with several writers makes no parent, and nor does a writer that comes after the reader.
void addParentsByFiles(std::vector<TaskEntry>& entries, const std::string& file, Problems& notes);

/// An edge carries the files that the parent writes and the child reads, at the parent's sizes.
/// Negative run times and sizes count as 0, with one warning in `notes`.
Workflow buildWorkflow(std::vector<TaskEntry> entries, const std::string& file, Problems& notes);

} // namespace lotka
