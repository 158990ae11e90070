#include "engine/policies/planners/search.hpp"

#include "engine/policies/planners/heft.hpp"
#include "engine/policies/planners/hypervolume.hpp"
#include "engine/sim/meters/machines/billing.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace lotka::policies {
namespace {

constexpr std::array objectives_in_turn{&Objectives::makespan_s, &Objectives::energy_kwh,
                                        &Objectives::load_stddev_s, &Objectives::cost};
constexpr std::size_t most_archived = 60;
constexpr double past_limits = 1e15; ///< Above the score of any schedule within them.

/// The share by which `value` passes `limit`. Rounding passes no limit.
double excessOver(double limit, double value) {
    return value > limit * (1 + 1e-9) ? value / limit - 1 : 0;
}

} // namespace

Search::Search(Evaluator& evaluator, const PolicyContext& context, Random& random)
    : evaluator_(evaluator), context_(context), random_(random),
      budget_(context.settings.number("evaluations")),
      weights_{context.settings.number("makespan_weight"), context.settings.number("energy_weight"),
               context.settings.number("balance_weight"),
               hasPrices(context.scenario) ? context.settings.numberOr("cost_weight", 0) : 0},
      most_cost_(context.settings.numberOr("budget", infinity)),
      most_makespan_s_(context.settings.numberOr("deadline_s", infinity)),
      minds_cost_(hasPrices(context.scenario) && (weights_.cost > 0 || most_cost_ < infinity)),
      heft_(heftSchedule(evaluator, context.stop)),
      starts_from_heft_(context.choice.kind() != "script" && !context.choice.isPython() &&
                        context.settings.text("start") == "heft") {
    for (const CloudletId cloudlet : evaluator.batch())
        waited_s_ =
            std::max(waited_s_, context.now - evaluator.cloud().workload().arrival_s[cloudlet]);
    scaleWeights();
}

/// The load spread goes by HEFT's makespan, as that plan's own spread may be 0. An objective that
/// is 0 there, such as energy without a power model, does not count.
void Search::scaleWeights() {
    const Objectives of_heft = evaluator_.objectives(heft_, minds_cost_);
    Objectives scales = of_heft;
    scales.makespan_s = scales.load_stddev_s = std::max(of_heft.makespan_s, 1e-9);
    if (minds_cost_ && scales.cost == 0) // Other VMs may have a price.
        scales.cost = 1;
    for (const auto objective : objectives_in_turn)
        weights_.*objective = scales.*objective > 0 ? weights_.*objective / scales.*objective : 0;
    if (weights_.energy_kwh == 0 && weights_.load_stddev_s == 0 && weights_.cost == 0)
        weights_.makespan_s = 1 / scales.makespan_s;
    double sum = 0;
    for (const auto objective : objectives_in_turn)
        sum += weights_.*objective * of_heft.*objective;
    for (const auto objective : objectives_in_turn)
        weights_.*objective /= sum > 1e-9 ? sum : 1;
}

void Search::spend(double evaluations) {
    throwIfStopped(context_.stop);
    spent_ += evaluations;
}

Schedule Search::randomSchedule(Random& random) const {
    Schedule schedule{{}, order()};
    for (std::size_t task = 0; task < evaluator_.tasks(); ++task)
        schedule.machine.push_back(random.pick(evaluator_.choices(task)));
    return schedule;
}

std::vector<double> Search::scoreFirst(const std::vector<Schedule>& population) {
    first_.clear();
    std::vector<double> scores(population.size(), infinity);
    for (std::size_t i = 0; i < population.size() && (i == 0 || !isOver()); ++i) {
        scores[i] = score(population[i]);
        first_.push_back(latest_);
    }
    return scores;
}

double Search::score(const Schedule& schedule) {
    spend(1);
    latest_ = evaluator_.objectives(schedule, minds_cost_);
    return consider(schedule, latest_);
}

