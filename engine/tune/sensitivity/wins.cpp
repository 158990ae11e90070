#include "engine/tune/sensitivity/wins.hpp"

#include <fmt/format.h>

#include <numeric>

namespace lotka::sensitivity {
namespace {

/// The ways to split the worlds by one knob: at round values across its range, or by its values.
std::vector<Turn> splitsBy(const tune::Knob& knob, std::size_t index) {
    std::vector<Turn> splits;
    if (!knob.isOrdered()) {
        for (const Node& value : knob.values)
            splits.push_back({index, 0, Turn::Side::At, value, 0});
        return splits;
    }
    const auto valueAt = [&](double share) {
        return parseNumber(knob.valueAt(share).value).value_or(0);
    };
    for (int twentieth = 2; twentieth <= 18; ++twentieth) {
        double value = valueAt(twentieth / 20.0);
        if (const double step = valueAt((twentieth + 1) / 20.0) - value;
            knob.values.empty() && step > 0) {
            const double unit = std::pow(10, std::floor(std::log10(step)));
            value = parseNumber(fmt::format("{:.12g}", std::round(value / unit) * unit))
                        .value_or(value);
        }
        for (const Turn::Side side : {Turn::Side::Under, Turn::Side::Over})
            splits.push_back({index, 0, side, Node::scalar(value), 0});
    }
    return splits;
}

} // namespace

Wins::Wins(const Survey& survey, std::size_t metric)
    : survey_(survey), tied_(survey.plan.variants()), short_(tied_.size()), outside_(tied_.size()) {
    const Plan& plan = survey.plan;
    const Metric measured = plan.metricAt(metric);
    if (plan.variants() < 2 || measured.better == Better::Neither || plan.samples < fewest_samples)
        return;
    const double sign = measured.better == Better::Lower ? 1 : -1;
    for (std::size_t world = 0; world < plan.worlds(); ++world) {
        std::vector<std::size_t> best;
        for (std::size_t variant = 0; variant < plan.variants(); ++variant) {
            const Outcome& outcome = survey.at(world, variant);
            const bool is_barred = outcome.is_short && gainsByDoingLess(measured);
            short_[variant] += is_barred ? 1 : 0;
            const bool is_outside = std::ranges::any_of(plan.limits, [&](const Limit& limit) {
                return !limit.isMetBy(outcome.values[plan.columnOf(limit.metric)]);
            });
            outside_[variant] += is_outside ? 1 : 0;
            if (is_barred || is_outside || std::isnan(outcome.values[metric]))
                continue;
            const double excess =
                best.empty() ? -1
                             : sign * differenceOf(survey.at(world, best[0]).values[metric],
                                                   outcome.values[metric]);
            if (excess < 0)
                best.clear();
            if (excess <= 0)
                best.push_back(variant);
        }
        winners_.push_back(best.size() == 1 ? best[0] : nobody);
        if (best.size() < 2)
            continue;
        ++any_tied_;
        for (const std::size_t variant : best)
            ++tied_[variant];
    }
    const auto worlds = static_cast<double>(plan.worlds());
    any_tied_ /= worlds;
    for (std::size_t variant = 0; variant < plan.variants(); ++variant) {
        tied_[variant] /= worlds;
        short_[variant] /= worlds;
        outside_[variant] /= worlds;
    }
}

std::vector<double> Wins::counts(const std::function<bool(std::size_t)>& test) const {
    std::vector<double> by_sample(survey_.plan.samples);
    for (std::size_t world = 0; world < winners_.size(); ++world)
        by_sample[world / survey_.plan.worldsPerSample()] += !test || test(world) ? 1 : 0;
    return by_sample;
}

Estimate Wins::shareOf(std::size_t variant,
                       const std::function<bool(std::size_t)>& is_among) const {
    return sensitivity::shareOf(counts([&](std::size_t world) {
                                    return winners_[world] == variant &&
                                           (!is_among || is_among(world));
                                }),
                                counts(is_among));
}

std::vector<std::size_t> Wins::ranking() const {
    std::vector<std::size_t> order(tied_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t variant) {
        return std::ranges::count(winners_, variant);
    });
    return order;
}

/// The worlds of one sample are alike, so the samples are what is independent.
bool Wins::leads(std::size_t variant, std::size_t other, double errors,
                 const std::function<bool(std::size_t)>& is_among) const {
    const auto winsOf = [&](std::size_t winner) {
        return counts([&](std::size_t world) {
            return winners_[world] == winner && (!is_among || is_among(world));
        });
    };
    std::vector<double> margins = winsOf(variant);
    std::ranges::transform(margins, winsOf(other), margins.begin(), std::minus());
    const Estimate margin = estimate(margins);
    return margin.mean > (margin.hasInterval() ? errors * margin.stddev / std::sqrt(margin.n) : 0);
}

std::optional<Turn> Wins::turn() const {
    constexpr double errors = 3; // Many splits are tried, so one must stand out clearly.
    const Plan& plan = survey_.plan;
    const std::size_t leader = ranking()[0];
    std::optional<Turn> best;
    double most_gained = 0;
    for (std::size_t knob = 0; knob < plan.knobs.size(); ++knob) {
        std::vector<Node> values;
        std::vector<double> numbers;
        for (const World& world : survey_.worlds)
            numbers.push_back(
                parseNumber(
                    values.emplace_back(plan.knobs[knob].valueAt(world.position[knob])).value)
                    .value_or(absent));
        for (Turn split : splitsBy(plan.knobs[knob], knob)) {
            const double at = parseNumber(split.value.value).value_or(absent);
            const auto isThere = [&](std::size_t world) {
                return split.side == Turn::Side::At     ? values[world] == split.value
                       : split.side == Turn::Side::Over ? numbers[world] > at
                                                        : numbers[world] < at;
            };
            std::vector<double> won(plan.variants());
            for (std::size_t world = 0; world < winners_.size(); ++world)
                if (winners_[world] != nobody && isThere(world))
                    ++won[winners_[world]];
            split.variant = std::ranges::max_element(won) - won.begin();
            if (const double gained = won[split.variant] - won[leader];
                gained > most_gained && leads(split.variant, leader, errors, isThere)) {
                most_gained = gained;
                split.share = shareOf(split.variant, isThere).mean;
                best = split;
            }
        }
    }
    return best;
}

} // namespace lotka::sensitivity
