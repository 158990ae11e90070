#include "engine/tune/search.hpp"

#include "engine/core/cancel.hpp"
#include "engine/tune/evolution.hpp"

#include <algorithm>
#include <set>

namespace lotka::tune {
namespace {

/// How the runs are shared. Each `until` counts from the start, so a stage inherits what the ones
/// before it leave.
struct Budget {
    Budget(std::size_t runs, bool has_limits, bool has_yardstick = false)
        : check(static_cast<std::size_t>(2 * std::sqrt(runs))),
          yardstick(has_yardstick ? std::clamp<std::size_t>(runs / 12, 2, check) : 0),
          race_until(runs - yardstick -
                     (hasReserve(runs, has_limits, has_yardstick) ? check * 5 / 2 : check)),
          evolve_until((race_until - yardstick) * 3 / 4),
          survey_until(std::max(evolve_until / 7, check)),
          member_runs(std::clamp<std::size_t>(check / 14, 2, 32)),
          margin(3.5 / std::sqrt(static_cast<double>(check))) {}

    /// Whether runs are kept for a second check and for the front, which a small search cannot
    /// spare.
    static bool hasReserve(std::size_t runs, bool has_limits, bool has_yardstick) {
        return has_yardstick ? runs >= 200 : has_limits && runs >= 100;
    }

    std::size_t check;     ///< Runs in one check.
    std::size_t yardstick; ///< The yardstick's runs in the race, and again in the check.
    std::size_t race_until, evolve_until, survey_until, member_runs;
    double margin; ///< The standard deviations by which a limit must hold to survive a check.
};

Checked checkedOf(const Trials& trials, TrialId id) {
    Checked checked{id};
    for (std::size_t column = 0; column < trials.aim().columns(); ++column) {
        std::vector<double> values;
        for (const Measures& run : trials[id].fresh)
            values.push_back(run[column]);
        checked.estimates.push_back(estimate(values));
    }
    Metrics means;
    for (std::size_t measure = 0; const std::size_t column : trials.aim().share_columns) {
        std::vector<double> shares;
        for (const Measures& run : trials[id].fresh)
            if (!std::isnan(run[column]))
                shares.push_back(run[column]);
        if (measure == 0)
            checked.share = estimate(shares);
        means.*metricNamed(share_metrics.at(measure++)).member = estimate(shares).mean;
    }
    checked.shares = {means, trials.users(), trials[id].fresh.size()};
    return checked;
}

/// How far the worse end of its interval passes the limit of a column.
double excessOf(const Checked& checked, const Aim& aim, std::size_t column) {
    const Estimate& found = checked.estimates[column];
    return found.hasInterval()
               ? std::max(aim.loss(column, found.ci_low), aim.loss(column, found.ci_high))
               : aim.loss(column, found.mean);
}

double worstExcessOf(const Checked& checked, const Aim& aim) {
    double worst = -infinity;
    for (std::size_t column = 1; column < aim.columns(); ++column)
        worst = std::max(worst, excessOf(checked, aim, column));
    return worst;
}

class Search {
public:
    Search(const SearchSpace& space, const Effort& effort,
           const std::function<void(const std::vector<Trial>&)>& observer)
        : space_(space), effort_(effort), aim_(space.aim),
          budget_(effort.runs, !aim_.limits.empty()), random_(effort.seed, effort.search, "tune"),
          trials_(space, effort, [this, observer] {
              if (observer)
                  observer(trials_.all());
          }) {}

    Findings run() && {
        try {
            survey(trials_, space_.start, budget_.survey_until, random_);
            if (std::ranges::any_of(trials_.all(), &Trial::isSound)) {
                check(finalists());
                checkFront();
            }
        } catch (const Cancelled&) {
            for (const TrialId id : best(1, {budget_.margin}))
                findings_.favourite = id;
        }
        return std::move(*this).found();
    }

    Findings probe() && {
        try {
            survey(trials_, space_.start, 1, random_);
            if (std::ranges::none_of(trials_.all(), &Trial::isSound))
                survey(trials_, std::nullopt, effort_.runs, random_);
        } catch (const Cancelled&) { // The caller has the token.
        }
        return std::move(*this).found();
    }

private:
    Findings found() && {
        findings_.trials = trials_.all();
        findings_.runs = trials_.spent();
        findings_.refusal = trials_.refusal();
        findings_.search = effort_.search;
        return std::move(findings_);
    }

    /// Whether a second run of the best few differs from their first, in any measure.
    bool isNoisy() {
        const std::vector<TrialId> few = best(budget_.member_runs, {});
        trials_.runEach(few, 2, effort_.runs);
        const auto same = [](double a, double b) {
            return a == b || (std::isnan(a) && std::isnan(b));
        };
        return std::ranges::any_of(few, [&](TrialId id) {
            return !std::ranges::equal(trials_[id].runs.front(), trials_[id].runs.back(), same);
        });
    }

    std::vector<TrialId> best(std::size_t count, const SafetyMargin& margin) const {
        std::vector<TrialId> ids = ranked(trials_, margin);
        ids.resize(std::min(ids.size(), count));
        return ids;
    }

