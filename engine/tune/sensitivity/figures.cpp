#include "engine/figures/style.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/tune/sensitivity/report.hpp"
#include "engine/tune/sensitivity/wins.hpp"

#include <fmt/format.h>

#include <numeric>

namespace lotka::sensitivity {
namespace {

const char* arrowOf(Direction direction) {
    return direction == Direction::Rises ? "↑" : direction == Direction::Falls ? "↓" : "";
}

std::string variantLabel(const Plan& plan, std::size_t variant) {
    const std::string& name = plan.design.variants[variant];
    return plan.variants() > 1 ? Style(plan.tree).labelOf(name, name) : "";
}

/// Equal stretches of a knob's range, or its values if it has few.
std::size_t binsOf(const tune::Knob& knob) {
    constexpr std::size_t most = 8;
    return !knob.values.empty() ? knob.values.size()
           : knob.is_whole && !knob.is_log
               ? std::min(most, static_cast<std::size_t>(knob.max - knob.min) + 1)
               : most;
}

/// By variant, and within that by bin.
std::vector<std::vector<Estimate>> sharesAlong(const Survey& survey, const Wins& wins,
                                               std::size_t knob) {
    const std::size_t bins = binsOf(survey.plan.knobs[knob]);
    std::vector<std::vector<Estimate>> shares(survey.plan.variants());
    for (std::size_t variant = 0; variant < shares.size(); ++variant)
        for (std::size_t bin = 0; bin < bins; ++bin)
            shares[variant].push_back(wins.shareOf(variant, [&](std::size_t world) {
                return static_cast<std::size_t>(survey.worlds[world].position[knob] *
                                                static_cast<double>(bins)) == bin;
            }));
    return shares;
}

std::size_t mostTellingKnob(const Survey& survey, const Wins& wins) {
    if (const std::optional<Turn> turn = wins.turn())
        return turn->knob;
    std::vector<double> spreads(survey.plan.knobs.size());
    for (std::size_t knob = 0; knob < spreads.size(); ++knob) {
        spreads[knob] = changesAnything(survey, knob) ? 0 : -infinity;
        for (std::size_t variant = 0;
             const std::vector<Estimate>& shares : sharesAlong(survey, wins, knob)) {
            const double overall = wins.shareOf(variant++).mean;
            for (const Estimate& share : shares)
                spreads[knob] += share.n > 0 ? std::pow(share.mean - overall, 2) /
                                                   static_cast<double>(shares.size())
                                             : 0;
        }
    }
    return std::ranges::max_element(spreads) - spreads.begin();
}

} // namespace

Figure mattersFigure(const Survey& survey, std::size_t metric) {
    const Plan& plan = survey.plan;
    std::vector<Indices> indices;
    std::vector<double> sums(plan.knobs.size());
    for (std::size_t variant = 0; variant < plan.variants(); ++variant)
        for (std::size_t knob = 0;
             const Influence& influence :
             indices.emplace_back(indicesOf(survey, variant, metric)).of_knobs)
            sums[knob++] += std::fmax(influence.total.mean, 0);
    if (std::ranges::none_of(indices, &Indices::areKnown))
        return {
            .note =
                "There are no indices, as the metric is empty in some worlds or the same in all."};
    std::vector<std::size_t> order(plan.knobs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t knob) { return sums[knob]; });
    order.push_back(plan.knobs.size()); // Chance.

