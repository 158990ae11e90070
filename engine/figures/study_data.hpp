#pragma once

#include "engine/figures/dimensions.hpp"
#include "engine/study/live_run.hpp"

#include <mutex>

namespace lotka {

/// A study's results, and all else that figures are drawn from. Safe to share among threads.
class StudyData {
public:
    /// Of a study that has just run.
    StudyData(Study study, StudyResults results);
    /// Of stored results, whose scenario is their manifest.
    StudyData(Node manifest, Origin origin, StudyResults results);

    /// The scenario that gave the results.
    const Node& tree() const { return tree_; }
    const Origin& origin() const { return origin_; }
    const StudyResults& results() const { return results_; }
    const Analysis& analysis() const { return analysis_; }
    const Design& design() const { return results_.design; }
    const Dimensions& dimensions() const { return dimensions_; }
    /// Null for stored results.
    const Study* study() const { return study_ ? &*study_ : nullptr; }

    /// One of the runs again, with all that the tables leave out. The latest few are kept. Throws
    /// InputError if it no longer gives the stored result.
    std::shared_ptr<const LiveRun> replay(std::size_t case_index, std::size_t replication,
                                          const std::stop_token& stop) const;

    /// The accounts of each of a case's runs, in the order of `Analysis::runsOf`. Runs that kept
    /// none are made again, which throws as `replay` does.
    std::shared_ptr<const std::vector<std::vector<Account>>>
    accountsOf(std::size_t case_index, const std::stop_token& stop) const;

private:
    std::shared_ptr<const Scenario> scenarioOf(std::size_t case_index,
                                               const std::stop_token& stop) const;
    Node tree_;
    Origin origin_;
    std::optional<Study> study_;
    StudyResults results_;
    Analysis analysis_{results_};
    Dimensions dimensions_ = dimensionsOf(tree_, analysis_);
    mutable std::mutex mutex_;
    mutable std::vector<std::pair<std::size_t, std::shared_ptr<const LiveRun>>> replays_;
    mutable std::map<std::size_t, std::shared_ptr<const std::vector<std::vector<Account>>>>
        accounts_;
};

} // namespace lotka
