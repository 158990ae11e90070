#include "app/pages/tune/tune_figures.hpp"

#include "engine/figures/style.hpp"

namespace lotka {
namespace {

Figure::Axis axisFor(const tune::Tuning& tuning, std::size_t column) {
    const ShownUnit unit = unitOfColumn(tuning, column);
    return {.title = withUnit(tuning.plan.aim.metricOf(column).label, unit.name),
            .from_zero = false,
            .factor = unit.factor};
}

Point placeOf(const tune::Aim& aim, tune::TrialId id, double goal, double limited) {
    return aim.limits.empty() ? Point{static_cast<double>(id), goal} : Point{goal, limited};
}

Point placeOf(const tune::Aim& aim, const tune::Findings& findings, tune::TrialId id) {
    const tune::Trial& trial = findings.trials[id];
    return placeOf(aim, id, trial.mean(0), aim.limits.empty() ? 0 : trial.mean(1));
}

Point placeOf(const tune::Aim& aim, const tune::Checked& checked) {
    return placeOf(aim, checked.trial, checked.estimates[0].mean,
                   aim.limits.empty() ? 0 : checked.estimates[1].mean);
}

/// The worst goal and excess that a close view shows: half of the trials that come within four
/// times the limit, and each variant's result.
struct TrialReach {
    double loss = infinity, excess = infinity;

