#include "engine/study/served.hpp"

#include "engine/model/scenario.hpp"
#include "engine/study/score.hpp"

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

/// A setting as text that is the same for 10 and 1e1, and for a map in any order.
std::string fingerprintOf(const Node& setting) {
    std::vector<std::string> parts;
    for (const Node& child : setting.children)
        parts.push_back(child.key + ":" + fingerprintOf(child));
    if (setting.isMap())
        std::ranges::sort(parts);
    const std::optional<double> number = parseNumber(setting.value);
    return (number ? exactText(*number) : setting.value) + "(" + joined(parts) + ")";
}

/// Against whichever rival leaves it furthest behind. Under other seeds, three standard deviations
/// of a Poisson count are put down to luck.
Served answersBeside(const Shares& own, const Shares& best) {
    Served least{1, 1, counted_measure};
    for (const auto& [users, answers] : own.answers) {
        for (const auto& [rivals, theirs] : best.answers) {
            const double luck =
                users.seed == rivals.seed
                    ? 0
                    : 3 * std::sqrt(2 / (theirs.count *
                                         static_cast<double>(std::min(answers.runs, theirs.runs))));
            const double owed = theirs.count * users.shareOwedOf(rivals) * (1 - luck);
            if (answers.count < least.share * owed)
                least = {.share = answers.count / owed,
                         .best = 1,
                         .measure = counted_measure,
                         .is_least = users != rivals};
        }
    }
    return least;
}

} // namespace

double Population::shareOwedOf(const Population& other) const {
    if (setting != other.setting)
        return 0;
    const auto ratio = [](double less, double more) { return less >= more ? 1 : less / more; };
    double share = 1;
    for (std::size_t i = 0; i < loops.size(); ++i)
        share *= ratio(loops[i].first, other.loops[i].first) *
                 ratio(other.loops[i].second, loops[i].second);
    return std::pow(share, 1 / static_cast<double>(loops.size()));
}

Population populationOf(const Node& case_tree) {
    Population users{.setting = fingerprintOf(case_tree["duration_s"]) +
                                exactText(case_tree.numberOr("warmup_s", 0)),
                     .seed = case_tree.numberOr("seed", 1)};
    for (const Node& source : case_tree["workload"].children) {
        if (!source.has("users"))
            continue;
        Node shape = source["think_s"].isMap() ? source["think_s"] : Node::map();
        users.loops.emplace_back(source.numberOr("users", 1),
                                 shape.numberOr("mean", source.numberOr("think_s", 0)));
        shape.set({"mean"}, {});
        users.setting += fingerprintOf(source["users"].isMap() ? source["users"] : Node()) +
                         fingerprintOf(shape) + fingerprintOf(source["count"]);
    }
    return users;
}

Population populationOf(const Scenario& scenario) {
    Node loops = Node::list();
    for (const Source& source : scenario.workload)
        if (source.isClosedLoop())
            loops.children.push_back(source.settings);
    return populationOf(Node::map({{"workload", loops},
                                   {"duration_s", Node::scalar(scenario.duration_s.value_or(0))},
                                   {"seed", Node::scalar(static_cast<double>(scenario.seed))},
                                   {"warmup_s", Node::scalar(scenario.warmup_s)}}));
}

Shares::Shares(const Metrics& means, const Population& users, std::size_t runs) : Shares() {
    for (std::size_t measure = 0; measure < size(); ++measure)
        at(measure) = metricNamed(share_metrics.at(measure)).of(means);
    if (!std::isnan(means.user_requests))
        answers[users] = {means.user_requests, std::max<std::size_t>(runs, 1)};
}

void Shares::raiseTo(const Shares& other) {
    for (std::size_t measure = 0; measure < size(); ++measure)
        at(measure) = std::fmax(at(measure), other[measure]);
    for (const auto& [users, theirs] : other.answers)
        if (Answers& own = answers[users]; own.count < theirs.count)
            own = theirs;
}

Shares Shares::comparableTo(const Shares& own) const {
    Shares comparable;
    std::ranges::copy(*this, comparable.begin());
    for (const auto& entry : own.answers)
        for (auto same = answers.lower_bound({entry.first.setting});
             same != answers.end() && same->first.setting == entry.first.setting; ++same)
            comparable.answers.insert(*same);
    return comparable;
}

std::string Served::byWhat() const {
    return measure == 0 ? "" : std::string(" by ") + share_metrics.at(measure);
}

std::string Served::answersText() const {
    return std::string("users got ") + (is_least ? "at least " : "") + percentText(best - share) +
           " fewer answers";
}

Served servedBeside(const Shares& own, const Shares& best) {
    const Served answered = answersBeside(own, best);
    for (std::size_t measure = 0; measure < own.size(); ++measure)
        if (const Served served{own[measure], best[measure], measure}; served.isShort())
            return answered.best - answered.share > served.best - served.share ? answered : served;
    return answered.isShort() ? answered : Served{own[0], best[0]};
}

bool isShareMetric(std::string_view name) {
    return std::ranges::count(share_metrics, name) > 0;
}

} // namespace lotka
