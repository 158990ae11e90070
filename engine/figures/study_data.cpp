#include "engine/figures/study_data.hpp"

#include "engine/core/parallel.hpp"
#include "engine/scenario/resolve.hpp"

namespace lotka {
namespace {

void requireStoredResult(const Results& again, const Run& stored) {
    for (const Metric& metric : allMetrics())
        if (const double was = metric.of(stored.results.metrics);
            std::abs(metric.of(again.metrics) - was) > 1e-9 * std::max(1.0, std::abs(was)))
            throw InputError({}, "its run no longer gives the stored result, as an input or the "
                                 "program has changed; run the scenario again");
}

} // namespace

StudyData::StudyData(Study study, StudyResults results)
    : tree_(study.tree), origin_(study.origin), study_(std::move(study)),
      results_(std::move(results)) {}

StudyData::StudyData(Node manifest, Origin origin, StudyResults results)
    : tree_(std::move(manifest)), origin_(std::move(origin)), results_(std::move(results)) {}

std::shared_ptr<const Scenario> StudyData::scenarioOf(std::size_t case_index,
                                                      const std::stop_token& stop) const {
    Problems problems;
    const Origin origin = origin_.forWorker(stop);
    auto scenario = std::make_shared<const Scenario>(
        study_
            ? study_->cases[case_index]
            : resolve(treeOfCase(tree_, design(), case_index, origin, problems), origin, problems));
    if (hasErrors(problems))
        throw InputError(problems);
    return scenario;
}

std::shared_ptr<const std::vector<std::vector<Account>>>
StudyData::accountsOf(std::size_t case_index, const std::stop_token& stop) const {
    if (const std::scoped_lock lock(mutex_); accounts_.contains(case_index))
        return accounts_.at(case_index);
    const std::vector<const Run*>& runs = analysis_.runsOf(case_index);
    auto all = std::make_shared<std::vector<std::vector<Account>>>();
    for (const Run* run : runs)
        all->push_back(run->results.accounts);
    if (!runs.empty() && std::ranges::all_of(*all, &std::vector<Account>::empty)) {
        const std::shared_ptr<const Scenario> scenario = scenarioOf(case_index, stop);
        parallelFor(runs.size(), coreCount(), [&](std::size_t i) {
            Results again = simulate(*scenario, {runs[i]->replication, {.accounts = true}, stop});
            requireStoredResult(again, *runs[i]);
            (*all)[i] = std::move(again.accounts);
        });
    }
    const std::scoped_lock lock(mutex_);
    return accounts_[case_index] = all;
}

std::shared_ptr<const LiveRun> StudyData::replay(std::size_t case_index, std::size_t replication,
                                                 const std::stop_token& stop) const {
    constexpr std::size_t most_kept_cloudlets = 2'000'000;
    const std::size_t number = design().numberOf(case_index, replication);
    {
        const std::scoped_lock lock(mutex_);
        for (const auto& [known, run] : replays_)
            if (known == number)
                return run;
    }
    const auto& runs = analysis_.runsOf(case_index);
    const auto stored = std::ranges::find(runs, replication, &Run::replication);
    if (stored == runs.end())
        throw InputError({}, "its run gave no results; choose another with where");
    std::shared_ptr<const LiveRun> run = liveRun(scenarioOf(case_index, stop), replication, stop);
    requireStoredResult(run->results, **stored);

    const std::scoped_lock lock(mutex_);
    replays_.insert(replays_.begin(), {number, run});
    std::size_t kept = 1;
    for (std::size_t cloudlets = run->results.cloudlets.size();
         kept < std::min<std::size_t>(replays_.size(), 24) &&
         (cloudlets += replays_[kept].second->results.cloudlets.size()) < most_kept_cloudlets;)
        ++kept;
    replays_.resize(kept);
    return run;
}

} // namespace lotka
