#pragma once

#include "engine/figures/dimensions.hpp"
#include "widgets/text_table.hpp"

namespace lotka {

/// A row for each case that meets the limit: its estimates of the metrics, the best of each in
/// bold, what it served if work was left undone, and how it differs from the baseline in the first
/// metric.
struct ComparisonTable {
    QStringList headers;
    std::vector<std::size_t> cases;
    std::vector<std::vector<TextTableModel::Cell>> rows;
    bool has_short = false; ///< Some cell has †, as its case served less than the best.
};

ComparisonTable comparisonTable(const Analysis& analysis, const Dimensions& dimensions,
                                const std::vector<const Metric*>& metrics,
                                const std::optional<Limit>& limit, const std::string& currency,
                                const std::stop_token& stop);

} // namespace lotka
