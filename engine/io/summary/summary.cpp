#include "engine/io/summary/summary.hpp"

#include "engine/study/notes.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lotka {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::size_t widthOf(const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

/// The first column to the left, and the others to the right.
std::string aligned(const Rows& rows) {
    std::vector<std::size_t> widths(rows[0].size());
    for (const auto& row : rows)
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], widthOf(row[i]));
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - widthOf(row[i]), ' ');
            text += i == 0 ? row[i] + padding : "  " + padding + row[i];
        }
        text += '\n';
    }
    return text;
}

/// Enough for two digits of the interval.
int decimalsOf(const Estimate& estimate) {
    return std::clamp(
        1 - static_cast<int>(std::floor(std::log10(estimate.ci_high - estimate.mean))), 0, 9);
}

/// Each on a line of its own after `indent`, up to a limit.
std::string firstLines(const std::vector<std::string>& lines, const std::string& indent) {
    constexpr std::size_t most_lines = 20;
    std::string text;
    for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
        text += indent + lines[i] + "\n";
    if (lines.size() > most_lines)
        text += fmt::format("{}... and {} more\n", indent, lines.size() - most_lines);
    return text;
}

std::string differenceLines(const Analysis& analysis) {
    const auto section = [](const std::string& heading, const std::vector<std::string>& lines) {
        return lines.empty() ? "" : "\n" + heading + "\n" + firstLines(lines, "  ");
    };
    const DifferenceLines lines(analysis);
    return section("Policies that differ:", lines.of_policies) +
           section("Settings other than policies that differ:", lines.others);
}

std::string verdictLines(const Analysis& analysis) {
    const Design& design = analysis.design();
    if (design.variants.size() < 2)
        return {};
    if (design.points() > 1)
        return "\nThe verdicts at each point of the sweep go to comparison.csv in the folder of "
               "--out.\n";
    std::string text = fmt::format("\nAgainst {} ({}):\n", design.variants[0], testsText(analysis));
    for (const Metric* metric : analysis.headlineMetrics()) {
        const std::vector<Comparison> comparisons = analysis.compare(0, *metric);
        if (std::ranges::none_of(comparisons, [](const Comparison& comparison) {
                const auto is_partial = [](const Score& score) {
                    return score.estimate.n > 0 && score.lacksValues();
                };
                return std::abs(comparison.difference.mean) > 0 || is_partial(comparison.own) ||
                       is_partial(comparison.baseline) ||
                       (comparison.own.estimate.n > 0 && !comparison.own.rescaled_by.empty());
            }))
            continue;
        text += fmt::format("  {}\n", metric->name);
        for (std::size_t variant = 1; variant < comparisons.size(); ++variant)
            text += fmt::format("    {}: {}\n", design.variants[variant],
                                comparisons[variant].verdict());
    }
    std::string speedups;
    for (std::size_t variant = 1; variant < design.variants.size(); ++variant)
        if (const double speedup = analysis.elasticSpeedup(0, variant); !std::isnan(speedup))
            speedups += fmt::format("    {}: {}\n", design.variants[variant], briefText(speedup));
    if (!speedups.empty())
        text += "  elastic speedup (above 1 is better)\n" + speedups;
    return text;
}

} // namespace

std::vector<std::string> warningLines(const Analysis& analysis) {
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < analysis.design().cases(); ++i) {
        const std::vector<const Run*>& runs = analysis.runsOf(i);
        const auto warns = [](const Run* run) { return !run->results.warnings.empty(); };
        if (const auto first = std::ranges::find_if(runs, warns); first != runs.end())
            lines.push_back(
                fmt::format("Warning for {}, in {} of {}: {}", analysis.design().titleOf(i),
                            std::ranges::count_if(runs, warns), counted(runs.size(), "run"),
                            joined((*first)->results.warnings, "; ")));
    }
    return lines;
}

std::vector<std::string> unfinishedReasons(const StudyResults& results) {
    std::vector<std::string> reasons;
    for (const Run& run : results.runs)
        for (const std::string& reason : run.results.reasons)
            if (!reason.empty() && reasons.size() < 5 && std::ranges::count(reasons, reason) == 0)
                reasons.push_back(reason);
    return reasons;
}

