#include "engine/io/results/run_tables.hpp"
#include "engine/io/summary/summary.hpp"

namespace lotka {
namespace {

std::string_view testOf(const Comparison& comparison) {
    return std::isnan(comparison.p_value) ? "" : comparison.is_paired ? "paired" : "Welch";
}

} // namespace

std::string summaryCsv(const Analysis& analysis) {
    const Design& design = analysis.design();
    CsvWriter out;
    (out << caseColumns(design)
         << std::vector<std::string>{"metric", "n", "mean", "stddev", "ci_low", "ci_high", "note"})
        .endRow();
    std::vector<Metric> metrics(allMetrics().begin(), allMetrics().end());
    std::ranges::copy(analysis.recorded()->all(), std::back_inserter(metrics));
    for (std::size_t i = 0; i < design.cases(); ++i) {
        const std::vector<std::string> labels = design.labelsOf(i);
        for (const Metric& metric : metrics) {
            const Score score = analysis.scoreOf(i, metric);
            const Estimate& of = score.estimate;
            (out << labels << metric.name << of.n << of.mean << of.stddev << of.ci_low << of.ci_high
                 << score.note())
                .endRow();
        }
    }
    return out.take();
}

std::string comparisonCsv(const Analysis& analysis) {
    const Design& design = analysis.design();
    CsvWriter out;
    (out << caseColumns(design)
         << std::vector<std::string>{"baseline", "metric", "difference", "ci_low", "ci_high",
                                     "percent", "p_value", "p_adjusted", "effect_size",
                                     "p_wilcoxon", "n", "verdict", "elastic_speedup", "test"})
        .endRow();
    for (std::size_t point = 0; point < design.points() && design.variants.size() > 1; ++point) {
        std::vector<double> speedups;
        for (std::size_t variant = 0; variant < design.variants.size(); ++variant)
            speedups.push_back(analysis.elasticSpeedup(point, variant));
        for (const Metric* metric : analysis.metrics()) {
            const std::vector<Comparison> comparisons = analysis.compare(point, *metric);
            for (std::size_t variant = 1; variant < comparisons.size(); ++variant) {
                const Comparison& of = comparisons[variant];
                out << design.labelsOf(design.caseOf(variant, point)) << design.variants[0]
                    << metric->name << of.difference.mean << of.difference.ci_low
                    << of.difference.ci_high << of.percent << of.p_value << of.p_adjusted
                    << of.effect_size << of.p_wilcoxon << of.difference.n << of.verdict()
                    << speedups[variant] << testOf(of);
                out.endRow();
            }
        }
    }
    return out.take();
}

} // namespace lotka