    /// Looks again for the trial that serves the most, and keeps runs for it.
    void reviewYardstick(std::size_t runs) {
        chooseYardstick(trials_, std::clamp<std::size_t>(budget_.check / 16, 3, 6), runs,
                        budget_.race_until);
        budget_ = Budget(effort_.runs, !aim_.limits.empty(), trials_.yardstick().has_value());
    }

    std::vector<TrialId> finalists() {
        if (!isNoisy()) {
            reviewYardstick(1);
            const SafetyMargin margin = evolve(trials_, {budget_.race_until}, random_);
            reviewYardstick(1);
            return best(1, margin);
        }
        reviewYardstick(budget_.member_runs);
        SafetyMargin margin =
            evolve(trials_, {budget_.evolve_until, budget_.member_runs, budget_.margin}, random_);
        reviewYardstick(budget_.member_runs);
        if (trials_.yardstick())
            trials_.runEach({{trials_.yardstick()->trial}}, budget_.yardstick, budget_.race_until);
        // The best may all be on the wrong side of a limit, so safer ones enter too.
        const std::vector<TrialId> front = frontOf(trials_.all(), aim_);
        std::set entrants(front.begin(), front.end());
        for (const double more : {0.0, 0.7, 1.0, 2.0}) {
            margin.deviations += more;
            for (const TrialId id : best(more == 0 ? 80 : 30, margin))
                entrants.insert(id);
        }
        return race(trials_, {entrants.begin(), entrants.end()}, budget_.check, budget_.race_until);
    }

    /// A finalist that turns out short is never the result. If all do, the yardstick is.
    void check(const std::vector<TrialId>& finalists) {
        const std::optional<Yardstick>& yardstick = trials_.yardstick();
        if (yardstick)
            trials_.runEach({{yardstick->trial}}, budget_.yardstick, effort_.runs, Draws::Fresh);
        for (const TrialId id : finalists) {
            const std::size_t runs = std::min(budget_.check, effort_.runs - trials_.spent());
            if (runs >= budget_.check / 2)
                trials_.runEach({{id}}, runs, effort_.runs, Draws::Fresh);
            if (trials_[id].fresh.size() < budget_.check / 2 || !trials_[id].isSound() ||
                trials_[id].is_short)
                continue;
            Checked checked = checkedOf(trials_, id);
            if (!findings_.result ||
                worstExcessOf(checked, aim_) < worstExcessOf(*findings_.result, aim_))
                findings_.result = std::move(checked);
            if (findings_.result->meets(aim_))
                return;
        }
        if (!findings_.result && yardstick && trials_[yardstick->trial].isSound() &&
            !trials_[yardstick->trial].fresh.empty())
            findings_.result = checkedOf(trials_, yardstick->trial);
    }

    /// The search's own front is flattered by luck, so a few of its points are measured afresh.
    void checkFront() {
        constexpr std::size_t most_points = 12, least_runs = 3;
        const std::size_t left = effort_.runs - trials_.spent();
        std::vector<TrialId> seen = frontOf(trials_.all(), aim_);
        if (trials_.yardstick()) // It has its fresh runs, by which the result was judged.
            std::erase(seen, trials_.yardstick()->trial);
        // Of the cheap end, settings that miss the limit tenfold are of little interest.
        while (!aim_.limits.empty() && seen.size() > most_points &&
               aim_.loss(1, trials_[seen.front()].mean(1)) > 9)
            seen.erase(seen.begin());
        const std::size_t count =
            aim_.limits.empty() ? 0 : std::min({most_points, seen.size(), left / least_runs});
        std::vector<TrialId> points;
        for (std::size_t i = 0; i < count; ++i)
            points.push_back(seen[(2 * i + 1) * seen.size() / (2 * count)]);
        if (count > 0)
            trials_.runEach(points, std::min(left / count, budget_.check), effort_.runs,
                            Draws::Fresh);

        std::vector<Trial> afresh;
        for (const Trial& trial : trials_.all())
            afresh.push_back(
                {.runs = trial.fresh, .failure = trial.failure, .is_short = trial.is_short});
        for (const TrialId id : frontOf(afresh, aim_))
            findings_.front.push_back(checkedOf(trials_, id));
    }

    const SearchSpace& space_;
    const Effort& effort_;
    const Aim& aim_;
    Budget budget_;
    Random random_;
    Trials trials_;
    Findings findings_;
};

} // namespace

bool Checked::meets(const Aim& aim, std::size_t column) const {
    if (stated)
        return stated->met.at(column);
    return (column == 0 ? worstExcessOf(*this, aim) : excessOf(*this, aim, column)) <=
           negligible_excess;
}

const Trial* Findings::best() const {
    return result ? &trials[result->trial] : favourite ? &trials[*favourite] : nullptr;
}

const Checked* Findings::checkOf(TrialId trial) const {
    if (result && result->trial == trial)
        return &*result;
    const auto found = std::ranges::find(front, trial, &Checked::trial);
    return found == front.end() ? nullptr : &*found;
}

Findings probe(const SearchSpace& space, const Effort& effort) {
    return Search(space, effort, {}).probe();
}

Findings search(const SearchSpace& space, const Effort& effort,
                const std::function<void(const std::vector<Trial>&)>& observer) {
    return Search(space, effort, observer).run();
}

} // namespace lotka::tune
