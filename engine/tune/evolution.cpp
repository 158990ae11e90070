#include "engine/tune/evolution.hpp"

#include <algorithm>
#include <numeric>

namespace lotka::tune {
namespace {

/// The mean loss in each column, with the margin on those of the limits.
std::vector<double> levelsOf(const Trials& trials, TrialId id, const SafetyMargin& margin) {
    const auto n = static_cast<double>(trials[id].runs.size());
    std::vector<double> levels;
    for (std::size_t column = 0; column < trials.columns(); ++column) {
        const auto [mean, own] = spreadOf(trials.losses(id, column));
        const double typical =
            column < margin.typical_stddev.size() ? margin.typical_stddev[column] : 0;
        const double stddev = std::sqrt((n * own * own + 3 * typical * typical) / (n + 2));
        levels.push_back(mean +
                         (column > 0 ? (margin.deviations + 0.5 / std::sqrt(n)) * stddev : 0));
    }
    return levels;
}

Standing standingAt(const std::vector<double>& levels, const Aim& aim) {
    Standing standing{.loss = levels[0]};
    for (std::size_t column = 1; column < levels.size(); ++column)
        (column < aim.columns() ? standing.excess : standing.shortness) +=
            levels[column] > negligible_excess ? levels[column] : 0;
    return standing;
}

void sortByStanding(std::vector<TrialId>& ids, const Trials& trials, const SafetyMargin& margin) {
    std::vector<std::pair<Standing, TrialId>> order;
    for (const TrialId id : ids)
        if (trials[id].isSound())
            order.emplace_back(standingOf(trials, id, margin), id);
    std::sort(order.begin(), order.end());
    ids.clear();
    for (const auto& [standing, id] : order)
        ids.push_back(id);
}

std::vector<Position> latinHypercube(std::size_t count, std::size_t knobs, Random& random) {
    std::vector<Position> positions(count);
    std::vector<std::size_t> strata(count);
    std::iota(strata.begin(), strata.end(), 0);
    for (std::size_t knob = 0; knob < knobs; ++knob) {
        for (std::size_t i = 0; i < count; ++i) {
            std::swap(strata[i], strata[i + random.below(count - i)]);
            positions[i].push_back((static_cast<double>(strata[i]) + random.uniform()) /
                                   static_cast<double>(count));
        }
    }
    return positions;
}

class Evolution {
public:
    Evolution(Trials& trials, const EvolutionBudget& budget, Random& random)
        : trials_(trials), budget_(budget), random_(random), margin_{budget.deviations},
          population_(ranked(trials, margin_)) {}

    SafetyMargin run() {
        constexpr int most_idle = 8; // Generations with nothing new: a small space is exhausted.
        const auto from = static_cast<double>(trials_.spent());
        const double runs = static_cast<double>(budget_.until) - from;
        const double last_size = std::clamp(std::sqrt(std::max(runs, 0.0)) / 3.5, 6.0, 24.0);
        const auto most_runs = static_cast<double>(budget_.most_runs);
        const double first_runs = std::min(2.0, most_runs);
        const double first_size = std::max(
            last_size, std::min(std::sqrt(runs * static_cast<double>(trials_.knobs().size())) / 2.5,
                                runs / 12));
        for (int idle = 0;
             idle < most_idle && !trials_.knobs().empty() && trials_.spent() < budget_.until;) {
            const double progress = (static_cast<double>(trials_.spent()) - from) / runs;
            const auto size = static_cast<std::size_t>(std::lerp(first_size, last_size, progress));
            population_.resize(std::min(size, population_.size()));
            runs_ = static_cast<std::size_t>(
                std::lround(first_runs * std::pow(most_runs / first_runs, progress)));
            trials_.runEach(population_, runs_, budget_.until);
            gaugeNoise();
            sortByStanding(population_, trials_, margin_);
            const std::size_t before = trials_.spent();
            breed();
            sortByStanding(population_, trials_, margin_);
            idle = trials_.spent() > before ? 0 : idle + 1;
        }
        return margin_;
    }

private:
    struct Duel {
        std::size_t parent; ///< Its place in the population.
        TrialId child;
    };

    void gaugeNoise() {
        margin_.typical_stddev.clear();
        for (std::size_t column = 0; column < trials_.columns(); ++column) {
            std::vector<double> stddevs;
            for (const TrialId member : population_)
                if (const auto n = static_cast<double>(trials_[member].runs.size()); n > 1)
                    stddevs.push_back(spreadOf(trials_.losses(member, column)).stddev *
                                      std::sqrt(n / (n - 1)));
            std::ranges::sort(stddevs);
            margin_.typical_stddev.push_back(stddevs.empty() ? 0 : stddevs[stddevs.size() / 2]);
        }
    }

    void breed() {
        std::vector<Position> children;
        for (const TrialId parent : population_)
            children.push_back(newChildOf(trials_[parent].position));
        if (!children.empty())
            children.back() = centreOfBetterHalf();
        const std::vector<std::optional<TrialId>> ids = trials_.admit(children);
        std::vector<Duel> duels;
        for (std::size_t parent = 0; parent < ids.size(); ++parent)
            if (const std::optional<TrialId> id = ids[parent])
                duels.push_back({parent, *id});

        for (std::size_t runs = 1;; runs = std::min(2 * runs, runs_)) {
            std::vector<Trials::Request> requests;
            for (const Duel& duel : duels)
                requests.push_back({duel.child, runs});
            trials_.run(requests, budget_.until);
            std::erase_if(duels, [&](const Duel& duel) {
                return !trials_[duel.child].isSound() || trials_[duel.child].runs.size() < runs ||
                       !isAhead(duel.child, population_[duel.parent]);
            });
            if (runs == runs_)
                break;
        }
        for (const Duel& duel : duels)
            if (std::ranges::count(population_, duel.child) == 0)
                population_[duel.parent] = duel.child;
    }

