#include "engine/tune/search.hpp"

#include <algorithm>
#include <numbers>

namespace lotka::tune {
namespace {

double normalBelow(double z) {
    return std::erfc(-z / std::numbers::sqrt2) / 2;
}

/// The mean of max(x, 0) for a normal x.
double expectedGain(double mean, double stddev) {
    if (stddev <= 0)
        return std::max(mean, 0.0);
    const double z = mean / stddev;
    return mean * normalBelow(z) + stddev * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
}

/// What is known of an entrant.
struct Form {
    TrialId id = 0;
    std::size_t runs = 0;
    double loss = 0;       ///< In the goal, with the luck of each draw taken out.
    double loss_error = 0; ///< Its standard error.
    double chance = 1;     ///< Of passing the check.
    double excess = 0;     ///< Of its worst limit, at the end of that one's interval.

    double cautiousLoss() const { return loss + loss_error; }
};

class Race {
public:
    Race(Trials& trials, std::vector<TrialId> entrants, std::size_t check_runs)
        : trials_(trials), entrants_(std::move(entrants)), check_runs_(check_runs),
          proven_runs_(std::max<std::size_t>(3, check_runs / 4)) {}

    std::vector<TrialId> run(std::size_t until) {
        proveLadder(until);
        std::vector<Form> forms = assess();
        while (trials_.run(nextRound(forms), until))
            forms = assess();
        std::erase_if(forms, [&](const Form& form) { return trials_[form.id].is_short; });
        std::vector<TrialId> finalists;
        // Rare bad runs can fool the race twice, so the last resort is most of the way to the
        // safest.
        for (const auto& [chance, towards_safest] :
             {std::pair(likely, 0.0), {almost_sure, 0.7}, {almost_sure, 0.0}}) {
            if (forms.empty())
                break;
            const Form chosen = choose(forms, chance);
            finalists.push_back(chosen.id);
            const double safest = std::ranges::min(forms, {}, &Form::excess).excess;
            const double most =
                trials_.columns() == 1 ? safest : std::lerp(chosen.excess, safest, towards_safest);
            std::erase_if(forms, [most](const Form& form) { return form.excess >= most; });
        }
        return finalists;
    }

private:
    static constexpr double likely = 0.85, almost_sure = 0.995;
    static constexpr std::size_t round_size = 6;

    /// A few runs miss a rare disaster, so the best entrants may all look safer than they are. Of
    /// the trials that seem within the limits, the safest in each of three bands of the goal is
    /// proven first: what they give up of the goal is likely to have bought some safety.
    void proveLadder(std::size_t until) {
        const Aim& aim = trials_.aim();
        std::vector<Form> within;
        for (TrialId id = 0; id < trials_.all().size() && trials_.columns() > 1; ++id) {
            const Trial& trial = trials_[id];
            if (!trial.isSound() || trial.runs.size() < 2)
                continue;
            Form form{.id = id, .loss = aim.loss(0, trial.mean(0)), .excess = -infinity};
            for (std::size_t column = 1; column < trials_.columns(); ++column)
                form.excess = std::max(form.excess, spreadOf(trials_.losses(id, column)).mean);
            if (form.excess <= 0)
                within.push_back(form);
        }
        std::ranges::stable_sort(within, {}, &Form::loss);
        std::vector<TrialId> rungs;
        auto from = within.begin();
        for (const std::ptrdiff_t percent : {40, 65, 85}) {
            const auto to = within.begin() + std::ssize(within) * percent / 100;
            if (from != to)
                rungs.push_back(std::ranges::min_element(from, to, {}, &Form::excess)->id);
            from = to;
        }
        trials_.runEach(rungs, proven_runs_,
                        trials_.spent() + (until - std::min(until, trials_.spent())) / 3);
        for (const TrialId id : rungs)
            if (std::ranges::count(entrants_, id) == 0)
                entrants_.push_back(id);
    }

    /// Takes from each run what its draw added for all the entrants that met it.
    static void removeLuck(std::vector<std::vector<double>>& losses) {
        std::vector<double> sums(losses.size());
        for (std::size_t draw = 0;; ++draw) {
            double luck = 0, met = 0;
            for (std::size_t i = 0; i < losses.size(); ++i) {
                if (draw < losses[i].size()) {
                    luck += draw > 0 ? losses[i][draw] - sums[i] / static_cast<double>(draw) : 0;
                    ++met;
                }
            }
            if (met == 0)
                return;
            for (std::size_t i = 0; i < losses.size(); ++i)
                if (draw < losses[i].size())
                    sums[i] += losses[i][draw] -= luck / met;
        }
    }

