#pragma once

#include "engine/model/results.hpp"
#include "engine/sim/simulation.hpp"
#include "engine/study/design.hpp"

namespace lotka {

/// A scenario file expanded into checked cases.
struct Study {
    Node tree;
    Origin origin;
    Design design;
    std::vector<Scenario> cases;
    Problems warnings;
};

/// Throws InputError with every problem of every case, each once.
Study prepareStudy(Node tree, Origin origin, std::size_t jobs = 1);

struct Run {
    std::size_t case_index = 0;
    std::size_t replication = 0;
    Results results;
    double wall_s = 0;
    std::string failure; ///< Empty if it gave results.
    bool failed_on_input = false;
};

struct StudyResults {
    Design design;
    std::vector<Run> runs; ///< In the design's order. Those that a stop cut short are missing.
    bool stopped = false;
};

/// One of `count` equal stretches of a study's runs.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;

    /// The number of its first run, and how many it has, in a study of `runs`.
    std::size_t first(std::size_t runs) const { return runs * index / count; }
    std::size_t size(std::size_t runs) const { return runs * (index + 1) / count - first(runs); }
};

struct Progress {
    std::size_t done = 0;
    std::size_t total = 0;
    double seconds_left = absent;

    /// "run 3 of 20, about 12 s left".
    std::string text() const;
};

struct StudyOptions {
    std::size_t jobs = 1;
    Shard shard;
    bool cloudlets = false;
    std::stop_token stop;
    /// Called up to ten times a second, on any of the threads but never on two at once.
    std::function<void(const Progress&)> progress;
};

Results runOnce(const Scenario& scenario, const RunOptions& options = {});
/// A run that fails is kept with its failure, and the others go on.
StudyResults runStudy(const Study& study, const StudyOptions& options);

} // namespace lotka