    /// A child with fewer runs is judged by its differences from the parent on those draws.
    bool isAhead(TrialId child, TrialId parent) const {
        const std::size_t shared = trials_[child].runs.size();
        std::vector<double> levels = levelsOf(trials_, parent, margin_);
        const Standing to_beat = standingAt(levels, trials_.aim());
        if (shared >= trials_[parent].runs.size())
            return standingOf(trials_, child, margin_) <= to_beat;
        for (std::size_t column = 0; column < levels.size(); ++column)
            levels[column] += spreadOf(trials_.losses(child, column)).mean -
                              spreadOf(trials_.losses(parent, column, shared)).mean;
        return standingAt(levels, trials_.aim()) <= to_beat;
    }

    /// Noise scatters the members around the optimum, so their mean is often better than any.
    Position centreOfBetterHalf() const {
        const std::size_t count = (population_.size() + 1) / 2;
        Position centre = trials_[population_[0]].position;
        for (std::size_t knob = 0; knob < centre.size(); ++knob) {
            double sum = 0;
            for (const TrialId member : std::span(population_).first(count))
                sum += trials_[member].position[knob];
            if (trials_.knobs()[knob].isOrdered())
                centre[knob] = sum / static_cast<double>(count);
        }
        return centre;
    }

    /// A child that was tried already is pushed further and further, along one knob at a time.
    Position newChildOf(const Position& parent) {
        Position child = childOf(parent);
        for (int push = 0; push < 10 && !trials_.isNew(child); ++push) {
            double& share = child[random_.below(child.size())];
            share = std::clamp(random_.normal(share, std::ldexp(0.002, push)), 0.0, 1.0);
        }
        return child;
    }

    Position childOf(const Position& parent) {
        const auto amongFirst = [&](std::size_t count) -> const Position& {
            return trials_[population_[random_.below(std::min(count, population_.size()))]]
                .position;
        };
        const Position& elite = amongFirst(std::max<std::size_t>(2, population_.size() / 5));
        const Position& plus = amongFirst(population_.size());
        const Position& minus = amongFirst(population_.size());
        const double step = random_.uniform(0.5, 1);
        const double crossover = random_.uniform() < 0.75 ? 0.9 : 0.3;
        const std::size_t certain = random_.below(parent.size());
        Position child = parent;
        for (std::size_t i = 0; i < child.size(); ++i) {
            if (i != certain && random_.uniform() >= crossover)
                continue;
            const double luck = random_.uniform();
            if (!trials_.knobs()[i].isOrdered()) {
                child[i] = luck < 0.1 ? random_.uniform() : luck < 0.3 ? elite[i] : parent[i];
                continue;
            }
            const double moved = parent[i] + step * (elite[i] - parent[i] + plus[i] - minus[i]);
            const double inside = std::clamp(moved, 0.0, 1.0);
            // The best value is often an end of the range, so some that overshoot land there.
            child[i] = inside == moved || luck < 0.3 ? inside : (parent[i] + inside) / 2;
        }
        return child;
    }

    Trials& trials_;
    const EvolutionBudget& budget_;
    Random& random_;
    SafetyMargin margin_;
    std::vector<TrialId> population_; ///< The best first.
    std::size_t runs_ = 1;
};

} // namespace

Standing standingOf(const Trials& trials, TrialId id, const SafetyMargin& margin) {
    return standingAt(levelsOf(trials, id, margin), trials.aim());
}

std::vector<TrialId> ranked(const Trials& trials, const SafetyMargin& margin) {
    std::vector<TrialId> ids(trials.all().size());
    std::iota(ids.begin(), ids.end(), 0);
    sortByStanding(ids, trials, margin);
    return ids;
}

void survey(Trials& trials, const std::optional<Position>& start, std::size_t count,
            Random& random) {
    constexpr std::size_t batch = 64;
    constexpr int most_rounds = 12; // Further rounds make up for settings that are not allowed.
    for (int round = 0; round < most_rounds; ++round) {
        std::vector<Position> positions = latinHypercube(count, trials.knobs().size(), random);
        if (start && round == 0)
            positions.insert(positions.begin(), *start);
        for (std::size_t first = 0; first < positions.size(); first += batch) {
            std::vector<TrialId> ids;
            for (const std::optional<TrialId>& id : trials.admit(std::span(positions).subspan(
                     first, std::min(batch, positions.size() - first))))
                if (id)
                    ids.push_back(*id);
            trials.runEach(ids, 1, count);
            if (trials.spent() >= count ||
                (trials.spent() >= batch && std::ranges::none_of(trials.all(), &Trial::isSound)))
                return;
        }
    }
}

SafetyMargin evolve(Trials& trials, const EvolutionBudget& budget, Random& random) {
    return Evolution(trials, budget, random).run();
}

} // namespace lotka::tune
