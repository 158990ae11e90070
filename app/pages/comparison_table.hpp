#pragma once

#include "engine/study/analysis.hpp"
#include "widgets/text_table.hpp"

namespace lotka {

/// A row for each case: its estimate of one metric, and how it differs from the baseline.
struct ComparisonTable {
    QStringList headers;
    std::vector<std::vector<TextTableModel::Cell>> rows;
};

ComparisonTable comparisonTable(const Analysis& analysis, const Metric& metric,
                                const std::stop_token& stop);

} // namespace lotka
