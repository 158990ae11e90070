#include "app/pages/comparison_table.hpp"

#include "engine/core/cancel.hpp"
#include "engine/io/summary.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {

ComparisonTable comparisonTable(const Analysis& analysis, const Metric& metric,
                                const std::stop_token& stop) {
    using Cell = TextTableModel::Cell;
    const Design& design = analysis.design();
    ComparisonTable table{.rows = std::vector<std::vector<Cell>>(design.cases())};
    const auto addColumn = [&](const QString& header, const auto& cell) {
        table.headers << header;
        for (std::size_t i = 0; i < design.cases(); ++i) {
            throwIfStopped(stop);
            table.rows[i].emplace_back(cell(i));
        }
    };
    const std::vector<std::string> means = columnTexts(analysis, metric, design.cases());
    std::vector<Estimate> estimates;
    addColumn(design.axes.empty() ? QObject::tr("Variant") : QObject::tr("Case"),
              [&](std::size_t i) { return design.titleOf(i); });
    addColumn(QObject::tr("Mean ± 95%"), [&](std::size_t i) {
        return Cell(means[i], estimates.emplace_back(analysis.estimateOf(i, metric)).mean);
    });
    if (metric.name == "makespan_s")
        addColumn(QObject::tr("Bound"), [&](std::size_t i) {
            return analysis.estimateOf(i, metricNamed("makespan_bound_s")).mean;
        });
    if (std::ranges::any_of(
            estimates, [&](const Estimate& estimate) { return estimate.n < design.replications; }))
        addColumn(QObject::tr("Runs"),
                  [&](std::size_t i) { return static_cast<double>(estimates[i].n); });
    if (design.variants.size() == 1) {
        addColumn(QObject::tr("Note"), [&](std::size_t i) { return caveatOf(estimates[i]); });
        return table;
    }

    std::vector<std::vector<Comparison>> by_point(design.points());
    const auto comparisonOf = [&](std::size_t i) -> const Comparison& {
        std::vector<Comparison>& at_point = by_point[design.pointOf(i)];
        if (at_point.empty())
            at_point = analysis.compare(design.pointOf(i), metric);
        return at_point[design.variantOf(i)];
    };
    addColumn(QObject::tr("Against %1").arg(qs(design.variants[0])), [&](std::size_t i) {
        return design.variantOf(i) == 0 ? "the baseline" : comparisonOf(i).verdict();
    });
    addColumn(QObject::tr("Effect"), [&](std::size_t i) { return comparisonOf(i).effect_size; });
    return table;
}

} // namespace lotka
