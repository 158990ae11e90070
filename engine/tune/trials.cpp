#include "engine/tune/trials.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/limits.hpp"
#include "engine/core/parallel.hpp"
#include "engine/io/yaml/yaml.hpp"

#include <set>

namespace lotka::tune {

std::string spelling(const Setting& setting) {
    std::string text;
    for (const Node& value : setting)
        text += (value.children.empty() ? value.value : writeYamlInline(value)) + '\n';
    return text;
}

double Trial::mean(std::size_t column) const {
    double sum = 0;
    for (const Measures& run : runs)
        sum += run[column];
    return runs.empty() ? absent : sum / static_cast<double>(runs.size());
}

Setting Trials::settingAt(const Position& position) const {
    Setting setting;
    for (std::size_t i = 0; i < position.size(); ++i)
        setting.push_back(knobs()[i].valueAt(position[i]));
    return setting;
}

std::string Trials::keyOf(const Position& position) const {
    return spelling(settingAt(position));
}

bool Trials::isNew(const Position& position) const {
    const auto found = known_.find(keyOf(position));
    if (found == known_.end())
        return true;
    const std::optional<TrialId> id = found->second;
    return id && !trials_[*id].wasRun();
}

std::vector<std::optional<TrialId>> Trials::admit(std::span<const Position> positions) {
    constexpr std::size_t most_runners = 256;
    if (runners_.size() > most_runners)
        runners_.clear();
    std::vector<Prepared> prepared(positions.size());
    std::vector<Problems> refusals(positions.size());
    parallelFor(positions.size(), effort_.jobs, [&](std::size_t i) {
        throwIfStopped(effort_.stop);
        try {
            if (!known_.contains(keyOf(positions[i])))
                prepared[i] = space_.prepare(settingAt(positions[i]));
        } catch (const InputError& error) {
            refusals[i] = error.problems();
        }
    });
    std::vector<std::optional<TrialId>> ids;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        std::optional<TrialId> id;
        if (prepared[i].run) {
            id = known_.emplace(spelling(prepared[i].setting), trials_.size()).first->second;
            if (id == trials_.size()) {
                runners_[trials_.size()] = std::move(prepared[i].run);
                trials_.push_back({positions[i], std::move(prepared[i].setting)});
            }
        } else if (refusal_.empty()) {
            refusal_ = refusals[i];
        }
        ids.push_back(known_.emplace(keyOf(positions[i]), id).first->second);
    }
    return ids;
}

void Trials::prepareRunners(std::span<const Task> tasks) {
    std::vector<TrialId> missing;
    for (const Task& task : tasks)
        if (runners_.try_emplace(task.trial).second)
            missing.push_back(task.trial);
    parallelFor(missing.size(), effort_.jobs, [&](std::size_t i) {
        runners_.at(missing[i]) = space_.prepare(settingAt(trials_[missing[i]].position)).run;
    });
}

void Trials::perform(Task& task, Draws draws) const {
    // No study has as many replications as `limits::runs`, so none meets the search's draws.
    const std::size_t replication =
        task.index + (draws == Draws::Search ? (effort_.search + 1) * limits::runs : 0);
    try {
        throwIfStopped(effort_.stop);
        task.measures = runners_.at(task.trial)(replication);
    } catch (const InputError& error) {
        task.failure = error.what();
    }
    for (std::size_t column = 0; column < aim().columns() && task.failure.empty(); ++column)
        if (!std::isfinite(task.measures[column]))
            task.failure = emptinessOf(aim().nameOf(column));
}

bool Trials::run(std::span<const Request> requests, std::size_t until, Draws draws) {
    const auto kept = draws == Draws::Search ? &Trial::runs : &Trial::fresh;
    std::vector<Task> tasks;
    std::set<TrialId> granted;
    for (const auto& [id, runs] : requests) {
        const std::size_t had = (trials_[id].*kept).size();
        if (trials_[id].failure.empty() && runs > had &&
            spent_ + tasks.size() + runs - had <= until && granted.insert(id).second)
            for (std::size_t index = had; index < runs; ++index)
                tasks.push_back({id, index});
    }
    prepareRunners(tasks);
    std::mutex reporting;
    try {
        parallelFor(tasks.size(), effort_.jobs, [&](std::size_t i) {
            perform(tasks[i], draws);
            if (const std::scoped_lock lock(reporting); effort_.on_run)
                effort_.on_run();
        });
    } catch (const Cancelled&) { // Thrown again below, once the finished runs are kept.
    }
    for (Task& task : tasks) {
        Trial& trial = trials_[task.trial];
        spent_ += task.measures.empty() && task.failure.empty() ? 0 : 1;
        if (trial.failure.empty())
            trial.failure = task.failure;
        if (trial.failure.empty() && !task.measures.empty() && (trial.*kept).size() == task.index)
            (trial.*kept).push_back(std::move(task.measures));
    }
    if (yardstick_ && granted.contains(yardstick_->trial))
        setYardstick(*yardstick_);
    else if (yardstick_)
        for (const TrialId id : granted)
            markIfShort(id);
    throwIfStopped(effort_.stop);
    if (on_batch_ && !tasks.empty())
        on_batch_();
    return !tasks.empty();
}

