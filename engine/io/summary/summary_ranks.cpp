#include "engine/io/results/run_tables.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/study/friedman.hpp"

#include <fmt/format.h>

#include <numeric>

namespace lotka {
namespace {

std::string rankLine(const Design& design, const Ranking& ranking) {
    std::vector<std::size_t> order(design.variants.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return ranking.mean_ranks[i]; });
    std::vector<std::string> entries;
    entries.reserve(order.size());
    for (const std::size_t variant : order)
        entries.push_back(
            fmt::format("{} {:.2f}{}{}", design.variants[variant], ranking.mean_ranks[variant],
                        ranking.p_value < 0.05 && ranking.p_against_best[variant] < 0.05 ? "*" : "",
                        ranking.short_blocks[variant] > 0 ? "†" : ""));
    return joined(entries);
}

} // namespace

std::string ranksCsv(const Analysis& analysis) {
    const Design& design = analysis.design();
    CsvWriter out;
    (out << caseColumns(design)
         << std::vector<std::string>{"metric", "mean_rank", "blocks", "n", "chi_square", "p_value",
                                     "p_against_best", "short_blocks"})
        .endRow();
    bool any = false;
    const auto write = [&](const Metric& metric, const std::optional<Ranking>& ranking,
                           std::optional<std::size_t> point) {
        for (std::size_t variant = 0; ranking && variant < design.variants.size(); ++variant) {
            std::vector<std::string> labels =
                design.labelsOf(design.caseOf(variant, point.value_or(0)));
            if (!point)
                std::fill(labels.begin() + 1, labels.end(), "");
            (out << labels << metric.name << ranking->mean_ranks[variant]
                 << std::string_view(point ? "replications" : "points") << ranking->blocks
                 << ranking->chi_square << ranking->p_value << ranking->p_against_best[variant]
                 << ranking->short_blocks[variant])
                .endRow();
            any = true;
        }
    };
    for (const Metric* metric : analysis.metrics()) {
        write(*metric, rankOverPoints(analysis, *metric), std::nullopt);
        for (std::size_t point = 0; point < design.points(); ++point)
            write(*metric, rankAtPoint(analysis, *metric, point), point);
    }
    return any ? out.take() : "";
}

std::string ranksText(const Analysis& analysis) {
    const Design& design = analysis.design();
    const bool is_sweep = design.points() > 1;
    std::string text;
    bool any_short = false;
    for (const Metric* metric : analysis.headlineMetrics()) {
        const std::optional<Ranking> ranking =
            is_sweep ? rankOverPoints(analysis, *metric) : rankAtPoint(analysis, *metric, 0);
        if (!ranking || ranking->chi_square == 0)
            continue;
        any_short = any_short || std::ranges::max(ranking->short_blocks) > 0;
        text += fmt::format("  {} over {}: χ²({}) = {:.2f}, {}\n    {}\n", metric->name,
                            counted(ranking->blocks, is_sweep ? "point" : "replication"),
                            design.variants.size() - 1, ranking->chi_square,
                            pText(ranking->p_value), rankLine(design, *ranking));
    }
    if (text.empty())
        return text;
    return fmt::format(
        "\nMean ranks (Friedman test; * is behind the first at 5%, with Holm's correction{}):\n{}",
        any_short ? "; † ranks last where it served less" : "", text);
}

} // namespace lotka
