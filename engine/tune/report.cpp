#include "engine/tune/report.hpp"

#include "engine/io/summary/summary.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/study/notes.hpp"

#include <fmt/format.h>

namespace lotka::tune {
namespace {

std::string boundText(const Limit& limit) {
    if (std::isnan(limit.bound))
        return "within its limit";
    return fmt::format("at {} {}", limit.is_upper ? "most" : "least", limit.bound);
}

/// Whether a variant's result meets the limits and is not short beside another's.
bool mayWin(const Tuning& tuning, std::size_t variant) {
    const std::optional<Checked>& result = tuning.variants[variant].result;
    return result && result->meets(tuning.plan.aim) && !outservedBy(tuning, variant, *result);
}

} // namespace

std::string failuresText(const Findings& findings) {
    const auto hasFailed = [](const Trial& trial) { return !trial.failure.empty(); };
    const auto first = std::ranges::find_if(findings.trials, hasFailed);
    if (first == findings.trials.end())
        return {};
    const auto failed = static_cast<std::size_t>(std::ranges::count_if(findings.trials, hasFailed));
    return fmt::format("{} gave no result, the first because: {}", counted(failed, "setting"),
                       first->failure);
}

std::string shortName(const std::vector<Knob>& knobs, std::size_t knob) {
    Design design;
    for (const Knob& each : knobs)
        design.axes.push_back({each.path});
    return design.shortName(knob);
}

std::string settingText(const std::vector<Knob>& knobs, const Setting& setting) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < knobs.size(); ++i)
        if (const Node& value = setting[i]; !value.isEmpty())
            parts.push_back(shortName(knobs, i) + " = " +
                            (value.isScalar() ? value.value : writeYamlInline(value)));
    return parts.empty() ? "nothing to vary" : joined(parts);
}

std::string verdictOf(const Aim& aim, const Findings& findings) {
    if (!findings.result)
        return findings.favourite ? "Stopped before the check: this is only the search's favourite."
                                  : "No setting came through the check.";
    const Checked& result = *findings.result;
    std::vector<std::string> missed;
    bool only_in_doubt = true;
    for (std::size_t column = 1; column < aim.columns(); ++column) {
        if (result.meets(aim, column))
            continue;
        missed.push_back(aim.nameOf(column) + " " + boundText(aim.limits[column - 1]));
        only_in_doubt = only_in_doubt && aim.loss(column, result.estimates[column].mean) <= 0;
    }
    if (missed.empty())
        return fmt::format("{} on {}.", aim.limits.empty() ? "Measured" : "The limits hold",
                           counted(result.estimates[0].n, "fresh replication"));
    return fmt::format("No setting was found that meets {}{}. This is the nearest; {}.",
                       joined(missed, " and "), only_in_doubt ? " with confidence" : "",
                       only_in_doubt ? "more runs may settle it"
                                     : "loosen the limit, or let more vary");
}

std::string shortSettingsText(const Findings& findings) {
    const auto count =
        static_cast<std::size_t>(std::ranges::count_if(findings.trials, &Trial::is_short));
    if (count == 0)
        return {};
    return fmt::format("The search passed over {} that served too little; to allow that, limit {}.",
                       counted(count, "setting"), share_metric);
}

std::string outservedText(const Tuning& tuning, std::size_t variant, const Checked& checked) {
    const std::optional<std::size_t> other = outservedBy(tuning, variant, checked);
    if (!other)
        return {};
    if (checked.stated)
        return fmt::format("It served less of the work than {}, so it cannot win.",
                           tuning.plan.variants[*other].name);
    const Served served = servedBeside(checked.shares, tuning.variants[*other].result->shares);
    if (served.isOfAnswers())
        return fmt::format("Its {} than those of {}, so it cannot win.", served.answersText(),
                           tuning.plan.variants[*other].name);
    return fmt::format("It served {:.1f}% of the work{} and {} served {:.1f}%, so it cannot win.",
                       100 * served.share, served.byWhat(), tuning.plan.variants[*other].name,
                       100 * served.best);
}

