#include "app/pages/compare/comparison_table.hpp"

#include "engine/core/cancel.hpp"
#include "engine/io/summary/summary.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {
namespace {

using Entry = TextTableModel::Cell;

/// Sets the winners of the table's last column in bold. `scores` are those of its rows. With
/// several variants there is a contest at each point; with one, the points compete.
void markBest(ComparisonTable& table, const Design& design, const std::vector<Score>& scores,
              Better better) {
    std::map<std::size_t, std::vector<std::size_t>> contests;
    for (std::size_t row = 0; row < table.rows.size(); ++row)
        contests[design.variants.size() > 1 ? design.pointOf(table.cases[row]) : 0].push_back(row);
    for (const auto& [point, rows] : contests) {
        std::vector<Score> rivals;
        for (const std::size_t row : rows)
            rivals.push_back(scores[row]);
        const std::vector<bool> winners = winnersAmong(rivals, better);
        for (std::size_t i = 0; i < rows.size(); ++i)
            table.rows[rows[i]].back().is_strong = winners[i];
    }
}

/// The best shares served by any point of the sweep, if there is only one variant.
Shares rivalsOf(const Analysis& analysis) {
    const Design& design = analysis.design();
    Shares best;
    for (std::size_t i = 0; design.variants.size() == 1 && i < design.cases(); ++i)
        best.raiseTo(analysis.sharesOf(i));
    return best;
}

/// The chosen metrics, and those that show work left undone.
std::vector<const Metric*> withUndoneWork(const Analysis& analysis,
                                          std::vector<const Metric*> metrics) {
    for (const Metric* metric : analysis.headlineMetrics())
        if ((isShareMetric(metric->name) || metric->name == "vms_unplaced") &&
            std::ranges::count(metrics, metric) == 0)
            metrics.push_back(metric);
    return metrics;
}

} // namespace

ComparisonTable comparisonTable(const Analysis& analysis, const Dimensions& dimensions,
                                const std::vector<const Metric*>& metrics,
                                const std::optional<Limit>& limit, const std::string& currency,
                                const std::stop_token& stop) {
    const Design& design = analysis.design();
    ComparisonTable table;
    for (std::size_t point = 0; point < design.points(); ++point) {
        for (std::size_t variant = 0; variant < design.variants.size(); ++variant) {
            const std::size_t i = design.caseOf(variant, point);
            if (!limit ||
                limit->isMetBy(analysis.estimateOf(i, analysis.metric(limit->metric)).mean))
                table.cases.push_back(i);
        }
    }
    table.rows.resize(table.cases.size());
    const auto addColumn = [&](const QString& header, const auto& entry) {
        table.headers << header;
        for (std::size_t row = 0; row < table.cases.size(); ++row) {
            throwIfStopped(stop);
            table.rows[row].emplace_back(entry(table.cases[row]));
        }
    };
    for (std::size_t axis = 0; axis < design.axes.size(); ++axis)
        addColumn(qs(dimensions[axis + 1].title), [&](std::size_t i) {
            Entry entry(design.axes[axis].labels[design.stepOf(i, axis)]);
            entry.value = parseNumber(entry.text);
            return entry;
        });
    if (design.variants.size() > 1 || design.axes.empty())
        addColumn(QObject::tr("Variant"),
                  [&](std::size_t i) { return design.variants[design.variantOf(i)]; });

    std::vector<std::string> verdicts(design.cases());
    const Shares rivals = rivalsOf(analysis);
    for (const Metric* metric : withUndoneWork(analysis, metrics)) {
        const ShownUnit unit = columnUnit(analysis, *metric, currency);
        const std::vector<std::string> means =
            columnTexts(analysis, *metric, design.cases(), unit.factor);
        std::map<std::size_t, std::vector<Comparison>> by_point;
        std::vector<Score> scores;
        addColumn(qs(withUnit(metric->label, unit.name)), [&](std::size_t i) {
            const Score& score = scores.emplace_back(analysis.scoreOf(i, *metric, rivals));
            const bool is_short = score.estimate.n > 0 && score.served.isShort();
            table.has_short = table.has_short || is_short;
            Entry entry((is_short ? "† " : "") + means[i], score.estimate.mean * unit.factor);
            if (!by_point.contains(design.pointOf(i)))
                by_point[design.pointOf(i)] = analysis.compare(design.pointOf(i), *metric);
            if (design.variantOf(i) > 0)
                entry.tip = by_point[design.pointOf(i)][design.variantOf(i)].verdict();
            else if (design.variants.size() > 1)
                entry.tip =
                    score.remark().empty() ? "the baseline" : "the baseline; " + score.remark();
            else
                entry.tip = score.note();
            if (!metrics.empty() && metric == metrics[0])
                verdicts[i] = entry.tip;
            return entry;
        });
        markBest(table, design, scores, metric->better);
        if (metric->name == "makespan_s")
            addColumn(QObject::tr("Its bound"), [&](std::size_t i) {
                // The bound is shown only if it is a mean of as many runs as the makespan.
                const Estimate bound = analysis.estimateOf(i, metricNamed("makespan_bound_s"));
                return bound.n == analysis.estimateOf(i, *metric).n ? bound.mean * unit.factor
                                                                    : absent;
            });
    }
    if (!metrics.empty())
        addColumn(
            design.variants.size() > 1
                ? QObject::tr("%1 against %2").arg(qs(metrics[0]->label), qs(design.variants[0]))
                : QObject::tr("Note"),
            [&](std::size_t i) { return verdicts[i]; });
    return table;
}

} // namespace lotka
