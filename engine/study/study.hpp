#pragma once

#include "engine/model/shown_unit.hpp"

#include "engine/model/results.hpp"
#include "engine/sim/simulation.hpp"
#include "engine/study/design.hpp"

#include <map>

namespace lotka {

/// A scenario file expanded into checked cases.
struct Study {
    Node tree;
    Origin origin;
    Design design;
    std::vector<Scenario> cases;
    Problems warnings;
    /// For each case, the first case with the same settings. Only that one is simulated.
    std::vector<std::size_t> originals;
    /// The cases that cannot run, each with the cause.
    std::map<std::size_t, std::string> refusals;
    std::size_t timelines = 1; ///< The replications that keep their timeline.
    /// True if runs keep their accounts for a figure, even where the scenario does not ask.
    bool accounts = false;
};

struct Preparation {
    std::size_t jobs = 1;
    /// If set, errors at some points of a sweep become warnings, and only those cases are refused.
    /// Each variant must still have a sound point.
    bool skips_faulty_points = false;
    /// Resolves this case before any other, and calls `on_first` with its problems. The scenario
    /// must not be run if one is an error.
    std::size_t first_case = 0;
    std::function<void(const Node& tree, const Scenario&, const Problems&)> on_first;
};

/// Throws InputError with every problem of every case, each once.
Study prepareStudy(Node tree, Origin origin, const Preparation& preparation = {});

struct Run {
    std::size_t case_index = 0;
    std::size_t replication = 0;
    Results results;
    std::string failure; ///< Empty if it gave results.
    bool failed_on_input = false;
};

struct StudyResults {
    Design design;
    std::vector<Run> runs; ///< In the design's order. Those that a stop cut short are missing.
    bool stopped = false;
    std::vector<Node> settings; ///< Of each variant, from `variantSettings`.
    std::string currency = ShownUnit::usual_currency;
};

/// The names under which policies recorded in any of the runs, in alphabetical order.
std::vector<std::string> recordedNames(std::span<const Run> runs);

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
    /// Asked of each run's number before any starts. Those that are done are left out.
    std::function<bool(std::size_t)> is_done;
    /// Called as each run ends, on its thread. It may drop what need not be kept.
    std::function<void(Run&)> finished;
};

/// A run that fails is kept with its failure, and the others go on.
StudyResults runStudy(const Study& study, const StudyOptions& options);

} // namespace lotka
