#pragma once

#include "engine/core/parallel.hpp"
#include "engine/io/paper/report.hpp"
#include "engine/io/results/checkpoint.hpp"

namespace lotka::cli {

struct FiguresArguments {
    std::filesystem::path source; ///< A scenario, or a folder of results.
    std::filesystem::path out, from;
    std::vector<std::string> edits;
    ReportOptions report;
    std::size_t jobs = coreCount();
    Reuse reuse;
};

/// `lotka figures`. `start_qt` is called once the runs are over, and before anything is painted.
int writeFigures(const FiguresArguments& arguments, const std::function<void()>& start_qt);

} // namespace lotka::cli
