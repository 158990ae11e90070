#include "engine/io/report/findings.hpp"

#include "engine/io/summary/summary.hpp"
#include "engine/study/notes.hpp"

#include <fmt/format.h>

#include <ranges>

namespace lotka {
namespace {

/// A comparison at one point of a sweep, in a word or two.
const char* outcomeOf(const Comparison& of) {
    if (of.difference.n == 0 || of.favoursShort())
        return "no verdict";
    if (of.difference.mean == 0)
        return "equal";
    const bool is_lower = of.difference.mean < 0;
    if (!of.difference.hasInterval())
        return is_lower ? "lower, with no test," : "higher, with no test,";
    return !of.isSignificant() ? "no significant difference"
           : is_lower          ? "significantly lower"
                               : "significantly higher";
}

std::string titleOfPoint(const StudyData& data, std::size_t point, const Style& style) {
    std::vector<std::string> levels;
    for (std::size_t axis = 0; axis < data.design().axes.size(); ++axis)
        levels.push_back(
            levelTitle(data.dimensions()[axis + 1], data.design().stepOf(point, axis), style));
    return joined(levels);
}

/// For each variant: "significantly lower at 4 points; equal for Montage".
std::vector<std::string> outcomesOverSweep(const StudyData& data, const Metric& metric,
                                           const Style& style) {
    const Design& design = data.design();
    std::vector<std::map<std::string, std::vector<std::size_t>, std::greater<>>> outcomes(
        design.variants.size());
    for (std::size_t point = 0; point < design.points(); ++point)
        for (std::size_t variant = 0; const Comparison& of : data.analysis().compare(point, metric))
            outcomes[variant++][outcomeOf(of)].push_back(point);
    const auto placeOf = [&](const std::vector<std::size_t>& points) {
        if (points.size() == design.points())
            return "at all " + counted(points.size(), "point");
        if (points.size() > (design.axes.size() == 1 ? 2U : 1U))
            return "at " + counted(points.size(), "point");
        return "for " + titleOfPoint(data, points[0], style) +
               (points.size() > 1 ? " and " + titleOfPoint(data, points[1], style) : "");
    };
    std::vector<std::string> texts;
    for (const auto& of_variant : outcomes) {
        std::vector<std::string> parts;
        for (const auto& [outcome, points] : of_variant)
            parts.push_back(outcome + " " + placeOf(points));
        texts.push_back(joined(parts, "; "));
    }
    return texts;
}

bool differsAnywhere(const Analysis& analysis, const Metric& metric) {
    const Design& design = analysis.design();
    const auto are_alike = [](double a, double b) { return differenceOf(a, b) == 0; };
    for (std::size_t i = design.points(); i < design.cases(); ++i)
        if (!std::ranges::equal(analysis.values(i, metric),
                                analysis.values(design.pointOf(i), metric), are_alike))
            return true;
    return false;
}

/// A change from 0 has no percent, so the mean is given in the unit of the tables. What each case
/// served is said once, in the caveats.
std::string verdictText(const Comparison& of, const Metric& metric, const Style& style) {
    std::string text = of.verdict();
    text.resize(std::min(text.find("; it served"), text.size()));
    if (of.difference.n > 0 && of.difference.mean != 0 && std::isnan(of.percent))
        text.replace(0, text.find(' '),
                     valueText(metric, of.own.estimate.mean, style.currency()) + " against 0, so");
    return text;
}

/// A line for each variant but the first, and in a small sweep for each point.
std::vector<std::string> verdictLines(const StudyData& data, const Metric& metric,
                                      const std::vector<std::string>& names, const Style& style) {
    constexpr std::size_t most_lines = 8;
    const Design& design = data.design();
    std::vector<std::string> lines;
    if (design.points() > 1 && design.points() * (names.size() - 1) > most_lines) {
        const std::vector<std::string> outcomes = outcomesOverSweep(data, metric, style);
        for (std::size_t variant = 1; variant < names.size(); ++variant)
            lines.push_back(names[variant] + ": " + outcomes[variant]);
        return lines;
    }
    for (std::size_t point = 0; point < design.points(); ++point) {
        const std::string title = titleOfPoint(data, point, style);
        const std::vector<Comparison> comparisons = data.analysis().compare(point, metric);
        for (std::size_t variant = 1; variant < names.size(); ++variant)
            lines.push_back(fmt::format("{}{}: {}", names[variant],
                                        title.empty() ? "" : " (" + title + ")",
                                        verdictText(comparisons[variant], metric, style)));
    }
    return lines;
}

std::string failuresNote(const StudyResults& results) {
    const auto has_failed = [](const Run& run) { return !run.failure.empty(); };
    const auto first = std::ranges::find_if(results.runs, has_failed);
    if (first == results.runs.end())
        return {};
    return fmt::format("{} of {} failed, first in {}: {}",
                       std::ranges::count_if(results.runs, has_failed),
                       counted(results.runs.size(), "run"),
                       results.design.titleOf(first->case_index), first->failure);
}

} // namespace

std::vector<Report::Block>
verdictsOf(const StudyData& data, const std::vector<const Metric*>& metrics, const Style& style) {
    const Analysis& analysis = data.analysis();
    const Design& design = data.design();
    if (design.variants.size() < 2)
        return {};
    std::vector<std::string> names;
    for (const std::string& name : design.variants)
        names.push_back(style.labelOf(name, name));
    TextRows verdicts{.caption = fmt::format("Each variant against {}.", names[0])};
    std::vector<std::string> same, lacking;
    for (const Metric* metric : metrics) {
        const std::string label = style.bareTitleOf(metric->name, metric->title());
        if (!differsAnywhere(analysis, *metric)) {
            same.push_back(inSentence(label));
            continue;
        }
        if (std::ranges::all_of(
                std::views::iota(std::size_t{0}, design.points()),
                [&](std::size_t i) { return analysis.values(i, *metric).empty(); })) {
            lacking.push_back(inSentence(label));
            continue;
        }
        verdicts.rows.push_back(
            {label + (metric->better == Better::Higher ? " (higher is better)" : ""),
             joined(verdictLines(data, *metric, names, style), "\n"), true});
    }
    if (analysis.replications() > 1)
        addSentence(
            verdicts.caption,
            fmt::format("Significant means p < 0.05 ({}).{}", testsText(analysis),
                        design.points() > 1 ? " Each point of the sweep is tested alone." : ""));
    if (!daggerNote(analysis).empty())
        addSentence(verdicts.caption, "A variant that served less of its work gets no win, and a "
                                      "baseline that did gives no loss; the caveats list them.");
    std::vector<Report::Block> blocks;
    if (!verdicts.rows.empty())
        blocks.emplace_back(std::move(verdicts));
    if (!same.empty())
        blocks.emplace_back(
            Report::Paragraph{"The variants do not differ in " + enumerated(same) + "."});
    if (!lacking.empty())
        blocks.emplace_back(
            Report::Paragraph{fmt::format("There is no verdict on {}, for which {} has no value.",
                                          enumerated(lacking), names[0])});
    return blocks;
}

std::vector<std::string> caveatsOf(const StudyData& data) {
    constexpr std::size_t most_warnings = 10;
    const Analysis& analysis = data.analysis();
    const StudyResults& results = data.results();
    std::vector<std::string> caveats{
        results.stopped ? fmt::format("The study was stopped, with {} of {}.", results.runs.size(),
                                      counted(results.design.runs(), "run"))
                        : "",
        failuresNote(results),
        analysis.replications() <= 1 ? intervalNote(analysis) : "",
        daggerNote(analysis),
        settingsNote(analysis.settings()),
        tunedNote(analysis),
        seenWorkloadNote(analysis)};
    std::vector<std::string> terms;
    for (const Difference& difference : differencesAmong(analysis.settings()))
        if (difference.spans_kinds && !difference.isOfTheWorld())
            terms.push_back("the " + settingInWords(analysis.settings(), difference.path));
    if (!terms.empty())
        caveats.push_back("The variants also differ in " + enumerated(terms) +
                          ". That alone can sway a comparison of their policies.");
    for (const std::string& reason : unfinishedReasons(results))
        caveats.push_back("Some work did not complete, for this reason: " + reason + ".");
    std::vector<std::string> warnings = warningLines(analysis);
    if (const std::size_t count = warnings.size(); count > most_warnings) {
        warnings.resize(most_warnings);
        warnings.push_back("There are warnings for " + counted(count - most_warnings, "more case") +
                           ".");
    }
    std::ranges::copy(warnings, std::back_inserter(caveats));
    std::erase(caveats, "");
    return caveats;
}

} // namespace lotka