void Search::settleOn(const Schedule& schedule) {
    best_score_ = infinity;
    consider(schedule, evaluator_.objectives(schedule, minds_cost_));
}

void Search::insistOn(const Schedule& schedule) {
    front_.clear();
    settleOn(schedule);
}

double Search::violationOf(const Objectives& objectives) const {
    return excessOver(most_cost_, objectives.cost) +
           excessOver(most_makespan_s_, waited_s_ + objectives.makespan_s);
}

std::vector<double> Search::goalsOf(const Objectives& objectives) const {
    std::vector<double> goals;
    for (const auto objective : objectives_in_turn)
        if (weights_.*objective > 0)
            goals.push_back(objectives.*objective);
    return goals;
}

/// The smaller violation wins first. A search that minds cost keeps a front of makespan, cost and
/// whatever else has a weight; any other, of makespan, energy and balance.
bool Search::noWorse(const Objectives& a, const Objectives& b) const {
    if (const double past_a = violationOf(a), past_b = violationOf(b); past_a != past_b)
        return past_a < past_b;
    return std::ranges::all_of(objectives_in_turn, [&](auto objective) {
        const bool counts =
            objective == &Objectives::cost
                ? minds_cost_
                : !minds_cost_ || objective == &Objectives::makespan_s || weights_.*objective > 0;
        return !counts || a.*objective <= b.*objective * (1 + 1e-12);
    });
}

double Search::weigh(const Objectives& objectives) const {
    if (const double violation = violationOf(objectives); violation > 0)
        return past_limits * (1 + violation);
    double sum = 0;
    for (const auto objective : objectives_in_turn)
        sum += weights_.*objective * objectives.*objective;
    return sum;
}

double Search::shownScore(const Objectives& objectives) const {
    return violationOf(objectives) > 0 ? absent : weigh(objectives);
}

double Search::consider(const Schedule& schedule, const Objectives& objectives) {
    const double score = weigh(objectives);
    if (score < best_score_ || convergence_.empty()) {
        best_score_ = score;
        best_ = {objectives, schedule};
        if (!convergence_.empty() && convergence_.back().evaluations == spent_)
            convergence_.pop_back();
        convergence_.push_back({spent_, objectives.makespan_s, shownScore(objectives)});
    }
    archive(schedule, objectives);
    return score;
}

void Search::archive(const Schedule& schedule, const Objectives& objectives) {
    if (std::ranges::any_of(
            front_, [&](const Scored& kept) { return noWorse(kept.objectives, objectives); }))
        return;
    std::erase_if(front_, [&](const Scored& kept) { return noWorse(objectives, kept.objectives); });
    const auto makespan = [](const Scored& kept) { return kept.objectives.makespan_s; };
    front_.insert(std::ranges::upper_bound(front_, objectives.makespan_s, {}, makespan),
                  {objectives, schedule});
    if (front_.size() <= most_archived)
        return;
    // A full archive drops the point whose neighbours are closest.
    const auto gap = [&](std::size_t i) {
        return makespan(front_[i + 1]) - makespan(front_[i - 1]);
    };
    std::size_t crowded = 1;
    for (std::size_t i = 2; i + 1 < front_.size(); ++i)
        crowded = gap(i) < gap(crowded) ? i : crowded;
    front_.erase(front_.begin() + static_cast<std::ptrdiff_t>(crowded));
}

void Search::reportBrokenLimits(const Objectives& chosen) const {
    std::vector<std::string> limits;
    if (most_cost_ < infinity)
        limits.push_back("the budget of " + exactText(most_cost_));
    if (most_makespan_s_ < infinity)
        limits.push_back("the deadline of " + exactText(most_makespan_s_) + " s");
    context_.journal.warn(
        "limits", {context_.now, context_.choice.kind(),
                   fmt::format("found no plan within {}, and ran the nearest, which takes {} s{}",
                               joined(limits, " and "), roundedText(waited_s_ + chosen.makespan_s),
                               minds_cost_ ? " and costs " + roundedText(chosen.cost) : "")});
}