std::pair<double, double> goalRange(const Findings& findings) {
    std::pair range(infinity, -infinity);
    for (const Ending& ending : findings.endings)
        range = {std::min(range.first, ending.checked.estimates[0].mean),
                 std::max(range.second, ending.checked.estimates[0].mean)};
    return range;
}

std::string spreadText(const Aim& aim, const Findings& findings) {
    const std::size_t count = findings.endings.size();
    if (count < 2)
        return {};
    const auto [least, most] = goalRange(findings);
    const auto met = static_cast<std::size_t>(std::ranges::count_if(
        findings.endings, [&](const Ending& ending) { return ending.checked.meets(aim); }));
    const std::string misses = met == count ? "" : fmt::format(", and {} met the limits", met);
    return least == most
               ? fmt::format("All {} searches gave the same {}{}.", count, aim.goal, misses)
               : fmt::format("{} searches gave {} from {} to {}{}. This is {}.", count, aim.goal,
                             roundedText(least), roundedText(most), misses,
                             (met > 0 ? met : count) % 2 == 0 ? "the worse of the middle two"
                                                              : "the middle one");
}

std::string comparisonText(const Tuning& tuning) {
    if (tuning.variants.size() < 2)
        return {};
    const std::string caveat(tuned_caveat);
    if (tuning.plan.searches == 1)
        return caveat + " To see that luck, set searches to 3.";
    std::vector<std::size_t> rivals;
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant)
        if (mayWin(tuning, variant) && tuning.variants[variant].endings.size() > 1)
            rivals.push_back(variant);
    std::ranges::stable_sort(rivals, {}, [&](std::size_t variant) {
        return tuning.plan.aim.loss(0, tuning.variants[variant].result->estimates[0].mean);
    });
    std::vector<std::string> level;
    for (const std::size_t variant : rivals) {
        const auto [least, most] = goalRange(tuning.variants[variant]);
        const auto [leader_least, leader_most] = goalRange(tuning.variants[rivals[0]]);
        if (least <= leader_most && leader_least <= most)
            level.push_back(tuning.plan.variants[variant].name);
    }
    return level.size() < 2 ? caveat
                            : fmt::format("{} The searches of {} overlap, so they show no winner.",
                                          caveat, joined(level, " and "));
}

std::string tuningText(const Tuning& tuning) {
    const Aim& aim = tuning.plan.aim;
    std::string text;
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant) {
        const VariantPlan& planned = tuning.plan.variants[variant];
        const Findings& findings = tuning.variants[variant];
        text += fmt::format("{}: {} in {}\n", planned.name,
                            counted(static_cast<std::size_t>(
                                        std::ranges::count_if(findings.trials, &Trial::wasRun)),
                                    "setting"),
                            counted(findings.runs, "run"));
        if (const Trial* best = findings.best())
            text += "  " + settingText(planned.knobs, best->setting) + "\n";
        for (std::size_t column = 0; findings.result && column < aim.columns(); ++column)
            text += fmt::format("  {}: {}{}\n", aim.nameOf(column),
                                estimateText(findings.result->estimates[column]),
                                column > 0 ? " (" + boundText(aim.limits[column - 1]) + ")" : "");
        const std::optional<Checked>& result = findings.result;
        if (result && result->share.n > 0 && !aim.namesShare())
            text += fmt::format("  {}: {}\n", share_metric, estimateText(result->share));
        if (result && result->shares[1] < result->shares[0] - served_margin)
            text += fmt::format("  {}: {}\n", share_metrics[1], roundedText(result->shares[1]));
        if (result && !result->shares.answers.empty())
            text += fmt::format("  {}: {}\n", share_metrics[counted_measure],
                                roundedText(result->shares.answers.begin()->second.count));
        for (const std::string& line :
             {verdictOf(aim, findings), result ? outservedText(tuning, variant, *result) : "",
              spreadText(aim, findings), shortSettingsText(findings), failuresText(findings)})
            if (!line.empty())
                text += "  " + line + "\n";
    }
    if (const std::string comparison = comparisonText(tuning); !comparison.empty())
        text += comparison + "\n";
    return text;
}

} // namespace lotka::tune