    const std::string label(plan.metricAt(metric).label);
    Figure figure{.name = "matters-" + plan.metrics[metric],
                  .title = "What matters",
                  .note = "↑ The metric rises with the setting. ↓ It falls.",
                  .x = {.title = label + ": part in its variance", .measure = Measure::Share},
                  .y = {.reversed = true},
                  .is_lying = true,
                  .paper = Style(plan.tree).paperFor("")};
    const double thickness = 0.8 / static_cast<double>(plan.variants());
    for (const std::size_t knob : order) {
        const bool is_chance = knob == plan.knobs.size();
        const std::string name = is_chance ? "chance" : splitTitle(plan.titles[knob]).first;
        double at = static_cast<double>(figure.y.categories.size()) - 0.4 - thickness / 2;
        figure.y.categories.push_back(name);
        if (!is_chance)
            figure.keys[name] = plan.knobs[knob].path;
        for (std::size_t variant = 0; variant < plan.variants(); ++variant) {
            const Estimate& total =
                is_chance ? indices[variant].chance : indices[variant].of_knobs[knob].total;
            figure.bars.push_back(
                {{.at = at += thickness,
                  .thickness = thickness,
                  .colour = static_cast<Colour>(plan.design.itemOf(variant)),
                  .series = variantLabel(plan, variant),
                  .name = plan.design.variants[variant] + ", " + name,
                  .target = is_chance ? Target() : knob,
                  .text = is_chance || !(total.mean >= 0.01)
                              ? ""
                              : arrowOf(indices[variant].of_knobs[knob].direction)},
                 total.mean,
                 {total.ci_low, total.ci_high}});
        }
    }
    showInUsualUnit(figure.x, {}, {});
    figure.paper.height_in =
        std::max(figure.paper.height_in,
                 0.7 + 0.09 * static_cast<double>(figure.bars.size() + order.size()));
    figure.caption = fmt::format(
        "{}: Sobol's total index of each setting and of chance, over {}, with 95% intervals. "
        "An arrow shows whether the metric rises or falls with the setting.",
        label, counted(plan.worlds(), "world"));
    return figure;
}

Figure winnersFigure(const Survey& survey, std::size_t metric, std::optional<std::size_t> knob) {
    const Plan& plan = survey.plan;
    const Wins wins(survey, metric);
    if (!wins.areDecided())
        return {.note = plan.variants() < 2 ? "With a second variant, this shows where each wins."
                                            : "This metric has no winner."};
    const std::size_t along = knob ? *knob : mostTellingKnob(survey, wins);
    const tune::Knob& varied = plan.knobs[along];
    Figure figure{.name = "winners-" + plan.metrics[metric],
                  .title = "Where each variant wins",
                  .x = {.title = plan.titles[along], .from_zero = false, .key = varied.path},
                  .y = {.title = std::string(plan.metricAt(metric).label) + ": worlds won",
                        .range = Range{0, 1.02},
                        .measure = Measure::Share},
                  .paper = Style(plan.tree).paperFor("")};
    for (const Node& value : varied.values)
        figure.x.categories.push_back(writeYamlInline(value));
    figure.x.logarithmic = varied.is_log && varied.max >= 20 * varied.min;
    for (std::size_t variant = 0;
         const std::vector<Estimate>& shares : sharesAlong(survey, wins, along)) {
        const auto colour = static_cast<Colour>(plan.design.itemOf(variant));
        Figure::Line line{.name = variantLabel(plan, variant++), .colour = colour};
        Figure::Dots dots{.name = line.name, .colour = colour};
        for (double bin = 0; const Estimate& share : shares) {
            const double x =
                varied.values.empty()
                    ? parseNumber(
                          varied.valueAt((bin + 0.5) / static_cast<double>(shares.size())).value)
                          .value_or(absent)
                    : bin;
            ++bin;
            line.points.push_back({x, share.mean});
            dots.dots.push_back(
                {.at = {x, share.mean}, .y_interval = {share.ci_low, share.ci_high}});
        }
        if (varied.isOrdered())
            figure.lines.push_back(std::move(line));
        figure.dots.push_back(std::move(dots));
    }
    showInUsualUnit(figure.y, {}, {});
    figure.caption =
        fmt::format("{}: the share of the worlds in which each variant alone is best, along {}, "
                    "with 95% intervals. {}",
                    plan.metricAt(metric).label, varied.path, verdictOn(survey, metric));
    return figure;
}

std::vector<Figure> figuresOf(const Survey& survey) {
    std::vector<Figure> figures;
    for (std::size_t metric = 0; metric < survey.plan.metrics.size(); ++metric)
        figures.insert(figures.end(),
                       {mattersFigure(survey, metric), winnersFigure(survey, metric)});
    std::erase_if(figures, std::mem_fn(&Figure::isEmpty));
    return figures;
}

} // namespace lotka::sensitivity
