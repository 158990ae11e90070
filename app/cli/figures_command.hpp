#pragma once

#include "engine/core/parallel.hpp"
#include "engine/io/paper/paper_files.hpp"
#include "engine/io/results/checkpoint.hpp"

namespace lotka::cli {

struct FiguresArguments {
    std::filesystem::path source; ///< A scenario, a folder of results, or a packed study.
    std::filesystem::path out, from;
    std::vector<std::string> edits;
    PaperOptions paper;
    bool is_report = false; ///< `out` is then one file.
    std::size_t jobs = coreCount();
    Reuse reuse;
};

/// `lotka figures` and `lotka report`. `start_qt` is called once the runs are over, and before
/// anything is painted.
int writeFigures(const FiguresArguments& arguments, const std::function<void()>& start_qt);

} // namespace lotka::cli