const Search::Scored& Search::choice() const {
    const Node& settings = context_.settings;
    return settings.has("front_point")
               ? front_[std::min(settings.count("front_point"), front_.size() - 1)]
               : best_;
}

const char* Search::whyEstimate() const {
    const bool is_cut_off = context_.now + choice().objectives.makespan_s >
                            context_.scenario.duration_s.value_or(infinity);
    return is_cut_off ? "the run ends before the plan does" : evaluator_.whyInexact();
}

void Search::reportEstimate() const {
    if (const char* cause = whyEstimate();
        cause && (most_cost_ < infinity || most_makespan_s_ < infinity ||
                  context_.settings.has("front_point")))
        context_.journal.warn(
            "estimate",
            {context_.now, context_.choice.kind(),
             std::string("has only an estimate of its plans and its front, as ") + cause});
}

SearchRecord Search::record() const {
    if (earlier_)
        return *earlier_;
    SearchRecord record{convergence_, {}, choice().objectives, whyEstimate() != nullptr};
    record.convergence.push_back(
        {spent_, best_.objectives.makespan_s, shownScore(best_.objectives)});
    for (const Scored& point : front_)
        record.front.push_back(point.objectives);
    for (SearchStep& step : record.convergence)
        step.makespan_s += waited_s_;
    const auto publish = [&](Objectives& point) {
        point.makespan_s += waited_s_;
        point.cost = minds_cost_ ? point.cost : absent;
    };
    std::ranges::for_each(record.front, publish);
    publish(record.chosen);
    return record;
}

std::vector<double Objectives::*> Search::objectivesOfFront() const {
    std::vector<double Objectives::*> counted;
    for (const auto objective : objectives_in_turn)
        if (objective == &Objectives::makespan_s || weights_.*objective > 0 ||
            (objective == &Objectives::cost && minds_cost_))
            counted.push_back(objective);
    return counted;
}

/// The reference point lies a tenth past the worst of each objective among HEFT's plan and twenty
/// random plans, which are the same for every search. None of them is offered to the search.
Metrics Search::measure(const SearchRecord& record) const {
    Metrics measured;
    measured.score = shownScore(choice().objectives);
    const std::vector<double Objectives::*> counted = objectivesOfFront();
    if (counted.size() < 2)
        return measured;
    Objectives worst = evaluator_.objectives(heft_, minds_cost_);
    Random fixed(0, 0, "reference plans");
    for (int drawn = 0; drawn < 20; ++drawn) {
        throwIfStopped(context_.stop);
        const Objectives of_plan = evaluator_.objectives(
            {randomSchedule(fixed).machine, evaluator_.levelOrder()}, minds_cost_);
        for (const auto objective : counted)
            worst.*objective = std::max(worst.*objective, of_plan.*objective);
    }
    std::vector<Goals> points;
    for (Objectives point : record.front) {
        point.makespan_s -= waited_s_;
        if (violationOf(point) > 0)
            continue;
        Goals& goals = points.emplace_back();
        for (const auto objective : counted)
            goals.push_back(worst.*objective > 0 ? point.*objective / (1.1 * worst.*objective) : 0);
    }
    points = undominated(std::move(points));
    measured.front_size = static_cast<double>(points.size());
    measured.hypervolume = hypervolumeOf(std::move(points));
    return measured;
}

Schedule Search::finish() {
    if (violationOf(choice().objectives) > 0)
        reportBrokenLimits(choice().objectives);
    reportEstimate();
    if (context_.journal.awaitsSearch()) {
        const SearchRecord made = record();
        context_.journal.keepSearch(made, measure(made));
    } else {
        context_.journal.noteLaterSearch();
    }
    return chosen();
}

} // namespace lotka::policies
