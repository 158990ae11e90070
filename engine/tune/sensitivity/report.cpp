#include "engine/tune/sensitivity/report.hpp"

#include "engine/figures/style.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/tune/sensitivity/wins.hpp"

#include <fmt/format.h>

#include <numeric>

namespace lotka::sensitivity {
namespace {

using namespace std::string_literals;

/// In whole percent, which never reads as none or all unless it is.
std::string shareText(double share) {
    return share > 0 && share < 0.005    ? "under 1%"
           : share < 1 && share >= 0.995 ? "over 99%"
                                         : fmt::format("{:.0f}%", 100 * share);
}

/// "mean response", but "SLA violation rate".
std::string nounOf(const Metric& metric) {
    return metric.member ? inSentence(std::string(metric.label)) : std::string(metric.label);
}

std::string bestText(const Metric& metric) {
    return metric.name == "cost"
               ? "is cheapest"
               : fmt::format("has the {} {}", metric.better == Better::Lower ? "lowest" : "highest",
                             nounOf(metric));
}

std::string nameOfKnob(const Plan& plan, std::size_t knob) {
    return inQuotes(splitTitle(plan.titles[knob]).first);
}

std::string turnText(const Plan& plan, const Turn& turn) {
    const std::string unit = splitTitle(plan.titles[turn.knob]).second;
    const std::string value =
        turn.side == Turn::Side::At
            ? writeYamlInline(turn.value)
            : fmt::format("{} {}{}{}", turn.side == Turn::Side::Over ? "over" : "under",
                          turn.value.value, unit.empty() ? "" : " ", unit);
    return fmt::format("Where {} is {}, {} wins {} of them.", nameOfKnob(plan, turn.knob), value,
                       plan.design.variants[turn.variant], shareText(turn.share));
}

/// A fleet that is too small is the cheapest. So this says if a variant wins with more late work
/// than another has.
std::string deadlineText(const Survey& survey, const Wins& wins, std::size_t winner,
                         const Metric& metric) {
    const Plan& plan = survey.plan;
    const std::size_t column = plan.columnOf("sla_violation_rate");
    if (column == plan.metrics.size() || metric.name == plan.metrics[column])
        return {};
    std::vector<double> rates;
    for (std::size_t variant = 0; variant < plan.variants(); ++variant) {
        std::vector<double> values;
        for (std::size_t world = 0; world < plan.worlds(); ++world)
            if (const double rate = survey.at(world, variant).values[column];
                wins.isWonBy(winner, world) && !std::isnan(rate))
                values.push_back(rate);
        rates.push_back(values.empty() ? infinity : estimate(values).mean);
    }
    const auto least = std::ranges::min_element(rates);
    return rates[winner] < infinity && rates[winner] > *least + served_margin
               ? fmt::format(
                     "Where {} wins, it misses {} of the deadlines on average, and {} misses {}.",
                     plan.design.variants[winner], shareText(rates[winner]),
                     plan.design.variants[least - rates.begin()], shareText(*least))
               : "";
}

std::string winsText(const Survey& survey, const Wins& wins, const Metric& metric) {
    const std::vector<std::string>& names = survey.plan.design.variants;
    const std::vector<std::size_t> order = wins.ranking();
    const auto shareOfPlace = [&](std::size_t place) { return wins.shareOf(order[place]).mean; };
    std::string text =
        shareOfPlace(0) == 0
            ? fmt::format("No variant alone {} in any of these worlds.", bestText(metric))
        : wins.leads(order[0], order[1], 2)
            ? fmt::format("{} {} in {} of these worlds.", names[order[0]], bestText(metric),
                          shareText(shareOfPlace(0)))
            : fmt::format(
                  "No variant clearly {} most often: {} in {} of these worlds, and {} in {}.",
                  bestText(metric), names[order[0]], shareText(shareOfPlace(0)), names[order[1]],
                  shareText(shareOfPlace(1)));
    if (wins.tiedShare() >= 0.005)
        addSentence(text, fmt::format("In {} the best are tied.", shareText(wins.tiedShare())));
    addSentence(text, deadlineText(survey, wins, order[0], metric));
    if (const std::optional<Turn> turn = wins.turn()) {
        addSentence(text, turnText(survey.plan, *turn));
        addSentence(text, deadlineText(survey, wins, turn->variant, metric));
    }
    std::vector<std::string> limits;
    for (const Limit& limit : survey.plan.limits) {
        const Metric limited = ownOrRecordedMetric(limit.metric);
        limits.push_back(
            fmt::format("its {} is {} {}", nounOf(limited), limit.is_upper ? "above" : "below",
                        valueText(limited, limit.bound, currencyOf(survey.plan.tree))));
    }
    for (const auto& [where, share] :
         {std::pair("it served less than the best"s, &Wins::shortShareOf),
          {joined(limits, " or "), &Wins::outsideShareOf}}) {
        std::vector<std::string> barred;
        for (std::size_t variant = 0; variant < names.size(); ++variant)
            if ((wins.*share)(variant) > 0)
                barred.push_back(names[variant] + " in " + shareText((wins.*share)(variant)));
        if (!barred.empty())
            addSentence(text,
                        "A variant cannot win where " + where + ": " + enumerated(barred) + ".");
    }
    return text;
}

std::string dependenceText(const Survey& survey, std::size_t variant, std::size_t metric) {
    const Plan& plan = survey.plan;
    const Indices indices = indicesOf(survey, variant, metric);
    if (!indices.areKnown())
        return {};
    std::vector<std::size_t> knobs(indices.of_knobs.size());
    std::iota(knobs.begin(), knobs.end(), 0);
    std::ranges::stable_sort(knobs, {},
                             [&](std::size_t knob) { return -indices.of_knobs[knob].total.mean; });
    const Estimate& most = indices.of_knobs[knobs[0]].total;
    const std::string subject =
        fmt::format("The {}{}", nounOf(plan.metricAt(metric)),
                    plan.variants() > 1 ? " of " + plan.design.variants[variant] : "");
    if (most.mean == 0)
        return subject + " varies by chance alone.";
    std::vector<std::string> names; // Of the knobs whose intervals reach that of the largest.
    for (const std::size_t knob : knobs)
        if (const Influence& influence = indices.of_knobs[knob];
            influence.total.mean > 0 && influence.total.ci_high >= most.ci_low)
            names.push_back(
                fmt::format("{} ({}{})", nameOfKnob(plan, knob), shareText(influence.total.mean),
                            influence.direction == Direction::Rises   ? ", rising with it"
                            : influence.direction == Direction::Falls ? ", falling with it"
                                                                      : ""));
    if (constexpr std::size_t most_named = 6; names.size() > most_named)
        names = {fmt::format("{} settings whose shares cannot be told apart (the largest is {})",
                             names.size(), shareText(most.mean))};
    return fmt::format("{} depends most on {}{}. Chance has a part in {} of its variance, alone or "
                       "together with settings.",
                       subject, indices.chance.mean > most.mean ? "chance, and then on " : "",
                       enumerated(names), shareText(indices.chance.mean));
}

/// For each knob, its path and its range: "vms.web.boot_s from 30 to 120".
std::vector<std::string> rangeTexts(const Plan& plan) {
    std::vector<std::string> texts;
    for (const tune::Knob& knob : plan.knobs)
        texts.push_back(knob.values.empty()
                            ? fmt::format("{} from {} to {}{}", knob.path, exactText(knob.min),
                                          exactText(knob.max),
                                          knob.is_log ? ", on a log scale" : "")
                            : knob.path + " one of " + writeYamlInline(Node::list(knob.values)));
    return texts;
}

} // namespace

std::string verdictOn(const Survey& survey, std::size_t metric) {
    const Wins wins(survey, metric);
    std::string text =
        wins.areDecided() ? winsText(survey, wins, survey.plan.metricAt(metric)) : "";
    addSentence(text, dependenceText(survey, wins.ranking()[0], metric));
    return text;
}

std::vector<std::string> caveatsOf(const Survey& survey) {
    const Plan& plan = survey.plan;
    if (plan.samples < fewest_samples)
        return {"It was stopped before enough worlds had run."};
    std::vector<std::string> caveats;
    if (survey.stopped)
        caveats.push_back("It was stopped, so this is from " + counted(plan.worlds(), "world") +
                          ".");
    double widest = 0;
    for (std::size_t metric = 0; metric < plan.metrics.size(); ++metric) {
        for (std::size_t variant = 0; variant < plan.variants(); ++variant) {
            const Indices indices = indicesOf(survey, variant, metric);
            for (const Influence& influence : indices.of_knobs)
                widest = std::fmax(widest, influence.total.ci_high - influence.total.ci_low);
            const std::string subject =
                plan.metrics[metric] +
                (plan.variants() > 1 ? " of " + plan.design.variants[variant] : "");
            if (indices.empty_worlds > 0)
                caveats.push_back(
                    fmt::format("{} is empty in {} of {}, so it has no indices{}.", subject,
                                roundedText(static_cast<double>(indices.empty_worlds)),
                                counted(plan.worlds(), "world"),
                                plan.variants() > 1 ? ", and cannot win there" : ""));
            else if (!indices.areKnown())
                caveats.push_back(subject + " is the same in every world, so it has no indices.");
        }
    }
    if (widest > 0.5)
        caveats.emplace_back(
            "Some indices have intervals over 0.5 wide; more runs would narrow them.");
    for (std::size_t knob = 0; knob < plan.knobs.size(); ++knob)
        if (!changesAnything(survey, knob))
            caveats.push_back(fmt::format("{} changes nothing in {}, in any world.",
                                          plan.knobs[knob].path, enumerated(plan.metrics)));
    return caveats;
}

std::string worldsOf(const Survey& survey) {
    return fmt::format("{} were tried, with {}.", counted(survey.plan.worlds(), "world"),
                       enumerated(rangeTexts(survey.plan)));
}

std::string reportOf(const Survey& survey) {
    const Plan& plan = survey.plan;
    std::string text =
        fmt::format("{} ran in {}, with\n", plan.variants() > 1 ? "Each variant" : "The scenario",
                    counted(plan.worlds(), "world"));
    for (const std::string& range : rangeTexts(plan))
        text += "  " + range + "\n";
    for (std::size_t metric = 0; metric < plan.metrics.size(); ++metric)
        if (const std::string verdict = verdictOn(survey, metric); !verdict.empty())
            text += "\n" + verdict + "\n";
    if (const std::vector<std::string> caveats = caveatsOf(survey); !caveats.empty())
        text += "\n" + joined(caveats, "\n") + "\n";
    return text;
}

} // namespace lotka::sensitivity