bool Trials::runEach(std::span<const TrialId> ids, std::size_t runs, std::size_t until,
                     Draws draws) {
    std::vector<Request> requests;
    for (const TrialId id : ids)
        requests.push_back({id, runs});
    return run(requests, until, draws);
}

void Trials::setYardstick(Yardstick yardstick) {
    yardstick_ = yardstick;
    for (TrialId id = 0; id < trials_.size(); ++id)
        markIfShort(id);
}

std::vector<double> Trials::shortfalls(TrialId id, Draws draws) const {
    const auto kept = draws == Draws::Search ? &Trial::runs : &Trial::fresh;
    const std::vector<Measures>& own = trials_[id].*kept;
    const std::vector<Measures>& best = trials_[yardstick_->trial].*kept;
    std::vector<double> widest;
    double widest_sum = -infinity;
    for (const std::size_t column : aim().share_columns) {
        std::vector<double> gaps;
        double sum = absent;
        for (std::size_t i = 0; i < std::min(own.size(), best.size()); ++i) {
            const double gap = (best[i][column] - own[i][column]) /
                               (aim().isCount(column) ? std::max(best[i][column], 1.0) : 1);
            gaps.push_back(std::isnan(gap) ? 0 : gap);
            sum = std::isnan(sum) ? gap : sum + gaps.back();
        }
        if (widest.empty() || sum > widest_sum) {
            widest = std::move(gaps);
            widest_sum = std::fmax(sum, widest_sum);
        }
    }
    return widest;
}

double Trials::shortfall(TrialId id, Draws draws) const {
    const std::vector<double> gaps = shortfalls(id, draws);
    return gaps.empty() ? 0 : spreadOf(gaps).mean;
}

void Trials::markIfShort(TrialId id) {
    Trial& trial = trials_[id];
    trial.is_short =
        trial.isSound() && (spreadOf(losses(id, aim().columns())).mean > negligible_excess ||
                            shortfall(id, Draws::Fresh) > served_margin + negligible_excess);
}

std::vector<double> Trials::losses(TrialId id, std::size_t column, std::size_t most) const {
    if (column == aim().columns()) {
        std::vector<double> gaps = shortfalls(id, Draws::Search);
        gaps.resize(std::min(gaps.size(), most));
        // The yardstick was chosen on these draws, so its lead counts only beyond what luck gives.
        constexpr double standard_errors = 3;
        const double luck =
            standard_errors * yardstick_->noise / std::sqrt(static_cast<double>(gaps.size()));
        for (double& gap : gaps)
            gap = (gap - luck - served_margin) / served_margin;
        return gaps;
    }
    std::vector<double> values;
    for (std::size_t i = 0; i < std::min(most, trials_[id].runs.size()); ++i)
        values.push_back(aim().loss(column, trials_[id].runs[i][column]));
    return values;
}

std::vector<TrialId> frontOf(std::span<const Trial> trials, const Aim& aim) {
    std::vector<std::tuple<double, double, TrialId>> points;
    for (TrialId id = 0; id < trials.size(); ++id)
        if (trials[id].isSound() && !trials[id].is_short)
            points.emplace_back(aim.loss(0, trials[id].mean(0)),
                                aim.limits.empty() ? 0 : aim.loss(1, trials[id].mean(1)), id);
    std::ranges::sort(points);
    std::vector<TrialId> front;
    double least = infinity;
    for (const auto& [goal, excess, id] : points) {
        if (excess < least) {
            least = excess;
            front.push_back(id);
        }
    }
    return front;
}

} // namespace lotka::tune