std::string intervalNote(const Analysis& analysis) {
    const std::size_t most = analysis.replications();
    if (most <= 1)
        return "One replication, so there are no intervals or tests.";
    bool any_interval = false;
    bool any_fewer = false;
    for (const Metric* metric : analysis.headlineMetrics()) {
        for (std::size_t i = 0; i < analysis.design().cases(); ++i) {
            const Estimate estimate = analysis.estimateOf(i, *metric);
            any_interval = any_interval || estimate.hasInterval();
            any_fewer = any_fewer || (estimate.n > 0 && estimate.n < most);
        }
    }
    if (!any_interval && !any_fewer)
        return fmt::format("All {} replications gave the same values, so there are no intervals or "
                           "tests.",
                           most);
    return fmt::format(
        "Means of {} replications{} with 95% intervals; a value without one did not vary.", most,
        any_fewer ? ", or of the n that have a value," : "");
}

std::string estimateText(const Estimate& estimate) {
    if (!estimate.hasInterval())
        return roundedText(estimate.mean);
    const auto text = [&](double value) { return fixedText(value, decimalsOf(estimate)); };
    return text(estimate.mean) + " ± " + text(estimate.ci_high - estimate.mean);
}

ShownUnit columnUnit(const Analysis& analysis, const Metric& metric, std::string_view currency) {
    std::vector<double> means;
    for (std::size_t i = 0; i < analysis.design().cases(); ++i)
        means.push_back(analysis.estimateOf(i, metric).mean);
    return {metric, means, currency};
}

std::vector<std::string> columnTexts(const Analysis& analysis, const Metric& metric,
                                     std::size_t cases, double factor) {
    std::vector<Estimate> estimates;
    int decimals = 0;
    for (std::size_t i = 0; i < cases; ++i)
        if (estimates.emplace_back(analysis.estimateOf(i, metric).times(factor)).hasInterval())
            decimals = std::max(decimals, decimalsOf(estimates.back()));
    std::vector<std::string> texts;
    for (const Estimate& estimate : estimates) {
        texts.push_back(estimateText(estimate));
        if (estimate.n > 0 && !estimate.hasInterval())
            texts.back() = std::ranges::max(texts.back(), fixedText(estimate.mean, decimals), {},
                                            &std::string::size);
        if (estimate.n > 0 && estimate.n < analysis.replications())
            texts.back() += fmt::format(" (n = {})", estimate.n);
    }
    return texts;
}

std::string summaryText(const StudyResults& results) {
    constexpr std::size_t most_rows = 60;
    const Analysis analysis(results);
    const std::vector<const Metric*> metrics = analysis.headlineMetrics();
    if (metrics.empty())
        return "No run gave results.\n";
    const std::size_t shown = std::min(results.design.cases(), most_rows);
    Rows rows{{"variant"}};
    for (std::size_t i = 0; i < shown; ++i)
        rows.push_back({results.design.titleOf(i) + (analysis.servedBy(i).isShort() ? " †" : "")});
    for (const Metric* metric : metrics) {
        rows[0].emplace_back(metric->name);
        for (std::size_t row = 1; const std::string& cell : columnTexts(analysis, *metric, shown))
            rows[row++].push_back(cell);
    }
    std::string text = aligned(rows);
    if (results.design.cases() > most_rows)
        text += fmt::format("... and {} more, which go to summary.csv in the folder of --out\n",
                            results.design.cases() - most_rows);
    text += intervalNote(analysis) + "\n";
    if (const std::string note = daggerNote(analysis); !note.empty())
        text += note + "\n";
    text += firstLines(unfinishedReasons(results), "Not completed: ") +
            firstLines(warningLines(analysis), "") + differenceLines(analysis) +
            verdictLines(analysis) + ranksText(analysis);
    const std::string tuned = tunedNote(analysis);
    return tuned.empty() ? text : text + "\n" + tuned + "\n";
}

} // namespace lotka