    /// Each entrant's mean and standard deviation in one column. A few runs say little of the
    /// second, so it starts from that of the typical entrant.
    std::vector<Spread> spreadsIn(std::size_t column) const {
        constexpr double prior_runs = 3;
        std::vector<std::vector<double>> losses;
        for (const TrialId id : entrants_)
            losses.push_back(trials_.losses(id, column));
        if (column == 0)
            removeLuck(losses);
        std::vector<Spread> spreads;
        std::vector<double> variances;
        for (const std::vector<double>& values : losses) {
            const auto n = static_cast<double>(values.size());
            const double stddev = spreads.emplace_back(spreadOf(values)).stddev;
            if (n > 1)
                variances.push_back(stddev * stddev * n / (n - 1));
        }
        std::ranges::sort(variances);
        const double typical = variances.empty() ? 0 : variances[variances.size() * 3 / 4];
        for (std::size_t i = 0; i < spreads.size(); ++i) {
            const auto n = static_cast<double>(losses[i].size());
            const double weight = losses[i].size() < proven_runs_ ? prior_runs : 0;
            double& stddev = spreads[i].stddev;
            stddev = std::sqrt((stddev * stddev * n + typical * weight) / (n - 1 + weight));
        }
        return spreads;
    }

    std::vector<Form> assess() {
        std::erase_if(entrants_, [&](TrialId id) { return !trials_[id].isSound(); });
        std::vector<Form> forms;
        for (const TrialId id : entrants_)
            forms.push_back({.id = id, .runs = trials_[id].runs.size(), .excess = -infinity});
        const auto checks = static_cast<double>(check_runs_);
        for (std::size_t column = 0; column < trials_.columns(); ++column) {
            const std::vector<Spread> spreads = spreadsIn(column);
            for (std::size_t i = 0; i < forms.size(); ++i) {
                const auto [mean, stddev] = spreads[i];
                const auto n = static_cast<double>(forms[i].runs);
                if (column == 0) {
                    forms[i].loss = mean;
                    forms[i].loss_error = stddev / std::sqrt(n);
                    continue;
                }
                // The check passes if its own mean is about two standard errors within the limit.
                const double room = negligible_excess - mean - 2 * stddev / std::sqrt(checks);
                forms[i].chance *= stddev > 0
                                       ? normalBelow(room / stddev / std::sqrt(1 / n + 1 / checks))
                                       : static_cast<double>(room >= 0);
                forms[i].excess = std::max(forms[i].excess, mean + 2 * stddev / std::sqrt(n));
            }
        }
        return forms;
    }

    /// Those with at least this chance come first, by their goal; the rest by how near they are,
    /// and the short ones last.
    void order(std::vector<Form>& forms, double chance) const {
        std::ranges::stable_sort(forms, {}, [&](const Form& form) {
            return std::tuple(trials_[form.id].is_short,
                              form.chance < chance ? 1 + std::max(form.excess, -0.999) : 0,
                              form.cautiousLoss());
        });
    }

    const Form* leaderOf(const std::vector<Form>& ordered, double chance) const {
        const auto found = std::ranges::find_if(ordered, [&](const Form& form) {
            return form.chance >= chance && form.runs >= proven_runs_;
        });
        if (found == ordered.end())
            return nullptr;
        // The yardstick is proven before any other has had its turn, so that alone gives it no
        // lead.
        const bool is_yardstick = trials_.yardstick() && trials_.yardstick()->trial == found->id;
        return is_yardstick && found != ordered.begin() ? nullptr : &*found;
    }

    Form choose(std::vector<Form> forms, double chance) const {
        order(forms, chance);
        const Form* leader = leaderOf(forms, chance);
        leader = leader ? leader : leaderOf(forms, likely);
        return leader ? *leader : forms.front();
    }

    std::vector<Trials::Request> nextRound(std::vector<Form> forms) const {
        std::vector<Trials::Request> requests;
        const auto promote = [&](const Form& form) {
            if (form.runs < check_runs_ && requests.size() < round_size)
                requests.push_back({form.id, std::min(check_runs_, form.runs * 3 / 2 + 2)});
        };
        // A safe entrant is proven too, in case the leader fails its check.
        order(forms, almost_sure);
        if (!forms.empty() && forms[0].chance >= almost_sure && !leaderOf(forms, almost_sure))
            promote(forms[0]);
        order(forms, likely);
        if (const Form* found = leaderOf(forms, likely)) {
            const Form leader = *found;
            promote(forms[0]); // The best that looks likely is followed up until it leads or fails.
            // Only one that comes out likely to pass is of use, so a high chance weighs heavily.
            const auto prospect = [&](const Form& form) {
                return std::pow(form.chance, 4) *
                       expectedGain(leader.loss - form.loss, form.loss_error);
            };
            // One unlucky draw should not rule an entrant out, while there are runs to spare.
            std::erase_if(forms, [&](const Form& form) {
                return form.id != leader.id && ((form.chance < 0.01 && form.runs > 3) ||
                                                form.loss - 3 * form.loss_error >= leader.loss);
            });
            std::ranges::stable_sort(forms, std::greater(), prospect);
        }
        std::ranges::for_each(forms, promote);
        return requests;
    }

    Trials& trials_;
    std::vector<TrialId> entrants_;
    std::size_t check_runs_;
    std::size_t proven_runs_; ///< From this many on, an entrant's own spread is believed.
};

} // namespace

std::vector<TrialId> race(Trials& trials, std::vector<TrialId> entrants, std::size_t check_runs,
                          std::size_t until) {
    return Race(trials, std::move(entrants), check_runs).run(until);
}

} // namespace lotka::tune