    bool holds(const tune::Aim& aim, Point at) const {
        return aim.limits.empty() ? aim.loss(0, at.y) <= loss
                                  : aim.loss(0, at.x) <= loss && aim.loss(1, at.y) <= excess;
    }
};

TrialReach closeReach(const tune::Tuning& tuning) {
    const tune::Aim& aim = tuning.plan.aim;
    TrialReach reach{-infinity, 3};
    for (const tune::Findings& findings : tuning.variants) {
        std::vector<std::pair<double, double>> trials; // excess and loss
        for (const tune::Trial& trial : findings.trials)
            if (trial.isSound() && !trial.is_short)
                trials.emplace_back(aim.limits.empty() ? 0 : aim.loss(1, trial.mean(1)),
                                    aim.loss(0, trial.mean(0)));
        if (trials.empty())
            continue;
        std::ranges::sort(trials);
        reach.excess = std::max(reach.excess, trials[trials.size() / 10].first);
        std::erase_if(trials, [&](const auto& trial) { return trial.first > reach.excess; });
        std::ranges::sort(trials, {}, &std::pair<double, double>::second);
        reach.loss = std::max(reach.loss, trials[trials.size() * 2 / 3].second);
    }
    return reach;
}

/// Measured afresh once the variant is finished, and until then as the search sees it.
std::vector<Point> frontLine(const tune::Aim& aim, const tune::Findings& findings) {
    std::vector<Point> points;
    if (aim.limits.empty()) {
        for (tune::TrialId id = 0; id < findings.trials.size(); ++id)
            if (const Point at = placeOf(aim, findings, id);
                findings.trials[id].isSound() && !findings.trials[id].is_short &&
                (points.empty() || aim.loss(0, at.y) < aim.loss(0, points.back().y)))
                points.push_back(at);
    } else if (findings.front.empty() && aim.knowsBounds()) {
        for (const tune::TrialId id : tune::frontOf(findings.trials, aim))
            points.push_back(placeOf(aim, findings, id));
    } else {
        for (const tune::Checked& point : findings.front)
            points.push_back(placeOf(aim, point));
    }
    return points;
}

Figure::Dot resultDot(const tune::Tuning& tuning, std::size_t variant,
                      const tune::Checked& result) {
    const tune::Aim& aim = tuning.plan.aim;
    const auto interval = [&](std::size_t column) {
        return Range{result.estimates[column].ci_low, result.estimates[column].ci_high};
    };
    return {placeOf(aim, result),
            aim.limits.empty() ? no_range : interval(0),
            interval(aim.limits.empty() ? 0 : 1),
            TrialPlace{variant, result.trial}.target(),
            "result",
            !result.meets(aim) || tune::outservedBy(tuning, variant, result).has_value()};
}

} // namespace

ShownUnit unitOfColumn(const tune::Tuning& tuning, std::size_t column) {
    std::vector<double> means;
    for (const tune::Findings& findings : tuning.variants)
        for (const tune::Trial& trial : findings.trials)
            if (trial.isSound() && !trial.is_short)
                means.push_back(trial.mean(column));
    return {tuning.plan.aim.metricOf(column), means, currencyOf(tuning.plan.tree)};
}

Figure trialsFigure(const tune::Tuning& tuning, bool is_close, std::optional<TrialPlace> chosen) {
    constexpr std::size_t most_dots = 4000;
    const tune::Aim& aim = tuning.plan.aim;
    const TrialReach reach = is_close ? closeReach(tuning) : TrialReach();
    Figure figure{
        .name = "trials",
        .title = "Trials",
        .note = "Small dots may be lucky. Larger ones were measured afresh. Grey ones cannot win.",
        .x =
            aim.limits.empty() ? Figure::Axis{.title = "Trial", .whole = true} : axisFor(tuning, 0),
        .y = axisFor(tuning, aim.limits.empty() ? 0 : 1)};
    std::vector<Figure::Dots> on_top;
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant) {
        const tune::Findings& findings = tuning.variants[variant];
        const std::string& name = tuning.plan.variants[variant].name;
        const auto colour = static_cast<Colour>(tuning.plan.design.itemOf(variant));
        Figure::Dots& dots = figure.dots.emplace_back(Figure::Dots{name, {}, colour, 1.4});
        const std::size_t stride =
            findings.trials.size() * tuning.plan.variants.size() / most_dots + 1;
        for (tune::TrialId id = 0; id < findings.trials.size(); id += stride)
            if (const Point at = placeOf(aim, findings, id);
                findings.trials[id].isSound() && reach.holds(aim, at) &&
                !(is_close && findings.trials[id].is_short))
                dots.dots.push_back({.at = at,
                                     .target = TrialPlace{variant, id}.target(),
                                     .name = "trial " + std::to_string(id),
                                     .is_masked = findings.trials[id].is_short});
        std::vector<Point> front = frontLine(aim, findings);
        std::erase_if(front, [&](Point at) { return !reach.holds(aim, at); });
        figure.lines.push_back(
            {.name = name, .points = std::move(front), .colour = colour, .steps = true});
        Figure::Dots& checked_front = on_top.emplace_back(Figure::Dots{name, {}, colour, 3});
        for (const tune::Checked& point : findings.front)
            if (const Point at = placeOf(aim, point); reach.holds(aim, at))
                checked_front.dots.push_back(
                    {.at = at,
                     .target = TrialPlace{variant, point.trial}.target(),
                     .name = "trial " + std::to_string(point.trial),
                     .is_masked = tune::outservedBy(tuning, variant, point).has_value()});
        if (findings.result)
            on_top.push_back({name, {resultDot(tuning, variant, *findings.result)}, colour, 5});
        if (chosen && chosen->variant == variant) {
            const tune::Checked* checked = findings.checkOf(chosen->trial);
            on_top.push_back(
                {"chosen",
                 {{checked ? placeOf(aim, *checked) : placeOf(aim, findings, chosen->trial)}},
                 ink,
                 2.6});
        }
    }
    std::ranges::move(on_top, std::back_inserter(figure.dots));
    figure.declaration = Node::map({{"kind", Node::scalar("tuning-front")}});
    if (!aim.limits.empty() && aim.knowsBounds()) {
        const double bound = aim.limits[0].bound;
        figure.lines.push_back(
            {"limit", {{-infinity, bound}, {infinity, bound}}, ink, Figure::Line::Style::Guide});
    }
    return figure;
}

} // namespace lotka
