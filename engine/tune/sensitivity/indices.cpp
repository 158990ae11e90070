#include "engine/tune/sensitivity/indices.hpp"

#include "engine/tune/sensitivity/polynomial.hpp"

#include <numeric>

namespace lotka::sensitivity {
namespace {

/// The values of one metric in the worlds of each sample, less their mean. With a and b those in
/// its two independent worlds, and c that in the first with one knob from the second, the first
/// index is the mean of b (c - a) over the variance, and the total that of (c - a)^2 / 2 (Saltelli
/// et al. 2010, Table 2). The knob after the last is chance.
struct Samples {
    std::vector<double> values;
    std::size_t stride;

    std::size_t size() const { return values.size() / stride; }
    double change(std::size_t sample, std::size_t knob) const {
        return values[sample * stride + 2 + knob] - values[sample * stride];
    }
    double first(std::size_t sample, std::size_t knob) const {
        return values[sample * stride + 1] * change(sample, knob);
    }
    double total(std::size_t sample, std::size_t knob) const {
        return std::pow(change(sample, knob), 2) / 2;
    }
    double variance(std::size_t sample) const {
        const auto own = std::span(values).subspan(sample * stride, stride);
        return std::inner_product(own.begin(), own.end(), own.begin(), 0.0) /
               static_cast<double>(stride);
    }
};

Direction directionOf(const Survey& survey, const Samples& samples, std::size_t knob) {
    constexpr double contrary_share = 0.2; // Of all changes, at most so much go the other way.
    double rises = 0, falls = 0;
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        const auto valueIn = [&](std::size_t world) {
            return parseNumber(
                survey.plan.knobs[knob]
                    .valueAt(survey.worlds[sample * samples.stride + world].position[knob])
                    .value);
        };
        const double change = samples.change(sample, knob);
        ((valueIn(1) > valueIn(0)) == (change > 0) ? rises : falls) += std::abs(change);
    }
    return !survey.plan.knobs[knob].isOrdered()        ? Direction::None
           : falls <= contrary_share * (rises + falls) ? Direction::Rises
           : rises <= contrary_share * (rises + falls) ? Direction::Falls
                                                       : Direction::Mixed;
}

} // namespace

Estimate shareOf(std::span<const double> parts, std::span<const double> wholes) {
    const double whole = std::accumulate(wholes.begin(), wholes.end(), 0.0);
    if (!(whole > 0))
        return {};
    const double share = std::accumulate(parts.begin(), parts.end(), 0.0) / whole;
    std::vector<double> linearised;
    for (std::size_t i = 0; i < parts.size(); ++i)
        linearised.push_back(share + (parts[i] - share * wholes[i]) *
                                         static_cast<double>(parts.size()) / whole);
    Estimate found = estimate(linearised);
    found.mean = share;
    if (!found.hasInterval())
        found.ci_low = found.ci_high = share;
    for (double* value : {&found.mean, &found.ci_low, &found.ci_high})
        *value = std::clamp(*value, 0.0, 1.0);
    return found;
}

bool changesAnything(const Survey& survey, std::size_t knob) {
    const Plan& plan = survey.plan;
    for (std::size_t first = 0; first < plan.worlds(); first += plan.worldsPerSample())
        for (std::size_t variant = 0; variant < plan.variants(); ++variant)
            if (!std::ranges::equal(
                    survey.at(first, variant).values, survey.at(first + 2 + knob, variant).values,
                    [](double a, double b) {
                        return std::isnan(a) ? std::isnan(b) : differenceOf(a, b) == 0;
                    }))
                return true;
    return false;
}

Indices indicesOf(const Survey& survey, std::size_t variant, std::size_t metric) {
    const Plan& plan = survey.plan;
    Indices indices{std::vector<Influence>(plan.knobs.size())};
    Samples measured{{}, plan.worldsPerSample()};
    for (std::size_t world = 0; world < plan.worlds(); ++world)
        measured.values.push_back(survey.at(world, variant).values[metric]);
    indices.empty_worlds =
        std::ranges::count_if(measured.values, [](double value) { return !std::isfinite(value); });
    const Estimate overall = indices.empty_worlds > 0 ? Estimate() : estimate(measured.values);
    if (!overall.hasInterval() || plan.samples < fewest_samples)
        return indices;
    for (double& value : measured.values)
        value -= overall.mean;

    const Polynomial known(survey.worlds, measured.values);
    Samples fitted{{}, measured.stride};
    for (const World& world : survey.worlds)
        fitted.values.push_back(known.at(world.position));
    const auto ofEachSample = [&](const std::function<double(std::size_t)>& value) {
        std::vector<double> all(plan.samples);
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] = value(i);
        return all;
    };
    const std::vector<double> variances = ofEachSample([&](std::size_t i) {
        return measured.variance(i) - fitted.variance(i) + known.variance();
    });
    indices.chance =
        shareOf(ofEachSample([&](std::size_t i) { return measured.total(i, plan.knobs.size()); }),
                variances);
    for (std::size_t knob = 0; knob < plan.knobs.size(); ++knob) {
        const std::vector<double> totals =
            ofEachSample([&](std::size_t i) { return measured.total(i, knob); });
        if (std::ranges::max(totals) <= std::pow(1e-12 * overall.mean, 2)) { // It is only rounding.
            const Estimate none = shareOf(std::vector<double>(plan.samples), variances);
            indices.of_knobs[knob] = {none, none};
            continue;
        }
        indices.of_knobs[knob] = {shareOf(ofEachSample([&](std::size_t i) {
                                              return measured.first(i, knob) -
                                                     fitted.first(i, knob) + known.firstOf(knob);
                                          }),
                                          variances),
                                  shareOf(ofEachSample([&](std::size_t i) {
                                              return totals[i] - fitted.total(i, knob) +
                                                     known.totalOf(knob);
                                          }),
                                          variances),
                                  directionOf(survey, measured, knob)};
        // The two are estimated apart, but a first index is never above the total.
        Influence& found = indices.of_knobs[knob];
        found.first.mean = std::min(found.first.mean, found.total.mean);
        found.first.ci_low = std::min(found.first.ci_low, found.total.ci_low);
    }
    return indices;
}

} // namespace lotka::sensitivity
