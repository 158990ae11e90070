#pragma once

#include "engine/study/statistics.hpp"
#include "engine/tune/trials.hpp"

namespace lotka::tune {

/// The figures of a trial on fresh draws.
struct Checked {
    TrialId trial = 0;
    std::vector<Estimate> estimates; ///< Of the goal, then of each limit.
    Estimate share;                  ///< Its `served_share`.
    Shares shares;

    /// The verdicts of a tuning that was read back, whose files hold too little to judge it again.
    struct Stated {
        std::vector<bool> met; ///< By column.
        bool is_short = false;
    };
    std::optional<Stated> stated;

    /// Whether the whole 95% interval is within the limit of this column. The goal's column stands
    /// for all the limits.
    bool meets(const Aim& aim, std::size_t column = 0) const;
};

/// Where one of several searches of a space ended.
struct Ending {
    std::size_t search = 0;
    Setting setting;
    Checked checked;
};

/// What a search has found, so far or in the end.
struct Findings {
    std::vector<Trial> trials;
    std::size_t runs = 0;
    /// The winner, or the nearest if none meets the limits. Nothing until it has been checked.
    std::optional<Checked> result;
    /// Of the goal against the first limit, best goal first.
    std::vector<Checked> front;
    /// The best by the search's own draws, for a search that was stopped. It is not a result.
    std::optional<TrialId> favourite;
    /// Why settings were not allowed, if any was not.
    Problems refusal;
    /// Of several searches, the one that these findings are of, and the result of each.
    std::size_t search = 0;
    std::vector<Ending> endings;

    /// The trial of the result, or else the favourite; null without either.
    const Trial* best() const;
    /// Null unless the trial is the result or on the front.
    const Checked* checkOf(TrialId trial) const;
};

/// Runs settings until one is sound, or `effort.runs` are spent.
Findings probe(const SearchSpace& space, const Effort& effort);

/// Surveys the ranges, evolves the best settings, races the finalists, and checks the winner and
/// the front on fresh draws, all within `effort.runs`. The findings do not depend on `effort.jobs`.
/// A stop ends it early with what it has. `observer` sees the trials whenever they have gained
/// runs.
Findings search(const SearchSpace& space, const Effort& effort,
                const std::function<void(const std::vector<Trial>&)>& observer = {});

/// Spends runs on the `entrants` that may yet beat the leader, until `until` are spent or none may.
/// The leader has the best goal of those that are likely to pass a check of `check_runs` runs.
/// Returns the order in which to check them: the leader, then up to two safer ones. If none
/// is likely to pass, the nearest leads.
std::vector<TrialId> race(Trials& trials, std::vector<TrialId> entrants, std::size_t check_runs,
                          std::size_t until);

/// Makes the trial that serves the most the yardstick. The best of many single runs is mostly luck,
/// so the `count` that look best get `runs` runs each, within `until`, and their later runs decide.
/// It does nothing if the aim allows short settings, or no run served so little that one could be.
void chooseYardstick(Trials& trials, std::size_t count, std::size_t runs, std::size_t until);

} // namespace lotka::tune
